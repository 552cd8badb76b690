"""Gemini CLI's settings.json."""

from pathlib import Path

from mindforge_tui.assistants import gemini, mcp_entries
from mindforge_tui.assistants.health import Broken, HookHealth, Table, judge, parse_json, read_files
from mindforge_tui.assistants.installing import Groups, SettingsChange, as_json, groups_for, json_change, project_top
from mindforge_tui.config.config import Config
from mindforge_tui.system.paths import WINDOWS

_JOBS = {
    "session-start": "SessionStart",
    "session-end": "SessionEnd",
    "tone": "AfterAgent",
    "chime": "Notification",
    "rules": "BeforeAgent",
    "guards": "BeforeTool",
}
_EVENTS = ("SessionEnd", "BeforeAgent", "BeforeTool", "AfterTool", "AfterAgent", "Notification", "PreCompress")
_TIMEOUTS_MS = {"SessionStart": 10_000, **dict.fromkeys(_EVENTS, 5_000)}


def _parse(_: Path, data: bytes) -> Table | Broken:
    return parse_json(data, gemini.without_comments)


def _parse_to_rewrite(path: Path, data: bytes) -> Table | Broken:
    strict = parse_json(data)
    if isinstance(strict, Broken) and isinstance(_parse(path, data), dict):
        return Broken("rewriting it would drop its comments; add `mindforge hooks --print --agent gemini` by hand")
    return strict


def settings_files(config: Config) -> list[Path]:
    return list(dict.fromkeys(folder / "settings.json" for folder in (gemini.folder(config), config.cwd / ".gemini")))


def _wanted(config: Config, windows: bool) -> Groups:
    groups = groups_for(config, gemini.NAME, _TIMEOUTS_MS, windows, {"name": "mindforge"})
    groups["PreCompress"] = {"matcher": "manual", **groups["PreCompress"]}  # "auto" comes before every request
    return groups


def printed(config: Config, windows: bool) -> str:
    return as_json(_wanted(config, windows))


def changes(config: Config, project: bool, install: bool) -> list[SettingsChange]:
    file = (project_top(config) / ".gemini" if project else gemini.folder(config)) / "settings.json"
    return [json_change(config, file, _parse_to_rewrite, _wanted(config, WINDOWS) if install else {})]


def hook_health(config: Config) -> HookHealth:
    paths = settings_files(config)
    files = read_files(paths, _parse)
    switches = {
        file: switch for file, table in files.loaded.items() if isinstance(switch := table.get("hooksConfig"), dict)
    }
    off = next(
        ((file, "hooksConfig.enabled") for file, switch in switches.items() if switch.get("enabled") is False), None
    )
    return judge(config, files, _JOBS, paths[0], off)


def mcp_change(config: Config, install: bool) -> SettingsChange:
    return mcp_entries.in_json(
        settings_files(config)[0], "mcpServers", mcp_entries.command_entry() if install else None
    )

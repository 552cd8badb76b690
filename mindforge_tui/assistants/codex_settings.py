"""Codex's hooks.json, and the approvals in its config.toml."""

import re
import tomllib
from pathlib import Path

from mindforge_tui.assistants import codex, mcp_entries
from mindforge_tui.assistants.health import Broken, HookHealth, Table, judge, parse_json, read_files
from mindforge_tui.assistants.installing import Groups, SettingsChange, as_json, groups_for, json_change, project_top
from mindforge_tui.base.verdict import Answer
from mindforge_tui.config.config import Config
from mindforge_tui.system.files import repo_top
from mindforge_tui.system.paths import WINDOWS

_JOBS = {
    "session-start": "SessionStart",
    "session-end": "SessionEnd",
    "tone": "Stop",
    "rules": "UserPromptSubmit",
    "guards": "PreToolUse",
}
_EVENTS = ("UserPromptSubmit", "SubagentStart", "PreToolUse", "PostToolUse", "PermissionRequest", "Stop")
# Any change to an entry, even to its time-out, costs the person's approval. SessionEnd may have 3 at most.
_TIMEOUTS = {"SessionStart": 10, "SessionEnd": 3, **dict.fromkeys(_EVENTS, 5)}


def _parse(path: Path, data: bytes) -> Table | Broken:
    if path.suffix == ".toml":
        try:
            return tomllib.loads(data.decode("utf-8-sig"))
        except (ValueError, RecursionError) as error:
            return Broken(str(error))
    settings = parse_json(data)
    unknown = sorted(settings.keys() - {"hooks", "description"}) if isinstance(settings, dict) else []
    return Broken(f'Codex knows no key "{unknown[0]}"') if unknown else settings


def settings_files(config: Config) -> list[Path]:
    folders = dict.fromkeys((codex.folder(config), (repo_top(config.cwd) or config.cwd) / ".codex"))
    return [folder / name for folder in folders for name in ("hooks.json", "config.toml")]


def _wanted(config: Config, windows: bool) -> Groups:
    return groups_for(config, codex.NAME, _TIMEOUTS, windows)


def printed(config: Config, windows: bool) -> str:
    return as_json(_wanted(config, windows))


def changes(config: Config, project: bool, install: bool) -> list[SettingsChange]:
    folder = project_top(config) / ".codex" if project else codex.folder(config)
    return [json_change(config, folder / "hooks.json", _parse, _wanted(config, WINDOWS) if install else {})]


def _table(settings: Table, *keys: str) -> Table:
    for key in keys:
        settings = found if isinstance(found := settings.get(key), dict) else {}
    return settings


def hook_health(config: Config) -> HookHealth:
    paths = settings_files(config)
    files = read_files(paths, _parse)
    own = files.loaded.get(paths[1], {})
    off = (paths[1], "features.hooks") if _table(own, "features").get("hooks") is False else None
    health = judge(config, files, _JOBS, paths[0], off)

    def approved(file: Path, event: str, place: tuple[int, int]) -> bool:
        name = re.sub(r"(?<!^)(?=[A-Z])", "_", event).lower()
        states = (_table(own, "hooks", "state", f"{file}:{each}:{place[0]}:{place[1]}") for each in (name, event))
        return any(state.get("trusted_hash") and state.get("enabled") is not False for state in states)

    if health.verdict.answer is Answer.YES and not all(approved(f, e.event, e.place) for f, e in files.entries()):
        note = "not approved yet: start `codex` and trust the hooks when it asks; until then it skips them"
        return health._replace(notes=(*health.notes, note), awaits_approval=True)
    return health


def mcp_change(config: Config, install: bool) -> SettingsChange:
    return mcp_entries.in_toml(codex.folder(config) / "config.toml", mcp_entries.command_entry() if install else None)

"""Claude Code's settings files, read as the client reads them."""

from pathlib import Path

from mindforge_tui.assistants import mcp_entries
from mindforge_tui.assistants.health import Broken, Files, HookHealth, Table, judge, parse_json, read_files
from mindforge_tui.assistants.installing import Groups, SettingsChange, as_json, groups_for, json_change, project_top
from mindforge_tui.base.errors import Failure
from mindforge_tui.config.config import Config
from mindforge_tui.system.files import repo_top
from mindforge_tui.system.paths import WINDOWS, short

_JOBS = {
    "session-start": "SessionStart",
    "session-end": "SessionEnd",
    "tone": "Stop",
    "chime": "Notification",
    "active": "SessionStart",
    "rules": "UserPromptSubmit",
    "guards": "PreToolUse",
}
_EVENTS = (
    *("SessionStart", "SessionEnd", "UserPromptSubmit", "SubagentStart", "InstructionsLoaded", "PreToolUse"),
    *("PostToolUse", "PostToolUseFailure", "PermissionRequest", "Notification", "Interrupt", "Stop"),
)
# A wrong type in any key that the client knows voids the whole file. These are the ones people edit.
_TYPES: dict[str, tuple[type | tuple[type, ...], str]] = {
    **dict.fromkeys(("permissions", "env", "statusLine", "enabledPlugins"), (dict, "an object")),
    **dict.fromkeys(("model", "outputStyle", "apiKeyHelper"), (str, "a string")),
    **dict.fromkeys(("disableAllHooks", "includeCoAuthoredBy", "alwaysThinkingEnabled"), (bool, "true or false")),
    "cleanupPeriodDays": ((int, float), "a number"),
}


def _parse(_: Path, data: bytes) -> Table | Broken:
    settings = parse_json(data)
    for key, (kind, expected) in _TYPES.items():
        if isinstance(settings, dict) and key in settings and not isinstance(settings[key], kind):
            return Broken(f'"{key}" should be {expected}')
    for key, value in settings.get("permissions", {}).items() if isinstance(settings, dict) else ():
        if key in ("allow", "deny", "ask") and not isinstance(value, list):
            return Broken(f'"permissions.{key}" should be a list')
    return settings


def settings_files(config: Config) -> list[Path]:
    """The person's two, then those that apply to a session started in the current folder."""
    files = [config.claude_folder / "settings.json", config.claude_folder / "settings.local.json"]
    if config.cwd == config.home:
        return files
    files.append(config.cwd / ".claude" / "settings.json")
    # From a subfolder, the client reads the repository's local settings and not its shared ones.
    folders = (repo_top(config.cwd) or config.cwd, config.cwd)
    return list(dict.fromkeys([*files, *(folder / ".claude" / "settings.local.json" for folder in folders)]))


def _wanted(config: Config, windows: bool) -> Groups:
    timeouts = {event: 10 if event == "SessionStart" else 5 for event in _EVENTS}
    return groups_for(config, "claude", timeouts, windows, {"shell": "bash"} if windows else {})


def printed(config: Config, windows: bool) -> str:
    return as_json(_wanted(config, windows))


def changes(config: Config, project: bool, install: bool) -> list[SettingsChange]:
    """Ours go into one file, and out of the other one of that scope, where they would run a second time."""
    folder = project_top(config) / ".claude" if project else config.claude_folder
    shared, local = folder / "settings.json", folder / "settings.local.json"
    # In a project the local file: the command holds a path of this machine, and it works from subfolders.
    target, other = (local, shared) if project else (shared, local)
    planned = [json_change(config, target, _parse, _wanted(config, WINDOWS) if install else {})]
    try:
        return [*planned, json_change(config, other, _parse, {})]
    except Failure:  # the client ignores a broken file too
        return planned


def hook_health(config: Config) -> HookHealth:
    paths = settings_files(config)
    files = read_files(paths, _parse)
    health = judge(config, files, _JOBS, paths[0], _switched_off(files, paths))
    if {"hook", "session-start"} <= {entry.door for _, entry in files.entries()}:
        note = "the bash tool's entries run too, and brief twice: `mindforge hooks --install` replaces them"
        return health._replace(notes=(*health.notes, note))
    if {file for file, _ in files.entries()} == {paths[1]}:
        note = f"{short(paths[1], config.home)} applies only to sessions started in your home folder"
        return health._replace(notes=(*health.notes, note))
    return health


def _switched_off(files: Files, paths: list[Path]) -> tuple[Path, str] | None:
    """A project's local file can undo its shared one. Nothing in a project undoes the person's own."""
    for scope in (paths[:2], paths[2:]):
        said = [file for file in scope if "disableAllHooks" in files.loaded.get(file, {})]
        if said and files.loaded[said[-1]]["disableAllHooks"]:
            return said[-1], "disableAllHooks"
    return None


def mcp_change(config: Config, install: bool) -> SettingsChange:
    folder = config.claude_folder if config.env.get("CLAUDE_CONFIG_DIR") else config.home
    entry = {"type": "stdio", **mcp_entries.command_entry()}
    return mcp_entries.in_json(folder / ".claude.json", "mcpServers", entry if install else None)

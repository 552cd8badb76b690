"""Claude Code's settings files, read as the client reads them."""

from contextlib import suppress
from pathlib import Path

from mindforge_tui.assistants import mcp_entries
from mindforge_tui.assistants.health import HookHealth
from mindforge_tui.assistants.hook_table_setup import HookTableSetup, SettingsFiles
from mindforge_tui.assistants.settings_json import Table, parse_json
from mindforge_tui.assistants.setup import SettingsChange
from mindforge_tui.base.errors import Failure
from mindforge_tui.base.problem import Unreadable
from mindforge_tui.system.paths import short

_SHARED = "settings.json"
_LOCAL = "settings.local.json"
# A wrong type in any key that the client knows voids the whole file. These are the ones people edit.
_TYPES: dict[str, tuple[type | tuple[type, ...], str]] = {
    **dict.fromkeys(("permissions", "env", "statusLine", "enabledPlugins"), (dict, "an object")),
    **dict.fromkeys(("model", "outputStyle", "apiKeyHelper"), (str, "a string")),
    **dict.fromkeys(("disableAllHooks", "includeCoAuthoredBy", "alwaysThinkingEnabled"), (bool, "true or false")),
    "cleanupPeriodDays": ((int, float), "a number"),
}


class ClaudeSetup(HookTableSetup):
    jobs = {
        "session-start": "SessionStart",
        "session-end": "SessionEnd",
        "tone": "Stop",
        "chime": "Notification",
        "active": "SessionStart",
        "rules": "UserPromptSubmit",
        "guards": "PreToolUse",
    }

    def settings_files(self) -> list[Path]:
        return [*self._personal_files(), *self._project_files()]

    def hook_file(self, *, project: bool) -> Path:
        if project:
            # The local file: the command holds a path of this machine, and it works from subfolders.
            return self.project_top() / ".claude" / _LOCAL
        return self.folder / _SHARED

    def entries_for(self, hook: Table, *, windows: bool) -> dict[str, Table]:
        if windows:
            hook = {**hook, "shell": "bash"}
        seconds = dict.fromkeys(self.client.events, 5) | {"SessionStart": 10}
        return {event: {"hooks": [{**hook, "timeout": timeout}]} for event, timeout in seconds.items()}

    def hook_changes(self, *, project: bool, install: bool) -> list[SettingsChange]:
        """Ours go into one file, and out of the other one of that scope, where they would run a second time."""
        changes = super().hook_changes(project=project, install=install)
        other = self.hook_file(project=project).with_name(_SHARED if project else _LOCAL)
        with suppress(Failure):  # the client ignores a broken file too
            changes.append(self.change_to(other, install=False))
        return changes

    def skills_folder(self) -> Path:
        return self.folder / "skills"

    def commands_named(self, name: str) -> list[Path]:
        return [self.folder / "commands" / f"{name}.md"]

    def is_ours_alone(self, path: Path) -> bool:
        return path.name == _LOCAL  # no litter in a repository

    def mcp_change(self, *, install: bool) -> SettingsChange:
        folder = self.folder if self.config.env.get("CLAUDE_CONFIG_DIR") else self.config.home
        entry = {"type": "stdio", **mcp_entries.command_entry()}
        return mcp_entries.in_json(folder / ".claude.json", "mcpServers", entry, install=install)

    def parse(self, path: Path, data: bytes) -> Table | Unreadable:
        settings = parse_json(data)
        if isinstance(settings, Unreadable):
            return settings
        for key, (kind, expected) in _TYPES.items():
            if key in settings and not isinstance(settings[key], kind):
                return Unreadable(f'"{key}" should be {expected}')
        for key, value in settings.get("permissions", {}).items():
            if key in ("allow", "deny", "ask") and not isinstance(value, list):
                return Unreadable(f'"permissions.{key}" should be a list')
        return settings

    def switched_off(self, files: SettingsFiles) -> tuple[Path, str] | None:
        """A project's local file can undo its shared one. Nothing in a project undoes the person's own."""
        for scope in (self._personal_files(), self._project_files()):
            saying = [file for file in scope if "disableAllHooks" in files.loaded.get(file, {})]
            if saying and files.loaded[saying[-1]]["disableAllHooks"]:
                return saying[-1], "disableAllHooks"
        return None

    def judge(self, files: SettingsFiles) -> HookHealth:
        health = super().judge(files)
        if {"hook", "session-start"} <= {entry.call.subcommand for _, entry in files.entries}:
            return health.with_note(
                "the bash tool's entries run too, and brief twice: `mindforge hooks --install` replaces them"
            )
        home_only = self.folder / _LOCAL
        if {file for file, _ in files.entries} == {home_only}:
            name = short(home_only, self.config.home)
            return health.with_note(f"{name} applies only to sessions started in your home folder")
        return health

    def _personal_files(self) -> list[Path]:
        return [self.folder / _SHARED, self.folder / _LOCAL]

    def _project_files(self) -> list[Path]:
        """From a subfolder, the client reads the repository's local settings and not its shared ones."""
        if self.config.cwd == self.config.home:
            return []
        here = self.config.cwd / ".claude"
        files = dict.fromkeys([here / _SHARED, self.top_or_cwd / ".claude" / _LOCAL, here / _LOCAL])
        return [file for file in files if file not in self._personal_files()]

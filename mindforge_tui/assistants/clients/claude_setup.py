"""Claude Code's settings files, read as the client reads them."""

from contextlib import suppress
from functools import cached_property
from pathlib import Path

from mindforge_tui.assistants import managed, mcp_entries
from mindforge_tui.assistants.clients import claude_shapes
from mindforge_tui.assistants.health import HookHealth, switched_off_by, variable_on
from mindforge_tui.assistants.hook_table import HookEntry
from mindforge_tui.assistants.hook_table_setup import HookTableSetup, SettingsFiles
from mindforge_tui.assistants.settings_json import Table, table_at
from mindforge_tui.assistants.setup import SettingsChange
from mindforge_tui.assistants.shapes import ANYTHING, Shape, first_mistake
from mindforge_tui.base.errors import Failure
from mindforge_tui.base.verdict import Answer, Verdict
from mindforge_tui.config.config import DISTILLING
from mindforge_tui.system.files import children, read_bytes
from mindforge_tui.system.paths import short

_SHARED = "settings.json"
_LOCAL = "settings.local.json"
_MANAGED_SWITCHES = ("disableAllHooks", "allowManagedHooksOnly", "strictPluginOnlyCustomization")
_MODES_WITHOUT_HOOKS = ("CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE")
_DEVICE_PROFILE = "Library/Managed Preferences/com.anthropic.claudecode.plist"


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
    uses_powershell = False

    def settings_files(self) -> list[Path]:
        return [*self._personal_files(), *self._project_files(), *self._managed_files]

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

    def shape_of(self, path: Path) -> Shape:
        return ANYTHING if path in self._managed_files else claude_shapes.SETTINGS

    def stops_the_client(self, path: Path) -> bool:
        return path in self._managed_files

    def runs(self, entry: HookEntry, files: SettingsFiles) -> bool:
        return not first_mistake(entry.hook, claude_shapes.HOOK)

    def switched_off(self, files: SettingsFiles) -> tuple[Path, str] | None:
        """A project's local file can undo its shared one. Nothing in a project undoes the person's own."""
        by_the_organisation = self._managed_switch(files)
        if by_the_organisation:
            return by_the_organisation
        for file, settings in files.loaded.items():
            mode = variable_on(table_at(settings, "env"), *_MODES_WITHOUT_HOOKS)
            if mode:
                return file, f"env.{mode}"
            if table_at(settings, "env").get(DISTILLING) and file not in self._project_files():  # a repo's is ignored
                return file, f"env.{DISTILLING}"
        for scope in (self._personal_files(), self._project_files()):
            saying = [file for file in scope if "disableAllHooks" in files.loaded.get(file, {})]
            if saying and files.loaded[saying[-1]]["disableAllHooks"]:
                return saying[-1], "disableAllHooks"
        return None

    def judge(self, files: SettingsFiles) -> HookHealth:
        health = super().judge(files)
        mode = variable_on(self.config.env, *_MODES_WITHOUT_HOOKS)
        if mode:
            return switched_off_by(mode, health.file)
        policy = self._policy_from_elsewhere()
        if policy and health.verdict.answer is Answer.YES:
            name = short(policy, self.config.home)
            reason = f"your organisation's policy in {name} may switch them off; see `/hooks` in Claude Code"
            return HookHealth(Verdict(Answer.UNKNOWN, reason), policy)
        if {"hook", "session-start"} <= {entry.call.subcommand for _, entry in files.entries}:
            return health.with_note(
                "the bash tool's entries run too, and brief twice: `mindforge hooks --install` replaces them"
            )
        home_only = self.folder / _LOCAL
        if {file for file, _ in files.entries} == {home_only}:
            name = short(home_only, self.config.home)
            return health.with_note(f"{name} applies only to sessions started in your home folder")
        return health

    def _managed_switch(self, files: SettingsFiles) -> tuple[Path, str] | None:
        """Of the managed files, the last that has a key decides."""
        ours_are_managed = any(file in self._managed_files for file, _ in files.entries)
        for key in ("disableAllHooks",) if ours_are_managed else _MANAGED_SWITCHES:
            saying = [file for file in self._managed_files if key in files.loaded.get(file, {})]
            if not saying:
                continue
            value = files.loaded[saying[-1]][key]
            is_on = "hooks" in value if isinstance(value, list) else bool(value)
            if is_on:
                return saying[-1], key
        return None

    def _policy_from_elsewhere(self) -> Path | None:
        """A server's or a device manager's that names a switch. Which policy is in force, we cannot tell."""
        for file in (self.folder / "remote-settings.json", managed.ROOT / _DEVICE_PROFILE):
            data = read_bytes(file)
            if isinstance(data, bytes) and any(key.encode() in data for key in _MANAGED_SWITCHES):
                return file
        return None

    @cached_property
    def _managed_files(self) -> list[Path]:
        folder = managed.managed_path(
            linux="etc/claude-code", macos="Library/Application Support/ClaudeCode", windows="Program Files/ClaudeCode"
        )
        return [folder / "managed-settings.json", *sorted(children(folder / "managed-settings.d", ".json"))]

    def _personal_files(self) -> list[Path]:
        return [self.folder / _SHARED, self.folder / _LOCAL]

    def _project_files(self) -> list[Path]:
        """From a subfolder, the client reads the repository's local settings and not its shared ones."""
        if self.config.cwd == self.config.home:
            return []
        here = self.config.cwd / ".claude"
        files = dict.fromkeys([here / _SHARED, self.top_or_cwd / ".claude" / _LOCAL, here / _LOCAL])
        return [file for file in files if file not in self._personal_files()]

"""Our file in Copilot CLI's hooks folder, and the settings that can switch it off."""

import codecs
from pathlib import Path

from mindforge_tui.assistants import mcp_entries, shapes
from mindforge_tui.assistants.hook_table import HookEntry
from mindforge_tui.assistants.hook_table_setup import HookTableSetup, SettingsFiles
from mindforge_tui.assistants.settings_json import Table, parse_json, without_comments
from mindforge_tui.assistants.setup import SettingsChange
from mindforge_tui.base.problem import Unreadable
from mindforge_tui.base.verdict import Answer

_HOOK_FILE = "hooks/mindforge.json"
# `disableAllHooks` counts in these. In the person's own settings it is documented, and has no effect.
_PROJECT_SETTINGS = (
    ".github/copilot/settings.json",
    ".github/copilot/settings.local.json",
    ".claude/settings.json",
    ".claude/settings.local.json",
)
# A malformed entry is skipped, and the rest of its file runs.
_HOOK = shapes.table({"timeoutSec": shapes.or_null(shapes.NUMBER)})


class CopilotSetup(HookTableSetup):
    jobs = {
        "session-start": "SessionStart",
        "session-end": "SessionEnd",
        "tone": "Stop",
        "chime": "Notification",
        "rules": "UserPromptSubmit",
        "guards": "PreToolUse",
    }
    grouped = False
    timeout_unit = ("timeoutSec", 1)
    required_keys = {"version": 1}

    def settings_files(self) -> list[Path]:
        project_settings = [self.top_or_cwd / name for name in _PROJECT_SETTINGS]
        # In the home folder, `.claude/settings.json` is Claude Code's own.
        if self.top_or_cwd == self.config.home:
            project_settings = []
        return [*self.hook_files(), *project_settings]

    def hook_files(self) -> list[Path]:
        """The person's, then the project's."""
        return [self.folder / _HOOK_FILE, self.top_or_cwd / ".github" / _HOOK_FILE]

    def hook_file(self, *, project: bool) -> Path:
        folder = self.project_top() / ".github" if project else self.folder
        return folder / _HOOK_FILE

    def runs_our_hooks(self, file: Path) -> bool:
        health = self.judge(self.read_files([file]))
        return health.verdict.answer is Answer.YES and not health.absent

    def entries_for(self, hook: Table, *, windows: bool) -> dict[str, Table]:
        seconds = dict.fromkeys(self.client.events, 5) | {"SessionStart": 10}
        return {event: {**hook, "timeoutSec": timeout} for event, timeout in seconds.items()}

    def is_ours_alone(self, path: Path) -> bool:
        return True

    def mcp_change(self, *, install: bool) -> SettingsChange:
        entry = {"type": "local", **mcp_entries.command_entry(), "tools": ["*"]}
        return mcp_entries.in_json(self.folder / "mcp-config.json", "mcpServers", entry, install=install)

    def parse(self, path: Path, data: bytes) -> Table | Unreadable:
        if path not in self.hook_files():
            settings = parse_json(data, without_comments)
            # Only the switch matters here. The hooks in a Claude file have another shape.
            return {"disableAllHooks": settings.get("disableAllHooks")} if isinstance(settings, dict) else {}
        if data.startswith(codecs.BOM_UTF8):
            return Unreadable("it starts with a byte order mark; save it as UTF-8 without one")
        settings = parse_json(data)
        if isinstance(settings, dict) and settings.get("version", 1) != 1:
            return Unreadable('"version" should be 1')
        return settings

    def runs(self, entry: HookEntry, files: SettingsFiles) -> bool:
        return not shapes.first_mistake(entry.hook, _HOOK)

    def switched_off(self, files: SettingsFiles) -> tuple[Path, str] | None:
        for file, settings in files.loaded.items():
            if settings.get("disableAllHooks") is True:
                return file, "disableAllHooks"
        return None

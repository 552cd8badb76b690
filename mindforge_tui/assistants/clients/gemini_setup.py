"""Gemini CLI's settings.json, which may hold comments."""

from pathlib import Path

from mindforge_tui.assistants import mcp_entries
from mindforge_tui.assistants.hook_table_setup import HookTableSetup, SettingsFiles
from mindforge_tui.assistants.settings_json import Table, parse_json, table_at, without_comments
from mindforge_tui.assistants.setup import SettingsChange
from mindforge_tui.base.problem import Unreadable

_HAS_COMMENTS = "rewriting it would drop its comments; add `mindforge hooks --print --agent gemini` by hand"


class GeminiSetup(HookTableSetup):
    jobs = {
        "session-start": "SessionStart",
        "session-end": "SessionEnd",
        "tone": "AfterAgent",
        "chime": "Notification",
        "rules": "BeforeAgent",
        "guards": "BeforeTool",
    }

    def settings_files(self) -> list[Path]:
        folders = dict.fromkeys((self.folder, self.config.cwd / ".gemini"))
        return [folder / "settings.json" for folder in folders]

    def hook_file(self, *, project: bool) -> Path:
        folder = self.project_top() / ".gemini" if project else self.folder
        return folder / "settings.json"

    def entries_for(self, hook: Table, *, windows: bool) -> dict[str, Table]:
        milliseconds = dict.fromkeys(self.client.events, 5_000) | {"SessionStart": 10_000}
        groups: dict[str, Table] = {
            event: {"hooks": [{**hook, "name": "mindforge", "timeout": timeout}]}
            for event, timeout in milliseconds.items()
        }
        groups["PreCompress"] = {"matcher": "manual", **groups["PreCompress"]}  # "auto" comes before every request
        return groups

    def skills_folder(self) -> Path:
        return self.folder.parent / ".agents" / "skills"  # GEMINI_CLI_HOME moves it too

    def mcp_change(self, *, install: bool) -> SettingsChange:
        path = self.hook_file(project=False)
        return mcp_entries.in_json(path, "mcpServers", mcp_entries.command_entry(), install=install)

    def parse(self, path: Path, data: bytes) -> Table | Unreadable:
        return parse_json(data, without_comments)

    def parse_to_rewrite(self, path: Path, data: bytes) -> Table | Unreadable:
        as_plain_json = parse_json(data)
        if isinstance(as_plain_json, Unreadable) and isinstance(self.parse(path, data), dict):
            return Unreadable(_HAS_COMMENTS)
        return as_plain_json

    def switched_off(self, files: SettingsFiles) -> tuple[Path, str] | None:
        for file, settings in files.loaded.items():
            if table_at(settings, "hooksConfig").get("enabled") is False:
                return file, "hooksConfig.enabled"
        return None

"""Codex's hooks.json, and the approvals in its config.toml."""

import re
import tomllib
from pathlib import Path

from mindforge_tui.assistants import mcp_entries
from mindforge_tui.assistants.health import HookHealth
from mindforge_tui.assistants.hook_table import HookEntry
from mindforge_tui.assistants.hook_table_setup import HookTableSetup, SettingsFiles
from mindforge_tui.assistants.settings_json import Table, parse_json, table_at
from mindforge_tui.assistants.setup import SettingsChange
from mindforge_tui.base.problem import Unreadable
from mindforge_tui.base.verdict import Answer

# Any change to an entry, even to its time-out, costs the person's approval. SessionEnd may have 3 at most.
_SECONDS = {
    "SessionStart": 10,
    "SessionEnd": 3,
    "UserPromptSubmit": 5,
    "SubagentStart": 5,
    "PreToolUse": 5,
    "PostToolUse": 5,
    "PermissionRequest": 5,
    "Stop": 5,
    "Interrupt": 3,
}
_NOT_APPROVED = "not approved yet: start `codex` and trust the hooks when it asks; until then it skips them"


class CodexSetup(HookTableSetup):
    jobs = {
        "session-start": "SessionStart",
        "session-end": "SessionEnd",
        "tone": "Stop",
        "rules": "UserPromptSubmit",
        "guards": "PreToolUse",
    }

    def settings_files(self) -> list[Path]:
        folders = dict.fromkeys((self.folder, self.top_or_cwd / ".codex"))
        return [folder / name for folder in folders for name in ("hooks.json", "config.toml")]

    def hook_file(self, *, project: bool) -> Path:
        folder = self.project_top() / ".codex" if project else self.folder
        return folder / "hooks.json"

    def entries_for(self, hook: Table, *, windows: bool) -> dict[str, Table]:
        return {event: {"hooks": [{**hook, "timeout": timeout}]} for event, timeout in _SECONDS.items()}

    def mcp_change(self, *, install: bool) -> SettingsChange:
        return mcp_entries.in_toml(self._config_file, "mcp_servers", mcp_entries.command_entry(), install=install)

    def parse(self, path: Path, data: bytes) -> Table | Unreadable:
        if path.suffix == ".toml":
            try:
                return tomllib.loads(data.decode("utf-8-sig"))
            except (ValueError, RecursionError) as error:
                return Unreadable(str(error))
        settings = parse_json(data)
        if isinstance(settings, dict):
            for key in sorted(settings.keys() - {"hooks", "description"}):
                return Unreadable(f'Codex knows no key "{key}"')
        return settings

    def switched_off(self, files: SettingsFiles) -> tuple[Path, str] | None:
        features = table_at(files.loaded.get(self._config_file, {}), "features")
        if features.get("hooks") is False:
            return self._config_file, "features.hooks"
        return None

    def judge(self, files: SettingsFiles) -> HookHealth:
        health = super().judge(files)
        if health.verdict.answer is not Answer.YES:
            return health
        approvals = table_at(files.loaded.get(self._config_file, {}), "hooks", "state")
        if all(_is_approved(approvals, file, entry) for file, entry in files.entries):
            return health
        return health.with_note(_NOT_APPROVED)._replace(awaits_approval=True)

    @property
    def _config_file(self) -> Path:
        return self.folder / "config.toml"


def _is_approved(approvals: Table, file: Path, entry: HookEntry) -> bool:
    group, position = entry.place
    snake_case = re.sub(r"(?<!^)(?=[A-Z])", "_", entry.event).lower()
    for event in (snake_case, entry.event):
        approval = table_at(approvals, f"{file}:{event}:{group}:{position}")
        if approval.get("trusted_hash") and approval.get("enabled") is not False:
            return True
    return False

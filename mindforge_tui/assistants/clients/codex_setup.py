"""Codex's hooks.json, and the approvals in its config.toml."""

import codecs
import hashlib
import json
import re
import tomllib
from pathlib import Path

from mindforge_tui.assistants import mcp_entries, shapes
from mindforge_tui.assistants.health import HookHealth
from mindforge_tui.assistants.hook_table import HookEntry
from mindforge_tui.assistants.hook_table_setup import HookTableSetup, SettingsFiles
from mindforge_tui.assistants.managed import managed_path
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

_COMMAND = {"command": shapes.TEXT, "timeout": shapes.or_null(shapes.WHOLE_NUMBER), "async": shapes.SWITCH}
_HOOK = shapes.by_type(
    {
        "command": shapes.table(_COMMAND, required=("command",)),
        "mcp_tool": shapes.table({}, required=("server", "tool")),
        "prompt": shapes.OBJECT,
        "agent": shapes.OBJECT,
    }
)
_GROUP = shapes.table({"matcher": shapes.or_null(shapes.TEXT), "hooks": shapes.list_of(_HOOK)})
_EVENTS = shapes.table(dict.fromkeys((*_SECONDS, "SubagentStop", "PreCompact", "PostCompact"), shapes.list_of(_GROUP)))
_HOOKS_FILE = shapes.table({"hooks": _EVENTS, "description": shapes.or_null(shapes.TEXT)})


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
        own = [folder / name for folder in folders for name in ("hooks.json", "config.toml")]
        return [*own, *(_system_file(name) for name in ("config.toml", "managed_config.toml", "requirements.toml"))]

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
        if data.startswith(codecs.BOM_UTF8):
            return Unreadable("it starts with a byte order mark; save it as UTF-8 without one")
        settings = parse_json(data)
        if isinstance(settings, dict):
            for key in sorted(settings.keys() - {"hooks", "description"}):
                return Unreadable(f'Codex knows no key "{key}"')
        return settings

    def shape_of(self, path: Path) -> shapes.Shape:
        return _HOOKS_FILE if path.suffix == ".json" else shapes.ANYTHING

    def stops_the_client(self, path: Path) -> bool:
        return path.suffix == ".toml"

    def switched_off(self, files: SettingsFiles) -> tuple[Path, str] | None:
        requirements = _system_file("requirements.toml")
        ours_are_managed = any(file == requirements for file, _ in files.entries)
        if files.loaded.get(requirements, {}).get("allow_managed_hooks_only") and not ours_are_managed:
            return requirements, "allow_managed_hooks_only"
        strongest_first = (
            requirements,
            _system_file("managed_config.toml"),
            self.top_or_cwd / ".codex" / "config.toml",
            self._config_file,
            _system_file("config.toml"),
        )
        for file in strongest_first:
            features = table_at(files.loaded.get(file, {}), "features")
            for key in ("hooks", "codex_hooks"):  # the second is its older name
                if key in features:
                    return None if features[key] else (file, f"features.{key}")
        return None

    def judge(self, files: SettingsFiles) -> HookHealth:
        health = super().judge(files)
        if health.verdict.answer is not Answer.YES:
            return health
        approvals = table_at(files.loaded.get(self._config_file, {}), "hooks", "state")
        if all(
            _is_approved(approvals, file, entry) for file, entry in files.entries if file.parent != _system_file("")
        ):
            return health
        return health.with_note(_NOT_APPROVED)._replace(awaits_approval=True)

    @property
    def _config_file(self) -> Path:
        return self.folder / "config.toml"


def _system_file(name: str) -> Path:
    return managed_path(linux="etc/codex", macos="etc/codex", windows="ProgramData/OpenAI/Codex") / name


def _is_approved(approvals: Table, file: Path, entry: HookEntry) -> bool:
    group, position = entry.place
    snake_case = re.sub(r"(?<!^)(?=[A-Z])", "_", entry.event).lower()
    for event in (snake_case, entry.event):
        approval = table_at(approvals, f"{file}:{event}:{group}:{position}")
        approved = approval.get("trusted_hash")
        if approved and approval.get("enabled") is not False:
            return not _has_changed(entry, snake_case, str(approved))
    return False


def _has_changed(entry: HookEntry, event: str, approved: str) -> bool:
    """Codex approves a hash of the entry. We know how it is made for an entry as we install it."""
    is_as_installed = entry.hook.keys() == {"type", "command", "timeout"} and not entry.matcher
    if not is_as_installed or not approved.startswith("sha256:"):
        return False
    identity = {"event_name": event, "hooks": [{**entry.hook, "async": False}]}
    text = json.dumps(identity, sort_keys=True, separators=(",", ":"), ensure_ascii=False, default=str)
    return approved != "sha256:" + hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()

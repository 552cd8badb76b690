"""Putting our entries into a client's `hooks` table and taking them out, leaving everything else as it is."""

import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from mindforge_tui.assistants.health import Broken, Table
from mindforge_tui.assistants.hook_entries import does_more, our_call
from mindforge_tui.base.errors import BadInput, Failure
from mindforge_tui.config.config import Config
from mindforge_tui.system.files import decode, read_bytes, repo_top
from mindforge_tui.system.paths import short
from mindforge_tui.system.program import program_words, shell_command

# What `hook` now does. An entry that calls anything else of ours, such as `drift`, is the person's own.
_REPLACED = frozenset({"hook", "session-start", "session-end", "active", "tone", "chime"})
# The bash tool sent L0 again after compaction; the client now does that itself.
_OLD_COMPACT_ENTRY = 'cat "$HOME/.claude/CLAUDE.md"'

Groups = dict[str, dict[str, Any]]  # for each event, the one group that we want there


class SettingsChange(NamedTuple):
    path: Path
    before: str
    after: str  # empty to remove the file
    replaced_commands: frozenset[str] = frozenset()

    def diff(self) -> list[str]:
        import difflib

        old, new = self.before.splitlines(), self.after.splitlines()
        return list(difflib.unified_diff(old, new, str(self.path), str(self.path), lineterm="", n=2))


def groups_for(
    config: Config, name: str, timeouts: dict[str, int], windows: bool, extra: Table | None = None
) -> Groups:
    program = shell_command(program_words(), windows=windows, home=str(config.home) if windows else "")
    # Exit 2, and in Gemini CLI a program that is gone, would discard the person's prompt.
    entry = {"type": "command", "command": f"{program} hook {name} || true", **(extra or {})}
    return {event: {"hooks": [{**entry, "timeout": timeout}]} for event, timeout in timeouts.items()}


def as_json(groups: Groups) -> str:
    return json.dumps({"hooks": {event: [group] for event, group in groups.items()}}, indent=2) + "\n"


def project_top(config: Config) -> Path:
    if (top := repo_top(config.cwd)) is None:
        raise BadInput("--project needs to be run inside a git repository")
    return top


def json_change(
    config: Config, path: Path, parse: Callable[[Path, bytes], Table | Broken], wanted: Groups
) -> SettingsChange:
    """With nothing wanted, ours are removed."""
    data = read_bytes(path) or b""
    settings = parse(path, data) if isinstance(data, bytes) else Broken(data.why)
    if isinstance(settings, Broken):
        raise Failure(f"{short(path, config.home)}: {settings.why}; nothing was written")
    text = decode(data)[0] if isinstance(data, bytes) else ""
    table = settings.get("hooks", {})
    calls = [(hook, call[1]) for groups in table.values() for hook in _hooks(groups) if (call := our_call(hook))]
    doors = {door for _, door in calls} & _REPLACED
    if mixed := next((hook["command"] for hook, door in calls if door in doors and does_more(hook)), None):
        raise Failure(
            f"{short(path, config.home)}: the entry `{mixed}` does more than call mindforge; "
            "give your part an entry of its own, or a setting in config.toml. Nothing was written"
        )
    new_table = {}
    for event in dict.fromkeys([*table, *wanted]):
        groups = table.get(event, [])
        if not isinstance(groups, list):
            if event in wanted:
                raise Failure(f'{path}: "hooks.{event}" should be a list; nothing was written')
            new_table[event] = groups
        elif (kept := _with_ours(groups, wanted.get(event), "session-start" in doors)) or not groups:
            new_table[event] = kept
    if new_table == table:
        return SettingsChange(path, text, text)
    after = {**settings, "hooks": new_table}
    if not new_table:
        del after["hooks"]
    if not after and path.name == "settings.local.json":
        return SettingsChange(path, text, "", frozenset(doors))  # no litter in a repository
    return SettingsChange(path, text, json_like(text, after), frozenset(doors))


def json_like(text: str, settings: Table) -> str:
    """With the indent and the ending that the file had."""
    indent = re.search(r'^([ \t]+)"', text, re.MULTILINE)
    written = json.dumps(settings, indent=indent[1] if indent else 2, ensure_ascii=False)
    return written + ("\n" if text.endswith("\n") or not text.strip() else "")


def _hooks(groups: Any) -> list[Any]:
    whole = [group for group in groups if isinstance(group, dict)] if isinstance(groups, list) else []
    return [hook for group in whole if isinstance(group.get("hooks"), list) for hook in group["hooks"]]


def _with_ours(groups: list[Any], ours: dict[str, Any] | None, had_old_block: bool) -> list[Any]:
    """Ours takes the place of our earlier group, or goes last: Codex forgets its trust in groups that move."""

    def is_ours(hook: Any) -> bool:
        call = our_call(hook)
        old_compact = had_old_block and isinstance(hook, dict) and hook.get("command") == _OLD_COMPACT_ENTRY
        return old_compact or (call is not None and call[1] in _REPLACED)

    kept = []
    for group in groups:
        hooks = _hooks([group])
        others = [hook for hook in hooks if not is_ours(hook)]
        if len(others) == len(hooks):
            kept.append(group)
        elif others:
            kept.append({**group, "hooks": others})
        elif ours:
            kept.append(ours)
            ours = None
    return [*kept, ours] if ours else kept

"""The `hooks` table of a client's settings: finding our entries, and swapping them while all else stays.

Each event has a list. Most clients list groups there, `{"matcher": ..., "hooks": [...]}`. Others list the hooks
themselves, which is the table's other shape: not `grouped`.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

from mindforge_tui.assistants.hook_entries import OurCall, our_call
from mindforge_tui.assistants.settings_json import Table

# What `hook` does. An entry that calls anything else of ours, such as `drift`, is the person's own.
REPLACED = frozenset({"hook", "session-start", "session-end", "active", "tone", "chime"})
# The bash tool sent L0 again after a compaction, which the client does by itself.
_OLD_COMPACT_ENTRY = 'cat "$HOME/.claude/CLAUDE.md"'


class HookEntry(NamedTuple):
    event: str
    matcher: Any
    hook: Table
    call: OurCall
    place: tuple[int, int]  # its group's position and its own


def our_entries(table: Table, *, grouped: bool) -> Iterator[HookEntry]:
    """Malformed parts are skipped, as the clients skip them."""
    for event, listed in table.items():
        if not isinstance(listed, list):
            continue
        for position, member in enumerate(listed):
            for inner_position, hook in enumerate(_hooks_in(member, grouped)):
                call = our_call(hook)
                if call:
                    yield HookEntry(event, member.get("matcher", ""), hook, call, (position, inner_position))


def with_ours(table: Table, wanted: dict[str, Table], *, grouped: bool) -> Table:
    """`wanted` has what to list for each event. With none, ours are only removed."""
    entries = our_entries(table, grouped=grouped)
    had_old_block = any(entry.call.subcommand == "session-start" for entry in entries)
    changed = {}
    for event in dict.fromkeys([*table, *wanted]):
        listed = table.get(event, [])
        if not isinstance(listed, list):
            changed[event] = listed
            continue
        kept = _list_with_ours(listed, wanted.get(event), grouped, had_old_block)
        if kept or not listed:
            changed[event] = kept
    return changed


def _list_with_ours(listed: list[Any], ours: Table | None, grouped: bool, had_old_block: bool) -> list[Any]:
    """Ours takes the place of our earlier one, or goes last: Codex forgets its trust in groups that move."""
    kept = []
    for member in listed:
        hooks = _hooks_in(member, grouped)
        others = [hook for hook in hooks if not _is_replaced(hook, had_old_block)]
        if len(others) == len(hooks):
            kept.append(member)
        elif others:
            kept.append({**member, "hooks": others})
        elif ours:
            kept.append(ours)
            ours = None
    return [*kept, ours] if ours else kept


def _hooks_in(member: Any, grouped: bool) -> list[Any]:
    if not isinstance(member, dict):
        return []
    if not grouped:
        return [member]
    hooks = member.get("hooks")
    return hooks if isinstance(hooks, list) else []


def _is_replaced(hook: Any, had_old_block: bool) -> bool:
    if had_old_block and isinstance(hook, dict) and hook.get("command") == _OLD_COMPACT_ENTRY:
        return True
    call = our_call(hook)
    return call is not None and call.subcommand in REPLACED

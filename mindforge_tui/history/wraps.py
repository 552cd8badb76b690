"""Where a past session was wrapped, the wrap's focus is its title."""

from collections.abc import Sequence

from mindforge_tui.history.past_sessions import PastSession
from mindforge_tui.sessions.log import DISMISSED, LogRow, parse_row
from mindforge_tui.sessions.session import rows_by_session
from mindforge_tui.storage.journal import Journal


def wraps_of(journal: Journal, ids: Sequence[str]) -> dict[str, LogRow]:
    """The rows of those that were wrapped."""
    wraps = {}
    for session, line in rows_by_session(journal, ids).items():
        row = parse_row(line)
        if row and row.kind != "auto" and row.focus not in ("", DISMISSED):
            wraps[session] = row
    return wraps


def with_wraps(journal: Journal, sessions: Sequence[PastSession]) -> list[PastSession]:
    wraps = wraps_of(journal, [session.id for session in sessions])
    return [each._replace(title=wraps[each.id].focus) if each.id in wraps else each for each in sessions]

"""Where a past session was wrapped, the wrap's focus is its title."""

from collections.abc import Sequence

from mindforge_tui.history.past_sessions import PastSession
from mindforge_tui.sessions.log import parse_row
from mindforge_tui.sessions.session import rows_by_session
from mindforge_tui.storage.journal import Journal


def with_wraps(journal: Journal, sessions: Sequence[PastSession]) -> list[PastSession]:
    lines = rows_by_session(journal)
    titled = []
    for session in sessions:
        row = parse_row(lines[session.id]) if session.id in lines else None
        is_wrapped = row is not None and row.kind != "auto" and bool(row.focus)
        titled.append(session._replace(title=row.focus) if row and is_wrapped else session)
    return titled

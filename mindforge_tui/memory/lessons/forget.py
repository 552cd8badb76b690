"""Erasing captured events for good."""

from mindforge_tui.base.errors import Failure
from mindforge_tui.config.config import Config
from mindforge_tui.drift.slips import forgetting_guarded_text
from mindforge_tui.memory.lessons.events import count_events_of, erasing_events_of, sessions_in
from mindforge_tui.memory.lessons.proposals import erasing_proposals_of
from mindforge_tui.sessions.activity import forgetting_questions
from mindforge_tui.storage.journal import Journal


def forget(config: Config, column: str, value: str) -> int:
    """`column` is project or session. The proposals that quote those events go too. Returns how many events."""
    with Journal(config.state, create=False, wait=10) as journal:
        number = count_events_of(journal, column, value)
        sessions = [value] if column == "session" else sessions_in(journal, value)
        journal.erase(
            [
                *erasing_proposals_of(column, [value]),
                forgetting_questions(sessions),
                forgetting_guarded_text(column, [value]),
                erasing_events_of(column, [value]),
            ]
        )
    if journal.failure:
        raise Failure(f"the events are NOT surely erased: {journal.failure}; run this again")
    return number

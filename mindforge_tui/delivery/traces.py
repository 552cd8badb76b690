"""What the journal quotes of a session. A new table that quotes one adds its statement here, and is then forgotten too.

A cache that is made from the history needs no statement: see `history/derived.py`.
"""

from mindforge_tui.delivery.receipt_log import forgetting_receipts
from mindforge_tui.drift.slips import erasing_corrections, forgetting_guarded_text
from mindforge_tui.memory.lessons.events import erasing_events_of
from mindforge_tui.memory.lessons.proposals import erasing_proposals_of
from mindforge_tui.sessions.activity import forgetting_questions
from mindforge_tui.sessions.marks import safe_id
from mindforge_tui.sessions.session import forgetting_details
from mindforge_tui.storage.database import Statement


def erasing_traces(sessions: list[str], projects: list[str]) -> list[Statement]:
    ids = list({*sessions, *map(safe_id, sessions)})  # some tables have the one spelling, and some the other
    statements = [forgetting_questions(ids), forgetting_details(ids), *forgetting_receipts(ids)]
    for column, values in (("session", ids), ("project", projects)):
        if values:
            statements += [
                *erasing_proposals_of(column, values),
                erasing_events_of(column, values),
                forgetting_guarded_text(column, values),
                erasing_corrections(column, values),
            ]
    return statements

"""What each session was told, why, and what it did not get."""

from typing import NamedTuple

from mindforge_tui.delivery.receipt_log import ARRIVED, Outcome
from mindforge_tui.storage.journal import Journal


class Receipt(NamedTuple):
    session: str
    agent: str
    compactions: int
    prompt: int
    at: float
    event: str
    kind: str
    name: str
    source: str
    key: str
    trigger: str
    outcome: Outcome
    why: str  # for one that was held back
    chars: int
    text: str


_COLUMNS = ", ".join(f'"{name}"' for name in Receipt._fields)


def read_receipts(journal: Journal, session: str) -> list[Receipt]:
    """Oldest first. A file that the client confirmed is no longer only expected."""
    rows = list(
        map(Receipt._make, journal.rows(f"SELECT {_COLUMNS} FROM receipts WHERE session = ? ORDER BY rowid", session))
    )
    confirmed = {(row.agent, row.compactions, row.source) for row in rows if row.outcome == "loaded"}
    return [
        row for row in rows if row.outcome != "expected" or (row.agent, row.compactions, row.source) not in confirmed
    ]


def last_fired(journal: Journal) -> dict[str, float]:
    """For each rule's file."""
    return dict(
        journal.rows(f"SELECT source, max(at) FROM receipts WHERE kind = 'rule' AND outcome IN {ARRIVED} GROUP BY 1")
    )

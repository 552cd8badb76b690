"""A session's receipts, read back for the person."""

from typing import NamedTuple

from mindforge_tui.delivery.items import Outcome
from mindforge_tui.delivery.receipt_log import receipt_rows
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


def read_receipts(journal: Journal, session: str) -> list[Receipt]:
    """Oldest first. A file that the client confirmed is no longer only expected."""
    receipts = [Receipt(*row) for row in receipt_rows(journal, session, Receipt._fields)]
    confirmed = {_file_in_context(receipt) for receipt in receipts if receipt.outcome == "loaded"}
    return [
        receipt for receipt in receipts if receipt.outcome != "expected" or _file_in_context(receipt) not in confirmed
    ]


def _file_in_context(receipt: Receipt) -> tuple[str, int, str]:
    return receipt.agent, receipt.compactions, receipt.source

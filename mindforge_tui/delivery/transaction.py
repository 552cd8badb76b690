"""What every event does in the journal: note that it happened, in one transaction with all else that it writes."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from mindforge_tui.assistants.event import Event
from mindforge_tui.config.config import Config
from mindforge_tui.sessions.activity import note_event, note_hook_ran
from mindforge_tui.sessions.marks import safe_id, touch
from mindforge_tui.storage.journal import Journal

if TYPE_CHECKING:
    from mindforge_tui.delivery.receipt_log import ReceiptLog

# With a locked journal, repeating a rule is better than holding up the prompt.
_WAIT_S = 0.4


class Transaction:
    def __init__(self, journal: Journal, event: Event, now: float) -> None:
        self.journal = journal
        self.event = event
        self.now = now
        self.session = safe_id(event.session)
        note_hook_ran(journal, event, now)
        self.activity = note_event(journal, self.session, event, now)
        # Whatever was sent before a compaction is lost, so it is counted once: afterwards there is nothing older.
        if 0 < event.compacted_at <= now and self.receipts().has_any_before(event.compacted_at):
            self.activity = note_event(journal, self.session, event._replace(kind="compacted"), now)

    def receipts(self) -> "ReceiptLog":
        from mindforge_tui.delivery.receipt_log import ReceiptLog  # most tool events send nothing

        return ReceiptLog(self.journal, self.event, self.activity, self.now)

    @property
    def problems(self) -> tuple[str, ...]:
        if not self.journal.failure:
            return ()
        return (f"the journal cannot be used, so rules are repeated: {self.journal.failure}",)


@contextmanager
def event_transaction(config: Config, event: Event) -> Iterator[Transaction]:
    """Parallel tool calls do not each send the same rule, and a hook that gives up leaves no receipt."""
    with Journal(config.state, wait=_WAIT_S) as journal, journal.together():
        transaction = Transaction(journal, event, config.now())
        yield transaction
        if os.path.exists(config.state / "forgotten.txt"):  # most people have none, and load nothing for it
            _leave_out_the_forgotten(config, transaction)
    touch(config, transaction.session)  # last: this is what the dashboard watches


def _leave_out_the_forgotten(config: Config, transaction: Transaction) -> None:
    """Asked last, with the journal still held: a forgetting has either been noted by now, or erases after us."""
    from mindforge_tui.history.forgotten import forgotten_among

    sessions = [transaction.event.session, transaction.session]
    if transaction.event.kind in ("start", "prompt"):
        from mindforge_tui.delivery.receipt_log import sessions_retold

        sessions += sessions_retold(transaction.journal, transaction.session)
    forgotten = forgotten_among(config, sessions)
    if forgotten:
        from mindforge_tui.delivery.traces import erasing_traces

        transaction.journal.overwrite_deleted()
        transaction.journal.write_all(erasing_traces(forgotten, []))


def only_note_the_run(config: Config, event: Event) -> None:
    """Or the transcript that the client writes would look like silence."""
    with Journal(config.state, wait=_WAIT_S) as journal:
        note_hook_ran(journal, event, config.now())

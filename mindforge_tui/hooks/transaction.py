"""What every event does first: note that it happened, and open its session's receipts."""

from collections.abc import Iterator
from contextlib import contextmanager

from mindforge_tui.assistants.event import Event
from mindforge_tui.config.config import Config
from mindforge_tui.delivery.receipt_log import ReceiptLog
from mindforge_tui.sessions.activity import note_event, note_hook_ran
from mindforge_tui.sessions.marks import safe_id, touch
from mindforge_tui.storage.journal import Journal

# With a locked journal, repeating a rule is better than holding up the prompt.
_WAIT_S = 0.4


@contextmanager
def event_transaction(config: Config, event: Event) -> Iterator[ReceiptLog]:
    """One transaction, so that parallel tool calls do not each send the same rule, and a hook that
    gives up leaves no receipt for what it never sent."""
    session, now = safe_id(event.session), config.now()
    with Journal(config.state, wait=_WAIT_S) as journal, journal.together():
        note_hook_ran(journal, event, now)
        yield ReceiptLog(journal, session, event.agent, note_event(journal, session, event, now), event.name, now)
    touch(config, session)  # last: this is what the dashboard watches


def only_note_the_run(config: Config, event: Event) -> None:
    """Or the transcript that the client writes would look like silence."""
    with Journal(config.state, wait=_WAIT_S) as journal:
        note_hook_ran(journal, event, config.now())


def trouble_with(ledger: ReceiptLog, *others: object) -> str:
    fault = ledger.journal.failure and f"the journal cannot be used, so rules are repeated: {ledger.journal.failure}"
    return "; ".join(str(each) for each in (fault, *others) if each)

"""Requirements at each event: the session's progress is read, judged or moved on, and saved."""

from collections.abc import Sequence

from mindforge_tui.assistants.event import Event
from mindforge_tui.config.config import Config
from mindforge_tui.delivery.transaction import Transaction
from mindforge_tui.rules.requirements.progress import NOT_FROM_THE_START, Judgement, Progress
from mindforge_tui.rules.requirements.store import save_progress, saved_progress
from mindforge_tui.rules.rule import Rule
from mindforge_tui.rules.tool_calls import ToolCall
from mindforge_tui.sessions.marks import safe_id
from mindforge_tui.storage.journal import Journal

_WAIT_S = 0.4


def judge_call(config: Config, event: Event, call: ToolCall, rules: Sequence[Rule]) -> tuple[Judgement, str]:
    """Also returns why the unseen ones could not be checked."""
    with Journal(config.state, wait=_WAIT_S) as journal:
        saved = saved_progress(journal, safe_id(event.session))
    judgement = Progress(saved).judge_call(call, rules)
    return judgement, f"the journal cannot be used: {journal.failure}" if journal.failure else NOT_FROM_THE_START


def judge_stop(config: Config, transaction: Transaction, rules: Sequence[Rule]) -> Judgement:
    progress = Progress(saved_progress(transaction.journal, transaction.session))
    turn = transaction.activity.prompts
    judgement = progress.judge_stop(config, rules, turn, after_block=transaction.event.after_block)
    save_progress(transaction.journal, transaction.session, progress.as_saved())
    return judgement


def follow_call(transaction: Transaction, call: ToolCall, rules: Sequence[Rule]) -> None:
    progress = Progress(saved_progress(transaction.journal, transaction.session))
    before = progress.as_saved()
    if transaction.event.kind == "before_tool":
        progress.note_started(call, rules)
    else:
        progress.note_finished(call, rules)
    if progress.as_saved() != before:
        save_progress(transaction.journal, transaction.session, progress.as_saved())

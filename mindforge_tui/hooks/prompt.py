"""The person has sent a prompt."""

from mindforge_tui.assistants.event import Event, Reply
from mindforge_tui.base.errors import Failure
from mindforge_tui.config.config import Config
from mindforge_tui.delivery.choose import Offer
from mindforge_tui.delivery.gather import Gatherer
from mindforge_tui.delivery.items import Item
from mindforge_tui.delivery.memory_items import if_in_time, memory_for_prompt, page_rows
from mindforge_tui.delivery.receipt_log import ReceiptLog
from mindforge_tui.delivery.transaction import event_transaction
from mindforge_tui.drift.corrections import correction_in
from mindforge_tui.drift.pushback import pushes_back
from mindforge_tui.drift.reminders import is_from_a_guard, reminder_text, take_reminder
from mindforge_tui.rules.prompts import typed_by_person
from mindforge_tui.rules.triggers import fired_by_words, said_in
from mindforge_tui.sessions.marks import marks_folder, safe_id

# Together they leave the rules a third of the hook's time.
_MEMORY_S = 1.0
_PAGES_S = 0.4


def on_prompt(config: Config, event: Event) -> Reply:
    if event.agent:  # a subagent's task, which the person did not type
        return Reply()
    prompt = event.text or ""
    problems: list[str] = []
    starts_late = not (marks_folder(config) / safe_id(event.session)).exists()
    if starts_late:
        _start_late(config, event, problems)

    gatherer = Gatherer(config, event)
    is_noted, notice = _keep_note(config, prompt, problems)
    urgent = [*_after_a_correction(gatherer, problems), *_reminder(gatherer)]
    said = said_in(gatherer.rules, prompt)
    triggered = gatherer.triggered(fired_by_words(gatherer.rules, said))
    memory = []
    if is_noted:
        urgent.append(Item("reminder", "noted", gatherer.phrases("noted"), "a prompt that starts with #"))
    else:
        memory = if_in_time(config, lambda: memory_for_prompt(config, said, gatherer.phrases), _MEMORY_S, problems)
    standing, not_sent = gatherer.always_on()

    with event_transaction(config, event) as transaction:
        receipts = transaction.receipts()
        compacted = transaction.activity.compactions > 0
        if compacted:
            standing += after_compaction(gatherer, receipts)
        if transaction.activity.prompts == 1:
            standing += _missed_at_the_start(gatherer, receipts, starts_late)
        has_nothing = (starts_late or compacted) and not receipts.held.arrivals
        offer = Offer(
            urgent=urgent,
            triggered=triggered,
            memory=memory,
            standing=standing,
            pages=if_in_time(config, lambda: page_rows(config), _PAGES_S, problems) if has_nothing else (),
            not_sent=not_sent,
        )
        text = receipts.send(offer, gatherer.phrases)
    reply = Reply(text, notice, problems=(*transaction.problems, *problems))
    if config.settings.history:
        return reply._replace(afterwards=lambda: _keep_for_history(config, event, transaction.activity.prompts))
    return reply


def _keep_for_history(config: Config, event: Event, number: int) -> tuple[str, ...]:
    from mindforge_tui.history.live import keep_prompt

    keep_prompt(config, event, number)
    return ()


def after_compaction(gatherer: Gatherer, receipts: ReceiptLog) -> list[Item]:
    """The session's in-flight note, once, and the rules that were in force."""
    rules = gatherer.still_in_force(receipts.rules_of_session(before_compaction=True))
    if receipts.held.arrivals:
        return rules
    return [*gatherer.in_flight_note(), *rules]


def _start_late(config: Config, event: Event, problems: list[str]) -> None:
    """The hooks were installed, or the mark was swept, while this session was open."""
    from mindforge_tui.actions.start_session import start_session

    try:
        start_session(config, event)
    except Failure as failure:
        problems.append(f"this session was NOT recorded: {failure}")


def _missed_at_the_start(gatherer: Gatherer, receipts: ReceiptLog, starts_late: bool) -> list[Item]:
    items = receipts.dropped_items()
    if starts_late:
        from mindforge_tui.delivery.traps import traps_item

        items += traps_item(gatherer.config, gatherer.phrases)
    return items


def _keep_note(config: Config, prompt: str, problems: list[str]) -> tuple[bool, str]:
    """A prompt that starts with `#` is a note. Returns whether one was kept, and what to tell the person."""
    if not typed_by_person(prompt, pastes=False).startswith("#"):
        return False, ""
    from mindforge_tui.memory.notes import keep_note, note_in

    note = note_in(typed_by_person(prompt))
    if not note:
        return False, ""
    try:
        keep_note(config, note, wait=1)
    except Failure as failure:
        problems.append(f"note NOT kept: {failure}")
        return False, f"mindforge: note NOT kept: {failure}"
    return True, "mindforge: noted"


def _after_a_correction(gatherer: Gatherer, problems: list[str]) -> list[Item]:
    words, bad_patterns = correction_in(gatherer.config, gatherer.event.text or "", anger=False)
    problems += map(str, bad_patterns)
    if words is None and not pushes_back(gatherer.event.text or ""):
        return []
    from mindforge_tui.hooks.corrected import on_correction, on_pushback

    if words is None:
        rule = on_pushback(gatherer, problems)
    else:
        rule = on_correction(gatherer, words, problems, quiet=True)
    if rule is None:
        return []
    return [Item("order", rule.trigger, gatherer.phrases("lapsed"), rule.trigger), rule]


def _reminder(gatherer: Gatherer) -> list[Item]:
    reminder = take_reminder(gatherer.config, gatherer.event.session)
    if not reminder:
        return []
    text = reminder_text(reminder, gatherer.phrases)
    if is_from_a_guard(reminder):
        return [Item("reminder", "guard", text, "its last reply")]
    return [Item("reminder", "tone", text, reminder)]

"""The person has sent a prompt."""

from mindforge_tui.assistants.event import Event, Reply
from mindforge_tui.base.errors import Failure
from mindforge_tui.config.config import Config
from mindforge_tui.delivery.delivery import Delivery
from mindforge_tui.delivery.memory_items import memory_items, page_rows
from mindforge_tui.delivery.receipt_log import ReceiptLog
from mindforge_tui.drift.corrections import correction_in
from mindforge_tui.drift.reminders import reminders
from mindforge_tui.hooks.transaction import event_transaction, trouble_with
from mindforge_tui.memory.recall.automatic import matches_for_prompt
from mindforge_tui.rules.items import Item
from mindforge_tui.rules.triggers import fired_by_words, said_in
from mindforge_tui.sessions.marks import marks_folder, safe_id


def on_prompt(config: Config, event: Event) -> Reply:
    if event.agent:  # a subagent's task, which the person did not type
        return Reply()
    unstarted = not (marks_folder(config) / safe_id(event.session)).exists()
    trouble = _start_late(config, event) if unstarted else ""
    delivery = Delivery(config, event)
    said = said_in(delivery.rules, event.text or "")
    fired, remembered = fired_by_words(delivery.rules, said), matches_for_prompt(config, said)
    noted, unnoted = _keep_note(delivery) if (event.text or "").lstrip()[:1] == "#" else ([], "")
    reminder = reminders(config, event.session, delivery.phrases)
    words, problems = correction_in(config, event.text or "", anger=False)
    again, unkept = list[Item](), ""
    if words is not None:
        from mindforge_tui.hooks.corrected import on_correction

        again, unkept = on_correction(delivery, words, quiet=True)
    with event_transaction(config, event) as ledger:
        standing = [*delivery.standing(ledger), *after_compaction(delivery, ledger), *ledger.unheard()]
        if unstarted and ledger.activity.prompts == 1:
            from mindforge_tui.delivery.traps import traps_item

            standing += traps_item(config, delivery.phrases)
        due = list(filter(ledger.is_due, standing))
        orders = [item for item in due if item.kind == "order"]
        memory = [] if noted else memory_items(ledger, remembered, delivery.phrases)
        items = [*orders, *again, *reminder, *noted, *delivery.triggered(ledger, fired), *memory, *due]
        forgot = (unstarted or ledger.activity.compactions) and not ledger.has_been_told
        text = delivery.send(ledger, items, pages=page_rows(config) if forgot else ())
    notice = "mindforge: noted" if noted else unnoted and f"mindforge: {unnoted}"
    return Reply(text, notice, trouble=trouble_with(ledger, trouble, unkept, unnoted, *problems))


def _keep_note(delivery: Delivery) -> tuple[list[Item], str]:
    from mindforge_tui.memory.notes import keep_note, note_in

    if not (text := note_in(delivery.event.text or "")):
        return [], ""
    try:
        keep_note(delivery.config, text, wait=1)
    except Failure as failure:
        return [], f"note NOT kept: {failure}"
    return [Item("reminder", "noted", delivery.phrases("noted"), "a prompt that starts with #")], ""


def after_compaction(delivery: Delivery, ledger: ReceiptLog) -> list[Item]:
    """The session's note, and the rules that were in force."""
    if not ledger.activity.compactions:
        return []
    note = []
    if not ledger.has_been_told:
        from mindforge_tui.sessions.wip import read_notes

        session = safe_id(delivery.event.session)
        texts = (each.text[:2000] for each in read_notes(delivery.config)[0] if each.session == session)
        note = [Item("note", "in flight", delivery.phrases("note", text=text), "compaction") for text in texts]
    return [*note, *delivery.still_in_force(ledger.rules_in_force(before_compaction=True))]


def _start_late(config: Config, event: Event) -> str:
    """The hooks were installed, or the mark was swept, while this session was open."""
    from mindforge_tui.sessions.lifecycle import start_session

    try:
        start_session(config, event)
    except Failure as failure:
        return f"this session was NOT recorded: {failure}"
    return ""

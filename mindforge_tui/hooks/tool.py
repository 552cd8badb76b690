"""A tool is about to run, or has run."""

import os
from typing import TYPE_CHECKING

from mindforge_tui.assistants.event import Event, Reply
from mindforge_tui.assistants.registry import assistant
from mindforge_tui.config.config import Config
from mindforge_tui.delivery.receipt_log import ReceiptLog
from mindforge_tui.hooks.transaction import event_transaction, trouble_with
from mindforge_tui.projects.locate import locate
from mindforge_tui.rules.items import ROOM_BYTES, size
from mindforge_tui.sessions.activity import note_worked_in
from mindforge_tui.sessions.marks import safe_id
from mindforge_tui.text.text import clean

if TYPE_CHECKING:
    from mindforge_tui.delivery.delivery import Delivery
    from mindforge_tui.memory.lessons.events import ToolEvent
    from mindforge_tui.rules.rules import Rule
    from mindforge_tui.rules.tool_calls import ToolCall


def on_tool(config: Config, event: Event) -> Reply:
    tool = event.tool
    pending = event.kind == "before_tool"
    takes_rules = event.kind == assistant(event.assistant).takes_rules_at
    did = [] if pending or not (tool.command or tool.writes) else _captured(config, event)
    if not ((takes_rules or pending) and (tool.command or tool.reads or tool.writes)):
        with event_transaction(config, event) as ledger:
            return Reply(_after(config, ledger, did), trouble=trouble_with(ledger))
    from mindforge_tui.delivery.delivery import Delivery
    from mindforge_tui.rules.tool_calls import ToolCall
    from mindforge_tui.rules.triggers import fired_by_call

    delivery, call = Delivery(config, event), ToolCall(config, tool)
    guards = [rule for rule in delivery.everything if rule.deny_commands or rule.deny_paths]
    if pending and (guards or call.foreign_rules()) and (refusal := _refuse(delivery, call, guards)):
        return refusal
    fired = fired_by_call(call, delivery.rules) if takes_rules else []
    folders = [config.cwd] if tool.command else [(config.cwd / clean(path)).parent for path in tool.writes[:20]]
    trees = {str(checkout.top) for checkout in map(locate, folders) if checkout and str(checkout.top).isprintable()}
    with event_transaction(config, event) as ledger:
        note_worked_in(ledger.journal, safe_id(event.session), trees)
        learned = _after(config, ledger, did)
        text = delivery.send(ledger, delivery.triggered(ledger, fired), ROOM_BYTES - size(learned))
        text = "\n".join(filter(None, (learned, text)))
    return Reply(text, trouble=trouble_with(ledger, guards and call.unread and f"the guards did not see {call.unread}"))


def _captured(config: Config, event: Event) -> "list[ToolEvent]":
    from mindforge_tui.memory.lessons.capture import events_of

    return events_of(config, safe_id(event.session), event.tool)


def _after(config: Config, ledger: ReceiptLog, did: "list[ToolEvent]") -> str:
    """Keeps the events. Returns what was learned about this error before."""
    if not did:
        return ""
    from mindforge_tui.memory.lessons.events import save_events

    save_events(ledger.journal, did)
    if not (did[0].failed and os.path.isdir(config.folder / "lessons")):
        return ""
    from mindforge_tui.delivery.memory_items import lessons_for_error

    return lessons_for_error(config, ledger, did[0].signature)


def _refuse(delivery: "Delivery", call: "ToolCall", guards: "list[Rule]") -> Reply | None:
    from mindforge_tui.rules.guards import reason, refusals_of_call

    if not (refusals := refusals_of_call(call, guards)):
        return None
    from mindforge_tui.drift.slips import note_slip

    config, event = delivery.config, delivery.event
    with event_transaction(config, event) as ledger:
        for rule, what in refusals:
            arrival = ledger.arrival_of(rule.file)
            note_slip(config, ledger.journal, event.session, "guard", event.tool.command or what, rule.name, arrival)
    return Reply(refuse=reason(refusals, "refused", delivery.phrases), trouble=trouble_with(ledger))

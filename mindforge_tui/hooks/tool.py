"""A tool is about to run, or has run."""

import os
from typing import TYPE_CHECKING

from mindforge_tui.assistants.event import Event, Reply, Tool
from mindforge_tui.assistants.registry import assistant
from mindforge_tui.config.config import Config
from mindforge_tui.delivery.transaction import Transaction, event_transaction
from mindforge_tui.projects.locate import locate
from mindforge_tui.rules.phrases import Phrases
from mindforge_tui.sessions.activity import note_worked_in
from mindforge_tui.sessions.marks import safe_id
from mindforge_tui.text.text import clean

if TYPE_CHECKING:
    from mindforge_tui.delivery.gather import Gatherer
    from mindforge_tui.delivery.items import Item
    from mindforge_tui.memory.lessons.events import ToolEvent
    from mindforge_tui.rules.tool_calls import ToolCall

_MOST_WRITES_LOCATED = 20


def on_tool(config: Config, event: Event) -> Reply:
    tool = event.tool
    can_refuse = event.kind == "before_tool"
    takes_rules = event.kind == assistant(event.assistant).takes_rules_at
    names_something = bool(tool.command or tool.reads or tool.writes)
    if not (names_something and (can_refuse or takes_rules)):
        return _record_and_send(config, event, [], set())

    from mindforge_tui.delivery.gather import Gatherer
    from mindforge_tui.rules.tool_calls import ToolCall
    from mindforge_tui.rules.triggers import fired_by_call

    gatherer = Gatherer(config, event)
    call = ToolCall(config, tool)
    refusal = _refusal(gatherer, call) if can_refuse else None
    if refusal:
        return refusal
    triggered = gatherer.triggered(fired_by_call(call, gatherer.rules)) if takes_rules else []
    reply = _record_and_send(config, event, triggered, _working_trees(config, tool))
    if call.unread and any(rule.deny_commands or rule.deny_paths for rule in gatherer.all_rules):
        return reply._replace(problems=(*reply.problems, f"the guards did not see {call.unread}"))
    return reply


def _refusal(gatherer: "Gatherer", call: "ToolCall") -> Reply | None:
    guards = [rule for rule in gatherer.all_rules if rule.deny_commands or rule.deny_paths]
    if not guards and not call.foreign_rules():
        return None
    from mindforge_tui.rules.guards import reason, refusals_of_call

    refusals = refusals_of_call(call, guards)
    if not refusals:
        return None
    from mindforge_tui.drift.slips import note_slip

    config = gatherer.config
    event = gatherer.event
    with event_transaction(config, event) as transaction:
        receipts = transaction.receipts()
        for rule, what in refusals:
            arrival = receipts.arrival_of(rule.file)
            text = event.tool.command or what
            note_slip(config, transaction.journal, event.session, "guard", text, rule.name, arrival)
    return Reply(refuse=reason(refusals, "refused", gatherer.phrases), problems=transaction.problems)


def _record_and_send(config: Config, event: Event, triggered: "list[Item]", trees: set[str]) -> Reply:
    captured = _captured(config, event)
    text = ""
    with event_transaction(config, event) as transaction:
        if trees:
            note_worked_in(transaction.journal, transaction.session, trees)
        lessons = _keep_events(config, transaction, captured) if captured else []
        if triggered or lessons:
            from mindforge_tui.delivery.choose import Offer

            text = transaction.receipts().send(Offer(lessons=lessons, triggered=triggered), Phrases(config))
    return Reply(text, problems=transaction.problems)


def _working_trees(config: Config, tool: Tool) -> set[str]:
    """Where the call runs or writes."""
    if tool.command:
        folders = [config.cwd]
    else:
        folders = [(config.cwd / clean(path)).parent for path in tool.writes[:_MOST_WRITES_LOCATED]]
    tops = {str(checkout.top) for checkout in map(locate, folders) if checkout}
    return {top for top in tops if top.isprintable()}


def _captured(config: Config, event: Event) -> "list[ToolEvent]":
    if event.kind == "before_tool" or not (event.tool.command or event.tool.writes):
        return []
    from mindforge_tui.memory.lessons.capture import events_of

    return events_of(config, safe_id(event.session), event.tool)


def _keep_events(config: Config, transaction: Transaction, captured: "list[ToolEvent]") -> "list[Item]":
    """Returns what was learned about this error before."""
    from mindforge_tui.memory.lessons.events import save_events

    save_events(transaction.journal, captured)
    first = captured[0]
    if not (first.failed and os.path.isdir(config.folder / "lessons")):
        return []
    from mindforge_tui.delivery.memory_items import lessons_for_error

    return lessons_for_error(config, first.signature, transaction.activity.prompts, Phrases(config))

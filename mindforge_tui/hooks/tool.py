"""A tool is about to run, or has run. The guards come first, and nothing after them can undo their answer."""

import os
from typing import TYPE_CHECKING

from mindforge_tui.assistants.event import Event, Reply, Tool
from mindforge_tui.assistants.registry import assistant
from mindforge_tui.config.config import Config
from mindforge_tui.delivery.transaction import Transaction, event_transaction
from mindforge_tui.projects.locate import locate
from mindforge_tui.rules.rule import STOP, Rule
from mindforge_tui.rules.rules import rules_here
from mindforge_tui.sessions.activity import note_worked_in
from mindforge_tui.sessions.marks import safe_id
from mindforge_tui.system.time_limit import OutOfTime, time_limit
from mindforge_tui.text.text import clean

if TYPE_CHECKING:
    from mindforge_tui.delivery.items import Item
    from mindforge_tui.hooks.guarding import Ruling
    from mindforge_tui.memory.lessons.events import ToolEvent
    from mindforge_tui.rules.guards import Catch
    from mindforge_tui.rules.tool_calls import ToolCall

_MOST_WRITES_LOCATED = 20
# Only a call this large can take longer to read than a hook has.
_LARGE_CHARS = 50_000
_SECONDS_TO_READ = 1.2  # what is left must be enough to refuse it on a busy machine
_LONGEST_COMMAND = 1_000_000
_SIGNS_OF_LEAVING = ("cd ", " -C ", "../", ".mindforge")
_UNREAD = f"a call was not checked: it was past {_LONGEST_COMMAND:,} characters, or took too long to read"


def on_tool(config: Config, event: Event) -> Reply:
    tool = event.tool
    changes_something = bool(tool.command or tool.writes)
    takes_rules = event.kind == assistant(event.assistant).takes_rules_at
    if not (changes_something or (tool.reads and takes_rules) or event.compacted_at):
        with event_transaction(config, event) as transaction:
            return Reply(problems=transaction.problems)
    if event.kind == "before_tool":
        return _before(config, event, takes_rules)
    return _after(config, event, takes_rules)


def _before(config: Config, event: Event, takes_rules: bool) -> Reply:
    rules = rules_here(config).rules
    call, ruling = _guarded(config, event, rules)
    if ruling and ruling.stops:
        from mindforge_tui.hooks.guarding import stopped_call

        return stopped_call(config, event, ruling)._replace(problems=() if call else (_UNREAD,))
    if call is None:
        return Reply(problems=(_UNREAD,) if any(rule.guards for rule in rules) else ())
    triggered = _triggered(config, event, call, rules) if takes_rules else []
    checked_for = [rule for rule in _requiring(call, rules) if any(call.runs(rule, each) for each in rule.checks)]
    with event_transaction(config, event) as transaction:
        note_worked_in(transaction.journal, transaction.session, _working_trees(config, event.tool))
        if ruling:
            from mindforge_tui.hooks.guarding import record_ruling

            record_ruling(config, transaction, ruling)
        if checked_for:
            from mindforge_tui.hooks.requiring import follow_call

            follow_call(transaction, call, checked_for)
        text = _send(config, transaction, triggered, [])
    problems = transaction.problems
    if problems and ruling:  # so there is no receipt to say it
        problems += tuple(f"the requirement {rule.name} was not checked" for rule, _ in ruling.unseen)
    return Reply(text, problems=problems)


def _after(config: Config, event: Event, takes_rules: bool) -> Reply:
    tool = event.tool
    here = rules_here(config)
    trees = _working_trees(config, tool)
    call = None
    is_wanted = takes_rules or _may_bear_on_requirements(tool, here.rules) or _may_leave(config, tool, trees)
    if is_wanted and len(tool.command) <= _LONGEST_COMMAND:
        from mindforge_tui.rules.tool_calls import ToolCall

        call = ToolCall(config, tool)
    triggered = _triggered(config, event, call, here.rules) if call and takes_rules else []
    requiring = _requiring(call, here.rules) if call else []
    captured = _captured(config, event)
    with event_transaction(config, event) as transaction:
        note_worked_in(transaction.journal, transaction.session, trees)
        if call and requiring:
            from mindforge_tui.hooks.requiring import follow_call

            follow_call(transaction, call, requiring)
        lessons = _keep_events(config, transaction, captured) if captured else []
        text = _send(config, transaction, triggered, lessons)
    notice = ""
    weakened = [*here.weakened, *call.weakened_elsewhere] if call else here.weakened
    if weakened:
        from mindforge_tui.rules.weakened import report_weakened

        client = assistant(event.assistant)
        notice = report_weakened(config, weakened, client.title, is_shown=client.shows_notices and not event.unattended)
    return Reply(text, notice, problems=transaction.problems)


def _guarded(config: Config, event: Event, rules: list[Rule]) -> "tuple[ToolCall | None, Ruling | None]":
    """There is no call if it is too large to read, and no ruling if no guard has anything to say."""
    call, catches = _read_and_denied(config, event.tool, [rule for rule in rules if rule.denies_calls])
    due = _due_before(call, rules) if call else []
    if not catches and not due:
        return call, None

    from mindforge_tui.hooks.guarding import Ruling, handled

    ruling = Ruling(handled(config, event, catches))
    if call is None or not due or ruling.catches("refused"):
        return call, ruling

    from mindforge_tui.hooks.requiring import judge_call

    judgement, why_unseen = judge_call(config, event, call, due)
    unseen = [(rule, why_unseen) for rule in judgement.unseen]
    return call, Ruling(handled(config, event, [*catches, *judgement.unmet]), judgement.met, unseen)


def _read_and_denied(config: Config, tool: Tool, guards: list[Rule]) -> "tuple[ToolCall | None, list[Catch]]":
    from mindforge_tui.rules.guards import catches_in_call, catches_of_unread_call
    from mindforge_tui.rules.tool_calls import ToolCall

    if len(tool.command) > _LONGEST_COMMAND:
        return None, catches_of_unread_call(guards)
    try:
        with time_limit(_SECONDS_TO_READ):
            call = ToolCall(config, tool)
            return call, catches_in_call(call, guards)
    except OutOfTime:
        if len(tool.command) + sum(map(len, tool.writes)) < _LARGE_CHARS:
            raise
        return None, catches_of_unread_call(guards)


def _requiring(call: "ToolCall", rules: list[Rule]) -> list[Rule]:
    return [rule for rule in (*call.foreign_rules, *rules) if rule.requires]


def _due_before(call: "ToolCall", rules: list[Rule]) -> list[Rule]:
    """The requirements that this call has to meet."""
    due = []
    for rule in _requiring(call, rules):
        if call.runs(rule, [moment for moment in rule.due_before if moment != STOP]):
            due.append(rule)
    return due


def _may_bear_on_requirements(tool: Tool, rules: list[Rule]) -> bool:
    requirements = [rule for rule in rules if rule.requires]
    if not requirements or not tool.command:
        return bool(requirements)
    from mindforge_tui.rules.only_looks import only_looks

    return not only_looks(tool.command, requirements)


def _may_leave(config: Config, tool: Tool, trees: set[str]) -> bool:
    """Another project may have requirements where this one has none, or may have lost a guard."""
    if tool.command:
        return bool(tool.folder) or any(sign in tool.command for sign in _SIGNS_OF_LEAVING)
    checkout = locate(config.cwd)
    return bool(trees - {str(checkout.top)} if checkout else trees)


def _triggered(config: Config, event: Event, call: "ToolCall", rules: list[Rule]) -> "list[Item]":
    from mindforge_tui.rules.triggers import fired_by_call

    fired = fired_by_call(call, rules)
    if not fired:
        return []
    from mindforge_tui.delivery.gather import Gatherer

    return Gatherer(config, event, rules).triggered(fired)


def _send(config: Config, transaction: Transaction, triggered: "list[Item]", lessons: "list[Item]") -> str:
    lost = []
    if transaction.event.compacted_at:
        from mindforge_tui.hooks.compacted import lost_items

        lost = lost_items(config, transaction.event, transaction.receipts())
    if not (triggered or lessons or lost):
        return ""
    from mindforge_tui.delivery.choose import Offer
    from mindforge_tui.rules.phrases import Phrases

    return transaction.receipts().send(Offer(lessons=lessons, triggered=triggered, standing=lost), Phrases(config))


def _working_trees(config: Config, tool: Tool) -> set[str]:
    """Where the call runs or writes."""
    if tool.command:
        folders = [config.cwd]
    else:
        folders = [(config.cwd / clean(path)).parent for path in tool.writes[:_MOST_WRITES_LOCATED]]
    tops = {str(checkout.top) for checkout in map(locate, folders) if checkout}
    return {top for top in tops if top.isprintable()}


def _captured(config: Config, event: Event) -> "list[ToolEvent]":
    if not (event.tool.command or event.tool.writes):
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
    from mindforge_tui.rules.phrases import Phrases

    return lessons_for_error(config, first.signature, transaction.activity.prompts, Phrases(config))

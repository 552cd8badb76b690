"""What can be done with a correction, a rule's record, and an order."""

from textual.widget import AwaitMount

from mindforge_tui.drift.report import RuleSlips, SlipGroup, dismiss
from mindforge_tui.render.drift import group_detail, record_lines, rule_named, slip_lines
from mindforge_tui.render.lines import line
from mindforge_tui.rules.rules import Rule
from mindforge_tui.screens.detail import Choice
from mindforge_tui.screens.form_dialog import Form, Question
from mindforge_tui.screens.ui_context import Desk
from mindforge_tui.storage import undoable
from mindforge_tui.widgets.drift import Slice


def drift_choices(desk: Desk, item: SlipGroup | RuleSlips) -> list[Choice]:
    def put_away(group: SlipGroup) -> str:
        dismiss(desk.config, group)
        return "Dismissed."

    if isinstance(item, RuleSlips):
        its = rule_named(desk.snapshot.agreement.rules, item.name)
        return [Choice("p", "Strengthen", lambda: promote_rule(desk, its))] if its else []
    rule = rule_named(desk.snapshot.agreement.rules, item.rule)
    return [
        Choice("p", "Strengthen its rule" if rule else "Promote", lambda: _promote(desk, rule, item)),
        Choice("x", "Dismiss", lambda: desk.change(lambda: put_away(item))),
        *([Choice("n", "New rule", lambda: _promote(desk, None, item))] if rule else []),
    ]


def open_drift(desk: Desk, item: SlipGroup | RuleSlips | Slice, choices: list[Choice]) -> None:
    rules, look = desk.snapshot.agreement.rules, desk.look
    if isinstance(item, SlipGroup):
        desk.show("Correction", lambda: group_detail(item, rules, look), *choices)
    elif isinstance(item, RuleSlips):
        desk.show(item.name, lambda: record_lines(item, rule_named(rules, item.name), look), *choices)
    else:
        desk.show(item.title, lambda: slip_lines(item.slips, look) or [line(("Nothing.", "dim"))])


def promote_rule(desk: Desk, rule: Rule) -> AwaitMount:
    return _promote(
        desk, rule, next((group for group in desk.snapshot.extras.report.groups if group.rule == rule.name), None)
    )


def _promote(desk: Desk, rule: Rule | None, group: SlipGroup | None) -> AwaitMount:
    from mindforge_tui.screens.rule import RuleDialog  # YAML would slow the first frame

    return desk.ask(RuleDialog(desk.config, desk.snapshot, rule, promoting=True, group=group))


def offer_demotion(desk: Desk, order: Rule) -> AwaitMount:
    from mindforge_tui.actions.promote import Demotion, demote, triggers_for
    from mindforge_tui.rules.rule_files import split_commas

    question = Question("Send it only when a prompt has a word starting", ", ".join(triggers_for(order)))
    return desk.ask(
        Form(
            f"Move {order.name} down",
            [question],
            lambda answers: demote(desk.config, Demotion(order, split_commas(answers[0]))),
        )
    )


def offer_undo(desk: Desk) -> None:
    state = desk.config.state
    if what := undoable.last_move(state):
        undo = Choice("enter", "Undo", lambda: desk.change(lambda: undoable.undo(state)))
        desk.show("Undo the last move?", lambda: [line(what)], undo)
    else:
        desk.tell("There is no move to undo.")

"""What can be done with a correction, a rule's record, and an order."""

from textual.widget import AwaitMount

from mindforge_tui.drift.report import RuleSlips, SlipGroup, dismiss
from mindforge_tui.render.drift import group_detail, rule_named, rule_slip_lines, slip_lines
from mindforge_tui.render.lines import line
from mindforge_tui.rules.rules import Rule
from mindforge_tui.screens.detail import Choice
from mindforge_tui.screens.form_dialog import FormDialog, Question
from mindforge_tui.screens.ui_context import UiContext
from mindforge_tui.storage import undoable
from mindforge_tui.widgets.drift import Slice


def drift_choices(ui: UiContext, item: SlipGroup | RuleSlips) -> list[Choice]:
    def put_away(group: SlipGroup) -> str:
        dismiss(ui.config, group)
        return "Dismissed."

    if isinstance(item, RuleSlips):
        its = rule_named(ui.snapshot.agreement.rules, item.name)
        return [Choice("p", "Strengthen", lambda: promote_rule(ui, its))] if its else []
    rule = rule_named(ui.snapshot.agreement.rules, item.rule)
    return [
        Choice("p", "Strengthen its rule" if rule else "Promote", lambda: _promote(ui, rule, item)),
        Choice("x", "Dismiss", lambda: ui.change(lambda: put_away(item))),
        *([Choice("n", "New rule", lambda: _promote(ui, None, item))] if rule else []),
    ]


def open_drift(ui: UiContext, item: SlipGroup | RuleSlips | Slice, choices: list[Choice]) -> None:
    rules, text_style = ui.snapshot.agreement.rules, ui.text_style
    if isinstance(item, SlipGroup):
        ui.show("Correction", lambda: group_detail(item, rules, text_style), *choices)
    elif isinstance(item, RuleSlips):
        ui.show(item.name, lambda: rule_slip_lines(item, rule_named(rules, item.name), text_style), *choices)
    else:
        ui.show(item.title, lambda: slip_lines(item.slips, text_style) or [line(("Nothing.", "dim"))])


def promote_rule(ui: UiContext, rule: Rule) -> AwaitMount:
    return _promote(
        ui, rule, next((group for group in ui.snapshot.dashboard.report.groups if group.rule == rule.name), None)
    )


def _promote(ui: UiContext, rule: Rule | None, group: SlipGroup | None) -> AwaitMount:
    from mindforge_tui.screens.rule import RuleDialog  # YAML would slow the first frame

    return ui.ask(RuleDialog(ui.config, ui.snapshot, rule, promoting=True, group=group))


def offer_demotion(ui: UiContext, order: Rule) -> AwaitMount:
    from mindforge_tui.actions.promote import Demotion, demote, triggers_for
    from mindforge_tui.rules.rule_files import split_commas

    question = Question("Send it only when a prompt has a word starting", ", ".join(triggers_for(order)))
    return ui.ask(
        FormDialog(
            f"Move {order.name} down",
            [question],
            lambda answers: demote(ui.config, Demotion(order, split_commas(answers[0]))),
        )
    )


def offer_undo(ui: UiContext) -> None:
    state = ui.config.state
    if what := undoable.last_move(state):
        undo = Choice("enter", "Undo", lambda: ui.change(lambda: undoable.undo(state)))
        ui.show("Undo the last move?", lambda: [line(what)], undo)
    else:
        ui.tell("There is no move to undo.")

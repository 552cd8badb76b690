"""The keys of the Drift tab's rows (p, x, n), and the dialogs that promote a rule, move it down or undo either."""

from textual.widget import AwaitMount

from mindforge_tui.drift.report import RuleSlips, SlipGroup, dismiss
from mindforge_tui.render.drift import rule_named
from mindforge_tui.render.lines import line
from mindforge_tui.rules.rule import Rule
from mindforge_tui.screens.detail import Choice
from mindforge_tui.screens.form_dialog import FormDialog, Question
from mindforge_tui.screens.ui_context import UiContext
from mindforge_tui.storage import undoable


def correction_choices(ui: UiContext, group: SlipGroup) -> list[Choice]:
    def dismiss_it() -> str:
        dismiss(ui.config, group)
        return "Dismissed."

    dismiss_choice = Choice("x", "Dismiss", lambda: ui.change(dismiss_it))
    rule = rule_named(ui.snapshot.agreement.rules, group.rule)
    if rule is None:
        return [Choice("p", "Promote", lambda: _promote(ui, None, group)), dismiss_choice]
    return [
        Choice("p", "Strengthen its rule", lambda: _promote(ui, rule, group)),
        dismiss_choice,
        Choice("n", "New rule", lambda: _promote(ui, None, group)),
    ]


def rule_slips_choices(ui: UiContext, rule_slips: RuleSlips) -> list[Choice]:
    rule = rule_named(ui.snapshot.agreement.rules, rule_slips.name)
    if rule is None:
        return []
    return [Choice("p", "Strengthen", lambda: promote_rule(ui, rule))]


def promote_rule(ui: UiContext, rule: Rule) -> AwaitMount:
    for group in ui.snapshot.dashboard.report.groups:
        if group.rule == rule.name:
            return _promote(ui, rule, group)
    return _promote(ui, rule, None)


def _promote(ui: UiContext, rule: Rule | None, group: SlipGroup | None) -> AwaitMount:
    from mindforge_tui.screens.rule import RuleDialog  # YAML would slow the first frame

    return ui.ask(RuleDialog(ui.config, ui.snapshot, rule, promoting=True, group=group))


def offer_demotion(ui: UiContext, order: Rule) -> AwaitMount:
    from mindforge_tui.actions.promote import Demotion, demote, triggers_for
    from mindforge_tui.rules.rule_files import split_commas

    def change(answers: list[str]) -> str:
        (triggers,) = answers
        return demote(ui.config, Demotion(order, split_commas(triggers)))

    question = Question("Send it only when a prompt has a word starting", ", ".join(triggers_for(order)))
    return ui.ask(FormDialog(f"Move {order.name} down", [question], change))


def offer_undo(ui: UiContext) -> None:
    state = ui.config.state
    last_move = undoable.last_move(state)
    if not last_move:
        ui.tell("There is no move to undo.")
        return
    confirm = Choice("enter", "Undo", lambda: ui.change(lambda: undoable.undo(state)))
    ui.show("Undo the last move?", lambda: [line(last_move)], confirm)

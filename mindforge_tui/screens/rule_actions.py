"""The dialogs that change a rule: edit it, promote it, move it down, pause its guard, or undo the last move."""

from textual.widget import AwaitMount

from mindforge_tui.actions.pause import USUAL_DURATION, pause, resume
from mindforge_tui.drift.report import SlipGroup
from mindforge_tui.render.lines import line
from mindforge_tui.render.rules import pause_words
from mindforge_tui.rules.rule import Rule
from mindforge_tui.screens.detail import Choice
from mindforge_tui.screens.form_dialog import FormDialog, Question
from mindforge_tui.screens.ui_context import UiContext
from mindforge_tui.storage import undoable


def edit_rule(ui: UiContext, rule: Rule | None) -> AwaitMount:
    from mindforge_tui.screens.rule import RuleDialog  # YAML would slow the first frame

    return ui.ask(RuleDialog(ui.config, ui.snapshot, rule))


def offer_pause(ui: UiContext, rule: Rule) -> AwaitMount:
    def change(answers: list[str]) -> str:
        until = pause(ui.config, rule, answers[0])
        return f"{rule.name} is {pause_words(until, ui.config.now())}."

    question = Question("For how long? (30m, 2h, 1d)", USUAL_DURATION)
    return ui.ask(FormDialog(f"Pause {rule.name}", [question], change))


def resume_guard(ui: UiContext, rule: Rule) -> None:
    def change() -> str:
        resume(ui.config, rule)
        return f"{rule.name} is on again."

    ui.change(change)


def promote_rule(ui: UiContext, rule: Rule) -> AwaitMount:
    for group in ui.snapshot.dashboard.report.groups:
        if group.rule == rule.name:
            return promote_correction(ui, rule, group)
    return promote_correction(ui, rule, None)


def promote_correction(ui: UiContext, rule: Rule | None, group: SlipGroup | None) -> AwaitMount:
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
    from mindforge_tui.actions.promote import undo

    last_move = undoable.last_move(ui.config.state)
    if not last_move:
        ui.tell("There is no move to undo.")
        return
    confirm = Choice("enter", "Undo", lambda: ui.change(lambda: undo(ui.config)))
    ui.show("Undo the last move?", lambda: [line(last_move)], confirm)

"""The keys of a lesson in the Memory tab's inbox (y, x, n, p, b), and what they do."""

from textual.widget import AwaitMount

from mindforge_tui.actions.lessons import promote_to_page, rule_for
from mindforge_tui.base.errors import BadInput
from mindforge_tui.memory.lessons.store import Lesson, accept, put_away
from mindforge_tui.render.lines import line
from mindforge_tui.screens.detail import Choice
from mindforge_tui.screens.form_dialog import FormDialog, Question
from mindforge_tui.screens.ui_context import UiContext
from mindforge_tui.text.text import one_line


def lesson_choices(ui: UiContext, lesson: Lesson) -> list[Choice]:
    def accept_it() -> str:
        accept(ui.config, lesson)
        return "Accepted."

    def reject_it() -> str:
        put_away(ui.config, lesson)
        return "Rejected. It will not return."

    choices = [
        Choice("y", "Accept", lambda: ui.change(accept_it)),
        Choice("x", "Reject", lambda: ui.change(reject_it)),
        Choice("n", "Edit", lambda: _reword(ui, lesson)),
        Choice("p", "To a rule", lambda: _to_rule(ui, lesson)),
    ]
    if lesson.project:
        choices.append(Choice("b", "To a page", lambda: _to_page(ui, lesson)))
    return choices


def _reword(ui: UiContext, lesson: Lesson) -> AwaitMount:
    def change(answers: list[str]) -> str:
        (text,) = answers
        if not text.strip():
            raise BadInput("a lesson needs its text")
        accept(ui.config, lesson, text)
        return "Accepted."

    question = Question("In your own words; saving accepts it", one_line(lesson.text), replace=False)
    return ui.ask(FormDialog("Lesson", [question], change))


def _to_rule(ui: UiContext, lesson: Lesson) -> AwaitMount:
    from mindforge_tui.screens.rule import RuleDialog  # YAML would slow the first frame

    dialog = RuleDialog(ui.config, ui.snapshot, None, promoting=True, draft=rule_for(ui.config, lesson))
    dialog.after_promotion = lambda: put_away(ui.config, lesson, "promoted")
    return ui.ask(dialog)


def _to_page(ui: UiContext, lesson: Lesson) -> None:
    confirm = Choice("enter", "Write it", lambda: ui.change(lambda: promote_to_page(ui.config, lesson)))
    ui.show("Make this a page of the project's brain?", lambda: [line(one_line(lesson.text))], confirm)

"""What can be done with a lesson in the inbox."""

from collections.abc import Callable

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
    config = ui.config

    def decide(change: Callable[[], object], said: str) -> None:
        ui.then(change, lambda _: ui.tell(said))

    def in_own_words(answers: list[str]) -> str:
        if not answers[0].strip():
            raise BadInput("a lesson needs its text")
        accept(config, lesson, answers[0])
        return "Accepted."

    def to_rule() -> AwaitMount:
        from mindforge_tui.screens.rule import RuleDialog  # YAML would slow the first frame

        dialog = RuleDialog(config, ui.snapshot, None, promoting=True, draft=rule_for(config, lesson))
        dialog.afterwards = lambda: put_away(config, lesson, "promoted")
        return ui.ask(dialog)

    def to_page() -> None:
        write = Choice("enter", "Write it", lambda: ui.change(lambda: promote_to_page(config, lesson)))
        ui.show("Make this a page of the project's brain?", lambda: [line(one_line(lesson.text))], write)

    words = [Question("In your own words; saving accepts it", one_line(lesson.text), replace=False)]
    return [
        Choice("y", "Accept", lambda: decide(lambda: accept(config, lesson), "Accepted.")),
        Choice("x", "Reject", lambda: decide(lambda: put_away(config, lesson), "Rejected. It will not return.")),
        Choice("n", "Edit", lambda: ui.ask(FormDialog("Lesson", words, in_own_words))),
        Choice("p", "To a rule", to_rule),
        *([Choice("b", "To a page", to_page)] if lesson.project else []),
    ]

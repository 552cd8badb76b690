"""A dialog of one-line fields: type, then Enter."""

from collections.abc import Callable, Sequence
from typing import ClassVar, NamedTuple

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Input

from mindforge_tui.render.lines import Line
from mindforge_tui.screens.dialog import Dialog, label
from mindforge_tui.widgets.field import Field
from mindforge_tui.widgets.prose import Prose


class Question(NamedTuple):
    label: str
    value: str = ""
    example: str = ""
    replace: bool = True  # typing replaces the value


class FormDialog(Dialog[str]):
    """`change` gets the answers, writes them, and returns what to tell the person."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+s", "save", "Save"),
        Binding("down", "app.focus_next", "Next field"),
        Binding("up", "app.focus_previous", "Previous field"),
    ]

    def __init__(
        self,
        title: str,
        questions: Sequence[Question],
        change: Callable[[list[str]], str],
        *,
        about: Sequence[Line] = (),
        first: int = 0,
    ) -> None:
        keys = [("enter", "Save")]
        if len(questions) > 1:
            keys.append(("tab", "Next"))
        super().__init__(title, keys, first_field=f"#answer-{first}")
        self._questions = questions
        self._change = change
        self._about = about

    def body(self) -> ComposeResult:
        if self._about:
            yield Prose(self._about, classes="about")
        for number, question in enumerate(self._questions):
            yield label(question.label)
            yield Field(question.value, question.example, id=f"answer-{number}", replace=question.replace)

    def on_input_submitted(self) -> None:
        self.action_save()

    def action_save(self) -> None:
        answers = [field.value for field in self.query(Input)]
        self.save(lambda: self._change(answers))

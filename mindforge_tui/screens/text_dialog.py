"""A dialog around a longer text, which one slip of Esc must not lose."""

from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.widgets import TextArea

from mindforge_tui.render.lines import line
from mindforge_tui.screens.dialog import Dialog
from mindforge_tui.widgets.prose import Prose


def label(text: str) -> Prose:
    return Prose([line((text, "dim"))], classes="label")


class TextDialog(Dialog[str]):
    """A subclass has one TextArea, and `action_save`."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+s", "save", "Save", priority=True)]

    def __init__(self, title: str, first_field: str, first_text: str) -> None:
        super().__init__(title, [("^s", "Save"), ("tab", "Next")], first_field)
        self.first_text = self._may_discard = first_text

    @property
    def text(self) -> str:
        return self.query_one(TextArea).text

    def on_input_submitted(self) -> None:
        self.focus_next()

    def action_close(self) -> None:
        if self.text == self._may_discard:
            super().action_close()
        else:
            self._may_discard = self.text
            self.say("Not saved. Esc again discards it.")

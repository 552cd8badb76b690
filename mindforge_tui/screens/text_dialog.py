"""A dialog around a longer text, which one slip of Esc must not lose. Ctrl+S saves."""

from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.widgets import TextArea

from mindforge_tui.screens.dialog import Dialog


class TextDialog(Dialog[str]):
    """A subclass has one TextArea, and `action_save`."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+s", "save", "Save", priority=True)]

    def __init__(self, title: str, first_field: str, first_text: str) -> None:
        super().__init__(title, [("^s", "Save"), ("tab", "Next")], first_field)
        self.first_text = first_text
        self._may_discard = first_text  # what Esc may throw away without asking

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
            self.show_problem("Not saved. Esc again discards it.")

"""One line of a person's text."""

from textual import events
from textual.widgets import Input

from mindforge_tui.base.text import one_line


class Field(Input):
    def __init__(self, value: str = "", example: str = "", *, id: str | None = None, replace: bool = True) -> None:
        """With `replace`, the text is selected on focus, so that typing replaces it."""
        super().__init__(value, placeholder=example, id=id, compact=True, select_on_focus=replace)
        self.cursor_blink = False  # a blinking cursor costs about 1% of a core

    def on_paste(self, event: events.Paste) -> None:
        # Input would keep the first line and drop the rest without a word.
        event.prevent_default()
        event.stop()
        self.replace(one_line(event.text), *self.selection)

"""Where a person types several lines."""

from textual import events
from textual.widgets import TextArea

from mindforge_tui.widgets.field import act_on_key_at_once


class TextBox(TextArea):
    def __init__(self, text: str, example: str) -> None:
        super().__init__(text, compact=True, highlight_cursor_line=False, placeholder=example)
        self.cursor_blink = False

    async def on_key(self, event: events.Key) -> None:
        await act_on_key_at_once(self, event)

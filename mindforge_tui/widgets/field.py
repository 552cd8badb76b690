"""Where a person types one line."""

from textual import events
from textual.widget import Widget
from textual.widgets import Input

from mindforge_tui.text.text import clean, one_line


async def act_on_key_at_once(widget: Widget, event: events.Key) -> None:
    """Textual inserts a letter at once and sends Backspace round by the app, so a burst of keys gets shuffled."""
    bindings = widget._bindings.key_to_bindings.get(event.key)
    if event.is_printable or not bindings:
        return
    handled = await widget.app.run_action(bindings[0].action, widget)
    if handled:
        event.stop()
        event.prevent_default()


class Field(Input):
    def __init__(self, value: str = "", example: str = "", *, id: str | None = None, replace: bool = True) -> None:
        """With `replace`, the text is selected on focus, so that typing replaces it."""
        super().__init__(clean(value), placeholder=clean(example), id=id, compact=True, select_on_focus=replace)
        self.cursor_blink = False  # a blinking cursor costs about 1% of a core

    async def on_key(self, event: events.Key) -> None:
        await act_on_key_at_once(self, event)

    def on_paste(self, event: events.Paste) -> None:
        # Input would keep the first line and drop the rest without a word.
        event.prevent_default()
        event.stop()
        self.replace(one_line(event.text), *self.selection)

"""The preview beside the lists. Its size never changes, so showing another row costs no layout."""

from collections.abc import Hashable, Sequence

from textual import events
from textual.content import Content

from mindforge_tui.render.lines import Line, line
from mindforge_tui.text.text import one_line
from mindforge_tui.widgets.bars import Clickable, Key, Piece
from mindforge_tui.widgets.text import cells, content, wrapped

_WHEEL_ROWS = 3


class Preview(Clickable):
    def __init__(self) -> None:
        super().__init__()
        self._subject: Hashable = None
        self._title = ""
        self._lines: list[Line] = []
        self._keys: Sequence[Key] = ()
        self._first_row = 0

    def show(self, subject: Hashable, title: str, lines: list[Line], keys: Sequence[Key]) -> None:
        """It stays scrolled while the `subject` is the same."""
        if (subject, title, lines, keys) == (self._subject, self._title, self._lines, self._keys):
            return
        if subject != self._subject:
            self._first_row = 0
        if title != self._title:
            self.border_title = Content(one_line(title))
        self._subject = subject
        self._title = title
        self._lines = lines
        self._keys = keys
        self.refresh()

    def render(self) -> Content:
        """The buttons follow the text, and stay in view under one that is too long."""
        size = self.content_size
        room = max(1, size.height - 2)
        rows = self._rows(self._first_row + room + 1)
        self._first_row = max(0, min(self._first_row, len(rows) - room))
        shown = rows[self._first_row : self._first_row + room]
        has_more = len(rows) > self._first_row + room
        shown.append(line(("Enter or the wheel shows the rest", "dim")) if has_more else ())
        return content([*shown, self.clickable_line(self._buttons(), len(shown))])

    def on_mouse_scroll_down(self, _: events.MouseScrollDown) -> None:
        self._first_row += _WHEEL_ROWS
        self.refresh()

    def on_mouse_scroll_up(self, _: events.MouseScrollUp) -> None:
        self._first_row = max(0, self._first_row - _WHEEL_ROWS)
        self.refresh()

    def _rows(self, enough: int) -> list[Line]:
        rows: list[Line] = []
        for spans in self._lines:
            if len(rows) >= enough:
                break
            rows += wrapped(spans, self.content_size.width)
        return rows

    def _buttons(self) -> list[Piece]:
        pieces: list[Piece] = []
        room = self.content_size.width
        for key, label in self._keys:
            button = line(("[", "dim"), (key, "accent"), f" {label}", ("]", "dim"))
            room -= cells(button) + 1
            if room >= -1:
                pieces += [self.key_piece(button, key), Piece(line(" "))]
        return pieces

"""The preview beside the lists. Showing another row costs no layout, and only the rows that differ are drawn."""

from collections.abc import Hashable, Sequence
from itertools import zip_longest

from textual import events
from textual.containers import Vertical
from textual.content import Content
from textual.geometry import Region
from textual.strip import Strip
from textual.widgets import Static

from mindforge_tui.render.lines import Line, line
from mindforge_tui.text.text import one_line
from mindforge_tui.widgets.bars import Clickable, Key, Piece
from mindforge_tui.widgets.text import cells, content, wrapped

_WHEEL_ROWS = 3


class Preview(Vertical):
    """Its top border is a widget of its own, since a new title has a whole widget drawn anew."""

    def __init__(self) -> None:
        self._top = Static(id="preview-top")
        self._body = PreviewBody()
        self._title = ""
        super().__init__(self._top, self._body)

    def show(self, subject: Hashable, title: str, lines: list[Line], keys: Sequence[Key]) -> None:
        if title != self._title:
            self._title = title
            self._top.border_title = Content(one_line(title))
        self._body.show(subject, lines, keys)


class PreviewBody(Clickable):
    def __init__(self) -> None:
        super().__init__()
        self._subject: Hashable = None
        self._lines: list[Line] = []
        self._keys: Sequence[Key] = ()
        self._first_row = 0
        self._shown: list[Line] = []

    def show(self, subject: Hashable, lines: list[Line], keys: Sequence[Key]) -> None:
        """It stays scrolled while the `subject` is the same."""
        if subject != self._subject:
            self._first_row = 0
        self._subject = subject
        self._lines = lines
        self._keys = keys
        self._lay_out()

    def render_line(self, y: int) -> Strip:
        width = self.size.width
        if y >= len(self._shown) or not self._shown[y]:
            return Strip.blank(width, self.visual_style.rich_style)
        row = content([self._shown[y]])
        (strip,) = Content.to_strips(self, row, width, 1, self.visual_style, pad=True)
        return strip

    def on_resize(self) -> None:
        self._lay_out()

    def on_mouse_scroll_down(self, _: events.MouseScrollDown) -> None:
        self._first_row += _WHEEL_ROWS
        self._lay_out()

    def on_mouse_scroll_up(self, _: events.MouseScrollUp) -> None:
        self._first_row = max(0, self._first_row - _WHEEL_ROWS)
        self._lay_out()

    def _lay_out(self) -> None:
        """The buttons follow the text, and stay in view under one that is too long."""
        size = self.content_size
        room = max(1, size.height - 2)
        rows = self._rows(self._first_row + room + 1)
        self._first_row = max(0, min(self._first_row, len(rows) - room))
        shown = rows[self._first_row : self._first_row + room]
        has_more = len(rows) > self._first_row + room
        shown.append(line(("Enter or the wheel shows the rest", "dim")) if has_more else ())
        shown.append(self.clickable_line(self._buttons(), len(shown)))

        pairs = enumerate(zip_longest(self._shown, shown, fillvalue=()))
        changed = [Region(0, y, size.width, 1) for y, (old, new) in pairs if old != new]
        self._shown = shown
        if changed:
            self.refresh(*changed)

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

"""The lines at the top and at the bottom. They take clicks, and drop their least important parts when narrow."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from textual import events
from textual.binding import Binding
from textual.content import Content
from textual.widget import Widget

from mindforge_tui.render.lines import Line, Span, TextStyle, line
from mindforge_tui.text.cells import fit
from mindforge_tui.widgets.text import cells, content, joined

# A key as it is spelled on screen, and its label.
Key = tuple[str, str]

_SPELLINGS = {
    "question_mark": "?",
    "slash": "/",
    "escape": "esc",
    "pagedown": "pgdn",
    "pageup": "pgup",
    "right_square_bracket": "]",
}
_ROOM_FOR_NAME = 90
_STYLES_BY_IMPORTANCE = ("bad", "warn", "", "good", "dim")


class Piece(NamedTuple):
    """A part of a line, and what a click on it does."""

    spans: Line
    act: Callable[[], object] | None = None


class Clickable(Widget):
    """One of its rows is made of pieces."""

    ALLOW_SELECT = False

    def __init__(self) -> None:
        super().__init__()
        self._pieces: Sequence[Piece] = ()
        self._row = 0

    def clickable_line(self, pieces: Sequence[Piece], row: int = 0) -> Line:
        self._pieces = pieces
        self._row = row
        return tuple(span for piece in pieces for span in piece.spans)

    def key_piece(self, spans: Line, spelled: str) -> Piece:
        """A click is that key."""
        names = {spelling: name for name, spelling in _SPELLINGS.items()}
        return Piece(spans, partial(self.app.simulate_key, names.get(spelled, spelled.replace("^", "ctrl+"))))

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset is None or offset.y != self._row:
            return
        end = 0
        for piece in self._pieces:
            end += cells(piece.spans)
            if offset.x < end:
                if piece.act:
                    piece.act()
                return


class KeyBar(Clickable):
    """`keys` in order of importance; `last` always stays."""

    def __init__(self, keys: Sequence[Key], last: Key | None = None) -> None:
        super().__init__()
        self._keys = list(keys)
        self._last = [last] if last else []

    def show(self, keys: Sequence[Key]) -> None:
        if list(keys) != self._keys:
            self._keys = list(keys)
            self.refresh()

    def render(self) -> Content:
        keys = [(key, label) for key, label in self._keys if label]
        while keys and sum(len(key + label) + 3 for key, label in keys + self._last) - 2 > self.content_size.width:
            keys.pop()
        pieces = []
        for key, label in keys + self._last:
            pieces += [self.key_piece(line((key, "accent"), f" {label}"), key), Piece(line("  "))]
        return content([self.clickable_line(pieces)])


class FittedBar(Clickable):
    """Its pieces are asked for with the room that there is."""

    def __init__(self) -> None:
        super().__init__()
        self._pieces_for: Callable[[int], Sequence[Piece]] = lambda _: ()

    def show(self, pieces_for: Callable[[int], Sequence[Piece]]) -> None:
        self._pieces_for = pieces_for
        self.refresh()

    def render(self) -> Content:
        return content([self.clickable_line(self._pieces_for(self.content_size.width))])


class TopBar(Clickable):
    """The tabs on the left, and on the right whatever needs the person."""

    def __init__(self, tabs: Sequence[str], go_to: Callable[[int], object], text_style: TextStyle) -> None:
        super().__init__()
        self._tabs = tabs
        self._go_to = go_to
        self._text_style = text_style
        self._health: list[Span] = []
        self._counts: Mapping[str, int] = {}
        self._tab = tabs[0]

    def show(self, health: list[Span], counts: Mapping[str, int] | None = None) -> None:
        """`counts` stand beside the names of their tabs."""
        counts = self._counts if counts is None else counts
        if (health, counts) != (self._health, self._counts):
            self._health = health
            self._counts = counts
            self.refresh()

    def show_tab(self, tab: str) -> None:
        self._tab = tab
        self.refresh()

    def render(self) -> Content:
        width = self.content_size.width
        pieces = [Piece(line(("mindforge  ", "bold")))] if width >= _ROOM_FOR_NAME else []
        pieces += [Piece(self._tab_line(tab), partial(self._go_to, number)) for number, tab in enumerate(self._tabs)]
        room = width - sum(cells(piece.spans) for piece in pieces)
        health = self._health_line(room - 1)
        return content([self.clickable_line([*pieces, Piece(line(" " * (room - cells(health)))), Piece(health)])])

    def _tab_line(self, tab: str) -> Line:
        number = f" {self._counts[tab]}" if self._counts.get(tab) else ""
        if tab == self._tab:
            # Brackets as well as colour show the tab, and are the keys that change it.
            return line((f"[{tab}{number}]", "accent"))
        return line((f" {tab}", "dim"), (f"{number} ", "warn"))

    def _health_line(self, room: int) -> Line:
        dot: Span = (f" {self._text_style.dot} ", "dim")
        parts = list(self._health)
        while len(parts) > 1 and cells(joined(dot, map(line, parts))) > room:
            parts.remove(max(reversed(parts), key=_unimportance))
        if cells(parts) > room:
            parts = [(text.removesuffix(" on you"), style) for text, style in parts]
        parts = [(fit(text, max(0, room), self._text_style.more), style) for text, style in parts]
        return joined(dot, map(line, parts))


def _unimportance(part: Span) -> int:
    _, style = part
    return _STYLES_BY_IMPORTANCE.index(style)


def key_name(binding: Binding) -> str:
    first = binding.key.split(",")[0]
    return binding.key_display or _SPELLINGS.get(first, first).replace("ctrl+", "^")

"""The line at the top and the line of keys at the bottom. Both drop their least important parts when narrow."""

from collections.abc import Sequence

from textual.binding import Binding
from textual.content import Content
from textual.widget import Widget

from mindforge_tui.render.lines import Line, Span, TextStyle, line
from mindforge_tui.text.cells import fit
from mindforge_tui.widgets.tabs import FIRST_TAB, TABS
from mindforge_tui.widgets.text import cells, content, joined, spread

# A key as it is spelled on screen, and its label.
Key = tuple[str, str]

_SPELLINGS = {"question_mark": "?", "slash": "/", "escape": "esc", "pagedown": "pgdn", "pageup": "pgup"}
_ROOM_FOR_NAME = 90
_ROOM_FOR_TABS = 56
_STYLES_BY_IMPORTANCE = ("bad", "warn", "", "good", "dim")


class KeyBar(Widget):
    """`keys` in order of importance; `last` always stays."""

    def __init__(self, keys: Sequence[Key], last: Key) -> None:
        super().__init__()
        self._keys = list(keys)
        self._last = last

    def show(self, keys: Sequence[Key]) -> None:
        if list(keys) != self._keys:
            self._keys = list(keys)
            self.refresh()

    def render(self) -> Content:
        keys = list(self._keys)
        while keys and cells(self._keys_line(keys)) > self.content_size.width:
            keys.pop()
        return content([self._keys_line(keys)])

    def _keys_line(self, keys: list[Key]) -> Line:
        return joined("  ", (line((key, "accent"), f" {label}") for key, label in [*keys, self._last]))


class TopBar(Widget):
    """The tabs on the left, and on the right whatever needs the person."""

    def __init__(self, text_style: TextStyle) -> None:
        super().__init__()
        self._text_style = text_style
        self._health: list[Span] = []
        self._tab = FIRST_TAB

    def show(self, health: list[Span]) -> None:
        if health != self._health:
            self._health = health
            self.refresh()

    def show_tab(self, tab: str) -> None:
        self._tab = tab
        self.refresh()

    def render(self) -> Content:
        width = self.content_size.width
        tabs = self._tabs_line(width)
        health = self._health_line(width - cells(tabs) - 2)
        return content([spread(tabs, ("", ""), health, self._text_style._replace(width=width))])

    def _tabs_line(self, width: int) -> Line:
        spans: list[Span] = []
        if width >= _ROOM_FOR_NAME:
            spans.append(("mindforge  ", "bold"))
        for tab in TABS:
            if tab == self._tab:
                # Brackets as well as colour show the tab, and are the keys that change it.
                spans.append((f"[{tab}]", "accent"))
            elif width >= _ROOM_FOR_TABS:
                spans.append((f" {tab} ", "dim"))
            else:
                spans.append((f" {tab[0]} ", "dim"))
        return line(*spans)

    def _health_line(self, room: int) -> Line:
        dot: Span = (f" {self._text_style.dot} ", "dim")
        parts = list(self._health)
        while len(parts) > 1 and cells(joined(dot, map(line, parts))) > room:
            parts.remove(max(reversed(parts), key=_unimportance))
        parts = [(fit(text, max(0, room), self._text_style.more), style) for text, style in parts]
        return joined(dot, map(line, parts))


def _unimportance(part: Span) -> int:
    _, style = part
    return _STYLES_BY_IMPORTANCE.index(style)


def key_name(binding: Binding) -> str:
    first = binding.key.split(",")[0]
    return binding.key_display or _SPELLINGS.get(first, first).replace("ctrl+", "^")

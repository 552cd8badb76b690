"""The line at the top and the line of keys at the bottom. Both drop their least important parts when narrow."""

from collections.abc import Sequence

from textual.binding import Binding
from textual.content import Content
from textual.widget import Widget

from mindforge_tui.render.lines import Line, Span, TextStyle, line
from mindforge_tui.text.cells import fit
from mindforge_tui.widgets.tabs import TABS
from mindforge_tui.widgets.text import cells, content, spread

Key = tuple[str, str]

_SPELLINGS = {"question_mark": "?", "slash": "/", "escape": "esc", "pagedown": "pgdn", "pageup": "pgup"}
_ROOM_FOR_NAME = 90
_ROOM_FOR_TABS = 56


class KeyBar(Widget):
    """`keys` in order of importance; `last` always stays."""

    def __init__(self, keys: Sequence[Key], last: Key) -> None:
        super().__init__()
        self._keys, self._last = list(keys), last

    def show(self, keys: Sequence[Key]) -> None:
        if list(keys) != self._keys:
            self._keys = list(keys)
            self.refresh()

    def render(self) -> Content:
        def spans(keys: list[Key]) -> Line:
            return line(*(part for key, label in keys for part in line("  ", (key, "accent"), f" {label}")))[1:]

        keys = list(self._keys)
        while keys and cells(spans([*keys, self._last])) > self.content_size.width:
            keys.pop()
        return content([spans([*keys, self._last])])


class TopBar(Widget):
    def __init__(self, text_style: TextStyle) -> None:
        super().__init__()
        self._text_style = text_style
        self._parts: list[Span] = []
        self._tab = next(iter(TABS))

    def show(self, parts: list[Span]) -> None:
        if parts != self._parts:
            self._parts = parts
            self.refresh()

    def show_tab(self, tab: str) -> None:
        self._tab = tab
        self.refresh()

    def render(self) -> Content:
        text_style = self._text_style._replace(width=self.content_size.width)
        # Brackets as well as colour show the tab, and are the keys that change it.
        others = {tab: f" {tab} " if text_style.width >= _ROOM_FOR_TABS else f" {tab[0]} " for tab in TABS}
        tabs = [line((f"[{tab}]", "accent") if tab == self._tab else (others[tab], "dim")) for tab in TABS]
        name = line(
            ("mindforge  ", "bold") if text_style.width >= _ROOM_FOR_NAME else "",
            *(span for tab in tabs for span in tab),
        )

        def joined(parts: list[Span]) -> Line:
            return line(*(span for part in parts for span in line((f" {text_style.dot} ", "dim"), part)))[1:]

        parts, room = list(self._parts), text_style.width - cells(name) - 2
        while len(parts) > 1 and cells(joined(parts)) > room:
            parts.remove(max(reversed(parts), key=lambda part: ("bad", "warn", "", "good", "dim").index(part[1])))
        parts = [(fit(text, max(0, room), text_style.more), style) for text, style in parts]
        return content([spread(name, ("", ""), joined(parts), text_style)])


def key_name(binding: Binding) -> str:
    first = binding.key.split(",")[0]
    return binding.key_display or _SPELLINGS.get(first, first).replace("ctrl+", "^")

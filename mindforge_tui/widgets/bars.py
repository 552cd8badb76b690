"""The line at the top and the line of keys at the bottom. Both drop their least important parts when narrow."""

from collections.abc import Sequence

from textual.content import Content
from textual.widget import Widget

from mindforge_tui.base.clock import day
from mindforge_tui.base.verdict import Answer
from mindforge_tui.render.lines import Line, Look, Span, line
from mindforge_tui.snapshot import Snapshot
from mindforge_tui.widgets.text import cells, content, spread

Key = tuple[str, str]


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
    def __init__(self, look: Look) -> None:
        super().__init__()
        self._look = look
        self._parts: list[Span] = []

    def show(self, snapshot: Snapshot) -> None:
        if (parts := _health(snapshot)) != self._parts:
            self._parts = parts
            self.refresh()

    def show_failure(self, reason: str) -> None:
        self._parts = [("not up to date", "bad"), (reason, "bad")]
        self.refresh()

    def render(self) -> Content:
        look, name = self._look._replace(width=self.content_size.width), line(("mindforge", "bold"))

        def joined(parts: list[Span]) -> Line:
            return line(*(span for part in parts for span in line((f" {look.dot} ", "dim"), part)))[1:]

        parts = list(self._parts)
        while parts and cells(joined(parts)) + cells(name) + 2 > look.width:
            parts.remove(max(reversed(parts), key=lambda part: ("bad", "warn", "", "good", "dim").index(part[1])))
        return content([spread(name, ("", ""), joined(parts), look)])


def _health(snapshot: Snapshot) -> list[Span]:
    parts: list[Span] = []
    if snapshot.hooks:
        said: dict[Answer, Span] = {
            Answer.YES: ("hooks ok", "good"),
            Answer.NO: ("hooks off", "bad"),
            Answer.UNKNOWN: ("hooks unknown", "warn"),
        }
        parts.append(said[snapshot.hooks.verdict.answer])
    parts.append((f"{len(snapshot.live)} live", "" if snapshot.live else "dim"))
    if snapshot.unwrapped:
        parts.append((f"{len(snapshot.unwrapped)} not wrapped", "warn"))
    if today := sum(day(note.written or 0) == day(snapshot.now) for note in snapshot.drift):
        parts.append((f"{today} drift today", "dim"))
    return parts

"""Lines that fold to the width they are given."""

from collections.abc import Iterable

from textual.content import Content
from textual.geometry import Size
from textual.widget import Widget

from mindforge_tui.render.lines import Line, plain
from mindforge_tui.widgets.text import content, wrapped


class Prose(Widget):
    DEFAULT_CSS = "Prose { height: auto; text-wrap: nowrap; }"

    def __init__(self, lines: Iterable[Line] = (), *, id: str | None = None, classes: str | None = None) -> None:
        super().__init__(id=id, classes=classes)
        self._lines = list(lines)

    @property
    def text(self) -> str:
        return "\n".join(map(plain, self._lines))

    def show(self, lines: Iterable[Line]) -> None:
        lines = list(lines)
        if lines != self._lines:
            self._lines = lines
            self.refresh(layout=True)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self._rows(width))

    def render(self) -> Content:
        return content(self._rows(self.content_size.width))

    def _rows(self, width: int) -> list[Line]:
        return [row for spans in self._lines for row in wrapped(spans, width)]

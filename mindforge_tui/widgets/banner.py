"""A few lines above the panes, with the keys that answer them. With nothing to say it takes no room."""

from collections.abc import Sequence

from textual.app import ComposeResult
from textual.containers import VerticalGroup

from mindforge_tui.render.lines import Line
from mindforge_tui.widgets.bars import Key, KeyBar
from mindforge_tui.widgets.prose import Prose


class Banner(VerticalGroup):
    def compose(self) -> ComposeResult:
        yield Prose()
        yield KeyBar([])

    def show(self, lines: Sequence[Line], keys: Sequence[Key]) -> None:
        self.display = bool(lines)
        self.query_one(Prose).show(lines)
        self.query_one(KeyBar).display = bool(keys)
        self.query_one(KeyBar).show(keys)

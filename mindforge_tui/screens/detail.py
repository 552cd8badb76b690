"""One thing, whole: its lines, and the few keys that act on it. Binds the keys that scroll."""

from collections.abc import Callable, Sequence
from typing import ClassVar, NamedTuple

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from mindforge_tui.render.lines import Line, line
from mindforge_tui.screens.background import in_background
from mindforge_tui.screens.dialog import Dialog
from mindforge_tui.widgets.bars import Key
from mindforge_tui.widgets.prose import Prose
from mindforge_tui.widgets.text import LOOKING


class Choice(NamedTuple):
    """A key that acts on one thing, with its label in the key bar. One without a label is not listed."""

    key: str
    label: str
    act: Callable[[], object]


class Detail(Dialog[Choice]):
    """Closes with the choice that was made. `lines` may be slow, and is asked again on every `reload`."""

    CLOSE: ClassVar[Key] = ("esc", "Back")
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("q", "close", "Back"),
        Binding("down,j", "scroll('down')", "Down"),
        Binding("up,k", "scroll('up')", "Up"),
        Binding("pagedown,space", "scroll('page_down')", "Page down"),
        Binding("pageup", "scroll('page_up')", "Page up"),
        Binding("home,g", "scroll('home')", "Top"),
        Binding("end,G", "scroll('end')", "Bottom"),
    ]

    def __init__(self, title: str, lines: Callable[[], list[Line]], choices: Sequence[Choice] = ()) -> None:
        super().__init__(title, [(choice.key, choice.label) for choice in choices])
        self._lines = lines
        self._choices = {choice.key: choice for choice in choices}
        self._loading = False

    def body(self) -> ComposeResult:
        yield Prose([LOOKING], id="lines")

    def on_mount(self) -> None:
        self.reload()

    def reload(self) -> None:
        def show(lines: list[Line]) -> None:
            self._loading = False
            self.query_one("#lines", Prose).show(lines)

        def failed(reason: str) -> None:
            show([line((reason, "bad"))])

        if not self._loading:
            self._loading = True
            in_background(self, self._lines, show, failed)

    def on_key(self, event: events.Key) -> None:
        if event.key in self._choices or event.key == "enter":
            event.stop()
            self.dismiss(self._choices.get(event.key))

"""What every dialog shares: a frame, a line for what went wrong, its keys, and saving off the UI's thread."""

from collections.abc import Callable, Sequence
from typing import ClassVar, TypeVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical, VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen

from mindforge_tui.render.lines import line
from mindforge_tui.screens.background import in_background
from mindforge_tui.text.text import one_line
from mindforge_tui.widgets.bars import Key, KeyBar
from mindforge_tui.widgets.prose import Prose

T = TypeVar("T")


class Dialog(ModalScreen[T | None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,ctrl+c", "close", "Close"),
        Binding("tab", "app.focus_next", "Next field", priority=True),  # in step with the letters around it
    ]
    AUTO_FOCUS = ""
    CLOSE: ClassVar[Key] = ("esc", "Cancel")

    def __init__(self, title: str, keys: Sequence[Key], first_field: str = "") -> None:
        super().__init__()
        self.heading, self._keys, self._first_field = title, keys, first_field
        self.saving = False

    def body(self) -> ComposeResult:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        with Vertical(id="frame") as frame:
            frame.border_title = Content(one_line(self.heading))
            with VerticalScroll(id="body", can_focus=False):
                yield from self.body()
            with Vertical(id="foot"):
                yield Prose(id="trouble")
                yield KeyBar(self._keys, self.CLOSE)

    def on_mount(self) -> None:
        if self._first_field:
            self.set_focus(self.query_one(self._first_field), scroll_visible=False)

    def action_close(self) -> None:
        if not self.saving:
            self.dismiss(None)

    def action_scroll(self, where: str) -> None:
        getattr(self.query_one("#body"), f"scroll_{where}")(animate=False)

    def say(self, trouble: str) -> None:
        self.query_one("#trouble", Prose).show([line((one_line(trouble), "bad"))] if trouble else [])

    def save(self, change: Callable[[], T]) -> None:
        """Closes with the result once it is on disk. If it fails, the dialog and its text stay."""
        if self.saving:
            return
        self.saving = True
        self.query_one("#trouble", Prose).show([line(("saving...", "dim"))])

        def failed(reason: str) -> None:
            self.saving = False
            self.say(reason)

        in_background(self, change, self.dismiss, failed)

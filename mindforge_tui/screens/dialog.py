"""What every dialog shares: a frame, a line for a problem, Esc and Tab, and saving off the UI's thread."""

from collections.abc import Callable, Sequence
from typing import ClassVar, Literal, TypeVar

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


def label(text: str) -> Prose:
    """The line above a field."""
    return Prose([line((text, "dim"))], classes="label")


class Dialog(ModalScreen[T | None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,ctrl+c", "close", "Close"),
        Binding("tab", "app.focus_next", "Next field", priority=True),  # in step with the letters around it
    ]
    AUTO_FOCUS = ""
    CLOSE: ClassVar[Key] = ("esc", "Cancel")

    def __init__(self, title: str, keys: Sequence[Key], first_field: str = "") -> None:
        super().__init__()
        self.heading = title
        self.saving = False
        self._keys = keys
        self._first_field = first_field  # a selector for the field that gets the focus

    def body(self) -> ComposeResult:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        with Vertical(id="frame") as frame:
            frame.border_title = Content(one_line(self.heading))
            with VerticalScroll(id="body", can_focus=False):
                yield from self.body()
            with Vertical(id="foot"):
                yield Prose(id="status")
                yield KeyBar(self._keys, self.CLOSE)

    def on_mount(self) -> None:
        if self._first_field:
            self.set_focus(self.query_one(self._first_field), scroll_visible=False)

    def action_close(self) -> None:
        if not self.saving:
            self.dismiss(None)

    def action_scroll(self, where: Literal["up", "down", "page_up", "page_down", "home", "end"]) -> None:
        body = self.query_one("#body")
        match where:
            case "up":
                body.scroll_up(animate=False)
            case "down":
                body.scroll_down(animate=False)
            case "page_up":
                body.scroll_page_up(animate=False)
            case "page_down":
                body.scroll_page_down(animate=False)
            case "home":
                body.scroll_home(animate=False)
            case "end":
                body.scroll_end(animate=False)

    def show_problem(self, problem: str) -> None:
        """An empty one clears the line."""
        lines = [line((one_line(problem), "bad"))] if problem else []
        self.query_one("#status", Prose).show(lines)

    def save(self, change: Callable[[], T]) -> None:
        """Closes with the result once it is on disk. If it fails, the dialog and its text stay."""
        if self.saving:
            return
        self.saving = True
        self.query_one("#status", Prose).show([line(("saving...", "dim"))])

        def failed(reason: str) -> None:
            self.saving = False
            self.show_problem(reason)

        in_background(self, change, self.dismiss, failed)

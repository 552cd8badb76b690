"""What the screens share: the newest snapshot, and the ways to open a dialog, change a file or start the editor."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from textual.app import SuspendNotSupported
from textual.screen import Screen
from textual.widget import AwaitMount

from mindforge_tui.actions.wrap import Wrapped
from mindforge_tui.base.errors import Failure
from mindforge_tui.config.config import Config
from mindforge_tui.desktop.editor import editor_command, run_editor
from mindforge_tui.render.lines import Line, TextStyle
from mindforge_tui.render.sessions import wrapped_lines
from mindforge_tui.screens.background import in_background
from mindforge_tui.screens.detail import Choice, Detail
from mindforge_tui.screens.dialog import Dialog
from mindforge_tui.screens.wrap import Draft, Target, WrapDialog
from mindforge_tui.snapshot import Snapshot
from mindforge_tui.text.text import clean
from mindforge_tui.watch import Watcher

T = TypeVar("T")


class UiContext:
    def __init__(self, screen: Screen[None], watcher: Watcher, snapshot: Snapshot, text_style: TextStyle) -> None:
        self.watcher = watcher
        self.snapshot = snapshot
        self.snapshots_seen = 0
        self.text_style = text_style
        self._screen = screen
        self._app = screen.app
        self._wrap_draft = Draft()

    @property
    def config(self) -> Config:
        return self.watcher.config

    def tell(self, message: str | None) -> None:
        """Says what was done, and refreshes the panes to show it."""
        if message:
            self._app.notify(clean(message), markup=False, timeout=3)
            self.watcher.refresh()

    def warn(self, reason: str) -> None:
        self._app.notify(clean(reason), markup=False, severity="error", timeout=8)

    def change(self, write: Callable[[], str]) -> None:
        """`write` returns what to tell the person."""
        self.in_background(write, self.tell)

    def in_background(self, work: Callable[[], T], done: Callable[[T], object]) -> None:
        in_background(self._screen, work, done, self.warn)

    def ask(self, form: Dialog[str]) -> AwaitMount:
        """Opens a dialog that closes with what to tell the person."""
        return self._app.push_screen(form, self.tell)

    def show(self, title: str, lines: Callable[[], list[Line]], *choices: Choice) -> None:
        """Opens a detail. The key of a choice closes it, and then acts."""

        def chosen(choice: Choice | None) -> None:
            if choice:
                choice.act()

        self._app.push_screen(Detail(title, lines, choices), chosen)

    def wrap(self, target: Target) -> AwaitMount:
        dialog = WrapDialog(self.config, self.snapshot, self.text_style, target, self._wrap_draft)

        def closed(wrapped: Wrapped | None) -> None:
            if wrapped is None:
                self._wrap_draft = dialog.draft  # Esc loses nothing
                return
            self._wrap_draft = Draft()
            self.watcher.refresh()
            self.show(_wrap_title(wrapped), lambda: wrapped_lines(wrapped, self.text_style))

        return self._app.push_screen(dialog, closed)

    def copy(self, command: str) -> None:
        self._app.copy_to_clipboard(command)
        self.tell(f"Sent to your terminal's clipboard: {command}")

    def editor_choice(self, path: Path, line_number: int = 0) -> Choice:
        return Choice("e", "Editor", lambda: self.edit(path, line_number))

    def edit(self, path: Path, line_number: int = 0) -> None:
        problem = ""
        try:
            command = editor_command(self.config, path, line_number)
            with self._app.suspend():
                try:  # an exception that left the block would skip the resume
                    run_editor(self.config, command)
                except (Failure, KeyboardInterrupt) as failure:
                    problem = str(failure)
        except (Failure, SuspendNotSupported) as failure:
            problem = str(failure)
        if problem:
            self.warn(problem)
        self.watcher.refresh(everything=True)


def _wrap_title(wrapped: Wrapped) -> str:
    if wrapped.earlier:
        return "Wrapped"
    if wrapped.clean:
        return "Wrapped: clean"
    return "Wrapped: NOT clean"

"""What the keys that work everywhere do: w, d, i, a, e, u, S, r and ?. They are bound in main.py."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Literal

from textual.binding import BindingType
from textual.screen import Screen
from textual.widget import AwaitMount

from mindforge_tui.config.config import Config
from mindforge_tui.projects.discover import Project
from mindforge_tui.projects.queue import queue_file
from mindforge_tui.screens import quick_forms
from mindforge_tui.screens.detail import Choice, Detail
from mindforge_tui.screens.drift_keys import offer_undo
from mindforge_tui.screens.feed import Feed
from mindforge_tui.screens.help import help_lines
from mindforge_tui.screens.memory_keys import new_page
from mindforge_tui.screens.row_details import open_item
from mindforge_tui.screens.row_keys import choices_for, edit_row, edit_rule
from mindforge_tui.screens.setup import offer_setup
from mindforge_tui.screens.ui_context import UiContext
from mindforge_tui.screens.wrap import Target
from mindforge_tui.sessions.choose import SeveralOpen, for_persons_shell
from mindforge_tui.sessions.ended import EndedSession, ran_in
from mindforge_tui.sessions.log import log_file
from mindforge_tui.sessions.session import Session
from mindforge_tui.sessions.wip import note_file
from mindforge_tui.widgets.bars import Key
from mindforge_tui.widgets.pane import FOLD, Pane

Action = Literal["wrap", "drift", "note", "add", "edit", "undo", "setup", "refresh"]


class KeyDispatch:
    """Until the first snapshot, only the help answers."""

    def __init__(self, screen: Screen[None], feed: Feed) -> None:
        self._screen = screen
        self._feed = feed

    def row_choices(self, pane: Pane) -> list[Choice]:
        if self._feed.ui is None:
            return []
        return choices_for(self._feed.ui, pane.item)

    def open_row(self, pane: Pane) -> None:
        if pane.item == FOLD:
            pane.toggle_fold()
        elif self._feed.ui:
            open_item(self._feed.ui, pane.item)

    def show_help(self, pane: Pane, row_keys: list[Key], bindings: Iterable[BindingType]) -> None:
        lines = help_lines(pane.kind.title, row_keys, bindings)
        self._screen.app.push_screen(Detail("Keys", lambda: lines))

    def do(self, action: Action, tab: str, pane: Pane) -> AwaitMount | None:
        """Returns something to await, where a dialog has to be there before the next key."""
        ui = self._feed.ui
        if ui is None:
            return None
        match action:
            case "wrap":
                return ui.wrap(_likeliest_to_wrap(ui, pane.item))
            case "drift":
                return ui.ask(quick_forms.drift_form(ui.config, ui.snapshot))
            case "note":
                return ui.ask(quick_forms.note_form(ui.config, ui.snapshot))
            case "add":
                return _add(ui, tab, pane.item)
            case "edit":
                _open_editor(ui, tab, pane)
            case "undo":
                offer_undo(ui)
            case "setup":
                offer_setup(ui)
            case "refresh":
                ui.watcher.refresh(everything=True)
                self._screen.notify("Looking again.", timeout=1)
        return None


def _add(ui: UiContext, tab: str, item: object) -> AwaitMount | None:
    match tab:
        case "Now" if isinstance(item, Project) and not item.row:
            return edit_row(ui, item)
        case "Now":
            return edit_row(ui, None)
        case "Agreement":
            return edit_rule(ui, None)
        case "Memory":
            return new_page(ui, item)
    return None


def _open_editor(ui: UiContext, tab: str, pane: Pane) -> None:
    """On the file of the row under the cursor, or else on the pane's."""
    for choice in choices_for(ui, pane.item):
        if choice.key == "e":
            choice.act()
            return
    if tab == "Now":
        ui.edit(_file_of(ui.config, pane))


def _file_of(config: Config, pane: Pane) -> Path:
    if pane.kind.id == "notes":
        return note_file(config, "")
    if pane.kind.id == "sessions":
        return log_file(config)
    return queue_file(config)


def _likeliest_to_wrap(ui: UiContext, item: object) -> Target:
    """The session under the cursor, or of the project under it, or of this folder; else any that waits."""
    if isinstance(item, Session):
        return item
    if isinstance(item, EndedSession) and item.row.unwrapped:
        return item

    snapshot = ui.snapshot
    waiting = [session for session in snapshot.live if not session.wrapped]
    if isinstance(item, Project):
        for session in waiting:
            if ran_in(item, session):
                return session
    with suppress(SeveralOpen):
        in_this_folder = for_persons_shell(waiting, ui.config.cwd)
        if in_this_folder:
            return in_this_folder

    ended = [session for session, _ in snapshot.unwrapped]
    candidates: list[Target] = [*waiting, *ended, *snapshot.live]
    return candidates[0] if candidates else None

"""What the keys that work everywhere do. They are bound in main.py."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Literal

from textual.binding import BindingType
from textual.screen import Screen
from textual.widget import AwaitMount

from mindforge_tui.screens import quick_forms
from mindforge_tui.screens.detail import Choice, Detail
from mindforge_tui.screens.feed import Feed
from mindforge_tui.screens.help import help_lines
from mindforge_tui.screens.rows import Row
from mindforge_tui.screens.rule_actions import offer_undo
from mindforge_tui.screens.saved import show_week
from mindforge_tui.screens.setup import offer_setup
from mindforge_tui.screens.tabs.tab import Tab
from mindforge_tui.screens.ui_context import UiContext
from mindforge_tui.screens.wrap import Target
from mindforge_tui.sessions.choose import SeveralOpen, for_persons_shell
from mindforge_tui.widgets.bars import Key
from mindforge_tui.widgets.pane import Fold, Pane

Action = Literal["wrap", "drift", "note", "add", "edit", "undo", "week", "setup", "import", "decline", "refresh"]


class KeyDispatch:
    """Until the first snapshot, only the help answers."""

    def __init__(self, screen: Screen[None], feed: Feed) -> None:
        self._screen = screen
        self._feed = feed

    def row_choices(self, pane: Pane) -> list[Choice]:
        if self._feed.ui is None or not isinstance(pane.item, Row):
            return []
        return pane.item.choices(self._feed.ui)

    def open_row(self, pane: Pane) -> None:
        if isinstance(pane.item, Fold):
            pane.toggle_fold()
        elif self._feed.ui and isinstance(pane.item, Row):
            pane.item.open(self._feed.ui)

    def show_help(self, pane: Pane, row_keys: list[Key], bindings: Iterable[BindingType]) -> None:
        lines = help_lines(pane.kind.title, row_keys, bindings)
        self._screen.app.push_screen(Detail("Keys", lambda: lines))

    def do(self, action: Action, tab: Tab, pane: Pane) -> AwaitMount | None:
        """Returns something to await, where a dialog has to be there before the next key."""
        ui = self._feed.ui
        welcome = self._feed.welcome
        if ui is None or welcome is None:
            return None
        match action:
            case "wrap":
                return ui.wrap(_likeliest_to_wrap(ui, pane.item))
            case "drift":
                return ui.ask(quick_forms.drift_form(ui.config, ui.snapshot))
            case "note":
                return ui.ask(quick_forms.note_form(ui.config, ui.snapshot))
            case "add":
                return tab.add(ui, pane.item) if tab.add else None
            case "edit":
                self._open_editor(ui, tab, pane)
            case "undo":
                offer_undo(ui)
            case "week":
                show_week(ui)
            case "import":
                welcome.start_import()
            case "decline":
                welcome.decline()
            case "setup":
                offer_setup(ui)
            case "refresh":
                ui.watcher.refresh(everything=True)
                self._screen.notify("Looking again.", timeout=1)
        return None

    def _open_editor(self, ui: UiContext, tab: Tab, pane: Pane) -> None:
        """On the file of the row under the cursor, or else on the pane's."""
        for choice in self.row_choices(pane):
            if choice.key == "e":
                choice.act()
                return
        if tab.file_of:
            ui.edit(tab.file_of(ui, pane.kind.id))


def _likeliest_to_wrap(ui: UiContext, under_cursor: object) -> Target:
    """The row's session, or this folder's; else any that waits."""
    of_the_row = under_cursor.to_wrap(ui) if isinstance(under_cursor, Row) else None
    if of_the_row:
        return of_the_row
    snapshot = ui.snapshot
    waiting = [session for session in snapshot.live if not session.wrapped]
    with suppress(SeveralOpen):
        in_this_folder = for_persons_shell(waiting, ui.config.cwd)
        if in_this_folder:
            return in_this_folder

    ended = [session for session, _ in snapshot.unwrapped]
    candidates: list[Target] = [*waiting, *ended, *snapshot.live]
    return candidates[0] if candidates else None

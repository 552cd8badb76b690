"""What is behind the main screen: the watcher that feeds it, and what its keys do."""

from collections.abc import Iterable
from contextlib import suppress
from typing import TYPE_CHECKING

from textual.binding import BindingType

from mindforge_tui.base.errors import cause
from mindforge_tui.config.config import Config
from mindforge_tui.desktop.crashes import keep_traceback
from mindforge_tui.projects.discover import Project
from mindforge_tui.projects.queue import queue_file
from mindforge_tui.render.health import health
from mindforge_tui.render.lines import TextStyle
from mindforge_tui.screens import quick_forms
from mindforge_tui.screens.background import on_screen
from mindforge_tui.screens.detail import Choice, Detail
from mindforge_tui.screens.drift import offer_undo
from mindforge_tui.screens.help import help_lines
from mindforge_tui.screens.memory import new_page
from mindforge_tui.screens.row_actions import choices_for, edit_row, edit_rule, open_item
from mindforge_tui.screens.search import Search
from mindforge_tui.screens.setup import offer_setup
from mindforge_tui.screens.ui_context import UiContext
from mindforge_tui.screens.wrap import Target
from mindforge_tui.sessions.choose import SeveralOpen, for_persons_shell
from mindforge_tui.sessions.ended import EndedSession, ran_in
from mindforge_tui.sessions.log import log_file
from mindforge_tui.sessions.session import Session
from mindforge_tui.sessions.wip import note_file
from mindforge_tui.snapshot import Snapshot
from mindforge_tui.watch import Watcher
from mindforge_tui.widgets.bars import Key, TopBar
from mindforge_tui.widgets.pane import Pane

if TYPE_CHECKING:
    from mindforge_tui.screens.main import MainScreen


class KeyDispatch:
    def __init__(self, screen: "MainScreen", config: Config, text_style: TextStyle) -> None:
        self.ui: UiContext | None = None  # until the first snapshot
        self._screen, self._text_style, self._failure = screen, text_style, ""
        self._search = Search(screen, screen.draw_panes)
        self.watcher = Watcher(config, lambda result: on_screen(screen, self._show, result))
        self.watcher.start()

    @property
    def snapshot(self) -> Snapshot | None:
        snapshot = self.ui.snapshot if self.ui else None
        return snapshot and snapshot._replace(for_dashboard=snapshot.dashboard._replace(found=self._search.found))

    def _show(self, result: Snapshot | Exception) -> None:
        screen = self._screen
        if isinstance(result, Exception):
            screen.query_one(TopBar).show([(f"not up to date: {cause(result)}", "bad")])
            if self._failure != cause(result):
                self._failure = cause(result)
                details = keep_traceback(self.watcher.config, result)
                screen.notify(f"{self._failure}. {details}", markup=False, severity="error", timeout=20)
            return
        self.ui = self.ui or UiContext(screen, self.watcher, result, self._text_style)
        self.ui.snapshot = result
        screen.query_one(TopBar).show(health(result))
        screen.query_one("#welcome").display = result.first_run
        screen.search_and_draw()
        if isinstance(screen.app.screen, Detail):
            screen.app.screen.reload()

    def search(self, query: str) -> None:
        if self.ui:
            self._search.ask(self.ui, query)

    def choices(self, pane: Pane) -> list[Choice]:
        return choices_for(self.ui, pane.item) if self.ui else []

    def open(self, pane: Pane) -> None:
        if self.ui:
            open_item(self.ui, pane.item)

    def help(self, pane: Pane, row_keys: Iterable[Key], bindings: Iterable[BindingType]) -> None:
        lines = help_lines(pane.kind.title, row_keys, bindings)
        self._screen.app.push_screen(Detail("Keys", lambda: lines))

    def do(self, what: str, tab: str, pane: Pane) -> object:
        """Returns something to await, where a dialog has to be there before the next key."""
        if (ui := self.ui) is None:
            return None
        config, item = ui.config, pane.item
        match what, tab:
            case "wrap", _:
                return ui.wrap(_likeliest(ui, item))
            case "drift", _:
                return ui.ask(quick_forms.drift_form(config, ui.snapshot))
            case "note", _:
                return ui.ask(quick_forms.note_form(config, ui.snapshot))
            case "add", "Now":
                return edit_row(ui, item if isinstance(item, Project) and not item.row else None)
            case "add", "Agreement":
                return edit_rule(ui, None)
            case "add", "Memory":
                return new_page(ui, item)
            case "edit", _ if own := next((choice for choice in self.choices(pane) if choice.key == "e"), None):
                own.act()
            case "edit", "Now":
                files = {"notes": note_file(config, ""), "sessions": log_file(config)}
                ui.edit(files.get(pane.kind.id, queue_file(config)))
            case "undo", _:
                offer_undo(ui)
            case "setup", _:
                offer_setup(ui)
            case "look", _:
                self.watcher.refresh(everything=True)
                self._screen.notify("Looking again.", timeout=1)
        return None


def _likeliest(ui: UiContext, item: object) -> Target:
    """The session under the cursor, or of the project under it, or of this folder; else any that waits."""
    snapshot = ui.snapshot
    if isinstance(item, Session) or (isinstance(item, EndedSession) and item.row.unwrapped):
        return item
    waiting = [session for session in snapshot.live if not session.wrapped]
    candidates: list[Target] = [s for s in waiting if isinstance(item, Project) and ran_in(item, s)]
    with suppress(SeveralOpen):
        candidates += filter(None, [for_persons_shell(waiting, ui.config.cwd)])
    candidates += [*waiting, *(past for past, _ in snapshot.unwrapped), *snapshot.live, None]
    return candidates[0]

"""What feeds the main screen: the watcher's snapshots, and the hits of the Memory tab's search."""

from collections.abc import Callable
from functools import partial

from textual.screen import Screen

from mindforge_tui.base.errors import cause
from mindforge_tui.config.config import Config
from mindforge_tui.desktop.crashes import keep_traceback
from mindforge_tui.render.health import health
from mindforge_tui.render.lines import TextStyle
from mindforge_tui.screens.background import on_screen
from mindforge_tui.screens.detail import Detail
from mindforge_tui.screens.previewing import Previewer
from mindforge_tui.screens.saved import saved_pieces
from mindforge_tui.screens.search import Search
from mindforge_tui.screens.ui_context import UiContext
from mindforge_tui.screens.welcome import Welcome
from mindforge_tui.snapshot import Snapshot
from mindforge_tui.watch import Watcher
from mindforge_tui.widgets.banner import Banner
from mindforge_tui.widgets.bars import FittedBar, TopBar
from mindforge_tui.widgets.pane import Pane
from mindforge_tui.widgets.preview import Preview


class Feed:
    def __init__(
        self,
        screen: Screen[None],
        config: Config,
        text_style: TextStyle,
        *,
        on_snapshot: Callable[[], None],
        on_hits: Callable[[bool], None],
    ) -> None:
        """`on_hits` is told whether they are for a new query."""
        self.ui: UiContext | None = None  # until the first snapshot
        self.welcome: Welcome | None = None
        self._previewer: Previewer | None = None
        self._screen = screen
        self._text_style = text_style
        self._on_snapshot = on_snapshot
        self._last_failure = ""
        self._search = Search(screen, on_hits)
        self._watcher = Watcher(config, self._from_watcher)
        self._watcher.start()

    @property
    def snapshot(self) -> Snapshot | None:
        """The newest, with the hits of the newest search."""
        if self.ui is None:
            return None
        dashboard = self.ui.snapshot.dashboard._replace(found=self._search.results)
        return self.ui.snapshot._replace(for_dashboard=dashboard)

    def search(self, query: str) -> None:
        if self.ui:
            self._search.ask(self.ui, query)

    def preview(self, pane: Pane) -> None:
        if self._previewer:
            self._previewer.show(pane)

    def stop(self) -> None:
        self._watcher.stop()

    def _from_watcher(self, result: Snapshot | Exception) -> None:
        """Runs on the watcher's thread."""
        if isinstance(result, Exception):
            on_screen(self._screen, self._show_failure, result)
        else:
            on_screen(self._screen, self._show_snapshot, result)

    def _show_snapshot(self, snapshot: Snapshot) -> None:
        if self.ui is None:
            self.ui = UiContext(self._screen, self._watcher, snapshot, self._text_style)
            self.welcome = Welcome(self._screen.query_one(Banner), self.ui)
            self._previewer = Previewer(self._screen.query_one(Preview), self.ui)
        self.ui.snapshot = snapshot
        self.ui.snapshots_seen += 1
        self._screen.query_one(TopBar).show(health(snapshot), {"Inbox": len(snapshot.dashboard.inbox)})
        self._screen.query_one(FittedBar).show(partial(saved_pieces, self.ui))
        if self.welcome:
            self.welcome.show()
        self._on_snapshot()
        top_screen = self._screen.app.screen
        if isinstance(top_screen, Detail):
            top_screen.reload()

    def _show_failure(self, error: Exception) -> None:
        reason = cause(error)
        self._screen.query_one(TopBar).show([(f"not up to date: {reason}", "bad")])
        if reason != self._last_failure:
            self._last_failure = reason
            details = keep_traceback(self._watcher.config, error)
            self._screen.notify(f"{reason}. {details}", markup=False, severity="error", timeout=20)

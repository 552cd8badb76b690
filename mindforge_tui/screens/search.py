"""Searching as the person types: one search at a time, and always once more for the newest words."""

from collections.abc import Callable

from textual.widget import Widget

from mindforge_tui.base.problem import Problem
from mindforge_tui.memory.recall.search import Found, recall
from mindforge_tui.screens.background import in_background
from mindforge_tui.screens.ui_context import UiContext

_MOST_HITS = 100


class Search:
    def __init__(self, owner: Widget, show: Callable[[bool], object]) -> None:
        """`show` is told whether the words have changed."""
        self.found: Found | None = None
        self._owner, self._show = owner, show
        self._wanted: tuple[UiContext, str] | None = None
        self._busy = False

    def ask(self, ui: UiContext, query: str) -> None:
        self._wanted = ui, query
        self._next()

    def _next(self) -> None:
        if self._busy or self._wanted is None:
            return
        (ui, query), self._wanted, self._busy = self._wanted, None, True
        project_index = ui.snapshot.project_index
        folders = list(
            dict.fromkeys([*project_index.names, *(each.folder for each in project_index.projects if each.folder)])
        )
        in_background(
            self._owner,
            lambda: recall(ui.config, query, folders, everywhere=True, limit=_MOST_HITS, typing=True),
            self._done,
            lambda reason: self._done(Found(problems=(Problem("the search failed", reason),), query=query)),
        )

    def _done(self, found: Found) -> None:
        new_words = self.found is None or self.found.query != found.query
        self.found, self._busy = found, False
        self._show(new_words)
        self._next()

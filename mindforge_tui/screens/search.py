"""Searching as the person types: one search at a time, and always once more for the newest words."""

from collections.abc import Callable
from pathlib import Path

from textual.widget import Widget

from mindforge_tui.base.problem import Problem
from mindforge_tui.memory.recall.search import Found, recall
from mindforge_tui.screens.background import in_background
from mindforge_tui.screens.ui_context import UiContext
from mindforge_tui.snapshot import Snapshot

_MOST_HITS = 100


class Search:
    def __init__(self, owner: Widget, on_hits: Callable[[bool], object]) -> None:
        """`on_hits` is told whether they are for a new query."""
        self.results: Found | None = None
        self._owner = owner
        self._on_hits = on_hits
        self._waiting: tuple[UiContext, str] | None = None
        self._busy = False

    def ask(self, ui: UiContext, query: str) -> None:
        self._waiting = (ui, query)
        self._start_next()

    def _start_next(self) -> None:
        if self._busy or self._waiting is None:
            return
        ui, query = self._waiting
        self._waiting = None
        self._busy = True
        folders = _folders_to_search(ui.snapshot)

        def search() -> Found:
            return recall(ui.config, query, folders, everywhere=True, limit=_MOST_HITS, typing=True)

        def failed(reason: str) -> None:
            self._done(Found(problems=(Problem("the search failed", reason),), query=query))

        in_background(self._owner, search, self._done, failed)

    def _done(self, results: Found) -> None:
        new_query = self.results is None or self.results.query != results.query
        self.results = results
        self._busy = False
        self._on_hits(new_query)
        self._start_next()


def _folders_to_search(snapshot: Snapshot) -> list[Path]:
    repos = snapshot.project_index.names
    project_folders = [project.folder for project in snapshot.project_index.projects if project.folder]
    return list(dict.fromkeys([*repos, *project_folders]))

"""What a tab declares. Each has one file beside this one, and a line in registry.py."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from mindforge_tui.widgets.pane import PaneKind

if TYPE_CHECKING:
    from textual.widget import AwaitMount

    from mindforge_tui.screens.ui_context import UiContext


class Tab(NamedTuple):
    panes: tuple[PaneKind, ...]
    main: str  # the id of the pane that takes the spare rows
    # What `a` does, given the row under the cursor; and in which panes the footer offers it.
    add: "Callable[[UiContext, object], AwaitMount] | None" = None
    adds_in: tuple[str, ...] = ()
    # What `e` opens in a pane whose row has no file of its own.
    file_of: "Callable[[UiContext, str], Path] | None" = None
    offers_daily_keys: bool = False

    @property
    def searches(self) -> bool:
        """Whether the filter's words go to recall."""
        return any(pane.searched for pane in self.panes)

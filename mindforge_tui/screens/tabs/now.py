"""The Now tab: does anything need me, and where was I?

It is drawn before the rest of the program is loaded. So its four panes wait in `now_panes/` until there is a snapshot.
"""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from mindforge_tui.render.lines import TextStyle
from mindforge_tui.screens.tabs.tab import Tab
from mindforge_tui.widgets.pane import Listing, PaneKind

if TYPE_CHECKING:
    from textual.widget import AwaitMount

    from mindforge_tui.screens.ui_context import UiContext
    from mindforge_tui.snapshot import Snapshot

_PaneId = Literal["queue", "rot", "notes", "sessions"]
_TITLES: dict[_PaneId, str] = {"queue": "Queue", "rot": "Rot", "notes": "In flight", "sessions": "Sessions"}


def _listing(pane: _PaneId, snapshot: "Snapshot", text_style: TextStyle) -> Listing:
    from mindforge_tui.screens.tabs.now_panes import in_flight, queue, rot, sessions

    match pane:
        case "queue":
            return queue.listing(snapshot, text_style)
        case "rot":
            return rot.listing(snapshot, text_style)
        case "notes":
            return in_flight.listing(snapshot, text_style)
        case "sessions":
            return sessions.listing(snapshot, text_style)


def _add(ui: "UiContext", under_cursor: object) -> "AwaitMount":
    from mindforge_tui.screens.tabs.now_panes.queue import ProjectRow, edit_row

    has_no_row = isinstance(under_cursor, ProjectRow) and not under_cursor.project.row
    return edit_row(ui, under_cursor.project if isinstance(under_cursor, ProjectRow) and has_no_row else None)


def _file_of(ui: "UiContext", pane: str) -> Path:
    from mindforge_tui.projects.queue import queue_file
    from mindforge_tui.sessions.log import log_file
    from mindforge_tui.sessions.wip import note_file

    if pane == "notes":
        return note_file(ui.config, "")
    return log_file(ui.config) if pane == "sessions" else queue_file(ui.config)


NOW = Tab(
    panes=tuple(PaneKind(pane, title, partial(_listing, pane)) for pane, title in _TITLES.items()),
    main="sessions",
    add=_add,
    adds_in=("queue",),
    file_of=_file_of,
    offers_daily_keys=True,
)

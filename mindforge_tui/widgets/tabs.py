"""The dashboard's tabs, their panes, and the function that lists each pane's entries."""

from functools import partial
from typing import TYPE_CHECKING, Literal

from mindforge_tui.render.lines import TextStyle
from mindforge_tui.widgets.pane import Listing, PaneKind

if TYPE_CHECKING:
    from mindforge_tui.snapshot import Snapshot

PaneId = Literal[
    "queue",
    "rot",
    "notes",
    "sessions",
    "tiers",
    "rules",
    "corrections",
    "weeks",
    "projects",
    "slipped-rules",
    "inbox",
    "memory",
]


def _listing(pane_id: PaneId, snapshot: "Snapshot", text_style: TextStyle) -> Listing:
    # These bring in most of the program, so they wait until there is a snapshot to list.
    from mindforge_tui.widgets import agreement, drift, listings, memory, sessions

    match pane_id:
        case "queue":
            return listings.queue(snapshot, text_style)
        case "rot":
            return listings.rot(snapshot, text_style)
        case "notes":
            return listings.in_flight(snapshot, text_style)
        case "sessions":
            return sessions.sessions(snapshot, text_style)
        case "tiers":
            return agreement.tiers(snapshot, text_style)
        case "rules":
            return agreement.rules(snapshot, text_style)
        case "corrections":
            return drift.corrections(snapshot, text_style)
        case "weeks":
            return drift.weeks(snapshot, text_style)
        case "projects":
            return drift.projects(snapshot, text_style)
        case "slipped-rules":
            return drift.rules(snapshot, text_style)
        case "inbox":
            return memory.inbox(snapshot, text_style)
        case "memory":
            return memory.memory(snapshot, text_style)


def _pane(pane_id: PaneId, title: str, *, focus: bool = False, searched: bool = False) -> PaneKind:
    return PaneKind(id=pane_id, title=title, listing=partial(_listing, pane_id), focus=focus, searched=searched)


TABS = {
    "Now": (
        _pane("queue", "Queue"),
        _pane("rot", "Rot"),
        _pane("notes", "In flight"),
        _pane("sessions", "Sessions"),
    ),
    "Agreement": (
        _pane("tiers", "Tiers"),
        _pane("rules", "Rules", focus=True),
    ),
    "Drift": (
        _pane("corrections", "Corrections"),
        _pane("weeks", "By week"),
        _pane("projects", "By project"),
        _pane("slipped-rules", "By rule"),
    ),
    "Memory": (
        _pane("inbox", "Lessons"),
        _pane("memory", "Memory", focus=True, searched=True),
    ),
}
FIRST_TAB = "Now"

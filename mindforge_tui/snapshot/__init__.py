"""What is true now, gathered once. The dashboard, the console and the briefing only render it.

`read` gathers it. `settle` then writes down what was noticed on the way, for callers that may write.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from mindforge_tui.assistants.health import HookHealth
from mindforge_tui.base.problem import Problem, Unreadable
from mindforge_tui.config.config import Config
from mindforge_tui.config.settings import Settings
from mindforge_tui.drift.log import DriftLine
from mindforge_tui.history.last_worked import LastWorked
from mindforge_tui.memory.folder import Memory
from mindforge_tui.memory.vault import VaultFile
from mindforge_tui.projects.discover import Project, ProjectIndex
from mindforge_tui.projects.issues import Issue, IssueState
from mindforge_tui.projects.pool import Repos
from mindforge_tui.projects.queue import Queue
from mindforge_tui.rot.finding import Finding
from mindforge_tui.rot.snoozes import Snooze
from mindforge_tui.rules.tiers import Agreement
from mindforge_tui.sessions.ended import EndedSession, Work
from mindforge_tui.sessions.log import Log
from mindforge_tui.sessions.session import Session, in_order_of_need
from mindforge_tui.sessions.wip import WipNote
from mindforge_tui.snapshot.next_up import NextUp
from mindforge_tui.storage.database import Statement
from mindforge_tui.system.paths import short
from mindforge_tui.text.text import one_line

if TYPE_CHECKING:
    from mindforge_tui.memory.left_off import LeftOff
    from mindforge_tui.snapshot.dashboard import DashboardSnapshot
else:  # in a NamedTuple, a type in quotes has Python set up its compiler, which is slow
    LeftOff = DashboardSnapshot = object


class Inventory(NamedTuple):
    """The first half of a snapshot: the sessions, and which repositories there are to read."""

    queue: Queue
    project_index: ProjectIndex
    sessions: list[Session]
    log: Log
    problems: list[Problem]
    also: tuple[Path, ...]  # the projects that the caller asked to have included
    last_worked: dict[Path, LastWorked]


class Unsettled(NamedTuple):
    """What the rot checks learned, until `settle_findings` has written it down."""

    findings: list[Finding]  # the snoozed ones too
    age_changes: list[Statement]
    memories: list[Memory]


class Snapshot(NamedTuple):
    now: float
    home: Path
    settings: Settings
    queue: Queue
    project_index: ProjectIndex
    repos: Repos
    here: Project | None
    sessions: tuple[Session, ...]
    log: Log
    ended: tuple[EndedSession, ...]  # newest first
    unwrapped: tuple[tuple[EndedSession, Work], ...]
    notes: tuple[WipNote, ...]
    drift: tuple[DriftLine, ...]
    agreement: Agreement
    memory: Memory | None
    hooks: dict[str, HookHealth]
    issue_states: dict[Issue, IssueState]  # only the issues that the queue refers to
    problems: tuple[Problem, ...]
    timings: dict[str, float]
    first_run: bool
    sharing_a_tree: frozenset[str]
    next_up: tuple[NextUp, ...]  # the queue as it is listed
    recites: bool = False
    tree_here: Path | None = None  # the top of the working tree that the current folder is in
    findings: tuple[Finding, ...] = ()  # urgent ones first, unless it recites
    snoozed: tuple[tuple[Finding, Snooze], ...] = ()
    unsettled: Unsettled | None = None
    vault: list[VaultFile] | Unreadable | None = None  # only the full brief pays for walking it
    left_off: LeftOff | None = None  # only after `with_left_off`
    for_dashboard: DashboardSnapshot | None = None

    @property
    def dashboard(self) -> "DashboardSnapshot":
        """What only the dashboard shows, and only its watcher gathers."""
        assert self.for_dashboard is not None
        return self.for_dashboard

    def next_in(self, project: Project) -> NextUp | None:
        """None for a project that has no row and is idle."""
        return next((entry for entry in self.next_up if entry.project == project), None)

    @property
    def live(self) -> list[Session]:
        return in_order_of_need(self.sessions)


def tidy_problems(config: Config, problems: Iterable[Problem]) -> tuple[Problem, ...]:
    """Each once, on one line, with `~` for the home folder."""
    shown = []
    for problem in problems:
        where = short(problem.where, config.home)
        shown.append(problem._replace(where=one_line(where), what=one_line(problem.what)))
    return tuple(dict.fromkeys(shown))

"""A finding, the action that mends it, and the facts that the checks judge."""

from pathlib import Path
from typing import Literal, NamedTuple

from mindforge_tui.assistants.health import HookHealth
from mindforge_tui.base.problem import Weight
from mindforge_tui.config.settings import Settings
from mindforge_tui.memory.folder import Memory
from mindforge_tui.projects.aur import Twins
from mindforge_tui.projects.discover import ProjectIndex
from mindforge_tui.projects.issues import Issue, IssueState
from mindforge_tui.projects.pool import Repos
from mindforge_tui.projects.queue import Queue
from mindforge_tui.rot.audit.cached import Audits
from mindforge_tui.rules.tiers import Agreement
from mindforge_tui.sessions.ended import EndedSession
from mindforge_tui.sessions.missed_hooks import MissedHooks

ESCALATES_ON_DAY = 3
# Work that could be lost, hooks that are missing or silent, and secrets.
_URGENT_RULES = ("R3", "R10", "R16", "R17")


class Mend(NamedTuple):
    """`target` is a file to edit, a command to run, or the project whose queue row or directive is meant."""

    advice: str
    action: Literal["", "edit", "command", "queue", "local", "ask", "hooks"] = ""
    target: str = ""
    line: int = 0


class Finding(NamedTuple):
    rule: str
    subject: str  # with the rule, its identity: the message may change from day to day
    message: str
    mend: Mend
    evidence: tuple[str, ...] = ()
    repo: Path | None = None
    project: str = ""
    unknown: bool = False  # the check could not look
    token: str = ""  # the words by which rot.log knows it, where the message's opening will not do
    headline: str = ""  # for a narrow pane, where the message is too long
    not_before: float = 0.0  # what it is about today is no older, however long it has stood
    # Filled in from its history.
    since: float = 0.0
    day: int = 1
    new: bool = True
    recited: bool = False  # under `briefing = "recite"`, where a tidy finding escalates too

    @property
    def key(self) -> tuple[str, str]:
        if self.unknown:
            return self.rule, f"{self.subject}?"
        return self.rule, self.subject

    @property
    def weight(self) -> Weight:
        """A check that could not look keeps its rule's weight: what it would have found is no less urgent."""
        return "urgent" if self.rule in _URGENT_RULES else "tidy"

    @property
    def escalated(self) -> bool:
        if self.weight == "tidy" and not self.recited:
            return False
        return not self.unknown and self.day >= ESCALATES_ON_DAY


class Facts(NamedTuple):
    """Everything a check may look at. Checks do no I/O."""

    now: float
    home: Path
    settings: Settings
    queue: Queue
    with_a_next_task: frozenset[Path | None]  # repositories: from a row, the last session or TODO.md
    project_index: ProjectIndex
    repos: Repos
    twins: list[Twins]
    issue_states: dict[Issue, IssueState]
    hooks: dict[str, HookHealth]  # for each assistant in use
    agreement: Agreement
    memory: Memory | None
    ended: tuple[EndedSession, ...]
    project_memories: tuple[Memory, ...]
    audits: Audits
    missed_hooks: tuple[MissedHooks, ...]
    sessions_last_ran: dict[Path, float]  # in each repository
    recites: bool  # then nothing that the bash tool raised is passed over as noise

    @property
    def memories(self) -> list[Memory]:
        """The main memory folder, then the projects' own."""
        return [memory for memory in (self.memory, *self.project_memories) if memory]

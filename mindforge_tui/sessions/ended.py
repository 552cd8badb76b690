"""Rows of the log joined with what the journal and git know about their sessions."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from mindforge_tui.base.problem import Unreadable
from mindforge_tui.config.config import Config
from mindforge_tui.projects.commits import Commit
from mindforge_tui.projects.discover import Project
from mindforge_tui.projects.locate import locate
from mindforge_tui.projects.pool import Repos
from mindforge_tui.projects.repo import STILL_LOOKING, own_commits
from mindforge_tui.sessions.log import DISMISSED, Log, LogRow, parse_row
from mindforge_tui.sessions.session import Session
from mindforge_tui.system import clock
from mindforge_tui.text.words import has_word

ASKED_ABOUT_FOR_DAYS = 7
# After a crash, the last sign of life can be earlier than the last commit.
_AFTER_LAST_SIGN = 30 * clock.MINUTE
_AFTER_NO_SIGN = 12 * clock.HOUR


class EndedSession(NamedTuple):
    row: LogRow
    session: Session | None = None

    @property
    def end_unknown(self) -> bool:
        """It crashed with no sign of life after its start."""
        return self.row.kind == "auto" and self.session is not None and self.session.seen - self.session.started < 60

    @property
    def window(self) -> tuple[float, float] | None:
        if session := self.session:
            unseen = _AFTER_NO_SIGN if self.end_unknown else _AFTER_LAST_SIGN
            end = min(session.ended or float("inf"), session.seen + unseen)
            return session.started, max(end, session.seen)
        start = self.row.started
        return None if start is None else (start, start + (self.row.minutes + 1) * clock.MINUTE)

    @property
    def seconds(self) -> float:
        """The row's own length, plus the whole days that its two times cannot show."""
        shown = self.row.minutes * clock.MINUTE
        if self.session is None or clock.minute(self.session.seen) != self.row.end:
            return shown
        return shown + round((self.session.seen - self.session.started - shown) / clock.DAY) * clock.DAY


class Work(NamedTuple):
    """What a session can be measured to have done."""

    commits: tuple[tuple[Path, Commit], ...] = ()
    not_counted: tuple[Path, ...] = ()  # repositories that could not be read


def ended_sessions(log: Log, sessions: Iterable[Session]) -> Iterator[EndedSession]:
    """Newest first."""
    owners = defaultdict(list)
    for session in sorted(sessions, key=lambda session: session.ended or session.seen):
        owners[session.row].append(session)
    for row in log.newest_first():
        yield EndedSession(row, owners[row.line].pop() if owners.get(row.line) else None)


def unwrapped(past: Iterable[EndedSession], now: float) -> list[EndedSession]:
    """Those still worth asking about: the last week's, and the very last session however old."""
    found = []
    for position, entry in enumerate(past):
        recent = now - (entry.window or (0, 0))[1] < ASKED_ABOUT_FOR_DAYS * clock.DAY
        resumed = entry.session is not None and entry.session.live
        if entry.row.unwrapped and (recent or position == 0) and not resumed:
            found.append(entry)
    return found


def last_on(project: Project, log: Log, sessions: Iterable[Session]) -> LogRow | None:
    """The last session that ran in the project or whose focus names it."""
    name = (project.folder.name if project.folder else project.name).casefold()
    ran_here = {session.row for session in sessions if session.row and ran_in(project, session)}
    for line in reversed(log.lines):
        row = parse_row(line) if line in ran_here or name in line.casefold() else None
        if row and row.focus != DISMISSED and (line in ran_here or has_word(row.focus, name)):
            return row
    return None


def ran_in(project: Project, session: Session) -> bool:
    if project.repo and not project.within:
        return session.project == project.repo
    return bool(project.folder and session.folder and Path(session.folder).is_relative_to(project.folder))


class Others(NamedTuple):
    """Where other sessions were working at the time: what changed there is theirs."""

    projects: set[Path]
    trees: set[str]


def others_at_work(session: Session | None, window: tuple[float, float], sessions: Iterable[Session]) -> Others:
    def tree(of: Session) -> str:
        checkout = locate(Path(of.folder)) if of.folder else None
        return str(checkout.top) if checkout else ""

    start, end = window
    during = [s for s in sessions if s.project and s.started <= end and (s.live or s.seen >= start)]
    others = [other for other in during if not session or other.id != session.id]
    projects = {
        other.project for other in others if other.project and not (session and other.project == session.project)
    }
    return Others(projects, set(map(tree, others)) - {"", tree(session)} if session else set())


def measure_work(
    config: Config, session: Session | None, window: tuple[float, float] | None, repos: Repos, sessions: list[Session]
) -> Work:
    if window is None:
        return Work()
    others = others_at_work(session, window, sessions)
    commits, not_counted = [], []
    for path, repo in repos.items():
        if path in others.projects or repo is STILL_LOOKING:
            continue
        found = repo if isinstance(repo, Unreadable) else own_commits(config, repo, int(window[0]), window[1])
        if isinstance(found, Unreadable):
            not_counted.append(path)
        else:
            commits += [(path, commit) for commit in found if commit.tree not in others.trees]
    return Work(tuple(sorted(commits, key=lambda pair: pair[1].time)), tuple(not_counted))

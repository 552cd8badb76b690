"""Rows of the log joined with what the journal and git know about their sessions."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from mindforge_tui.base.problem import Unreadable
from mindforge_tui.config.config import Config
from mindforge_tui.projects.commits import Commit
from mindforge_tui.projects.discover import Project
from mindforge_tui.projects.pool import Repos
from mindforge_tui.projects.repo import STILL_LOOKING, own_commits
from mindforge_tui.sessions.log import DISMISSED, Log, LogRow, parse_row
from mindforge_tui.sessions.session import Session
from mindforge_tui.system import clock
from mindforge_tui.system.paths import project_name
from mindforge_tui.text.words import has_word

ASKED_ABOUT_FOR_DAYS = 7
# After a crash, the last sign of life can be earlier than the last commit.
_AFTER_LAST_SIGN = 30 * clock.MINUTE
_AFTER_NO_SIGN = 12 * clock.HOUR


class EndedSession(NamedTuple):
    row: LogRow
    session: Session | None = None

    @property
    def title(self) -> str:
        """What history says that it was for."""
        return self.session.title if self.session else ""

    @property
    def end_unknown(self) -> bool:
        """It crashed with no sign of life after its start."""
        if self.session is None or self.row.kind != "auto":
            return False
        return self.session.seen - self.session.started < clock.MINUTE

    @property
    def window(self) -> tuple[float, float] | None:
        """From when to when it may have worked."""
        session = self.session
        if session:
            unseen = _AFTER_NO_SIGN if self.end_unknown else _AFTER_LAST_SIGN
            end = session.seen + unseen
            if session.ended:
                end = min(end, session.ended)
            return session.started, max(end, session.seen)
        start = self.row.started
        if start is None:
            return None
        return start, start + (self.row.minutes + 1) * clock.MINUTE

    @property
    def seconds(self) -> float:
        """The row's own length, plus the whole days that its two times cannot show."""
        shown = self.row.minutes * clock.MINUTE
        if self.session is None or clock.minute(self.session.seen) != self.row.end:
            return shown
        measured = self.session.seen - self.session.started
        whole_days = round((measured - shown) / clock.DAY)
        return shown + whole_days * clock.DAY


class Work(NamedTuple):
    """What a session can be measured to have done."""

    commits: tuple[tuple[Path, Commit], ...] = ()
    not_counted: tuple[Path, ...] = ()  # repositories that could not be read


def ended_sessions(log: Log, sessions: Iterable[Session]) -> Iterator[EndedSession]:
    """Newest first."""
    by_line = defaultdict(list)
    for session in sorted(sessions, key=lambda session: session.ended or session.seen):
        by_line[session.row].append(session)
    days = {line.partition("\t")[0] for line in by_line}  # spares writing out the older rows
    for row in log.newest_first():
        owners = by_line.get(row.line) if row.date in days else None
        if owners:
            yield EndedSession(row, owners.pop())
        else:
            yield EndedSession(row)


def unwrapped(ended: Iterable[EndedSession], now: float) -> list[EndedSession]:
    """Those still worth asking about: the last week's, and the very last session however old."""
    worth_asking = []
    for position, entry in enumerate(ended):
        resumed = entry.session is not None and entry.session.live
        if not entry.row.unwrapped or resumed:
            continue
        _, end = entry.window or (0, 0)
        if position == 0 or now - end < ASKED_ABOUT_FOR_DAYS * clock.DAY:
            worth_asking.append(entry)
    return worth_asking


def last_on(project: Project, log: Log, sessions: Iterable[Session]) -> LogRow | None:
    """The last session that ran in the project or whose focus names it."""
    name = project_name(project.folder) if project.folder else project.name
    name = name.casefold()
    ran_here = {session.row for session in sessions if session.row and ran_in(project, session)}
    for line in reversed(log.lines):
        if line not in ran_here and name not in line.casefold():
            continue  # spares the parsing
        row = parse_row(line)
        if row is None or row.focus == DISMISSED:
            continue
        if line in ran_here or has_word(row.focus, name):
            return row
    return None


def ran_in(project: Project, session: Session) -> bool:
    if project.repo and not project.within:
        return session.project == project.repo
    if not project.folder or not session.folder:
        return False
    return Path(session.folder).is_relative_to(project.folder)


class Others(NamedTuple):
    """Where other sessions were working at the time: what changed there is theirs."""

    projects: set[Path]
    trees: set[str]


def others_at_work(session: Session | None, window: tuple[float, float], sessions: Iterable[Session]) -> Others:
    start, end = window
    at_work = [other for other in sessions if other.project and _was_at_work(other, start, end)]
    if session is None:
        return Others(projects={other.project for other in at_work if other.project}, trees=set())
    others = [other for other in at_work if other.id != session.id]
    projects = {other.project for other in others if other.project and other.project != session.project}
    trees = {_tree_of(other) for other in others} - {"", _tree_of(session)}
    return Others(projects, trees)


def _was_at_work(session: Session, start: float, end: float) -> bool:
    return session.started <= end and (session.live or session.seen >= start)


def _tree_of(session: Session) -> str:
    checkout = session.checkout()
    return str(checkout.top) if checkout else ""


def measure_work(
    config: Config, session: Session | None, window: tuple[float, float] | None, repos: Repos, sessions: list[Session]
) -> Work:
    if window is None:
        return Work()
    others = others_at_work(session, window, sessions)
    start, end = window
    commits = []
    not_counted = []
    for path, repo in repos.items():
        if path in others.projects or repo is STILL_LOOKING:
            continue
        if isinstance(repo, Unreadable):
            not_counted.append(path)
            continue
        made = own_commits(config, repo, int(start), end)
        if isinstance(made, Unreadable):
            not_counted.append(path)
            continue
        commits += [(path, commit) for commit in made if commit.tree not in others.trees]
    commits.sort(key=_commit_time)
    return Work(tuple(commits), tuple(not_counted))


def _commit_time(in_repo: tuple[Path, Commit]) -> float:
    _, commit = in_repo
    return commit.time

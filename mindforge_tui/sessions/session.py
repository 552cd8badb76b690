"""A session: its mark says that it is open, and the journal says the rest."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from mindforge_tui.assistants.clients import claude
from mindforge_tui.assistants.clients.claude import CLAUDE
from mindforge_tui.base.errors import BadInput
from mindforge_tui.base.verdict import Answer
from mindforge_tui.config.config import Config
from mindforge_tui.projects.locate import locate
from mindforge_tui.sessions.activity import Activity, read_activity
from mindforge_tui.sessions.log import parse_row
from mindforge_tui.sessions.marks import Mark, marks_folder, read_mark, read_marks
from mindforge_tui.storage.journal import Journal
from mindforge_tui.system import clock, processes
from mindforge_tui.system.files import modified

_MOST_RECENT = 300


class Session(NamedTuple):
    id: str
    started: float
    seen: float
    assistant: str = CLAUDE.name
    project: Path | None = None
    folder: str = ""
    branch: str = ""
    ended: float | None = None
    process: str = ""
    transcript: str = ""
    row: str = ""  # its line in sessions.log: rows carry no id, and two equal lines are interchangeable
    wrapped_from_shell: bool = False
    wrapped_late: bool = False  # after it had ended, so with no checks
    queue_at_start: str = ""  # JSON: each row's next task, to tell later which rows were touched
    unattended: bool = False
    # The rest is not stored.
    mark: Mark | None = None
    crashed: bool = False
    in_journal: bool = False
    activity: Activity = Activity()

    @property
    def live(self) -> bool:
        return self.mark is not None and not self.crashed

    @property
    def wrapped(self) -> bool:
        if self.mark:
            return bool(self.mark.wrapped_at)
        row = parse_row(self.row)
        return row is not None and row.kind == "wrapped"

    @property
    def short_id(self) -> str:
        return self.id[:8] if len(self.id) > 16 else self.id


_STORED = Session._fields[: Session._fields.index("mark")]
_SELECT = (
    f"SELECT {', '.join('p.path' if name == 'project' else f's.{name}' for name in _STORED)} "
    "FROM sessions s LEFT JOIN projects p ON p.id = s.project"
)
_PROJECT_ID = "(SELECT id FROM projects WHERE path = ?)"
_SAVE = (
    f"INSERT OR REPLACE INTO sessions ({', '.join(_STORED)}) "
    f"VALUES ({', '.join(_PROJECT_ID if name == 'project' else '?' for name in _STORED)})"
)


def read_sessions(config: Config, journal: Journal) -> list[Session]:
    """The open ones and the recent ones, newest first."""
    recent = map(_from_journal, journal.rows(f"{_SELECT} ORDER BY s.started DESC LIMIT {_MOST_RECENT}"))
    sessions = {session.id: session for session in recent}
    for mark in read_marks(config):
        known = sessions.get(mark.session) or _stored(journal, mark.session)
        sessions[mark.session] = _opened(config, known, mark)._replace(activity=read_activity(journal, mark.session))
    return sorted(sessions.values(), key=lambda session: (session.started, session.id), reverse=True)


def read_session(config: Config, journal: Journal, session: str) -> Session | None:
    known, mark = _stored(journal, session), read_mark(marks_folder(config) / session)
    return _opened(config, known, mark) if mark else known


def save_session(journal: Journal, session: Session) -> None:
    stored = session._replace(folder=_storable(session.folder), transcript=_storable(session.transcript))._asdict()
    project = stored["project"] = _storable(str(session.project)) if session.project else None
    registered = [("INSERT OR IGNORE INTO projects (path) VALUES (?)", (project,))] if project else []
    journal.write_all([*registered, (_SAVE, [stored[name] for name in _STORED])])


def in_order_of_need(sessions: Iterable[Session]) -> list[Session]:
    """The live ones: those that wait for the person, the longest wait on top; then those at work."""

    def need(session: Session) -> tuple[int, float]:
        state = session.activity.state
        return (0, session.activity.since) if state == "waiting" else (1 if state == "working" else 2, 0)

    return sorted((session for session in sessions if session.live), key=need)


def sharing_a_tree(sessions: Iterable[Session]) -> frozenset[str]:
    """Live sessions that can overwrite each other's edits."""
    trees = {s.id: checkout.top for s in sessions if s.live and s.folder and (checkout := locate(Path(s.folder)))}
    uses = Counter(trees.values())
    return frozenset(session for session, tree in trees.items() if uses[tree] > 1)


def by_id(sessions: Iterable[Session], start_of_id: str) -> Session:
    matches = [session for session in sessions if start_of_id and session.id.startswith(start_of_id)]
    if len(exact := [session for session in matches if session.id == start_of_id] or matches) == 1:
        return exact[0]
    if matches:
        raise BadInput(f"{len(matches)} sessions start with {start_of_id}; give more of the id")
    raise BadInput(f"no session has the id {start_of_id}; `mindforge log --open` lists the open ones")


def _storable(path: str) -> str:
    # A folder's name need not be UTF-8; SQLite's text must be.
    return path.encode("utf-8", "replace").decode()


def _stored(journal: Journal, session: str) -> Session | None:
    return next(map(_from_journal, journal.rows(f"{_SELECT} WHERE s.id = ?", session)), None)


def _from_journal(row: Any) -> Session:
    session = Session(*row)
    return session._replace(project=Path(session.project) if session.project else None, in_journal=True)


def _opened(config: Config, known: Session | None, mark: Mark) -> Session:
    started = mark.started or (known.started if known else mark.touched)
    session = known or Session(mark.session, started, started, transcript=claude.find_transcript(config, mark.session))
    if clock.is_same_stamp(session.started, started):
        started = (
            session.started
        )  # the journal has the seconds and the zone; where the two differ, the file is believed
    seen = max(mark.touched, (modified(Path(session.transcript)) or 0) if session.transcript else 0)
    running = processes.is_running(session.process)
    silent_too_long = config.now() - seen > config.settings.mark_ttl_h * clock.HOUR
    crashed = running is Answer.NO or (running is Answer.UNKNOWN and silent_too_long)
    checkout = locate(Path(session.folder)) if session.folder and not crashed else None
    branch = checkout.branch() if checkout else session.branch  # it may have switched since the start
    return session._replace(started=started, seen=seen, ended=None, mark=mark, crashed=crashed, branch=branch)

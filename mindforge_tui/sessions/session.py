"""A session: its mark says that it is open, and the journal says the rest.

This module owns the journal's table `sessions`.
"""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from mindforge_tui.assistants.clients import claude
from mindforge_tui.assistants.clients.claude import CLAUDE
from mindforge_tui.base.errors import BadInput
from mindforge_tui.base.verdict import Answer
from mindforge_tui.config.config import Config
from mindforge_tui.projects.known import adding_project
from mindforge_tui.projects.locate import Checkout, locate
from mindforge_tui.sessions.activity import Activity, read_activity
from mindforge_tui.sessions.log import parse_row
from mindforge_tui.sessions.mark_reading import Mark, read_mark, read_marks
from mindforge_tui.sessions.marks import marks_folder
from mindforge_tui.sessions.short_ids import short_ids
from mindforge_tui.storage.database import IN_LIST, Statement, as_list, set_moved_folder
from mindforge_tui.storage.journal import Journal
from mindforge_tui.system import clock, processes
from mindforge_tui.system.files import modified
from mindforge_tui.text.text import storable

_MOST_RECENT = 300
_KEPT_FOR = 400 * clock.DAY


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
    title: str = ""  # from the history
    distinct_id: str = ""  # the shortest start of its id that no session read with it shares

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
        return self.distinct_id or short_ids([self.id])[self.id]

    def checkout(self) -> Checkout | None:
        """The working tree that it was started in, as it is on disk now."""
        if not self.folder:
            return None
        return locate(Path(self.folder))


# The stored fields are the table's columns. In the table, `project` is an id and not a path.
_STORED = Session._fields[: Session._fields.index("mark")]
_SELECTED = ", ".join("p.path" if name == "project" else f"s.{name}" for name in _STORED)
_SELECT = f"SELECT {_SELECTED} FROM sessions s LEFT JOIN projects p ON p.id = s.project"
_PROJECT_ID = "(SELECT id FROM projects WHERE path = ?)"
_PLACEHOLDERS = ", ".join(_PROJECT_ID if name == "project" else "?" for name in _STORED)
_SAVE = f"INSERT OR REPLACE INTO sessions ({', '.join(_STORED)}) VALUES ({_PLACEHOLDERS})"


def read_sessions(config: Config, journal: Journal) -> list[Session]:
    """The open ones and the recent ones, newest first."""
    recent = map(_from_journal, journal.rows(f"{_SELECT} ORDER BY s.started DESC LIMIT {_MOST_RECENT}"))
    sessions = {session.id: session for session in recent}
    for mark in read_marks(config):
        known = sessions.get(mark.session) or _stored(journal, mark.session)
        activity = read_activity(journal, mark.session)
        sessions[mark.session] = _opened(config, known, mark)._replace(activity=activity)
    short = short_ids(sessions)
    named = [session._replace(distinct_id=short[session.id]) for session in sessions.values()]
    return sorted(named, key=lambda session: (session.started, session.id), reverse=True)


def read_session(config: Config, journal: Journal, session: str) -> Session | None:
    known = _stored(journal, session)
    mark = read_mark(marks_folder(config) / session)
    if mark is None:
        return known
    return _opened(config, known, mark)


def save_session(journal: Journal, session: Session) -> None:
    values = session._asdict()
    values["folder"] = storable(session.folder)
    values["transcript"] = storable(session.transcript)
    statements: list[Statement] = []
    if session.project:
        values["project"] = storable(str(session.project))
        statements.append(adding_project(values["project"]))
    statements.append((_SAVE, [values[name] for name in _STORED]))
    journal.write_all(statements)


def save_late_row(journal: Journal, session: str, line: str) -> None:
    """Its row of the log was rewritten after it had ended."""
    journal.write("UPDATE sessions SET row = ?, wrapped_late = 1 WHERE id = ?", line, session)


def rows_of_others(journal: Journal, session: str) -> set[str]:
    """The lines of the log that belong to any other session."""
    return {line for (line,) in journal.rows("SELECT row FROM sessions WHERE id != ? AND row != ''", session)}


def projects_by_row(journal: Journal) -> dict[str, str]:
    """The project's folder for each line of the log that belongs to a session in a project."""
    return dict(journal.rows("SELECT row, path FROM sessions JOIN projects ON projects.id = project"))


def rows_by_session(journal: Journal, ids: Sequence[str]) -> dict[str, str]:
    sql = "SELECT id, row FROM sessions WHERE row != '' AND id IN (SELECT value FROM json_each(?))"
    return dict(journal.rows(sql, json.dumps(ids)))


def projects_of_folders(journal: Journal) -> dict[str, str]:
    """The project of each folder that a session began in."""
    return dict(journal.rows("SELECT DISTINCT folder, path FROM sessions JOIN projects ON projects.id = project"))


def projects_by_session(journal: Journal) -> dict[str, str]:
    """Of every session that the hooks saw. Outside a project, its folder."""
    sql = "SELECT s.id, coalesce(p.path, s.folder) FROM sessions s LEFT JOIN projects p ON p.id = s.project"
    return dict(journal.rows(sql))


def forgetting_details(sessions: list[str]) -> Statement:
    """For `Journal.erase`. The row stays, since it ties a wrap to its project. An open session needs all of it."""
    blanks = "branch = '', transcript = '', queue_at_start = ''"
    return f"UPDATE sessions SET {blanks} WHERE ended IS NOT NULL AND id {IN_LIST}", (as_list(sessions),)


def moving_sessions(old_project_id: int, old: str, new: str) -> list[Statement]:
    """For a project whose folder was renamed. It must have been added under its new path."""
    return [
        (f"UPDATE sessions SET project = {_PROJECT_ID} WHERE project = ?", (new, old_project_id)),
        (f"UPDATE OR IGNORE sessions {set_moved_folder('folder')}", (old, new)),
    ]


def has_old_sessions(journal: Journal, now: float) -> bool:
    return bool(journal.rows("SELECT 1 FROM sessions WHERE ended < ? LIMIT 1", now - _KEPT_FOR))


def prune_sessions(journal: Journal, now: float) -> None:
    journal.write("DELETE FROM sessions WHERE ended < ?", now - _KEPT_FOR)


def in_order_of_need(sessions: Iterable[Session]) -> list[Session]:
    """The live ones: those that wait for the person, the longest wait on top; then those at work."""
    live = [session for session in sessions if session.live]
    waiting = [session for session in live if session.activity.state == "waiting"]
    waiting.sort(key=lambda session: session.activity.since)
    working = [session for session in live if session.activity.state == "working"]
    rest = [session for session in live if session.activity.state not in ("waiting", "working")]
    return waiting + working + rest


def sharing_a_tree(sessions: Iterable[Session]) -> frozenset[str]:
    """Live sessions that can overwrite each other's edits."""
    trees = {}
    for session in sessions:
        if not session.live:
            continue
        checkout = session.checkout()
        if checkout:
            trees[session.id] = checkout.top
    uses = Counter(trees.values())
    return frozenset(session_id for session_id, tree in trees.items() if uses[tree] > 1)


def last_ran(sessions: Iterable[Session], now: float) -> dict[Path, float]:
    """When a session last ran in each repository."""
    times: dict[Path, float] = {}
    for session in sessions:
        if session.project:
            ran = now if session.live else session.seen
            times[session.project] = max(ran, times.get(session.project, 0.0))
    return times


def by_id(sessions: Iterable[Session], start_of_id: str) -> Session:
    matches = [session for session in sessions if start_of_id and session.id.startswith(start_of_id)]
    exact = [session for session in matches if session.id == start_of_id]
    best = exact or matches
    if len(best) == 1:
        return best[0]
    if matches:
        raise BadInput(f"{len(matches)} sessions start with {start_of_id}; give more of the id")
    raise BadInput(f"no session has the id {start_of_id}; `mindforge log --open` lists the open ones")


def _stored(journal: Journal, session: str) -> Session | None:
    rows = journal.rows(f"{_SELECT} WHERE s.id = ?", session)
    return _from_journal(rows[0]) if rows else None


def _from_journal(row: Any) -> Session:
    session = Session(*row)
    project = Path(session.project) if session.project else None
    return session._replace(project=project, in_journal=True)


def _opened(config: Config, known: Session | None, mark: Mark) -> Session:
    """A session that has a mark, as it is now."""
    if known is None:
        started = mark.started or mark.touched
        transcript = claude.find_transcript(config, mark.session)
        session = Session(mark.session, started=started, seen=started, transcript=transcript)
    elif mark.started and not clock.is_same_stamp(known.started, mark.started):
        # The journal has the seconds and the zone; where the two differ, the file is believed.
        session = known._replace(started=mark.started)
    else:
        session = known

    seen = _last_sign_of_life(session, mark)
    crashed = _has_crashed(config, session, seen)
    session = session._replace(seen=seen, ended=None, mark=mark, crashed=crashed)
    if crashed:
        return session
    checkout = session.checkout()
    if checkout is None:
        return session
    return session._replace(branch=checkout.branch())  # it may have switched since the start


def _last_sign_of_life(session: Session, mark: Mark) -> float:
    written = modified(Path(session.transcript)) if session.transcript else None
    return max(mark.touched, written or 0)


def _has_crashed(config: Config, session: Session, seen: float) -> bool:
    running = processes.is_running(session.process)
    if running is Answer.UNKNOWN:
        return config.now() - seen > config.settings.mark_ttl_h * clock.HOUR
    return running is Answer.NO

"""A session starts, resumes, ends, or is found to have crashed."""

import json

from mindforge_tui.assistants.event import Event
from mindforge_tui.config.config import Config
from mindforge_tui.projects.locate import locate
from mindforge_tui.projects.queue import read_queue
from mindforge_tui.projects.renames import remember_project
from mindforge_tui.sessions.log import NOT_WRAPPED, LogRow, parse_row
from mindforge_tui.sessions.marks import NO_SESSION, marks_folder, safe_id, write_mark
from mindforge_tui.sessions.rows import put_row
from mindforge_tui.sessions.session import Session, read_session, read_sessions, save_session
from mindforge_tui.storage.journal import Journal
from mindforge_tui.storage.writes import locked, remove
from mindforge_tui.system import clock, processes

# A hook must answer in time; what it cannot write now, the next look at the sessions makes up for.
_HOOK_LOCK_WAIT_S = 1.0


def new_session(config: Config, event: Event) -> Session:
    checkout = locate(event.folder)
    return Session(
        id=safe_id(event.session),
        started=config.now(),
        seen=config.now(),
        assistant=event.assistant,
        project=checkout.project if checkout else None,
        folder=str(event.folder),
        branch=checkout.branch() if checkout else "",
        process=processes.identify(event.pid),
        transcript=event.transcript,
        unattended=event.unattended,
        queue_at_start=json.dumps([row[:2] for row in read_queue(config).rows]),
    )


def start_session(config: Config, event: Event) -> Session:
    """A session that is already known keeps its start and its row."""
    session = new_session(config, event)
    with locked(config.state, _HOOK_LOCK_WAIT_S), Journal(config.state, wait=1) as journal:
        if session.project:
            remember_project(config, journal, session.project)
        known = read_session(config, journal, session.id)
        if known and known.id == NO_SESSION and (not known.live or known.wrapped):
            # Without an id, a finished session and the next one can be told apart only by this.
            _close(config, journal, known)
            known = None
        wrapped_at = ""
        if known:
            row = parse_row(known.row)
            wrapped_at = known.mark.wrapped_at if known.mark else row.end if row and known.wrapped else ""
            here = known if known.folder else session._replace(row=known.row, queue_at_start=known.queue_at_start)
            session = here._replace(
                started=known.started,
                ended=None,
                unattended=known.unattended and session.unattended,
                process=session.process,
                transcript=session.transcript or known.transcript,
            )
        save_session(journal, session)
        write_mark(config, session.id, session.started, wrapped_at)
        remove(config.state / ".session-start")  # the bash tool's oldest mark
    return session


def end_session(config: Config, session_id: str) -> None:
    """Leaves the floor row if the session was never wrapped. Ending twice is harmless."""
    if not (marks_folder(config) / session_id).exists():
        return
    with locked(config.state, _HOOK_LOCK_WAIT_S), Journal(config.state, wait=1) as journal:
        if session := read_session(config, journal, session_id):
            _close(config, journal, session._replace(seen=config.now(), crashed=False))


def close_crashed(config: Config, sessions: list[Session]) -> bool:
    """Ends the sessions whose assistant died without saying so. True if there were any."""
    if not any(session.crashed for session in sessions):
        return False
    with locked(config.state, _HOOK_LOCK_WAIT_S), Journal(config.state) as journal:
        for session in reversed(read_sessions(config, journal)):  # again, now that nobody else can
            if session.crashed:
                _close(config, journal, session)
    return True


def unwrapped_row(config: Config, session: Session) -> LogRow | None:
    """None for a session that is wrapped, ran unattended, or was too short to be one."""
    end = session.seen
    # A crash with no sign of life after the start tells nothing about the length, so it is not called short.
    silent = session.crashed and end - session.started < 1 + clock.MINUTE * (not session.in_journal)
    minutes = ((config.now() if silent else end) - session.started) // clock.MINUTE
    start_unknown = session.mark is not None and session.mark.started is None
    if session.wrapped or session.unattended or (minutes < config.settings.min_session_min and not start_unknown):
        return None
    return session_row(session, max(end, session.started), NOT_WRAPPED)._replace(kind="auto")


def session_row(session: Session, end: float, focus: str) -> LogRow:
    return LogRow(clock.day(session.started), clock.minute(session.started), clock.minute(end), focus)


def _close(config: Config, journal: Journal, session: Session) -> None:
    if session.mark is None:
        return
    line = session.row
    if row := unwrapped_row(config, session):
        save_session(journal, session)  # first, so that a kill in between cannot lead to two rows
        replaced = put_row(config, journal, session, row)
        line = replaced.line if replaced and replaced.kind == "wrapped" else row.line
    save_session(journal, session._replace(row=line, ended=config.now()))
    remove(marks_folder(config) / session.id)

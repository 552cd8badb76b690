"""A session starts, resumes, ends, or is found to have crashed."""

import json

from mindforge_tui.assistants.event import Event
from mindforge_tui.config.config import Config
from mindforge_tui.projects.locate import locate
from mindforge_tui.projects.queue import read_queue
from mindforge_tui.sessions.log import NOT_WRAPPED, LogRow, parse_row
from mindforge_tui.sessions.marks import NO_SESSION, marks_folder, safe_id, write_mark
from mindforge_tui.sessions.rows import put_row
from mindforge_tui.sessions.session import Session, read_session, read_sessions, save_session
from mindforge_tui.storage.journal import Journal
from mindforge_tui.storage.writes import locked, remove
from mindforge_tui.system import clock, processes

# A hook must answer in time; what it cannot write now, the next look at the sessions makes up for.
HOOK_LOCK_WAIT_S = 1.0
_LONG_BREAK = 4 * clock.HOUR


def new_session(config: Config, event: Event) -> Session:
    session = Session(
        id=safe_id(event.session),
        started=config.now(),
        seen=config.now(),
        assistant=event.assistant,
        folder=str(event.folder),
        process=processes.identify(event.pid),
        transcript=event.transcript,
        unattended=event.unattended,
        queue_at_start=json.dumps([[row.project, row.next] for row in read_queue(config).rows]),
    )
    checkout = locate(event.folder)
    if checkout is None:
        return session
    return session._replace(project=checkout.project, branch=checkout.branch())


def open_session(config: Config, journal: Journal, session: Session) -> Session:
    """Call it with the state folder locked. A known session keeps its row, and its start unless it rested overnight."""
    known = read_session(config, journal, session.id)
    if known and known.id == NO_SESSION and (not known.live or known.wrapped):
        # Without an id, a finished session and the next one can be told apart only by this.
        _close(config, journal, known)
        known = None
    wrapped_at = ""
    if known and _rested_overnight(known, session.started):
        session = session._replace(row=known.row, unattended=known.unattended and session.unattended)
    elif known:
        wrapped_at = _wrapped_at(known)
        session = _resumed(known, session)
    save_session(journal, session)
    write_mark(config, session.id, session.started, wrapped_at)
    remove(config.state / ".session-start")  # the bash tool's oldest mark
    return session


def _rested_overnight(known: Session, now: float) -> bool:
    if known.live:
        return False
    # Not its transcript's time: resuming may have written to that already.
    last_heard = known.mark.touched if known.mark else known.seen
    return now - last_heard >= _LONG_BREAK and clock.day(known.started) < clock.day(now)


def _wrapped_at(session: Session) -> str:
    """HH:MM, or empty."""
    if session.mark:
        return session.mark.wrapped_at
    row = parse_row(session.row)
    if row and session.wrapped:
        return row.end
    return ""


def _resumed(known: Session, new: Session) -> Session:
    session = known
    if not known.folder:  # nothing says where it began, so it is taken to be where it is now
        session = new._replace(row=known.row, queue_at_start=known.queue_at_start)
    return session._replace(
        started=known.started,
        ended=None,
        unattended=known.unattended and new.unattended,
        process=new.process,
        transcript=new.transcript or known.transcript,
    )


def end_session(config: Config, session_id: str, *, with_row: bool = True) -> None:
    """Leaves a "(not wrapped)" row if the session was never wrapped. Ending twice is harmless."""
    if not (marks_folder(config) / session_id).exists():
        return
    with locked(config.state, HOOK_LOCK_WAIT_S), Journal(config.state, wait=1) as journal:
        session = read_session(config, journal, session_id)
        if session:
            _close(config, journal, session._replace(seen=config.now(), crashed=False), with_row=with_row)


def close_crashed(config: Config, sessions: list[Session]) -> bool:
    """Ends the sessions whose assistant died without saying so. True if there were any."""
    if not any(session.crashed for session in sessions):
        return False
    with locked(config.state, HOOK_LOCK_WAIT_S), Journal(config.state) as journal:
        for session in reversed(read_sessions(config, journal)):  # again, now that nobody else can
            if session.crashed:
                _close(config, journal, session)
    return True


def unwrapped_row(config: Config, session: Session) -> LogRow | None:
    """None for a session that is wrapped, ran unattended, or was too short to be one."""
    if session.wrapped or session.unattended or _was_too_short(config, session):
        return None
    end = max(session.seen, session.started)
    return session_row(session, end, NOT_WRAPPED)._replace(kind="auto")


def _was_too_short(config: Config, session: Session) -> bool:
    if session.mark and session.mark.started is None:
        return False  # its start is unknown
    end = session.seen
    # A crash with no sign of life after the start tells nothing about the length, so the time until now counts.
    if session.crashed and not _showed_life_after_start(session):
        end = config.now()
    minutes = (end - session.started) // clock.MINUTE
    return minutes < config.settings.min_session_min


def _showed_life_after_start(session: Session) -> bool:
    margin: float = 1
    if not session.in_journal:  # a mark has the start only to the minute
        margin += clock.MINUTE
    return session.seen - session.started >= margin


def session_row(session: Session, end: float, focus: str) -> LogRow:
    return LogRow(clock.day(session.started), clock.minute(session.started), clock.minute(end), focus)


def _close(config: Config, journal: Journal, session: Session, *, with_row: bool = True) -> None:
    if session.mark is None:
        return
    line = session.row
    row = unwrapped_row(config, session)
    if row and with_row:
        save_session(journal, session)  # first, so that a kill in between cannot lead to two rows
        earlier = put_row(config, journal, session, row)
        if earlier and earlier.kind == "wrapped":
            row = earlier  # it was left standing
        line = row.line
    save_session(journal, session._replace(row=line, ended=config.now()))
    remove(marks_folder(config) / session.id)

"""Closing a session with what it was for. The command and the dialog both come here."""

from collections.abc import Collection, Iterable
from pathlib import Path
from typing import NamedTuple

from mindforge_tui.actions.wrap_checks import WrapCheck, is_clean, measure
from mindforge_tui.base.errors import BadInput, Failure
from mindforge_tui.config.config import Config
from mindforge_tui.projects import queue
from mindforge_tui.projects.active import named_by, set_active
from mindforge_tui.projects.discover import discover
from mindforge_tui.projects.locate import project_of
from mindforge_tui.sessions.current import current_session_id
from mindforge_tui.sessions.ended import EndedSession
from mindforge_tui.sessions.lifecycle import session_row
from mindforge_tui.sessions.log import NOT_VERIFIED, LogRow
from mindforge_tui.sessions.marks import NO_SESSION, write_mark
from mindforge_tui.sessions.rows import put_row, rewrite_row
from mindforge_tui.sessions.session import Session, read_session, read_sessions, save_session
from mindforge_tui.sessions.wip import WipNote, clear_note, read_notes
from mindforge_tui.storage.journal import Journal
from mindforge_tui.storage.writes import locked, remove
from mindforge_tui.system import clock
from mindforge_tui.text.text import one_line


class Wrapped(NamedTuple):
    row: LogRow
    session: Session | None
    checks: tuple[WrapCheck, ...] = ()
    replaced: LogRow | None = None  # the earlier wrap, if this is a correction
    cleared: tuple[WipNote, ...] = ()
    earlier: bool = False
    active: Path | None = None  # where the pointer moved to

    @property
    def clean(self) -> bool:
        return is_clean(self.checks)


def wrap(
    config: Config,
    session: Session | None,
    focus: str,
    bullets: Iterable[str],
    *,
    edits: Iterable[queue.QueueRow] = (),
    still_true: Collection[str] = (),
    keep_wip: bool = False,
    shell_note: bool = False,
) -> Wrapped:
    """`edits` are queue rows to save first. `shell_note` says that wip.md is this wrap's own note too."""
    focus, lines = _words(focus, bullets)
    for edit in edits:
        queue.save_row(config, edit)
    checks = list(measure(config, session, still_true))
    open_items = [
        (NOT_VERIFIED if check.result == "unverified" else "") + check.text
        for check in checks
        if check.result in ("open", "unverified")
    ]
    now = config.now()
    try:
        with locked(config.state), Journal(config.state) as journal:
            # It may have ended, or been wrapped by someone else, while the checks ran.
            session = session and (read_session(config, journal, session.id) or session)
            end = session.seen if session and session.ended else now
            row = session_row(session or Session("", now, now), end, focus)
            row = row._replace(bullets=lines, open_items="; ".join(open_items))
            replaced = put_row(config, journal, session, row)
            if session:
                from_shell = session.id != current_session_id(config)
                save_session(
                    journal, session._replace(row=row.line, seen=end, wrapped_from_shell=from_shell, wrapped_late=False)
                )
            present = [] if keep_wip else read_notes(config)[0]
            notes = notes_to_clear(config, session, read_sessions(config, journal), present, shell_note)
            cleared, trouble = _tidy_up(config, session, row, notes)
    except Failure as failure:
        raise Failure(f"closeout NOT recorded: {failure}") from failure
    correction = replaced if replaced and replaced.kind == "wrapped" else None
    active = named_by(focus, discover(config, queue.read_queue(config)))
    try:
        if active:
            set_active(config, active, by_person=False)
    except Failure as failure:
        active, trouble = None, [*trouble, WrapCheck("info", f"the active project was not changed: {failure}")]
    return Wrapped(row, session, (*checks, *trouble), correction, cleared, active=active)


def wrap_earlier(config: Config, earlier: EndedSession, focus: str, bullets: Iterable[str]) -> Wrapped:
    """The row keeps its times. Nothing is checked: the repositories have moved on since."""
    focus, lines = _words(focus, bullets)
    row = earlier.row._replace(focus=focus, bullets=lines, kind="wrapped")
    try:
        rewrite_row(config, earlier.row, row, earlier.session)
    except Failure as failure:
        raise Failure(f"closeout NOT recorded: {failure}") from failure
    return Wrapped(row, earlier.session, earlier=True)


def notes_to_clear(
    config: Config, session: Session | None, sessions: list[Session], notes: Iterable[WipNote], shell_note: bool = False
) -> list[WipNote]:
    """Its own note, and those that ended sessions left for its project. Never a live session's."""
    own = {session.id} if session else set()
    if shell_note or session is None or session.id == NO_SESSION:
        own.add("")
    live = {other.id for other in sessions if other.live}
    ended = {other.id for other in sessions} - live
    project = session.project if session and session.folder else project_of(config.cwd)

    def left_behind(note: WipNote) -> bool:
        # Without hooks a session has no mark, and is taken for live for as long as a mark would be.
        silent = config.now() - note.written > config.settings.mark_ttl_h * clock.HOUR
        over = note.session in ended or (bool(note.session) and note.session not in live and silent)
        return over and note.project == project

    return [note for note in notes if note.session in own or left_behind(note)]


def _words(focus: str, bullets: Iterable[str]) -> tuple[str, tuple[str, ...]]:
    if not one_line(focus):
        raise BadInput("a wrap needs a focus: one line that says what the session was for")
    return one_line(focus), tuple(filter(None, map(one_line, bullets)))


def _tidy_up(
    config: Config, session: Session | None, row: LogRow, notes: list[WipNote]
) -> tuple[tuple[WipNote, ...], list[WrapCheck]]:
    """The row is safe by now, so a failure here is a line in the report and not a failed wrap."""
    cleared = []
    try:
        if session and not session.ended:
            write_mark(config, session.id, session.started, row.end)
        for note in notes:
            if clear_note(config, note):
                cleared.append(note)
        remove(config.state / ".session-start")
    except Failure as failure:
        return tuple(cleared), [WrapCheck("info", f"recorded, but not tidied up: {failure}")]
    return tuple(cleared), []

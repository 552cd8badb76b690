"""Closing a session with what it was for. The command and the dialog both come here."""

from collections.abc import Collection, Iterable
from pathlib import Path
from typing import NamedTuple

from mindforge_tui.actions.queue import Cells, set_row
from mindforge_tui.actions.wrap_checks import WrapCheck, is_clean, measure
from mindforge_tui.base.errors import BadInput, Failure
from mindforge_tui.config.config import Config
from mindforge_tui.privacy.secrets import kept_line, kept_text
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
    active: Path | None = None  # the project that it made active
    queued: queue.QueueRow | None = None  # the row whose next task it set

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
    next_task: str | None = None,
    by_assistant: bool = False,
) -> Wrapped:
    """`edits` are queue rows to save first. `shell_note` says that wip.md is this wrap's own note too."""
    focus, lines = _words(focus, bullets)
    for edit in edits:
        queue.save_row(config, edit)
    queued = None
    if next_task is not None:
        in_project = config.at(_folder_of_project(config, session))
        queued = set_row(in_project, ".", Cells(next_task), by_assistant=by_assistant)
        still_true = [*still_true, queued.project]
    checks = tuple(measure(config, session, still_true))
    now = config.now()
    try:
        with locked(config.state), Journal(config.state) as journal:
            if session:  # it may have ended, or been wrapped by someone else, while the checks ran
                session = read_session(config, journal, session.id) or session
            wrapped = _record(config, journal, session, focus, lines, checks, now)
            notes: list[WipNote] = []
            if not keep_wip:
                notes, _ = read_notes(config)
            finished = notes_to_clear(config, session, read_sessions(config, journal), notes, shell_note)
            wrapped = _tidy_up(config, wrapped, finished)
    except Failure as failure:
        raise Failure(f"closeout NOT recorded: {failure}") from failure
    return _activate_named_project(config, wrapped._replace(queued=queued))


def _folder_of_project(config: Config, session: Session | None) -> Path:
    """The current folder, unless the session belongs to another project."""
    if session is None or not session.folder:
        return config.cwd
    if session.project is None:
        return config.cwd if session.id == current_session_id(config) else Path(session.folder)
    if session.id == current_session_id(config) and project_of(config.cwd) == session.project:
        return config.cwd
    if session.checkout():
        return Path(session.folder)
    return session.project  # its worktree is gone


def _record(
    config: Config,
    journal: Journal,
    session: Session | None,
    focus: str,
    bullets: tuple[str, ...],
    checks: tuple[WrapCheck, ...],
    now: float,
) -> Wrapped:
    """Writes the row to the log, and notes it in the journal."""
    end = session.seen if session and session.ended else now
    row = session_row(session or Session("", started=now, seen=now), end, focus)
    row = row._replace(bullets=bullets, open_items=_open_items(checks))
    replaced = put_row(config, journal, session, row)
    if session:
        from_shell = session.id != current_session_id(config)
        save_session(
            journal, session._replace(row=row.line, seen=end, wrapped_from_shell=from_shell, wrapped_late=False)
        )
    if replaced and replaced.kind == "wrapped":
        return Wrapped(row, session, checks, replaced=replaced)
    return Wrapped(row, session, checks)


def _open_items(checks: Iterable[WrapCheck]) -> str:
    items = []
    for check in checks:
        if check.result == "open":
            items.append(check.text)
        elif check.result == "unverified":
            items.append(NOT_VERIFIED + check.text)
    return "; ".join(items)


def _tidy_up(config: Config, wrapped: Wrapped, notes: list[WipNote]) -> Wrapped:
    """The row is safe by now, so a failure here is a line in the report and not a failed wrap."""
    session = wrapped.session
    cleared = []
    try:
        if session and not session.ended:
            write_mark(config, session.id, session.started, wrapped.row.end)
        for note in notes:
            if clear_note(config, note):
                cleared.append(note)
        remove(config.state / ".session-start")
    except Failure as failure:
        wrapped = _with_info(wrapped, f"recorded, but not tidied up: {failure}")
    return wrapped._replace(cleared=tuple(cleared))


def _activate_named_project(config: Config, wrapped: Wrapped) -> Wrapped:
    named = named_by(wrapped.row.focus, discover(config, queue.read_queue(config)))
    if named is None:
        return wrapped
    try:
        set_active(config, named, by_person=False)
    except Failure as failure:
        return _with_info(wrapped, f"the active project was not changed: {failure}")
    return wrapped._replace(active=named)


def _with_info(wrapped: Wrapped, text: str) -> Wrapped:
    return wrapped._replace(checks=(*wrapped.checks, WrapCheck("info", text)))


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
    own = set()
    if session:
        own.add(session.id)
    if shell_note or session is None or session.id == NO_SESSION:
        own.add("")  # wip.md
    live = {other.id for other in sessions if other.live}
    ended = {other.id for other in sessions} - live
    project = session.project if session and session.folder else project_of(config.cwd)

    def left_behind(note: WipNote) -> bool:
        if note.project != project:
            return False
        if note.session in ended:
            return True
        if not note.session or note.session in live:
            return False
        # Without hooks a session has no mark, and is taken for live for as long as a mark would be.
        return config.now() - note.written > config.settings.mark_ttl_h * clock.HOUR

    return [note for note in notes if note.session in own or left_behind(note)]


def _words(focus: str, bullets: Iterable[str]) -> tuple[str, tuple[str, ...]]:
    if not one_line(focus):
        raise BadInput("a wrap needs a focus: one line that says what the session was for")
    # Together, as a private block or a key may run over several bullets.
    lines = kept_text("\n".join(map(one_line, bullets))).split("\n")
    return kept_line(focus), tuple(filter(None, lines))

"""Writing a session's own row of the log, and no other."""

from pathlib import Path

from mindforge_tui.base.errors import Failure
from mindforge_tui.config.config import Config
from mindforge_tui.sessions.log import DISMISSED, LogRow, log_file, parse_row, read_log
from mindforge_tui.sessions.marks import write_mark
from mindforge_tui.sessions.session import Session, read_sessions, rows_of_others, save_late_row, save_session
from mindforge_tui.storage.journal import Journal
from mindforge_tui.storage.writes import append_lines, edit_lines, locked, replace_bytes, unused_backup
from mindforge_tui.system.files import read_bytes


def put_row(config: Config, journal: Journal, session: Session | None, row: LogRow) -> LogRow | None:
    """Add the row, or put it in place of the session's earlier one, which is returned."""
    replaced: LogRow | None = None

    def change(lines: list[str]) -> list[str]:
        nonlocal replaced
        at = _index_of_earlier_row(journal, session, row, lines) if session else None
        if at is None:
            return [*lines, row.line]
        earlier = parse_row(lines[at])
        if earlier and earlier.date < row.date:  # it was resumed on a later day
            if earlier.unwrapped:
                return [*lines[:at], *lines[at + 1 :], row.line]
            return [*lines, row.line]
        replaced = earlier
        if replaced and replaced.kind == "wrapped":
            if row.kind != "wrapped":
                return lines  # an automatic row never covers a person's words
            if not _same_words(replaced, row):
                append_lines(config.state, config.state / "sessions.log.replaced", lines[at])
        return [*lines[:at], row.line, *lines[at + 1 :]]

    edit_lines(config.state, log_file(config), change)
    return replaced


def _same_words(one: LogRow, other: LogRow) -> bool:
    return one.focus == other.focus and one.bullets == other.bullets


def _index_of_earlier_row(journal: Journal, session: Session, row: LogRow, lines: list[str]) -> int | None:
    """None if the session has no row yet, or if it is not clear which."""
    recorded = parse_row(session.row)
    same_start = _rows_with_start_of(recorded or row, lines)
    exact = [at for at, candidate in same_start.items() if candidate == recorded]
    if exact:
        return exact[-1]

    taken = rows_of_others(journal, session.id)
    free = {at: candidate for at, candidate in same_start.items() if candidate.line not in taken}
    end = _recorded_end(session)
    if end:  # edited by hand, or by the bash tool
        matches = [at for at, candidate in free.items() if candidate.end == end]
    elif session.in_journal and not journal.failure:
        # An end or a wrap was killed after writing the row and before noting it.
        matches = [at for at, candidate in free.items() if candidate.unwrapped or _same_words(candidate, row)]
    else:
        return None
    return matches[0] if len(matches) == 1 else None


def _recorded_end(session: Session) -> str:
    row = parse_row(session.row)
    if row:
        return row.end
    if session.mark:
        return session.mark.wrapped_at
    return ""


def _rows_with_start_of(row: LogRow, lines: list[str]) -> dict[int, LogRow]:
    """By their index among the lines."""
    rows = {}
    for at, line in enumerate(lines):
        if row.date not in line:
            continue  # spares the parsing
        candidate = parse_row(line)
        if candidate and candidate.date == row.date and candidate.start == row.start:
            rows[at] = candidate
    return rows


def _indexes_of(row: LogRow, lines: list[str]) -> list[int]:
    return [at for at, line in enumerate(lines) if row.date in line and parse_row(line) == row]


def rewrite_row(config: Config, old: LogRow, new: LogRow, session: Session | None) -> None:
    """For a row of the past, which may have no session in the journal."""

    def change(lines: list[str]) -> list[str]:
        indexes = _indexes_of(old, lines)
        if not indexes:
            raise Failure(f"the row of {old.date} {old.start} was changed in sessions.log meanwhile")
        at = indexes[-1]
        return [*lines[:at], new.line, *lines[at + 1 :]]

    with locked(config.state), Journal(config.state) as journal:
        edit_lines(config.state, log_file(config), change)
        if session:
            save_late_row(journal, session.id, new.line)


def dismiss(config: Config, row: LogRow, session: Session | None) -> None:
    """Stop asking what an unwrapped session was for. The row stays."""
    rewrite_row(config, row, row._replace(focus=DISMISSED), session)


def drop_last(config: Config) -> tuple[LogRow, Path]:
    """The dropped row and the backup. Its session, if still open, counts as unwrapped again."""
    path = log_file(config)
    with locked(config.state), Journal(config.state) as journal:
        log = read_log(config)
        content = read_bytes(path)
        row = next(log.newest_first(), None)
        if row is None or not isinstance(content, bytes):
            raise Failure(f"nothing to drop: {log.why_unreadable or 'the log has no rows'}")
        backup = _back_up(path, content, config.now())

        def change(lines: list[str]) -> list[str]:
            at = max(_indexes_of(row, lines))
            return [*lines[:at], *lines[at + 1 :]]

        edit_lines(config.state, path, change)
        owner = _owner(read_sessions(config, journal), row)
        if owner:
            save_session(journal, owner._replace(row="", wrapped_from_shell=False))
            if owner.mark:
                write_mark(config, owner.id, owner.started)
    return row, backup


def _back_up(path: Path, content: bytes, now: float) -> Path:
    backup = unused_backup(path.parent, f"{path.name}.bak-", now)
    replace_bytes(backup, content, mode=path.stat().st_mode & 0o777 | 0o200)
    return backup


def _owner(sessions: list[Session], row: LogRow) -> Session | None:
    for session in sessions:
        if session.row == row.line:
            return session
    # The journal has no row for a session that the bash tool wrapped, but its mark has the times.
    for session in sessions:
        mark = session.mark
        if mark and not session.row and mark.started == row.started and mark.wrapped_at == row.end:
            return session
    return None

"""Writing a session's own row of the log, and no other."""

import time
from pathlib import Path

from mindforge_tui.base.errors import Failure
from mindforge_tui.config.config import Config
from mindforge_tui.sessions.log import DISMISSED, LogRow, log_file, parse_row, read_log
from mindforge_tui.sessions.marks import write_mark
from mindforge_tui.sessions.session import Session, read_sessions, save_session
from mindforge_tui.storage.journal import Journal
from mindforge_tui.storage.writes import append_lines, edit_lines, locked, replace_bytes
from mindforge_tui.system.files import read_bytes


def put_row(config: Config, journal: Journal, session: Session | None, row: LogRow) -> LogRow | None:
    """Add the row, or put it in place of the session's earlier one, which is returned."""
    replaced: LogRow | None = None

    def change(lines: list[str]) -> list[str]:
        nonlocal replaced
        at = _own_line(journal, session, row, lines) if session else None
        if at is None:
            return [*lines, row.line]
        replaced = parse_row(lines[at])
        if replaced and replaced.kind == "wrapped":
            if row.kind != "wrapped":
                return lines  # a floor row never covers a person's words
            if (replaced.focus, replaced.bullets) != (row.focus, row.bullets):
                append_lines(config.state, config.state / "sessions.log.replaced", lines[at])
        return [*lines[:at], row.line, *lines[at + 1 :]]

    edit_lines(config.state, log_file(config), change)
    return replaced


def _own_line(journal: Journal, session: Session, row: LogRow, lines: list[str]) -> int | None:
    known = parse_row(session.row)
    date, start = (known or row)[:2]
    parsed = ((at, parse_row(line)) for at, line in enumerate(lines) if date in line)
    same_start = [(at, found) for at, found in parsed if found and (found.date, found.start) == (date, start)]
    if exact := [at for at, found in same_start if found == known]:
        return exact[-1]
    others = {line for (line,) in journal.rows("SELECT row FROM sessions WHERE id != ? AND row != ''", session.id)}
    free = [(at, found) for at, found in same_start if found.line not in others]
    if end := (known.end if known else session.mark.wrapped_at if session.mark else ""):
        free = [(at, found) for at, found in free if found.end == end]  # edited by hand, or by the bash tool
    else:  # an end or a wrap that was killed after writing the row and before noting it
        its = session.in_journal and not journal.failure
        free = [(at, found) for at, found in free if its and (found.unwrapped or found[3:5] == row[3:5])]
    return free[0][0] if len(free) == 1 else None


def rewrite_row(config: Config, old: LogRow, new: LogRow, session: Session | None) -> None:
    """For a row of the past, which may have no session in the journal."""

    def change(lines: list[str]) -> list[str]:
        found = [at for at, line in enumerate(lines) if old.date in line and parse_row(line) == old]
        if not found:
            raise Failure(f"the row of {old.date} {old.start} was changed in sessions.log meanwhile")
        return [*lines[: found[-1]], new.line, *lines[found[-1] + 1 :]]

    with locked(config.state), Journal(config.state) as journal:
        edit_lines(config.state, log_file(config), change)
        if session:
            journal.write("UPDATE sessions SET row = ?, wrapped_late = 1 WHERE id = ?", new.line, session.id)


def dismiss(config: Config, row: LogRow, session: Session | None) -> None:
    """Stop asking what an unwrapped session was for. The row stays."""
    rewrite_row(config, row, row._replace(focus=DISMISSED), session)


def drop_last(config: Config) -> tuple[LogRow, Path]:
    """The dropped row and the backup. Its session, if still open, counts as unwrapped again."""
    path = log_file(config)
    with locked(config.state), Journal(config.state) as journal:
        log, content = read_log(config), read_bytes(path)
        row = next(log.newest_first(), None)
        if row is None or not isinstance(content, bytes):
            raise Failure(f"nothing to drop: {log.why_unreadable or 'the log has no rows'}")
        name = f"{path.name}.bak-{time.strftime('%Y%m%d-%H%M%S', time.localtime(config.now()))}"
        backup = path.with_name(name)
        while backup.exists():  # two drops in one second
            backup = backup.with_name(f"{backup.name}+")
        replace_bytes(backup, content, mode=path.stat().st_mode & 0o777 | 0o200)

        def change(lines: list[str]) -> list[str]:
            at = max(at for at, line in enumerate(lines) if row.date in line and parse_row(line) == row)
            return [*lines[:at], *lines[at + 1 :]]

        edit_lines(config.state, path, change)
        if owner := _owner(read_sessions(config, journal), row):
            save_session(journal, owner._replace(row="", wrapped_from_shell=False))
            if owner.mark:
                write_mark(config, owner.id, owner.started)
    return row, backup


def _owner(sessions: list[Session], row: LogRow) -> Session | None:
    def marked(session: Session) -> bool:
        mark = session.mark
        return bool(mark and not session.row and mark.started == row.started and mark.wrapped_at == row.end)

    return next((s for s in sessions if s.row == row.line), None) or next(filter(marked, sessions), None)

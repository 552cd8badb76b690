"""The history's table `done`: commands and how they ended, and the paths that were edited."""

from typing import Literal, NamedTuple

from mindforge_tui.history.adding import NUMBER_OF
from mindforge_tui.history.database import History
from mindforge_tui.storage.database import Statement


class Done(NamedTuple):
    """Paths and folders inside the session's working tree are from its top, so they outlive a worktree."""

    at: float
    kind: Literal["command", "edit"]
    text: str  # the command, without what it wrote into files; or the path
    folder: str = ""  # where the command ran
    outcome: str = "ok"  # ok, failed, or unknown for one that never finished
    exit_failed: bool | None = None  # what the client said; a pipe can hide a failure from it
    summary: str = ""  # what a check's own summary said: passed or failed
    error: str = ""  # the telling lines
    signature: str = ""  # the error, as it would read another time


def done_in(history: History, session: int) -> list[Done]:
    """In its order, with its subagents' work."""
    sql = f"SELECT {', '.join(Done._fields)} FROM done WHERE session = ? ORDER BY at, number"
    return [Done(*row) for row in history.rows(sql, session)]


def last_done(history: History, session: int, most: int) -> list[Done]:
    """The end of `done_in`."""
    sql = f"SELECT {', '.join(Done._fields)} FROM done WHERE session = ? ORDER BY at DESC, number DESC LIMIT ?"
    return [Done(*row) for row in reversed(history.rows(sql, session, most))]


def last_edited(history: History, session: int) -> list[str]:
    """Each path once, the latest first."""
    sql = "SELECT text FROM done WHERE session = ? AND kind = 'edit' GROUP BY text ORDER BY max(at) DESC"
    return [path for (path,) in history.rows(sql, session)]


def adding_done(key: int, session: str, done: Done) -> Statement:
    return f"INSERT OR IGNORE INTO done VALUES (NULL, ?, {NUMBER_OF}, ?, ?, ?, ?, ?, ?, ?, ?, ?)", (key, session, *done)


def erasing_done(session: int) -> Statement:
    return "DELETE FROM done WHERE session = ?", (session,)

"""The words of past sessions: a cache in a file of its own, which no hook opens.

`words` holds no text, only which row of the history has a word. A row that has gone since is left out by the search.
"""

import math
import sqlite3
import time
from collections.abc import Callable
from contextlib import closing, suppress
from itertools import islice
from pathlib import Path
from typing import TypeVar

from mindforge_tui.config.config import Config
from mindforge_tui.history.database import History, open_history
from mindforge_tui.history.derived import derived_file
from mindforge_tui.history.past_sessions import every_session
from mindforge_tui.history.said import landmarks, said_since
from mindforge_tui.memory.recall.terms import spelled
from mindforge_tui.storage.database import create_private

T = TypeVar("T")

_NAME = "words-1.db"  # a new number for each change to the tables or to `spelled`
_TABLES = """BEGIN IMMEDIATE;
    CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5(text, content = '', tokenize = 'porter ascii');
    CREATE VIRTUAL TABLE IF NOT EXISTS titles USING fts5(text, title UNINDEXED, tokenize = 'porter ascii');
    CREATE TABLE IF NOT EXISTS progress (one INTEGER PRIMARY KEY, number INTEGER, landmarks TEXT);
    INSERT OR IGNORE INTO progress VALUES (1, 0, '[]');
    PRAGMA user_version = 1;
    COMMIT"""
_ROWS_AT_ONCE = 2000
_WAIT_S = 3


def index_history(config: Config) -> None:
    """For the detached job. What goes wrong here, the next search heals or reports."""
    with open_history(config) as history, suppress(sqlite3.DatabaseError, OSError):
        _on_disk(config, history, lambda _db, _is_whole: None, math.inf)


def with_chat_index(
    config: Config, history: History, ask: Callable[[sqlite3.Connection, bool], T], seconds: float
) -> T:
    """Indexes what is new for at most so long, and tells `ask` whether that was all.

    A damaged index is made anew. One that is locked or read-only gives way to one in memory.
    """
    with suppress(sqlite3.DatabaseError, OSError):
        return _on_disk(config, history, ask, seconds)
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as db:
        return ask(db, _update(db, history, seconds))


def _on_disk(config: Config, history: History, ask: Callable[[sqlite3.Connection, bool], T], seconds: float) -> T:
    path = derived_file(config, _NAME)
    try:
        with closing(_open(path)) as db:
            return ask(db, _update(db, history, seconds))
    except sqlite3.DatabaseError as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code not in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR):
            raise
    path.unlink(missing_ok=True)
    with closing(_open(path)) as db:
        return ask(db, _update(db, history, seconds))


def _open(path: Path) -> sqlite3.Connection:
    create_private(path)
    return sqlite3.connect(path, timeout=_WAIT_S, isolation_level=None)


def _update(db: sqlite3.Connection, history: History, seconds: float) -> bool:
    """Returns whether it is up to date."""
    deadline = time.monotonic() + seconds
    (has_tables,) = db.execute("PRAGMA user_version").fetchone()
    if not has_tables:
        db.executescript(_TABLES)
    db.execute("PRAGMA synchronous = OFF")
    _update_titles(db, history)
    while _add_some_rows(db, history) == _ROWS_AT_ONCE:
        if time.monotonic() > deadline:
            return False
    return True


def _add_some_rows(db: sqlite3.Connection, history: History) -> int:
    """One transaction, so that a job that is killed keeps what it has done. Returns how many."""
    db.execute("BEGIN IMMEDIATE")
    number, known_landmarks = db.execute("SELECT number, landmarks FROM progress").fetchone()
    if landmarks(history, number) != known_landmarks:
        db.execute("INSERT INTO words (words) VALUES ('delete-all')")
        db.execute("UPDATE progress SET number = 0, landmarks = '[]'")
        number = 0
    rows = list(islice(said_since(history, number), _ROWS_AT_ONCE))
    if rows:
        words = [(row.number, " ".join(spelled(row.text))) for row in rows]
        db.executemany("INSERT INTO words (rowid, text) VALUES (?, ?)", words)
        last = rows[-1].number
        db.execute("UPDATE progress SET number = ?, landmarks = ?", (last, landmarks(history, last)))
    db.commit()
    return len(rows)


def _update_titles(db: sqlite3.Connection, history: History) -> None:
    """A session's title can change, so these are compared each time."""
    db.execute("BEGIN IMMEDIATE")
    now = {(session.number, session.title) for session in every_session(history)}
    before = set(db.execute("SELECT rowid, title FROM titles"))
    db.executemany("DELETE FROM titles WHERE rowid = ?", [(number,) for number, _ in before - now])
    added = [(number, " ".join(spelled(title)), title) for number, title in sorted(now - before)]
    db.executemany("INSERT INTO titles (rowid, text, title) VALUES (?, ?, ?)", added)
    db.commit()

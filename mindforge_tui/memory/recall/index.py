"""The search index. It is a cache: each use first brings it up to date with the files that it is asked about."""

import os
import sqlite3
import zlib
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from mindforge_tui.config.config import Config
from mindforge_tui.text.text import clean

T = TypeVar("T")

_NAME = "recall-3.db"  # a new number for each change to the tables or to `spelled`
_TABLES = (
    "CREATE TABLE IF NOT EXISTS sources (name TEXT PRIMARY KEY, signature INTEGER NOT NULL, folder TEXT)",
    "CREATE TABLE IF NOT EXISTS files (source TEXT, name TEXT, stat INTEGER, PRIMARY KEY (source, name))",
    "CREATE TABLE IF NOT EXISTS docs (source, name, digest,"
    " id, kind, title, text, file, line, project, status, at, tags, title_roots, roots)",
    "CREATE INDEX IF NOT EXISTS docs_by_file ON docs (source, name)",
    "CREATE TABLE IF NOT EXISTS tags (source, tag, root, doc, PRIMARY KEY (source, tag, doc)) WITHOUT ROWID",
    "CREATE INDEX IF NOT EXISTS tags_by_doc ON tags (doc)",
    "CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5(title, lead, rest, history, tokenize = 'porter ascii')",
)
_FILES_AT_ONCE = 200
_MANY_FILES = 200
# As much of a text as a prompt can be shown. Only this part can call it up.
LEAD_CHARS = 600


class Doc(NamedTuple):
    id: str
    kind: str  # page, root, note, memory, lesson, hazard, session or drift
    title: str
    text: str
    file: str
    line: int = 0
    project: str = ""  # empty for one that belongs to no project
    status: str = ""  # a page's, or `reversed`
    at: float = 0.0
    tags: str = ""  # joined by commas
    history: str = ""  # searched, and not kept

    @property
    def outdated(self) -> bool:
        return self.status in ("archived", "reversed")


class Source:
    """Some files, and how to read one of them. `stats` gives a number for each that changes when the file does."""

    def __init__(self, name: str, stats: Callable[[], dict[str, int]], read: Callable[[str], list[Doc]]) -> None:
        self.name, self.stats, self.read = name, stats, read
        # Its folder's stats, if they may stand for those of its files when these are many.
        self.folder = ""


DOC = ", ".join(f"docs.{name}" for name in Doc._fields[:-1])


def with_index(config: Config, sources: Sequence[Source], ask: Callable[[sqlite3.Connection], T], wait: float) -> T:
    """A damaged index is made anew. One that is locked or read-only gives way to one in memory."""
    path = config.state / "mindforge-cache" / _NAME
    for _ in ("as it is", "made anew"):
        try:
            with closing(_open(path, wait)) as db:
                return _ask(db, sources, ask)
        except (sqlite3.DatabaseError, OSError) as error:
            if getattr(error, "sqlite_errorcode", 0) & 0xFF not in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                break
            with suppress(OSError):
                os.unlink(path)
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as db:
        return _ask(db, sources, ask)


def _open(path: Path, wait: float) -> sqlite3.Connection:
    if not os.path.exists(path):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with suppress(FileExistsError):
            os.close(os.open(path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
    return sqlite3.connect(path, timeout=wait, isolation_level=None)


def _ask(db: sqlite3.Connection, sources: Sequence[Source], ask: Callable[[sqlite3.Connection], T]) -> T:
    if not db.execute("PRAGMA user_version").fetchone()[0]:
        db.executescript(f"BEGIN IMMEDIATE; {'; '.join(_TABLES)}; PRAGMA user_version = 1; COMMIT")
    for source in sources:
        sql = "SELECT signature, folder FROM sources WHERE name = ?"
        signature, folder = db.execute(sql, [source.name]).fetchone() or (0, "")
        if not (source.folder and source.folder == folder):
            stats = source.stats()
            now = (sum(stats.values()) + zlib.crc32("/".join(stats).encode("utf-8", "replace"))) % 2**62
            large = source.folder * (len(stats) > _MANY_FILES)
            if now != signature or (large and large != folder):
                _follow(db, source, stats)
                db.execute("INSERT OR REPLACE INTO sources VALUES (?, ?, ?)", (source.name, now, large))
    return ask(db)


def _follow(db: sqlite3.Connection, source: Source, stats: dict[str, int]) -> None:
    """A few files at a time, so that a hook that runs out of time keeps what it has done."""
    db.execute("PRAGMA synchronous = OFF")
    db.execute("PRAGMA secure_delete = ON")
    stats = {name: stat % 2**62 for name, stat in stats.items() if name.isprintable()}
    before = dict(db.execute("SELECT name, stat FROM files WHERE source = ?", [source.name]))
    changed = [name for name in before.keys() | stats.keys() if before.get(name) != stats.get(name)]
    for start in range(0, len(changed), _FILES_AT_ONCE):
        read = {name: source.read(name) if name in stats else [] for name in changed[start : start + _FILES_AT_ONCE]}
        db.execute("BEGIN IMMEDIATE")
        db.execute("INSERT OR REPLACE INTO sources VALUES (?, -1, '')", [source.name])
        for name, docs in read.items():
            _replace(db, source.name, name, docs)
            db.execute("DELETE FROM files WHERE source = ? AND name = ?", (source.name, name))
            if name in stats:
                db.execute("INSERT INTO files VALUES (?, ?, ?)", (source.name, name, stats[name]))
        db.commit()


def _replace(db: sqlite3.Connection, source: str, name: str, docs: list[Doc]) -> None:
    """A log grows by a row at a time, so only the documents that differ are touched."""
    from hashlib import blake2b

    from mindforge_tui.memory.recall.filing import file_doc

    wanted = {blake2b(ascii(doc).encode(), digest_size=8).digest(): doc for doc in docs}
    rows = db.execute("SELECT digest, rowid FROM docs WHERE source = ? AND name = ?", (source, name)).fetchall()
    for digest, rowid in rows:
        if wanted.pop(digest, None) is None:
            for where in ("docs WHERE rowid", "words WHERE rowid", "tags WHERE doc"):
                db.execute(f"DELETE FROM {where} = ?", [rowid])
    for digest, doc in wanted.items():
        file_doc(db, (source, name, digest), doc)


def error_tag(signature: str) -> str:
    """A tag that no prompt has."""
    return f"!{zlib.crc32(signature.encode('utf-8', 'replace')):08x}"


def among(column: str, values: Iterable[Any]) -> tuple[str, list[Any]]:
    """A condition and its values."""
    listed = [clean(value) if isinstance(value, str) else value for value in values]
    return f"{column} IN ({', '.join('?' * len(listed))})", listed

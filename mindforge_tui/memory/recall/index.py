"""The search index. It is a cache: each use first brings it up to date with the files that it is asked about."""

import os
import sqlite3
import zlib
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from mindforge_tui.config.config import Config
from mindforge_tui.memory.recall.terms import spelled, terms_of
from mindforge_tui.storage.database import create_private
from mindforge_tui.text.stems import EVERYDAY, stem
from mindforge_tui.text.text import clean
from mindforge_tui.text.words import fold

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
_FITS_SQLITE = 2**62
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
        self.name = name
        self.stats = stats
        self.read = read
        # Its folder's stat, if that may stand for the stats of its files when these are many.
        self.folder_stat = ""


# What to select to make a Doc.
DOC_COLUMNS = "id, kind, title, text, file, line, project, status, at, tags"


def index_file(config: Config) -> Path:
    return config.state / "mindforge-cache" / _NAME


def with_index(config: Config, sources: Sequence[Source], ask: Callable[[sqlite3.Connection], T], wait: float) -> T:
    """A damaged index is made anew. One that is locked or read-only gives way to one in memory."""
    path = index_file(config)
    for _attempt in ("as it is", "made anew"):
        try:
            with closing(_open(path, wait)) as db:
                _update(db, sources)
                return ask(db)
        except (sqlite3.DatabaseError, OSError) as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if code not in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                break
            with suppress(OSError):
                os.unlink(path)
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as db:
        _update(db, sources)
        return ask(db)


def doc_at(db: sqlite3.Connection, rowid: int) -> Doc | None:
    """None if another process has just removed it."""
    row = db.execute(f"SELECT {DOC_COLUMNS} FROM docs WHERE rowid = ?", [rowid]).fetchone()
    return Doc(*row) if row else None


def error_tag(signature: str) -> str:
    """A tag that no prompt has."""
    return f"!{zlib.crc32(signature.encode('utf-8', 'replace')):08x}"


def among(column: str, values: Iterable[Any]) -> tuple[str, list[Any]]:
    """A condition and its values."""
    cleaned = [clean(value) if isinstance(value, str) else value for value in values]
    places = ", ".join("?" * len(cleaned))
    return f"{column} IN ({places})", cleaned


def _open(path: Path, wait: float) -> sqlite3.Connection:
    create_private(path)
    return sqlite3.connect(path, timeout=wait, isolation_level=None)


def _update(db: sqlite3.Connection, sources: Sequence[Source]) -> None:
    (has_tables,) = db.execute("PRAGMA user_version").fetchone()
    if not has_tables:
        db.executescript(f"BEGIN IMMEDIATE; {'; '.join(_TABLES)}; PRAGMA user_version = 1; COMMIT")
    for source in sources:
        _update_source(db, source)


def _update_source(db: sqlite3.Connection, source: Source) -> None:
    row = db.execute("SELECT signature, folder FROM sources WHERE name = ?", [source.name]).fetchone()
    old_signature, old_folder_stat = row or (0, "")
    if source.folder_stat and source.folder_stat == old_folder_stat:
        return
    stats = source.stats()
    names = "/".join(stats).encode("utf-8", "replace")
    signature = (sum(stats.values()) + zlib.crc32(names)) % _FITS_SQLITE
    folder_stat = source.folder_stat if len(stats) > _MANY_FILES else ""
    if signature != old_signature or folder_stat:
        _read_changed_files(db, source, stats)
        db.execute("INSERT OR REPLACE INTO sources VALUES (?, ?, ?)", (source.name, signature, folder_stat))


def _read_changed_files(db: sqlite3.Connection, source: Source, stats: dict[str, int]) -> None:
    """A few files at a time, so that a hook that runs out of time keeps what it has done."""
    db.execute("PRAGMA synchronous = OFF")
    db.execute("PRAGMA secure_delete = ON")
    now = {name: stat % _FITS_SQLITE for name, stat in stats.items() if name.isprintable()}
    before = dict(db.execute("SELECT name, stat FROM files WHERE source = ?", [source.name]))
    changed = [name for name in before.keys() | now.keys() if before.get(name) != now.get(name)]
    for start in range(0, len(changed), _FILES_AT_ONCE):
        names = changed[start : start + _FILES_AT_ONCE]
        docs = {name: source.read(name) for name in names if name in now}
        db.execute("BEGIN IMMEDIATE")
        # No signature is negative, so a source that is left half read is taken up again.
        db.execute("INSERT OR REPLACE INTO sources VALUES (?, -1, '')", [source.name])
        for name in names:
            _replace_docs(db, source.name, name, docs.get(name, []))
            db.execute("DELETE FROM files WHERE source = ? AND name = ?", (source.name, name))
            if name in now:
                db.execute("INSERT INTO files VALUES (?, ?, ?)", (source.name, name, now[name]))
        db.commit()


def _replace_docs(db: sqlite3.Connection, source: str, name: str, docs: list[Doc]) -> None:
    """A log grows by a row at a time, so only the documents that differ are touched."""
    from hashlib import blake2b

    missing = {blake2b(ascii(doc).encode(), digest_size=8).digest(): doc for doc in docs}
    rows = db.execute("SELECT digest, rowid FROM docs WHERE source = ? AND name = ?", (source, name)).fetchall()
    for digest, rowid in rows:
        if digest in missing:
            del missing[digest]
        else:
            db.execute("DELETE FROM docs WHERE rowid = ?", [rowid])
            db.execute("DELETE FROM words WHERE rowid = ?", [rowid])
            db.execute("DELETE FROM tags WHERE doc = ?", [rowid])
    for digest, doc in missing.items():
        _insert_doc(db, source, name, digest, _without_secrets(doc))


def _without_secrets(doc: Doc) -> Doc:
    from mindforge_tui.privacy.secrets import redact

    return doc._replace(
        id=clean(doc.id),
        title=redact(clean(doc.title)),
        text=redact(clean(doc.text)),
        file=clean(doc.file),
        project=clean(doc.project),
        history=redact(clean(doc.history)),
    )


def _insert_doc(db: sqlite3.Connection, source: str, name: str, digest: bytes, doc: Doc) -> None:
    lead, rest = _split_lead(doc.text)
    title_roots = " ".join({stem(term) for term in terms_of(doc.title, EVERYDAY)})
    roots = " ".join({stem(word) for word in spelled(f"{doc.title} {lead}")})
    fields = (doc.id, doc.kind, doc.title, doc.text, doc.file, doc.line, doc.project, doc.status, doc.at, doc.tags)
    row = (source, name, digest, *fields, title_roots, roots)
    rowid = db.execute(f"INSERT INTO docs VALUES ({', '.join('?' * len(row))})", row).lastrowid

    has_title = doc.kind in ("page", "root", "memory")  # the others' titles are the start of their text
    title = f"{doc.title} {doc.tags} {doc.id}" if has_title else ""
    words = [" ".join(spelled(column)) for column in (title, lead, rest, doc.history)]
    db.execute("INSERT INTO words (rowid, title, lead, rest, history) VALUES (?, ?, ?, ?, ?)", (rowid, *words))

    if doc.status not in ("archived", "draft"):
        tags = [(source, tag, stem(tag), rowid) for tag in _spellings(doc.tags)]
        db.executemany("INSERT INTO tags VALUES (?, ?, ?, ?)", tags)


def _split_lead(text: str) -> tuple[str, str]:
    """At the end of a word, if one is near."""
    end = text.find(" ", LEAD_CHARS, LEAD_CHARS + 50)
    if end < 0:
        end = LEAD_CHARS
    return text[:end], text[end:]


def _spellings(tags: str) -> set[str]:
    """A prompt may say `job-queue` or `job queue`."""
    spellings = set()
    for tag in tags.split(","):
        spellings.add(fold(tag))
        spellings.add(fold(tag.replace("-", " ")))
    return spellings - {""}

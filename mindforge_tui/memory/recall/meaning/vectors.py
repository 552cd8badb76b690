"""A cache of vectors: for each text's key, one vector for each of its paragraphs. It holds no words."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import numpy

from mindforge_tui.base.errors import Failure, cause
from mindforge_tui.memory.recall.meaning.blend import Near
from mindforge_tui.memory.recall.meaning.embedder import Vector
from mindforge_tui.storage.database import create_private

_WAIT_S = 3
_ROWS_AT_ONCE = 1000
_LARGEST_BYTE = 127
# Several vectors fit in a page of this size, with little left over.
_SET_UP = """PRAGMA page_size = 16384; PRAGMA synchronous = OFF; PRAGMA secure_delete = ON;
    CREATE TABLE IF NOT EXISTS vectors (key INTEGER NOT NULL UNIQUE, size INTEGER NOT NULL, paragraphs BLOB NOT NULL);
    CREATE INDEX IF NOT EXISTS sizes ON vectors (size)"""


class DamagedVectors(Failure):
    """Trying again will do."""


class Vectors:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def stored(self) -> set[int]:
        return {key for (key,) in self._db.execute("SELECT key FROM vectors")}

    def paragraphs(self) -> int:
        return int(self._db.execute("SELECT total(size) FROM vectors").fetchone()[0])

    def add(self, texts: dict[int, list[Vector]]) -> None:
        """One transaction, so that work which is stopped keeps what it has done."""
        rows = [(key, len(vectors), b"".join(map(_packed, vectors))) for key, vectors in texts.items()]
        with self._db:
            self._db.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?)", rows)

    def drop(self, keys: Iterable[int]) -> None:
        with self._db:
            self._db.executemany("DELETE FROM vectors WHERE key = ?", [(key,) for key in keys])

    def near(self, query: Vector, least: float) -> dict[int, Near]:
        """The texts that have a paragraph at least so near."""
        found: dict[int, Near] = {}
        cursor = self._db.execute("SELECT key, paragraphs FROM vectors")
        while rows := cursor.fetchmany(_ROWS_AT_ONCE):
            keys, blobs = zip(*rows, strict=True)
            cosines = _cosines(b"".join(blobs), query)
            starts = numpy.cumsum([0, *map(len, blobs)]) // len(query)
            places = numpy.flatnonzero(cosines >= least)
            places = places[cosines[places].argsort()]  # so that a text's nearest is written last
            texts = starts.searchsorted(places, side="right") - 1
            paragraphs = places - starts[texts]
            nears = map(Near, cosines[places].tolist(), paragraphs.tolist())
            found.update(zip([keys[text] for text in texts.tolist()], nears, strict=True))
        return found


@contextmanager
def open_vectors(path: Path) -> Iterator[Vectors]:
    """A damaged file is deleted, and the next use begins it anew."""
    try:
        create_private(path)
        with closing(sqlite3.connect(path, timeout=_WAIT_S)) as db:
            db.executescript(_SET_UP)
            yield Vectors(db)
    except (sqlite3.DatabaseError, OSError) as error:
        code = getattr(error, "sqlite_errorcode", 0)
        if code == sqlite3.SQLITE_READONLY_DBMOVED:
            raise Failure("the vectors were erased meanwhile; `mindforge recall --index` makes them anew") from error
        if code & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            with suppress(OSError):
                path.unlink()
            raise DamagedVectors(f"{path} was damaged, and is made anew") from error
        raise Failure(f"{path} cannot be used: {cause(error)}") from error


def _packed(vector: Vector) -> bytes:
    """A byte for each number. Only the direction counts, so the scale is not kept."""
    largest = numpy.abs(vector).max() or 1
    return bytes((vector * (_LARGEST_BYTE / largest)).round().astype(numpy.int8))


def _cosines(packed: bytes, query: Vector) -> Vector:
    matrix = numpy.frombuffer(packed, numpy.int8).reshape(-1, len(query)).astype(numpy.float32)
    lengths = numpy.sqrt(numpy.einsum("ij,ij->i", matrix, matrix))
    cosines: Vector = numpy.einsum("ij,j->i", matrix, query) / numpy.maximum(lengths, 1)  # `@` would start threads
    return cosines

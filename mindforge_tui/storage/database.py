"""A SQLite file of ours: private, versioned, and moved aside when it is damaged."""

import json
import os
import sqlite3
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, ClassVar, Self

from mindforge_tui.base.errors import cause
from mindforge_tui.base.problem import Problem
from mindforge_tui.system.clock import DAY
from mindforge_tui.system.files import children, modified

DAMAGE_REPORTED_FOR = 3 * DAY

IN_LIST = "IN (SELECT value FROM json_each(?1))"

Statement = tuple[str, Sequence[Any]]
Migrations = tuple[tuple[str, ...], ...]


def create_private(path: Path, folder_mode: int = 0o700) -> None:
    """An empty file that only its owner can read. Raises OSError.

    One that is there is not opened: closing any descriptor of a file would drop this process's SQLite locks.
    """
    if os.path.exists(path):
        return
    path.parent.mkdir(mode=folder_mode, parents=True, exist_ok=True)
    with suppress(FileExistsError):
        os.close(os.open(path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))


def as_list(values: Iterable[object]) -> str:
    """The one value for `IN_LIST`, however many there are."""
    return json.dumps(list(values))


def set_moved_folder(column: str) -> str:
    """The rest of an UPDATE that moves a column's paths from the folder ?1, and from inside it, to the folder ?2."""
    below = f"substr({column}, length(?1) + 1)"
    is_inside = f"substr({column} || '/', 1, length(?1) + 1) = ?1 || '/'"
    return f"SET {column} = ?2 || {below} WHERE {is_inside}"


class _TooNew(Exception):
    pass


class _NotOurTables(Exception):
    pass


class Database:
    """Use it in a `with` block.

    It never raises. When the file cannot be used it goes on with an empty one in memory and
    keeps the reason in `failure`, so that every caller works without one and none has to ask.
    """

    name: ClassVar[str]
    title: ClassVar[str]  # in messages
    damage_note: ClassVar[str]  # what it means to the person when it has been moved aside
    migrations: ClassVar[Migrations]

    def __init__(self, state: Path, *, create: bool = True, wait: float = 2.0) -> None:
        self.path = state / self.name
        self.failure = ""
        self._wait = wait
        self._inode = 0
        if not create and not os.path.exists(self.path):
            self._db = _in_memory(self.migrations)
            return
        try:
            self._db = self._connect()
        except (sqlite3.Error, OSError, _TooNew, _NotOurTables) as error:
            self._db = self._recover(error)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._db.close()

    def rows(self, sql: str, *values: Any) -> list[Any]:
        try:
            return self._db.execute(sql, values).fetchall()
        except sqlite3.DatabaseError as error:
            self._carry_on(error)
            return self._db.execute(sql, values).fetchall()

    def write(self, sql: str, *values: Any) -> None:
        self.write_all([(sql, values)])

    def write_all(self, statements: Sequence[Statement]) -> None:
        """All or none."""
        if not statements:
            return
        try:
            _transact(self._db, statements)
        except sqlite3.DatabaseError as error:
            self._carry_on(error)
            _transact(self._db, statements)

    @contextmanager
    def together(self) -> Iterator[None]:
        """Reads and writes that no other writer can come between."""
        try:
            self._db.execute("BEGIN IMMEDIATE")
        except sqlite3.DatabaseError as error:
            self._carry_on(error)
        yield  # on an exception, closing rolls it back
        try:
            self._db.commit()
        except sqlite3.DatabaseError as error:
            self._carry_on(error)

    def overwrite_deleted(self) -> None:
        """From here on, what is deleted is also wiped from the file's free pages."""
        self.rows("PRAGMA secure_delete = ON")

    def erase(self, statements: Sequence[Statement]) -> None:
        """Deletes, and leaves no trace in free pages or in the write-ahead log."""
        self.overwrite_deleted()
        self.write_all(statements)
        self.rows("VACUUM")
        ((was_blocked, _, _),) = self.rows("PRAGMA wal_checkpoint(TRUNCATE)")
        if was_blocked and not self.failure:
            self.failure = "another process kept its log from being emptied"

    def problems(self, now: float) -> list[Problem]:
        problems = []
        if self.failure:
            problems.append(Problem(str(self.path), f"the {self.title} cannot be used: {self.failure}"))
        for aside in children(self.path.parent, ".damaged"):
            if aside.name.startswith(self.name) and now - (modified(aside) or 0) < DAMAGE_REPORTED_FOR:
                problems.append(Problem(str(aside), f"a damaged {self.title} was moved here; {self.damage_note}"))
        return problems

    def _make_private_file(self) -> None:
        create_private(self.path, folder_mode=0o777)
        info = self.path.stat()
        self._inode = info.st_ino
        if info.st_mode & 0o077:  # restored from a backup, perhaps
            with suppress(OSError):
                self.path.chmod(info.st_mode & 0o700)

    def _connect(self) -> sqlite3.Connection:
        self._make_private_file()
        db = sqlite3.connect(self.path, timeout=self._wait, isolation_level=None)
        try:
            version = _version(db)
            if version > len(self.migrations):
                raise _TooNew(f"a newer mindforge wrote it (schema {version}); upgrade this one")
            if version == 0:
                _switch_to_wal(db, self._wait)
            if version < len(self.migrations):
                _migrate(db, self.migrations)
            db.execute("PRAGMA synchronous = NORMAL")
        except BaseException:
            db.close()
            raise
        return db

    def _carry_on(self, error: sqlite3.DatabaseError) -> None:
        self._db.close()
        self._db = self._recover(error)

    def _recover(self, error: Exception) -> sqlite3.Connection:
        if isinstance(error, _NotOurTables) or _primary_code(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            try:
                self._move_aside()
                return self._connect()
            except (sqlite3.Error, OSError, _TooNew, _NotOurTables) as again:
                error = again
        self.failure = cause(error)
        return _in_memory(self.migrations)

    def _move_aside(self) -> None:
        with suppress(FileNotFoundError):
            if self.path.stat().st_ino != self._inode:
                return  # another process has already put a fresh one there
            aside = self.path.with_name(f"{self.name}.{time.strftime('%Y%m%d-%H%M%S')}-{os.getpid()}.damaged")
            for part in ("-wal", "-shm", ""):
                with suppress(FileNotFoundError):
                    os.rename(f"{self.path}{part}", f"{aside}{part}")
            os.utime(aside)


def _primary_code(error: Exception) -> int:
    """SQLite's result code without its detail, or 0 for an error from elsewhere."""
    return int(getattr(error, "sqlite_errorcode", 0)) & 0xFF


def _version(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def _switch_to_wal(db: sqlite3.Connection, wait: float) -> None:
    # The switch ignores the busy timeout, so first-time writers take turns by themselves.
    deadline = time.monotonic() + wait
    while True:
        try:
            db.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if _primary_code(error) != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.002 + os.urandom(1)[0] / 10_000)


def _migrate(db: sqlite3.Connection, migrations: Migrations) -> None:
    def pending() -> Iterable[Statement]:
        # Read inside the transaction: another process may have migrated while we waited.
        done = _version(db) or _version_by_tables(db, migrations)
        for step in migrations[done:]:
            yield from ((sql, ()) for sql in step)
        yield f"PRAGMA user_version = {max(done, len(migrations))}", ()

    _transact(db, pending())


def _version_by_tables(db: sqlite3.Connection, migrations: Migrations) -> int:
    """A database that was restored from a dump has its tables, and has lost its version."""
    columns = _columns(db)
    if not columns:
        return 0
    for version in range(len(migrations), 0, -1):
        with closing(_in_memory(migrations[:version])) as example:
            if _columns(example) == columns:
                return version
    raise _NotOurTables("its tables are not those of any version")


def _columns(db: sqlite3.Connection) -> set[tuple[str, str]]:
    """Each table's columns, and the names of the indexes."""
    sql = """SELECT item.name, field.name FROM sqlite_master AS item
        LEFT JOIN pragma_table_info(item.name) AS field WHERE item.name NOT LIKE 'sqlite%'"""
    return set(db.execute(sql))


def _transact(db: sqlite3.Connection, statements: Iterable[Statement]) -> None:
    is_outermost = not db.in_transaction
    if is_outermost:
        db.execute("BEGIN IMMEDIATE")  # a deferred BEGIN fails at once when it has to upgrade its lock
    for sql, values in statements:
        db.execute(sql, values)
    if is_outermost:
        db.commit()


def _in_memory(migrations: Migrations) -> sqlite3.Connection:
    db = sqlite3.connect(":memory:", isolation_level=None)
    _migrate(db, migrations)
    return db

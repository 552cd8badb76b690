"""Taking a deleted repo out of the search index. No search would: none asks about that repo again."""

import os
import sqlite3
from contextlib import closing, suppress

from mindforge_tui.config.config import Config
from mindforge_tui.memory.recall.index import Source, index_file, with_index


def gone_sources(config: Config) -> list[str]:
    """The names of those of which no file is left."""
    if not os.path.exists(index_file(config)):
        return []
    files: dict[str, list[str]] = {}
    with suppress(sqlite3.Error), closing(sqlite3.connect(index_file(config), timeout=0.2)) as db:
        for source, file in db.execute("SELECT DISTINCT source, file FROM docs"):
            files.setdefault(source, []).append(file)
    return [source for source, paths in files.items() if not any(map(os.path.exists, paths))]


def drop_gone_sources(config: Config) -> None:
    emptied = [Source(name, stats=dict, read=lambda _: []) for name in gone_sources(config)]
    if emptied:
        with_index(config, emptied, _leave_no_trace, wait=10)


def _leave_no_trace(db: sqlite3.Connection) -> None:
    """The word index keeps what was deleted until its parts are merged."""
    db.execute("INSERT INTO words (words) VALUES ('optimize')")
    db.execute("DELETE FROM sources WHERE name NOT IN (SELECT source FROM files)")
    db.execute("VACUUM")

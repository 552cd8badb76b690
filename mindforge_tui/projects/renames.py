"""A repository whose folder was renamed is still the same project."""

import os
import zlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from mindforge_tui.base.errors import Failure
from mindforge_tui.config.config import Config
from mindforge_tui.projects.locate import checkout_at
from mindforge_tui.storage.journal import Journal
from mindforge_tui.system.files import text_or_empty
from mindforge_tui.text.text import content_lines

# The journal's other columns that hold a project's folder, or one inside it.
_COLUMNS = (
    ("sessions", "folder"),
    ("lapses", "project"),
    ("worked_in", "tree"),
    ("events", "project"),
    ("proposals", "project"),
)


def _renames_file(config: Config) -> Path:
    return config.state / "renamed.txt"


def names_of(config: Config, project: Path) -> list[str]:
    """Its folder, then those that it had before. A person's files go on naming those."""
    names = [str(project)]
    for _, line in reversed(content_lines(text_or_empty(_renames_file(config)))):
        old, _, new = line.partition("\t")
        if new.strip() in names and old not in names and not os.path.exists(f"{old}/.git"):
            names.append(old)
    return names


def _birthmark(project: Path) -> str:
    """The first line of its reflog tells one clone from another, and moves with it."""
    try:
        with open(checkout_at(project).common / "logs" / "HEAD", "rb") as log:
            return f"{zlib.crc32(first):08x}" if (first := log.readline(4096)) else ""
    except OSError:
        return ""


def remember_project(config: Config, journal: Journal, project: Path) -> None:
    follow_renames(config, journal, [project])
    if str(project).isprintable():
        sql = "INSERT INTO projects (path, birthmark) VALUES (?, ?) ON CONFLICT (path) DO UPDATE SET birthmark = ?2"
        journal.write(sql, str(project), _birthmark(project))


def follow_renames(config: Config, journal: Journal, projects: Iterable[Path]) -> bool:
    """True if one of these is a project that has vanished from somewhere else."""
    known = journal.rows("SELECT birthmark, id, path FROM projects WHERE birthmark != ''")
    gone = {mark: (id, path) for mark, id, path in known if not os.path.exists(path)}
    candidates = [each for each in projects if str(each).isprintable()] if gone else []
    moved = [(*gone.pop(mark), str(each)) for each in candidates if (mark := _birthmark(each)) in gone]
    for id, old, new in moved:
        from mindforge_tui.storage.writes import append_lines, locked

        with suppress(Failure), locked(config.state, 0.5):  # or it is tried again next time
            append_lines(config.state, _renames_file(config), f"{old}\t{new}")
            inside = "= ?2 || substr({0}, length(?1) + 1) WHERE substr({0} || '/', 1, length(?1) + 1) = ?1 || '/'"
            journal.write_all(
                [
                    ("INSERT OR IGNORE INTO projects (path) VALUES (?)", (new,)),
                    (
                        "UPDATE sessions SET project = (SELECT id FROM projects WHERE path = ?) WHERE project = ?",
                        (new, id),
                    ),
                    (
                        "UPDATE projects SET birthmark = (SELECT birthmark FROM projects WHERE id = ?) WHERE path = ?",
                        (id, new),
                    ),
                    ("DELETE FROM projects WHERE id = ?", (id,)),
                    *((f"UPDATE OR IGNORE {t} SET {c} {inside.format(c)}", (old, new)) for t, c in _COLUMNS),
                ]
            )
    return bool(moved)

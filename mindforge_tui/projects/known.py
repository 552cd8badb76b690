"""The repositories that were worked in. This module owns the journal's table `projects`."""

import zlib
from pathlib import Path
from typing import NamedTuple

from mindforge_tui.projects.locate import checkout_at
from mindforge_tui.storage.database import Statement
from mindforge_tui.storage.journal import Journal


class KnownProject(NamedTuple):
    id: int
    path: str
    birthmark: str  # empty if it has none


def read_known_projects(journal: Journal) -> list[KnownProject]:
    return [KnownProject(*row) for row in journal.rows("SELECT id, path, birthmark FROM projects")]


def known_folders(journal: Journal) -> list[Path]:
    return [Path(path) for (path,) in journal.rows("SELECT path FROM projects")]


def birthmark_of(project: Path) -> str:
    """The first line of its reflog tells one clone from another, and moves with it."""
    try:
        with open(checkout_at(project).common / "logs" / "HEAD", "rb") as reflog:
            first_line = reflog.readline(4096)
    except OSError:
        return ""
    if not first_line:
        return ""
    return f"{zlib.crc32(first_line):08x}"


def save_project(journal: Journal, project: Path) -> None:
    """With its birthmark, so that it is recognised after a rename."""
    if str(project).isprintable():
        sql = "INSERT INTO projects (path, birthmark) VALUES (?, ?) ON CONFLICT (path) DO UPDATE SET birthmark = ?2"
        journal.write(sql, str(project), birthmark_of(project))


def adding_project(path: str) -> Statement:
    return "INSERT OR IGNORE INTO projects (path) VALUES (?)", (path,)


def replacing_project(old_id: int, new_path: str) -> list[Statement]:
    """The project at the new path, which must have been added, inherits the birthmark."""
    inherit = "UPDATE projects SET birthmark = (SELECT birthmark FROM projects WHERE id = ?) WHERE path = ?"
    return [(inherit, (old_id, new_path)), ("DELETE FROM projects WHERE id = ?", (old_id,))]

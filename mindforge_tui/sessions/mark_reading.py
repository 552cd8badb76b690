"""What the files in marks/ say. Apart from `marks`, as most hooks only touch one."""

import re
from pathlib import Path
from typing import NamedTuple

from mindforge_tui.base.problem import Problem
from mindforge_tui.config.config import Config
from mindforge_tui.sessions.marks import marks_folder
from mindforge_tui.system import clock
from mindforge_tui.system.files import children, modified, text_or_empty
from mindforge_tui.system.sync_copies import is_sync_copy


class Mark(NamedTuple):
    session: str
    started: float | None
    wrapped_at: str  # HH:MM, or empty
    touched: float


def read_mark(path: Path) -> Mark | None:
    touched = modified(path)
    if touched is None:
        return None
    fields = text_or_empty(path).split()  # date, start and, once it is wrapped, end
    started = None
    if len(fields) >= 2:
        started = clock.parse(f"{fields[0]} {fields[1]}")
    wrapped_at = ""
    if len(fields) >= 3 and re.fullmatch(r"\d\d:\d\d", fields[2]):
        wrapped_at = fields[2]
    return Mark(path.name, started, wrapped_at, touched)


def read_marks(config: Config) -> list[Mark]:
    paths = [path for path in children(marks_folder(config)) if not _is_a_copy(path)]
    return list(filter(None, map(read_mark, paths)))


def sync_copy_problems(config: Config) -> list[Problem]:
    """Of the marks, and of the logs and lists beside them. None of these copies is read."""
    marks = filter(_is_a_copy, children(marks_folder(config)))
    others = filter(is_sync_copy, [*children(config.state), *children(config.folder)])
    return [
        *(Problem(str(path), "is a copy that a sync left, and no session; delete it") for path in marks),
        *(Problem(str(path), "is a copy that a sync left, and is not read; merge and delete it") for path in others),
    ]


def _is_a_copy(mark: Path) -> bool:
    """A numbered copy outlives its mark, but no mark has a space in its name."""
    return " " in mark.name or is_sync_copy(mark)

"""What the files in marks/ say. Apart from `marks`, as most hooks only touch one."""

import re
from pathlib import Path
from typing import NamedTuple

from mindforge_tui.config.config import Config
from mindforge_tui.sessions.marks import marks_folder
from mindforge_tui.system import clock
from mindforge_tui.system.files import children, modified, text_or_empty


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
    return list(filter(None, map(read_mark, children(marks_folder(config)))))

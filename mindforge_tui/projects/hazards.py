"""`HAZARD:` lines in a project's own Markdown."""

import os
import re
import time
from pathlib import Path
from typing import NamedTuple

from mindforge_tui.base.problem import Unreadable
from mindforge_tui.config.trust import lies_inside
from mindforge_tui.projects.git import Git, GitFailed
from mindforge_tui.projects.locate import locate
from mindforge_tui.system.files import read_text
from mindforge_tui.text.text import one_line, split_lines

_MARK = re.compile(r"[ \t>*-]*HAZARD(?::\*\*|\*\*:|:)")
_VENDORED = frozenset({"node_modules", "vendor", "third_party", "site-packages", ".git"})


class Hazard(NamedTuple):
    file: str
    line: int
    text: str  # the whole line

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.text}"

    @property
    def headline(self) -> str:
        return _MARK.sub("", self.text, count=1).strip()


class Hazards(NamedTuple):
    found: tuple[Hazard, ...] = ()
    not_read: tuple[str, ...] = ()


def read_hazards(folder: Path, timeout: float, *, seconds: float = float("inf")) -> Hazards:
    """`timeout` is for git, and `seconds` for reading the files."""
    try:
        names = markdown_files(folder, timeout)
    except GitFailed as reason:
        return Hazards(not_read=(str(reason),))
    found: list[Hazard] = []
    not_read: list[str] = []
    deadline = time.monotonic() + seconds
    for name in names:
        if time.monotonic() > deadline:
            not_read.append("there was no time to read every file")
            break
        if os.path.islink(folder / name):
            continue  # it is another file's second name, or leads out of the project
        text = read_text(folder / name)
        if isinstance(text, Unreadable):
            not_read.append(one_line(f"{name}: {text.why}"))
        elif text and "HAZARD" in text and lies_inside(folder / name, folder):
            found += hazards_in(name, text)
    return Hazards(tuple(found), tuple(not_read))


def hazards_in(name: str, text: str) -> list[Hazard]:
    if "HAZARD" not in text:
        return []
    lines = enumerate(split_lines(text), 1)
    return [Hazard(one_line(name), number, one_line(line)) for number, line in lines if _MARK.match(line)]


def markdown_files(folder: Path, timeout: float) -> list[str]:
    checkout = locate(folder)
    if checkout is None:
        return _markdown_outside_git(folder)
    git = Git(folder, timeout, {"GIT_CEILING_DIRECTORIES": str(checkout.top.parent)})
    listed = git.run("ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", "*.md")
    return sorted({name for name in listed.split("\0") if name and _VENDORED.isdisjoint(name.split("/"))})


def _markdown_outside_git(folder: Path) -> list[str]:
    names = []
    for here, subfolders, files in os.walk(folder):
        subfolders[:] = [name for name in subfolders if name not in _VENDORED and not name.startswith(".")]
        names += [Path(here, name).relative_to(folder).as_posix() for name in files if name.endswith(".md")]
    return sorted(names)

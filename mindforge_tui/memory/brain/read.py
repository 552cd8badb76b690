"""Reading a brain: its pages, its root pages, and what is wrong with them."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from mindforge_tui.base.errors import Failure, cause
from mindforge_tui.base.problem import Unreadable
from mindforge_tui.memory.brain.header import split
from mindforge_tui.memory.brain.page import Page, links_in, parse_page
from mindforge_tui.memory.brain.place import ROOTS, Brain
from mindforge_tui.system.files import read_text, stats_in
from mindforge_tui.text.text import clean, one_line

ROOT = "root"


class Lint(NamedTuple):
    file: Path
    what: str
    is_error: bool = True
    link: str = ""


def existing(brain: Brain) -> Brain:
    if not os.path.isdir(brain.folder):
        raise Failure(f"there is no brain at {brain.folder}; `mindforge brain init` makes one")
    return brain


def page_file(brain: Brain, id: str) -> Path:
    path = brain.pages / f"{id}.md"
    if not re.fullmatch(r"\w[\w .-]{0,200}", id) or not brain.holds(path):
        raise Failure(f"invalid page id {one_line(id)!r}: it must name a file inside the brain's pages folder")
    return path


def find_page(brain: Brain, id: str) -> Path:
    """A page that is there. The id in its header counts too, when its file has another name."""
    if os.path.lexists(path := page_file(brain, id)):
        return path
    return next((page.file for page in read_pages(brain) if page.id == id), path)


def root_file(brain: Brain, slug: str) -> Path:
    if slug not in ROOTS:
        raise Failure(f"invalid root page {one_line(slug)!r}; there are {', '.join(ROOTS)}")
    if not brain.holds(path := brain.folder / f"{slug}.md"):
        raise Failure(f"{path} is a link that leaves the brain")
    return path


def read_page(brain: Brain, file: Path) -> Page:
    """A root page too: it is all truth. One that cannot be read says so in `trouble`."""
    leaves = (os.path.islink(file) or os.path.islink(file.parent)) and not brain.holds(file)
    text = Unreadable("it is a link that leaves the brain") if leaves else read_text(file)
    if not isinstance(text, str):
        return Page(file, one_line(file.stem), "(untitled)", trouble=text.why if text else "there is no such file")
    if file.parent == brain.pages:
        return parse_page(file, text)
    document = split(text)
    truth = clean(document.body).strip()
    return Page(file, file.stem, ROOTS[file.stem][0], ROOT, "active", (), document.value("updated"), truth)


def read_pages(brain: Brain) -> list[Page]:
    """In the index's order."""
    try:
        return [read_page(brain, brain.pages / name) for name in sorted(stats_in(brain.pages))]
    except FileNotFoundError:  # git drops an empty folder
        return []
    except OSError as error:
        raise Failure(f"cannot read {brain.pages}: {cause(error)}") from None


def read_roots(brain: Brain) -> list[Page]:
    return [read_page(brain, path) for slug in ROOTS if os.path.lexists(path := brain.folder / f"{slug}.md")]


def lint(pages: list[Page], roots: list[Page]) -> Iterator[Lint]:
    ids = {name for page in pages for name in (page.id, page.file.stem)}
    for page in (*pages, *roots):
        if page.trouble:
            yield Lint(page.file, f"cannot be read: {page.trouble}")
        for link in (link for link in links_in(page.truth) if link not in ids):
            what = "is a root page, which is not linked this way" if link in ROOTS else "has no such page"
            yield Lint(page.file, f"→ [[{link}]] {what}", link not in ROOTS, link)

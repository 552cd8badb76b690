"""Reading a brain: its pages, its root pages, and what is wrong with them."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from mindforge_tui.base.errors import Failure, cause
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
    path = page_file(brain, id)
    if os.path.lexists(path):
        return path
    for page in read_pages(brain):
        if page.id == id:
            return page.file
    return path


def root_file(brain: Brain, slug: str) -> Path:
    if slug not in ROOTS:
        raise Failure(f"invalid root page {one_line(slug)!r}; there are {', '.join(ROOTS)}")
    path = brain.folder / f"{slug}.md"
    if not brain.holds(path):
        raise Failure(f"{path} is a link that leaves the brain")
    return path


def read_page(brain: Brain, file: Path) -> Page:
    """A root page too: it is all truth. One that cannot be read says so in `trouble`."""
    is_linked = os.path.islink(file) or os.path.islink(file.parent)
    if is_linked and not brain.holds(file):
        return _unreadable_page(file, "it is a link that leaves the brain")
    text = read_text(file)
    if text is None:
        return _unreadable_page(file, "there is no such file")
    if not isinstance(text, str):
        return _unreadable_page(file, text.why)
    if file.parent == brain.pages:
        return parse_page(file, text)
    return _root_page(file, text)


def _unreadable_page(file: Path, why: str) -> Page:
    return Page(file, id=one_line(file.stem), title="(untitled)", trouble=why)


def _root_page(file: Path, text: str) -> Page:
    document = split(text)
    title, _role = ROOTS[file.stem]
    return Page(
        file=file,
        id=file.stem,
        title=title,
        category=ROOT,
        status="active",
        updated=document.value("updated"),
        truth=clean(document.body).strip(),
    )


def read_pages(brain: Brain) -> list[Page]:
    """In the index's order."""
    try:
        return [read_page(brain, brain.pages / name) for name in sorted(stats_in(brain.pages))]
    except FileNotFoundError:  # git drops an empty folder
        return []
    except OSError as error:
        raise Failure(f"cannot read {brain.pages}: {cause(error)}") from None


def read_roots(brain: Brain) -> list[Page]:
    paths = [brain.folder / f"{slug}.md" for slug in ROOTS]
    return [read_page(brain, path) for path in paths if os.path.lexists(path)]


def lint(pages: list[Page], roots: list[Page]) -> Iterator[Lint]:
    ids = {page.id for page in pages} | {page.file.stem for page in pages}
    for page in pages + roots:
        if page.trouble:
            yield Lint(page.file, f"cannot be read: {page.trouble}")
        for link in links_in(page.truth):
            if link in ids:
                continue
            if link in ROOTS:
                what = f"→ [[{link}]] is a root page, which is not linked this way"
                yield Lint(page.file, what, is_error=False, link=link)
            else:
                yield Lint(page.file, f"→ [[{link}]] has no such page", link=link)

"""Every change to a brain. The commands, the dashboard and the MCP server all come here."""

import os
import re
import time
import zlib
from collections.abc import Callable
from pathlib import Path

from mindforge_tui.base.errors import Failure
from mindforge_tui.config.config import Config
from mindforge_tui.memory.brain.header import Document, listed, scalar, split
from mindforge_tui.memory.brain.index_page import write_index
from mindforge_tui.memory.brain.page import (
    CATEGORIES,
    KINDS,
    STATUSES,
    Page,
    TimelineEntry,
    has_merge_conflict,
    new_page,
    parse_page,
    with_entry,
    with_truth,
)
from mindforge_tui.memory.brain.place import ROOTS, Brain
from mindforge_tui.memory.brain.read import existing, find_page, page_file, root_file
from mindforge_tui.memory.recall.terms import spelled
from mindforge_tui.privacy.secrets import has_private_block, secrets_in
from mindforge_tui.storage.writes import folder_locked, swap_text
from mindforge_tui.text.text import clean, one_line

REWROTE = "Rewrote compiled_truth to the new best understanding"


class Writer:
    """A change to a page returns how many pages the index now has. Each change refuses a secret."""

    def __init__(self, config: Config, brain: Brain) -> None:
        self._config = config
        self._brain = existing(brain)

    def create(self, page: Page, source: str = "") -> int:
        _refuse_secrets(page.id, page.title, page.truth, source, *page.tags)
        if not re.fullmatch(r"[a-z0-9][a-z0-9-]*", page.id):
            raise Failure(f"invalid page id {one_line(page.id)!r}: use lower-case letters, digits and dashes")
        _require_one_of("category", page.category, CATEGORIES)
        _require_one_of("status", page.status, STATUSES)
        _require("title", page.title)
        summary = f"Created this page: {one_line(page.title)}"
        entry = self._entry("decision", summary, source or "created via brain create-page", (page.id,))

        def change(text: str) -> str:
            if text:
                raise Failure(f"page already exists: brain/pages/{page.id}.md")
            return new_page(page._replace(truth=_as_text(page.truth)), entry)

        return self._write_page(page_file(self._brain, page.id), change)

    def update_truth(self, id: str, truth: str, summary: str = "", source: str = "", *, was: str | None = None) -> int:
        """With `was`, it refuses if the truth on disk is not that."""
        _refuse_secrets(truth, summary, source)
        truth = _as_text(truth)
        if not truth:
            raise Failure("the new truth is empty")

        def change(document: Document) -> Document:
            if was is not None and parse_page(self._brain.pages, document.text).truth != was:
                raise Failure("the page was also changed on disk; nothing was written, and your text is still here")
            entry = self._entry("decision", one_line(summary) or REWROTE, source or "brain update-truth", (id,))
            # The entry first: then no heading in the new truth can pass for the timeline.
            return with_truth(with_entry(document, entry), truth)

        return self._edit(id, change)

    def append(self, id: str, kind: str, summary: str, source: str = "", affects: tuple[str, ...] = ()) -> int:
        _refuse_secrets(summary, source, *affects)
        _require_one_of("kind", kind, KINDS)
        _require("summary", summary)

        def change(document: Document) -> Document:
            return with_entry(document, self._entry(kind, one_line(summary), source, affects or (id,)))

        return self._edit(id, change)

    def archive(self, id: str, reversal: str = "") -> int:
        _refuse_secrets(reversal)

        def change(document: Document) -> Document:
            if one_line(reversal):
                document = with_entry(document, self._entry("reversal", reversal, "brain archive-page", (id,)))
            return document.with_key("status", "archived")

        return self._edit(id, change)

    def set_tags(self, id: str, tags: tuple[str, ...]) -> int:
        _refuse_secrets(*tags)
        return self._edit(id, lambda document: document.with_key("tags", listed(tags)))

    def update_root(self, slug: str, body: str) -> None:
        _refuse_secrets(body)
        path = root_file(self._brain, slug)
        body = _as_text(body)
        if not body:
            raise Failure("the new text is empty")
        title, _role = ROOTS[slug]
        body = _under_heading(f"# {title}", body)
        with folder_locked(self._brain.folder, self._config.state):
            swap_text(path, lambda text: self.root_text(slug, body, text), as_unix=True)

    def root_text(self, slug: str, body: str, before: str = "") -> str:
        """Other keys in the header of `before` are kept."""
        title, role = ROOTS[slug]
        fields = {"slug": slug, "title": title, "role": role, "updated": self._stamp()}
        document = Document(split(before).header, body)
        for key, value in fields.items():
            document = document.with_key(key, scalar(value))
        return document.text

    def reindex(self) -> tuple[int, bool]:
        """How many pages, and whether the index changed."""
        with folder_locked(self._brain.folder, self._config.state):
            return write_index(self._brain, self._config.now())

    def _edit(self, id: str, change: Callable[[Document], Document]) -> int:
        path = find_page(self._brain, id)

        def change_text(text: str) -> str:
            if not os.path.lexists(path):
                raise Failure(f"no such page: brain/pages/{id}.md")
            if has_merge_conflict(text):
                raise Failure(f"brain/pages/{id}.md has a merge conflict; resolve that first")
            return change(split(text)).with_key("updated", scalar(self._stamp())).text

        return self._write_page(path, change_text)

    def _write_page(self, path: Path, change: Callable[[str], str]) -> int:
        with folder_locked(self._brain.folder, self._config.state):
            swap_text(path, change, as_unix=True)
            pages, _changed = write_index(self._brain, self._config.now())
        return pages

    def _entry(self, kind: str, summary: str, source: str, affects: tuple[str, ...]) -> TimelineEntry:
        return TimelineEntry(time=self._stamp(), kind=kind, summary=summary, source=source, affects=affects)

    def _stamp(self) -> str:
        return time.strftime("%Y-%m-%dT%H:%M:%S", time.localtime(self._config.now()))


def id_for(title: str) -> str:
    """A title in another script gets a checksum."""
    words = [word for word in spelled(title) if word.isascii()]
    if words:
        return "-".join(words[:6])[:60]
    return f"page-{zlib.crc32(title.encode('utf-8', 'replace')):08x}"


def _under_heading(heading: str, body: str) -> str:
    """Any other top heading on the first line gives way."""
    first, _, rest = body.partition("\n")
    if first.strip() == heading:
        return body
    if first.startswith("# "):
        body = rest.strip()
    return f"{heading}\n\n{body}".strip()


def _refuse_secrets(*texts: str) -> None:
    text = clean("\n".join(texts))
    if secrets_in(text) or has_private_block(text):
        raise Failure("that holds a secret, and a page is committed; nothing was written")


def _as_text(text: str) -> str:
    return clean(text.replace("\r\n", "\n")).strip()


def _require(name: str, value: str) -> None:
    if not one_line(value):
        raise Failure(f"the {name} is empty")


def _require_one_of(name: str, value: str, allowed: tuple[str, ...]) -> None:
    if value not in allowed:
        raise Failure(f"invalid {name} {one_line(value)!r}; use one of {', '.join(allowed)}")

"""Every change to a brain. The commands, the dashboard and the MCP server all come here."""

import os
import re
import time
import zlib
from collections.abc import Callable
from datetime import UTC, datetime

from mindforge_tui.base.errors import Failure
from mindforge_tui.config.config import Config
from mindforge_tui.memory.brain.header import Document, listed, scalar, split
from mindforge_tui.memory.brain.page import (
    CATEGORIES,
    KINDS,
    STATUSES,
    Page,
    TimelineEntry,
    new_page,
    parse_page,
    with_entry,
    with_truth,
)
from mindforge_tui.memory.brain.place import ROOTS, Brain
from mindforge_tui.memory.brain.read import existing, find_page, page_file, read_pages, root_file
from mindforge_tui.memory.recall.terms import spelled
from mindforge_tui.privacy.secrets import secrets_in
from mindforge_tui.storage.writes import folder_locked, swap_text
from mindforge_tui.text.text import clean, one_line

REWROTE = "Rewrote compiled_truth to the new best understanding"


class Writer:
    """A change to a page returns how many pages the index now has."""

    def __init__(self, config: Config, brain: Brain) -> None:
        self._config, self._brain = config, existing(brain)

    def create(self, page: Page, source: str = "") -> int:
        _refuse_secrets(page.title, page.truth, source, *page.tags)
        if not re.fullmatch(r"[a-z0-9][a-z0-9-]*", page.id):
            raise Failure(f"invalid page id {one_line(page.id)!r}: use lower-case letters, digits and dashes")
        _one_of("category", page.category, CATEGORIES)
        _one_of("status", page.status, STATUSES)
        title, path = _needed("title", page.title), page_file(self._brain, page.id)
        source = source or "created via brain create-page"
        entry = TimelineEntry(self._stamp(), "decision", f"Created this page: {title}", source, (page.id,))

        def change(text: str) -> str:
            if text:
                raise Failure(f"page already exists: brain/pages/{page.id}.md")
            return new_page(page._replace(truth=_as_text(page.truth)), entry)

        with folder_locked(self._brain.folder, self._config.state):
            swap_text(path, change, as_unix=True)
            return self._index()[0]

    def update_truth(self, id: str, truth: str, summary: str = "", source: str = "", *, was: str | None = None) -> int:
        """With `was`, it refuses if the truth is no longer that."""
        _refuse_secrets(truth, summary, source)
        if not (truth := _as_text(truth)):
            raise Failure("the new truth is empty")

        def change(document: Document) -> Document:
            if was is not None and parse_page(self._brain.pages, document.text).truth != was:
                raise Failure("the page was also changed on disk; nothing was written, and your text is still here")
            entry = TimelineEntry(
                self._stamp(), "decision", one_line(summary) or REWROTE, source or "brain update-truth", (id,)
            )
            # The entry first: then no heading in the new truth can pass for the timeline.
            return with_truth(with_entry(document, entry), truth)

        return self._edit(id, change)

    def append(self, id: str, kind: str, summary: str, source: str = "", affects: tuple[str, ...] = ()) -> int:
        _refuse_secrets(summary, source, *affects)
        fields = _one_of("kind", kind, KINDS), _needed("summary", summary), source, affects or (id,)
        return self._edit(id, lambda document: with_entry(document, TimelineEntry(self._stamp(), *fields)))

    def archive(self, id: str, reversal: str = "") -> int:
        _refuse_secrets(reversal)

        def change(document: Document) -> Document:
            entry = TimelineEntry(self._stamp(), "reversal", reversal, "brain archive-page", (id,))
            return (with_entry(document, entry) if one_line(reversal) else document).with_key("status", "archived")

        return self._edit(id, change)

    def set_tags(self, id: str, tags: tuple[str, ...]) -> int:
        _refuse_secrets(*tags)
        return self._edit(id, lambda document: document.with_key("tags", listed(tags)))

    def update_root(self, slug: str, body: str) -> None:
        _refuse_secrets(body)
        path = root_file(self._brain, slug)
        if not (body := _as_text(body)):
            raise Failure("the new text is empty")
        heading, (first, _, rest) = f"# {ROOTS[slug][0]}", body.partition("\n")
        if first.strip() != heading:
            body = f"{heading}\n\n{rest.strip() if first.startswith('# ') else body}".strip()
        with folder_locked(self._brain.folder, self._config.state):
            swap_text(path, lambda text: self.root_text(slug, body, text), as_unix=True)

    def root_text(self, slug: str, body: str, before: str = "") -> str:
        document = Document(split(before).header, body)
        for key, value in zip(("slug", "title", "role", "updated"), (slug, *ROOTS[slug], self._stamp()), strict=True):
            document = document.with_key(key, scalar(value))
        return document.text

    def reindex(self) -> tuple[int, bool]:
        """How many pages, and whether the index changed."""
        with folder_locked(self._brain.folder, self._config.state):
            return self._index()

    def _edit(self, id: str, change: Callable[[Document], Document]) -> int:
        path = find_page(self._brain, id)

        def on_text(text: str) -> str:
            if not os.path.lexists(path):
                raise Failure(f"no such page: brain/pages/{id}.md")
            if "merge conflict" in parse_page(path, text).trouble:
                raise Failure(f"brain/pages/{id}.md has a merge conflict; resolve that first")
            return change(split(text)).with_key("updated", scalar(self._stamp())).text

        with folder_locked(self._brain.folder, self._config.state):
            swap_text(path, on_text, as_unix=True)
            return self._index()[0]

    def _index(self) -> tuple[int, bool]:
        pages, path, changed = read_pages(self._brain), self._brain.folder / "index.md", False
        if not self._brain.holds(path):
            raise Failure(f"{path} is a link that leaves the brain, so it was not rebuilt")
        now = datetime.fromtimestamp(self._config.now(), UTC).isoformat(timespec="milliseconds")[:-6]
        rows = "\n".join(map(_row, pages)) or "_(no Pages yet)_"
        opening, closing = "# Brain Index\n\n_Auto-generated. Last updated ", f"Z._\n\n{rows}\n"

        def change(text: str) -> str:
            nonlocal changed
            if text.strip() and "# Brain Index" not in text and "<<<<<<<" not in text:  # someone's own page
                swap_text(path.with_name("index.before-brain.md"), lambda kept: kept + text)
            changed = text != opening + text[len(opening) : len(opening) + len(now)] + closing
            return opening + now + closing if changed else text

        swap_text(path, change, as_unix=True)
        return len(pages), changed

    def _stamp(self) -> str:
        return time.strftime("%Y-%m-%dT%H:%M:%S", time.localtime(self._config.now()))


def id_for(title: str) -> str:
    """A title in another script gets a checksum."""
    words = [word for word in spelled(title) if word.isascii()]
    return "-".join(words[:6])[:60] or f"page-{zlib.crc32(title.encode('utf-8', 'replace')):08x}"


def _row(page: Page) -> str:
    facts = [f"category: {page.category}", *([f"status: {page.status}"] if page.status != "active" else [])]
    facts += [f"tags: {listed(page.tags)}"] if page.tags else []
    return f"- [{page.id}](pages/{one_line(page.file.name)}) — {' | '.join([*facts, page.summary])}"


def _refuse_secrets(*texts: str) -> None:
    if secrets_in("\n".join(texts)):
        raise Failure("that holds a secret, and a page is committed; nothing was written")


def _as_text(text: str) -> str:
    return clean(text.replace("\r\n", "\n")).strip()


def _needed(name: str, value: str) -> str:
    if not one_line(value):
        raise Failure(f"the {name} is empty")
    return one_line(value)


def _one_of(name: str, value: str, allowed: tuple[str, ...]) -> str:
    if value not in allowed:
        raise Failure(f"invalid {name} {one_line(value)!r}; use one of {', '.join(allowed)}")
    return value

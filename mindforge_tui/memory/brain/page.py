"""One page: what is true now, and the timeline of how that came to be. Text in, text out."""

import re
from pathlib import Path
from typing import NamedTuple

from mindforge_tui.base.errors import Failure
from mindforge_tui.memory.brain.header import Document, listed, scalar, split, unquoted
from mindforge_tui.text.fences import prose_parts
from mindforge_tui.text.text import clean, one_line

CATEGORIES = ("project", "concept", "decision", "person", "reference")
STATUSES = ("active", "draft", "archived")
KINDS = ("decision", "evidence", "reversal", "note")
PLACEHOLDER = "<current best understanding — replace this with the real content>"

_TRUTH, _TIMELINE = "<!-- compiled_truth -->", "## Timeline"
_TRUTH_MARKS = (r"^<!-- *compiled_truth *-->[ \t]*$", r"^## compiled_truth[ \t]*$")
_TIMELINE_MARK = r"^(?:## [Tt]imeline|<!-- *timeline *-->)[ \t]*$"
_SUMMARY_UNITS = 140


class TimelineEntry(NamedTuple):
    time: str
    kind: str
    summary: str
    source: str = ""
    affects: tuple[str, ...] = ()

    @property
    def text(self) -> str:
        lines = [f"- time: {self.time}", f"  kind: {self.kind}", f"  summary: {scalar(self.summary)}"]
        lines += [f"  source: {scalar(self.source)}"] if one_line(self.source) else []
        return "\n".join([*lines, *([f"  affects: {listed(self.affects)}"] if self.affects else [])])


class Page(NamedTuple):
    file: Path
    id: str
    title: str
    category: str = "?"
    status: str = "?"
    tags: tuple[str, ...] = ()
    updated: str = ""
    truth: str = ""
    timeline: tuple[TimelineEntry, ...] = ()
    trouble: str = ""  # why it cannot be read as a page

    @property
    def reversal(self) -> str:
        """The reason, if nothing was decided after it."""
        last = next((entry for entry in reversed(self.timeline) if entry.kind in ("decision", "reversal")), None)
        return (last.summary or "reversed") if last and last.kind == "reversal" else ""

    @property
    def summary(self) -> str:
        start = self.truth.encode("utf-16-le", "replace")[: 2 * _SUMMARY_UNITS].decode("utf-16-le", "ignore")
        end = re.search(r"\n|。|(?<![A-Za-z0-9_-])\.(?![A-Za-z0-9_-])", start)
        return start[: end.end() if end else None].strip() or self.title


def _markers(body: str) -> tuple[re.Match[str] | None, re.Match[str] | None]:
    """The truth may have headings of its own, so the timeline is the last candidate that has an entry."""
    truth = next(filter(None, (re.search(mark, body, re.MULTILINE) for mark in _TRUTH_MARKS)), None)
    candidates = list(re.compile(_TIMELINE_MARK, re.MULTILINE).finditer(body, truth.end() if truth else 0))
    ends = [*(each.start() for each in candidates[1:]), len(body)]
    entry = re.compile(r"^- time: *\S", re.MULTILINE)
    real = [each for each, end in zip(candidates, ends, strict=False) if entry.search(body, each.end(), end)]
    return truth, next(reversed(real or candidates), None)


def parse_page(file: Path, text: str) -> Page:
    document = split(text)
    body = clean(document.body)
    truth, timeline = _markers(body)
    parts = (("header", document.header), ("compiled_truth marker", truth), ("timeline", timeline))
    lacks = [name for name, part in parts if not part]
    conflict = "\n>>>>>>> " in f"\n{text}".partition("\n<<<<<<< ")[2]
    return Page(
        file,
        document.value("id") or one_line(file.stem),
        document.value("title") or "(untitled)",
        document.value("category") or "?",
        document.value("status") or "?",
        document.items("tags"),
        document.value("updated"),
        body[truth.end() if truth else 0 : timeline.start() if timeline else None].strip(),
        _entries(body[timeline.end() :]) if timeline else (),
        "it has a merge conflict" if conflict else f"it has no {lacks[0]}" if lacks else "",
    )


def _entries(text: str) -> tuple[TimelineEntry, ...]:
    entries = []
    for block in text.split("\n- time:")[1:]:
        time, *lines = block.split("\n")
        fields = Document([line.strip() for line in lines], "")
        kind, summary, source = map(fields.value, ("kind", "summary", "source"))
        entries.append(TimelineEntry(unquoted(time), kind, summary, source, fields.items("affects")))
    return tuple(entries)


def links_in(text: str) -> list[str]:
    prose = re.sub(r"`[^`\n]*`", "", "".join(prose_parts(text))) if "[[" in text else ""
    return list(dict.fromkeys(one_line(link) for link in re.findall(r"\[\[([^\[\]|\n]+)\]\]", prose) if link.strip()))


def new_page(page: Page, created: TimelineEntry) -> str:
    fields = [f"{key}: {scalar(getattr(page, key))}" for key in ("id", "title", "category", "status")]
    fields += [f"tags: {listed(page.tags)}"] if page.tags else []
    fields += [f"{key}: {scalar(created.time)}" for key in ("created", "updated")]
    document = Document(fields, f"\n{_TRUTH}\n\n{PLACEHOLDER}\n\n{_TIMELINE}\n\n{created.text}\n")
    return (with_truth(document, page.truth) if page.truth.strip() else document).text


def with_truth(document: Document, truth: str) -> Document:
    start, end = _markers(document.body)
    if not (start and end):
        raise Failure(f"the page has no {'timeline' if start else 'compiled_truth'} marker")
    before, after = document.body[: start.start()], document.body[end.start() :]
    return document._replace(body=f"{before}{_TRUTH}\n{truth.strip()}\n\n\n{after}")


def with_entry(document: Document, entry: TimelineEntry) -> Document:
    """Also brings the legacy markers up to date."""
    body = document.body
    truth, timeline = _markers(body)
    if not timeline:
        raise Failure("the page has no timeline marker")
    for marker, current in ((timeline, _TIMELINE), (truth, _TRUTH)):
        if marker:
            rest = body[marker.end() :]
            rest = re.sub(r"\A\s*\n", "\n", rest) if marker[0].startswith("<!--") else rest
            body = body[: marker.start()] + current + rest
    return document._replace(body=f"{body.rstrip()}\n\n{entry.text}\n")

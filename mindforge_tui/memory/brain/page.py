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

_TRUTH = "<!-- compiled_truth -->"
_TIMELINE = "## Timeline"
_TRUTH_MARK = r"(?m)^<!-- *compiled_truth *-->[ \t]*$"
_LEGACY_TRUTH_MARK = r"(?m)^## compiled_truth[ \t]*$"
_TIMELINE_MARK = r"(?m)^(?:## [Tt]imeline|<!-- *timeline *-->)[ \t]*$"
_ENTRY_MARK = r"(?m)^- time: *\S"
_SUMMARY_UNITS = 140  # of UTF-16, as the `brain` CLI counts


class TimelineEntry(NamedTuple):
    time: str
    kind: str
    summary: str
    source: str = ""
    affects: tuple[str, ...] = ()

    @property
    def text(self) -> str:
        lines = [f"- time: {self.time}", f"  kind: {self.kind}", f"  summary: {scalar(self.summary)}"]
        if one_line(self.source):
            lines.append(f"  source: {scalar(self.source)}")
        if self.affects:
            lines.append(f"  affects: {listed(self.affects)}")
        return "\n".join(lines)


class Page(NamedTuple):
    """The fields are the keys of `brain read-page --json`."""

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
        for entry in reversed(self.timeline):
            if entry.kind == "decision":
                return ""
            if entry.kind == "reversal":
                return entry.summary or "reversed"
        return ""

    @property
    def summary(self) -> str:
        """The start of the truth, for the index."""
        units = self.truth.encode("utf-16-le", "replace")
        start = units[: 2 * _SUMMARY_UNITS].decode("utf-16-le", "ignore")
        stop = re.search(r"\n|。|(?<![A-Za-z0-9_-])\.(?![A-Za-z0-9_-])", start)
        if stop:
            start = start[: stop.end()]
        return start.strip() or self.title


def parse_page(file: Path, text: str) -> Page:
    document = split(text)
    body = clean(document.body)
    truth_marker, timeline_marker = _markers(body)
    truth_start = truth_marker.end() if truth_marker else 0
    truth_end = len(body)
    timeline: tuple[TimelineEntry, ...] = ()
    if timeline_marker:
        truth_end = timeline_marker.start()
        timeline = _entries(body[timeline_marker.end() :])

    why_unreadable = ""
    if has_merge_conflict(text):
        why_unreadable = "it has a merge conflict"
    elif not document.header:
        why_unreadable = "it has no header"
    elif not truth_marker:
        why_unreadable = "it has no compiled_truth marker"
    elif not timeline_marker:
        why_unreadable = "it has no timeline"

    return Page(
        file=file,
        id=document.value("id") or one_line(file.stem),
        title=document.value("title") or "(untitled)",
        category=document.value("category") or "?",
        status=document.value("status") or "?",
        tags=document.items("tags"),
        updated=document.value("updated"),
        truth=body[truth_start:truth_end].strip(),
        timeline=timeline,
        trouble=why_unreadable,
    )


def has_merge_conflict(text: str) -> bool:
    after_opening = f"\n{text}".partition("\n<<<<<<< ")[2]
    return "\n>>>>>>> " in after_opening


def _markers(body: str) -> tuple[re.Match[str] | None, re.Match[str] | None]:
    """Where the truth starts, and where the timeline does."""
    truth = re.search(_TRUTH_MARK, body) or re.search(_LEGACY_TRUTH_MARK, body)
    return truth, _timeline_marker(body, truth.end() if truth else 0)


def _timeline_marker(body: str, start: int) -> re.Match[str] | None:
    """The truth may have headings of its own, so the timeline is the last candidate that has an entry."""
    candidates = list(re.compile(_TIMELINE_MARK).finditer(body, start))
    if not candidates:
        return None
    end = len(body)
    for candidate in reversed(candidates):
        if re.compile(_ENTRY_MARK).search(body, candidate.end(), end):
            return candidate
        end = candidate.start()
    return candidates[-1]


def _entries(text: str) -> tuple[TimelineEntry, ...]:
    entries = []
    for block in text.split("\n- time:")[1:]:
        time, *lines = block.split("\n")
        fields = Document([line.strip() for line in lines], "")
        entry = TimelineEntry(
            time=unquoted(time),
            kind=fields.value("kind"),
            summary=fields.value("summary"),
            source=fields.value("source"),
            affects=fields.items("affects"),
        )
        entries.append(entry)
    return tuple(entries)


def links_in(text: str) -> list[str]:
    """Each `[[link]]` that is not in code, once."""
    if "[[" not in text:
        return []
    prose = re.sub(r"`[^`\n]*`", "", "".join(prose_parts(text)))
    links = re.findall(r"\[\[([^\[\]|\n]+)\]\]", prose)
    return list(dict.fromkeys(one_line(link) for link in links if link.strip()))


def new_page(page: Page, created: TimelineEntry) -> str:
    header = [
        f"id: {scalar(page.id)}",
        f"title: {scalar(page.title)}",
        f"category: {scalar(page.category)}",
        f"status: {scalar(page.status)}",
    ]
    if page.tags:
        header.append(f"tags: {listed(page.tags)}")
    header.append(f"created: {scalar(created.time)}")
    header.append(f"updated: {scalar(created.time)}")
    document = Document(header, f"\n{_TRUTH}\n\n{PLACEHOLDER}\n\n{_TIMELINE}\n\n{created.text}\n")
    if page.truth.strip():
        document = with_truth(document, page.truth)
    return document.text


def with_truth(document: Document, truth: str) -> Document:
    truth_marker, timeline_marker = _markers(document.body)
    if not truth_marker:
        raise Failure("the page has no compiled_truth marker")
    if not timeline_marker:
        raise Failure("the page has no timeline marker")
    before = document.body[: truth_marker.start()]
    after = document.body[timeline_marker.start() :]
    return document._replace(body=f"{before}{_TRUTH}\n{truth.strip()}\n\n\n{after}")


def with_entry(document: Document, entry: TimelineEntry) -> Document:
    """Also brings the legacy markers up to date."""
    truth_marker, timeline_marker = _markers(document.body)
    if not timeline_marker:
        raise Failure("the page has no timeline marker")
    # The later one first, so that the other stays where it was found.
    body = _with_marker(document.body, timeline_marker, _TIMELINE)
    if truth_marker:
        body = _with_marker(body, truth_marker, _TRUTH)
    return document._replace(body=f"{body.rstrip()}\n\n{entry.text}\n")


def _with_marker(body: str, old: re.Match[str], new: str) -> str:
    after = body[old.end() :]
    if old[0].startswith("<!--"):
        after = re.sub(r"\A\s*\n", "\n", after)
    return body[: old.start()] + new + after

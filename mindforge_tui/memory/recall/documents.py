"""Each kind of file as documents for the index."""

import os
import re
import zlib
from pathlib import Path

from mindforge_tui.config.config import Config
from mindforge_tui.config.trust import lies_inside
from mindforge_tui.drift.log import read_drift
from mindforge_tui.drift.slips import ObservedSlips, observed_slips
from mindforge_tui.memory.brain.header import split
from mindforge_tui.memory.brain.page import PLACEHOLDER
from mindforge_tui.memory.brain.place import UNWRITTEN, Brain
from mindforge_tui.memory.brain.read import ROOT, read_page
from mindforge_tui.memory.lessons.store import read_accepted
from mindforge_tui.memory.notes import parse_notes
from mindforge_tui.memory.recall.index import Doc, error_tag
from mindforge_tui.privacy.secrets import redact
from mindforge_tui.projects.hazards import hazards_in
from mindforge_tui.sessions.log import read_log
from mindforge_tui.sessions.session import projects_by_row
from mindforge_tui.storage.journal import Journal
from mindforge_tui.system import clock
from mindforge_tui.system.files import modified, text_or_empty
from mindforge_tui.text.text import cut, one_line

_TITLE_CHARS = 70


def page_docs(brain: Brain, file: Path, project: str) -> list[Doc]:
    page = read_page(brain, file)
    if page.category == ROOT and page.truth.startswith(UNWRITTEN):
        return []
    status = page.status.lower().replace("?", "active")
    if status == "active" and page.reversal:
        status = "reversed"
    text = page.truth.replace(PLACEHOLDER, "").removeprefix(f"# {page.title}\n").strip()
    if status == "reversed":
        text = f"REVERSED: {page.reversal}\nIt said: {text}"
    doc = Doc(
        id=page.id,
        kind=ROOT if page.category == ROOT else "page",
        title=page.title,
        text=text,
        file=str(page.file),
        project=project,
        status=status,
        at=clock.parse(page.updated.replace("T", " ")) or modified(page.file) or 0,
        tags=",".join(page.tags),
        history=" ".join(entry.summary for entry in page.timeline[1:]),
    )
    return [doc]


def note_docs(file: str, home: Path) -> list[Doc]:
    docs = []
    for note in parse_notes(text_or_empty(Path(file)), home):
        docs.append(_untitled("note", note.text, file, str(note.project or ""), at=note.written, line=note.line))
    return docs


def memory_docs(path: Path, project: str) -> list[Doc]:
    if path.name == "MEMORY.md" or path.name.startswith("archive_index_"):
        return []
    document = split(text_or_empty(path))
    heading = re.match(r"\s*#+ (.+)", document.body)
    fallback_title = one_line(heading[1] if heading else path.stem)
    doc = Doc(
        id=path.stem,
        kind="memory",
        title=document.value("description") or document.value("name") or fallback_title,
        text=document.body.strip(),
        file=str(path),
        project=project,
        at=modified(path) or 0,
    )
    return [doc]


def lesson_docs(path: Path, home: Path) -> list[Doc]:
    lesson = read_accepted(path, home)
    if not lesson.text:
        return []
    tags = list(lesson.tags)
    if lesson.signature:
        tags.append(error_tag(lesson.signature))
    doc = _untitled("lesson", lesson.text, lesson.file, lesson.project, at=lesson.at)
    return [doc._replace(id=lesson.id, tags=",".join(tags))]


def hazard_docs(top: Path, file: str, project: str) -> list[Doc]:
    if os.path.islink(file) or not lies_inside(file, top):
        return []
    docs = []
    for hazard in hazards_in(os.path.relpath(file, top), text_or_empty(Path(file))):
        doc = _untitled("hazard", hazard.headline, file, project, line=hazard.line)
        docs.append(doc._replace(id=f"{hazard.file}:{hazard.line}"))
    return docs


def session_docs(config: Config, file: str) -> list[Doc]:
    with Journal(config.state, create=False) as journal:
        projects = projects_by_row(journal)
    docs = []
    for row in read_log(config).newest_first():
        if row.kind == "wrapped":
            text = "\n- ".join((row.focus, *row.bullets))
            docs.append(_untitled("session", text, file, projects.get(row.line, ""), at=row.started))
    return docs


def drift_docs(config: Config, file: str) -> list[Doc]:
    with Journal(config.state, create=False) as journal:
        observed = ObservedSlips(observed_slips(journal))
    docs = []
    for note in read_drift(config):
        slip = observed.take(note.written or 0, "note" if note.corrected_in is None else "correction", note.words)
        project = slip.project if slip else ""
        docs.append(_untitled("drift", note.words, file, project, at=note.written))
    return docs


def _untitled(kind: str, text: str, file: str, project: str, *, at: float | None = None, line: int = 0) -> Doc:
    """Its first line stands for a title, and a checksum for an id."""
    checksum = zlib.crc32(f"{at} {text}".encode("utf-8", "replace"))
    first_line = redact(text).partition("\n")[0]
    return Doc(
        id=f"{kind}-{checksum:08x}",
        kind=kind,
        title=cut(first_line, _TITLE_CHARS),
        text=text,
        file=file,
        line=line,
        project=project,
        at=at or 0,
    )

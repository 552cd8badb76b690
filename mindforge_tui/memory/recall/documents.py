"""Each kind of file as documents. The last argument is the file's name in its source."""

import os
import re
import zlib
from collections.abc import Iterator
from pathlib import Path

from mindforge_tui.config.config import Config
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
from mindforge_tui.storage.journal import Journal
from mindforge_tui.system import clock
from mindforge_tui.system.files import modified, text_or_empty
from mindforge_tui.text.text import cut, one_line

_TITLE_CELLS = 70


def pages(folder: Path, brain: Brain, project: str, name: str) -> Iterator[Doc]:
    page = read_page(brain, folder / name)
    if page.category == ROOT and page.truth.startswith(UNWRITTEN):
        return
    status = page.status.lower().replace("?", "active")
    status = "reversed" if page.reversal and status == "active" else status
    text = page.truth.replace(PLACEHOLDER, "").removeprefix(f"# {page.title}\n").strip()
    at = clock.parse(page.updated.replace("T", " ")) or modified(page.file) or 0
    history = " ".join(entry.summary for entry in page.timeline[1:])
    text = f"REVERSED: {page.reversal}\nIt said: {text}" if status == "reversed" else text
    kind = ROOT if page.category == ROOT else "page"
    yield Doc(page.id, kind, page.title, text, str(page.file), 0, project, status, at, ",".join(page.tags), history)


def _short(kind: str, text: str, file: str, line: int, project: str, at: float | None) -> Doc:
    id = f"{kind}-{zlib.crc32(f'{at} {text}'.encode('utf-8', 'replace')):08x}"
    return Doc(id, kind, cut(redact(text).partition("\n")[0], _TITLE_CELLS), text, file, line, project, "", at or 0)


def notes(config: Config, file: str) -> Iterator[Doc]:
    for note in parse_notes(text_or_empty(Path(file)), config.home):
        yield _short("note", note.text, file, note.line, str(note.project or ""), note.written)


def memory(folder: Path, project: str, name: str) -> Iterator[Doc]:
    if name != "MEMORY.md" and not name.startswith("archive_index_"):
        document = split(text_or_empty(path := folder / name))
        heading = re.match(r"\s*#+ (.+)", document.body)
        title = (
            document.value("description") or document.value("name") or one_line(heading[1] if heading else path.stem)
        )
        yield Doc(path.stem, "memory", title, document.body.strip(), str(path), 0, project, "", modified(path) or 0)


def lessons(folder: Path, home: Path, name: str) -> Iterator[Doc]:
    lesson = read_accepted(folder / name, home)
    tags = ",".join([*lesson.tags, *([error_tag(lesson.signature)] if lesson.signature else [])])
    if lesson.text:
        yield _short("lesson", lesson.text, lesson.file, 0, lesson.project, lesson.at)._replace(id=lesson.id, tags=tags)


def hazards(top: Path, project: str, file: str) -> Iterator[Doc]:
    for hazard in () if os.path.islink(file) else hazards_in(os.path.relpath(file, top), text_or_empty(Path(file))):
        doc = _short("hazard", hazard.headline, file, hazard.line, project, None)
        yield doc._replace(id=f"{hazard.file}:{hazard.line}")


def sessions(config: Config, file: str) -> Iterator[Doc]:
    with Journal(config.state, create=False) as journal:
        projects = dict(journal.rows("SELECT row, path FROM sessions JOIN projects ON projects.id = project"))
    for row in read_log(config).newest_first():
        if row.kind == "wrapped":
            text = "\n- ".join((row.focus, *row.bullets))
            yield _short("session", text, file, 0, projects.get(row.line, ""), row.started)


def drift(config: Config, file: str) -> Iterator[Doc]:
    with Journal(config.state, create=False) as journal:
        seen = ObservedSlips(observed_slips(journal))
    for note in read_drift(config):
        slip = seen.take(note.written or 0, "note" if note.corrected_in is None else "correction", note.words)
        yield _short("drift", note.words, file, 0, slip.project if slip else "", note.written)

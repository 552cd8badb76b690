"""Lessons. A proposal is in the journal; what the person accepted or rejected is in their own files."""

import zlib
from pathlib import Path
from typing import NamedTuple

from mindforge_tui.base.errors import BadInput
from mindforge_tui.config.config import Config
from mindforge_tui.memory.brain.header import Document, listed, scalar, split
from mindforge_tui.memory.lessons.miner import Mined, command_in
from mindforge_tui.projects.renames import names_of
from mindforge_tui.sessions.timestamped_line import split_stamp
from mindforge_tui.storage.journal import Journal
from mindforge_tui.storage.writes import append_lines, edit_text, locked, remove
from mindforge_tui.system import clock
from mindforge_tui.system.files import children, modified, text_or_empty
from mindforge_tui.system.paths import expand, short
from mindforge_tui.text.stems import likeness, stems
from mindforge_tui.text.text import clean, content_lines, one_line

BUILT_IN = "built-in"
# Touched after each distillation, for the dashboard to see: it does not watch the journal.
TOUCHED = ".mindforge-distilled"
_ALIKE = 0.55
_MOST_CITED = 20


class Lesson(NamedTuple):
    id: str
    project: str
    text: str
    signature: str = ""
    miner: str = ""
    at: float = 0.0
    times: int = 1
    status: str = "proposed"  # or accepted, rejected
    cites: tuple[str, ...] = ()
    file: str = ""
    tags: tuple[str, ...] = ()


def lessons_folder(config: Config) -> Path:
    return config.folder / "lessons"


def decisions_file(config: Config) -> Path:
    return config.state / "lesson-decisions.txt"


def read_accepted(path: Path, home: Path) -> Lesson:
    """A file of the person's own needs no header."""
    document = split(text_or_empty(path))
    project, seen = document.value("project"), document.value("seen")
    return Lesson(
        id=one_line(path.stem),
        project=str(expand(project, home)) if project else "",
        text=clean(document.body).strip(),
        signature=document.value("error"),
        at=clock.parse(document.value("accepted")) or modified(path) or 0,
        times=int(seen) if seen.isdecimal() and len(seen) < 9 else 1,
        status="accepted",
        cites=document.items("events"),
        file=str(path),
        tags=document.items("tags"),
    )


def read_lessons(config: Config, journal: Journal) -> list[Lesson]:
    """The inbox first, and there the most often seen."""
    cites: dict[str, list[str]] = {}
    for lesson, event in journal.rows("SELECT lesson, event FROM citations ORDER BY rowid"):
        cites.setdefault(lesson, []).append(event)
    found = {
        row[0]: Lesson(*row)._replace(cites=tuple(cites.get(row[0], ())))
        for row in journal.rows("SELECT * FROM proposals")
    }
    for _, line in content_lines(text_or_empty(decisions_file(config))):
        at, rest = split_stamp(line)
        decision, id, rest, *_ = *rest.split(None, 2), "", "", ""
        if decision not in ("accepted", "rejected", "promoted"):
            continue
        place, _, text = rest.removeprefix("<").partition("> ") if rest.startswith("<") else ("", "", rest)
        known = found.get(id) or Lesson(id, str(expand(place, config.home)) if place else "", text, at=at or 0)
        # One that was accepted and whose file was deleted is not wanted either.
        found[id] = known._replace(status="accepted" if decision == "promoted" else "rejected")
    for path in children(lessons_folder(config), ".md"):
        own = read_accepted(path, config.home)
        known = found.get(own.id, own)
        found[own.id] = own._replace(miner=known.miner, times=max(own.times, known.times), cites=known.cites)
    order = ("proposed", "accepted", "rejected")
    return sorted(
        (each for each in found.values() if each.id and each.text),
        key=lambda e: (order.index(e.status), -e.times, -e.at),
    )


def by_id(lessons: list[Lesson], id: str) -> Lesson:
    matching = [each for each in lessons if each.id == id] or [
        each for each in lessons if id and each.id.startswith(id)
    ]
    if len(matching) != 1:
        raise BadInput(
            f"{len(matching) or 'no'} lessons have the id {one_line(id)}; `mindforge lessons list` shows them"
        )
    return matching[0]


def propose(config: Config, journal: Journal, mined: Mined, miner: str) -> tuple[Lesson, str]:
    """The lesson, and `new`, `strengthened` or nothing. A repeat strengthens the one that is there."""
    names = names_of(config, Path(mined.project)) if mined.project else [""]
    ids = [f"{zlib.crc32(f'{name} {mined.key or mined.text}'.encode()):08x}" for name in names]
    near = [each for each in read_lessons(config, journal) if each.project in names]
    known = next((each for each in near if each.id in ids or _is_reworded(each, mined, miner)), None)
    lesson = known or Lesson(ids[0], mined.project, mined.text, mined.signature, miner, config.now(), 0)
    if new := [event for event in mined.cites if event not in lesson.cites]:
        # Two miners that tell of one occasion have not seen it twice.
        again = lesson.times + (len(new) == len(mined.cites))
        lesson = lesson._replace(times=max(again, mined.times), cites=(*lesson.cites, *new))
        rows = [("INSERT OR IGNORE INTO citations VALUES (?, ?)", (lesson.id, event)) for event in new]
        row = lesson._replace(at=config.now())[:7]
        journal.write_all([("INSERT OR REPLACE INTO proposals VALUES (?, ?, ?, ?, ?, ?, ?)", row), *rows])
    return lesson, "new" if known is None else "strengthened" if new else ""


def _is_reworded(lesson: Lesson, mined: Mined, miner: str) -> bool:
    if miner == BUILT_IN and lesson.miner in (BUILT_IN, ""):
        return lesson.text == mined.text  # its sentences are all alike
    same_error = bool(mined.signature) and mined.signature == lesson.signature
    return likeness(stems(lesson.text), stems(mined.text)) >= (_ALIKE / 3 if same_error else _ALIKE)


def tags_for(lesson: Lesson) -> tuple[str, ...]:
    """A prompt that names the failing command should bring it up; or its program, if that is the wrong one."""
    command = command_in(lesson.text).replace(",", " ")
    program = command.partition(" ")[0]
    is_wrong = "Use `" in lesson.text and program not in lesson.text.rpartition("Use `")[2].rstrip("`.").split()
    return tuple(dict.fromkeys(filter(None, (command, program * is_wrong))))


def accept(config: Config, lesson: Lesson, text: str = "") -> Path:
    """With `text`, in the person's own words."""
    path, body = Path(lesson.file or lessons_folder(config) / f"{lesson.id}.md"), clean(text or lesson.text).strip()
    if not body:
        raise BadInput("a lesson needs its text")
    fields = {"project": short(lesson.project, config.home) if lesson.project else "", "error": lesson.signature}
    fields |= {"accepted": clock.stamp(config.now()), "seen": str(lesson.times)}
    header = [f"{key}: {scalar(value)}" for key, value in fields.items() if value]
    header += [f"events: {listed(lesson.cites[-_MOST_CITED:])}", f"tags: {listed(tags_for(lesson))}"]

    def change(present: str) -> str:
        if present and clean(split(present).body).strip() not in (lesson.text, body):
            raise BadInput("the lesson was also changed on disk; nothing was written")
        return Document(split(present).header if present else header, body).text

    with locked(config.state):
        edit_text(config.state, path, change)
        _decide(config, "accepted", lesson)
    return path


def put_away(config: Config, lesson: Lesson, decision: str = "rejected") -> None:
    """Its words go into the decisions before its file goes."""
    with locked(config.state):
        _decide(config, decision, lesson)
        if lesson.file:
            remove(Path(lesson.file))


def _decide(config: Config, decision: str, lesson: Lesson) -> None:
    place = f"<{short(lesson.project, config.home)}> " if lesson.project else ""
    fields = (clock.stamp(config.now()), decision, lesson.id, one_line(place + lesson.text))
    append_lines(config.state, decisions_file(config), "\t".join(fields))

"""Lessons. A proposal is in the journal; what the person accepted or rejected is in their own files."""

import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from mindforge_tui.base.errors import BadInput
from mindforge_tui.config.config import Config
from mindforge_tui.memory.brain.header import Document, listed, scalar, split
from mindforge_tui.memory.lessons.events import ToolEvent, with_ids
from mindforge_tui.memory.lessons.from_history import PastLesson, Seen, read_past_lessons
from mindforge_tui.memory.lessons.miner import Mined, command_in
from mindforge_tui.memory.lessons.proposals import Proposal, last_seen, read_citations, read_proposals, save_proposal
from mindforge_tui.privacy.secrets import kept_text
from mindforge_tui.projects.renames import names_of
from mindforge_tui.sessions.timestamped_line import split_stamp
from mindforge_tui.storage.journal import Journal
from mindforge_tui.storage.undoable import FileEdit, adding_lines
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
_MOST_READ = 200
_STATUSES = ("proposed", "accepted", "rejected")  # in the order in which they are listed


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
    past: tuple[Seen, ...] = ()  # its evidence in the history, the newest first


def lessons_folder(config: Config) -> Path:
    return config.folder / "lessons"


def decisions_file(config: Config) -> Path:
    return config.state / "lesson-decisions.txt"


def read_accepted(path: Path, home: Path) -> Lesson:
    """A file of the person's own needs no header."""
    document = split(text_or_empty(path))
    seen = document.value("seen")
    is_count = seen.isdecimal() and len(seen) < 9
    return Lesson(
        id=one_line(path.stem),
        project=_full_project(document.value("project"), home),
        text=clean(document.body).strip(),
        signature=document.value("error"),
        at=clock.parse(document.value("accepted")) or modified(path) or 0,
        times=int(seen) if is_count else 1,
        status="accepted",
        cites=document.items("events"),
        file=str(path),
        tags=document.items("tags"),
    )


def read_lessons(config: Config, journal: Journal) -> list[Lesson]:
    """The inbox first, and there the most often seen."""
    lessons = {lesson.id: lesson for lesson in _stored_lessons(config, journal)}
    for past in read_past_lessons(config):
        lesson = _with_history(config, journal, list(lessons.values()), past)
        lessons[lesson.id] = lesson
    return sorted(lessons.values(), key=lambda lesson: (_STATUSES.index(lesson.status), -lesson.times, -lesson.at))


def _with_history(config: Config, journal: Journal, known: list[Lesson], past: PastLesson) -> Lesson:
    """One lesson with its twin from live capture, or with what the person has decided about it."""
    mined = past.mined
    twin = _twin_of(config, known, mined, BUILT_IN)
    if twin is None:
        id = _id_of(mined.key or mined.text, mined.project)
        return Lesson(id, mined.project, mined.text, mined.signature, BUILT_IN, past.at, mined.times, past=past.seen)
    only_live = {event.session for event in cited_events(config, journal, twin) if past.lacks(event)}
    times = mined.times + len(only_live)
    if twin.status != "proposed" or twin.past:
        times = max(times, twin.times)
    return twin._replace(times=times, past=twin.past or past.seen)


def cited_events(config: Config, journal: Journal, lesson: Lesson) -> list[ToolEvent]:
    """The last of those that are still kept, oldest first."""
    cites = lesson.cites[-_MOST_READ:]
    ids = [int(cite) for cite in cites if cite.isascii() and cite.isdecimal() and len(cite) < 18]
    if not ids:
        return []
    # A new journal counts from one again, so a later event with a cited number is not the one that was meant.
    until = max(lesson.at, last_seen(journal, lesson.id)) + clock.MINUTE
    return with_ids(config, journal, ids, until)


def _stored_lessons(config: Config, journal: Journal) -> list[Lesson]:
    """Without those from the history, of which nothing may get into the journal."""
    citations = read_citations(journal)
    lessons = {}
    for proposal in read_proposals(journal):
        cites = tuple(citations.get(proposal.id, ()))
        lessons[proposal.id] = Lesson(**proposal._asdict(), cites=cites)
    for decided in _read_decisions(config):
        known = lessons.get(decided.id, decided)
        lessons[decided.id] = known._replace(status=decided.status)
    for path in children(lessons_folder(config), ".md"):
        accepted = read_accepted(path, config.home)
        known = lessons.get(accepted.id, accepted._replace(cites=()))  # they would be another machine's events
        times = max(accepted.times, known.times)
        lessons[accepted.id] = accepted._replace(miner=known.miner, times=times, cites=known.cites)
    return [lesson for lesson in lessons.values() if lesson.id and lesson.text]


def _read_decisions(config: Config) -> Iterator[Lesson]:
    """A line is `time decision id <project> text`. Each lesson has the status that it has if it has no file."""
    for _, line in content_lines(text_or_empty(decisions_file(config))):
        at, rest = split_stamp(line)
        decision, rest = _split_word(rest)
        if decision not in ("accepted", "rejected", "promoted"):
            continue
        id, text = _split_word(rest)
        place = ""
        if text.startswith("<"):
            place, _, text = text.removeprefix("<").partition("> ")
        # One that was accepted and whose file was deleted is not wanted either.
        status = "accepted" if decision == "promoted" else "rejected"
        yield Lesson(id, _full_project(place, config.home), text, at=at or 0, status=status)


def _split_word(text: str) -> tuple[str, str]:
    """The first word, and the rest."""
    match text.split(None, 1):
        case [word, rest]:
            return word, rest
        case _:
            return text.strip(), ""


def _full_project(written: str, home: Path) -> str:
    if not written:
        return ""
    return str(expand(written, home))


def by_id(lessons: list[Lesson], id: str) -> Lesson:
    """The start of an id is enough."""
    matching = [lesson for lesson in lessons if lesson.id == id]
    if id and not matching:
        matching = [lesson for lesson in lessons if lesson.id.startswith(id)]
    if len(matching) != 1:
        number = len(matching) or "no"
        raise BadInput(f"{number} lessons have the id {one_line(id)}; `mindforge lessons list` shows them")
    return matching[0]


def propose(config: Config, journal: Journal, mined: Mined, miner: str) -> tuple[Lesson, str]:
    """The lesson, and `new`, `strengthened` or nothing. A repeat strengthens the one that is there."""
    twin = _twin_of(config, _stored_lessons(config, journal), mined, miner)
    if twin and set(mined.cites) <= set(twin.cites):
        return twin, ""
    if twin:
        return _strengthen(config, journal, twin, mined), "strengthened"
    id = _id_of(mined.key or mined.text, _names(config, mined.project)[0])
    unseen = Lesson(id, mined.project, mined.text, signature=mined.signature, miner=miner, at=config.now(), times=0)
    return _strengthen(config, journal, unseen, mined), "new"


def _twin_of(config: Config, lessons: list[Lesson], mined: Mined, miner: str) -> Lesson | None:
    names = _names(config, mined.project)
    keys = (mined.key or mined.text, *mined.other_keys)
    ids = {_id_of(key, name) for key in keys for name in names}
    for lesson in lessons:
        if lesson.project in names and (lesson.id in ids or _is_reworded(lesson, mined, miner)):
            return lesson
    return None


def _names(config: Config, project: str) -> list[str]:
    return names_of(config, Path(project)) if project else [""]


def _id_of(key: str, project: str) -> str:
    checksum = zlib.crc32(f"{project} {key}".encode())
    return f"{checksum:08x}"


def _is_reworded(lesson: Lesson, mined: Mined, miner: str) -> bool:
    if miner == BUILT_IN and lesson.miner in (BUILT_IN, ""):
        return lesson.text == mined.text  # its sentences are all alike
    is_same_error = bool(mined.signature) and mined.signature == lesson.signature
    enough = _ALIKE / 3 if is_same_error else _ALIKE
    return likeness(stems(lesson.text), stems(mined.text)) >= enough


def _strengthen(config: Config, journal: Journal, lesson: Lesson, mined: Mined) -> Lesson:
    newly_cited = [event for event in mined.cites if event not in lesson.cites]
    times = lesson.times
    # Two miners that tell of one occasion have not seen it twice.
    if len(newly_cited) == len(mined.cites):
        times += 1
    lesson = lesson._replace(times=max(times, mined.times), cites=(*lesson.cites, *newly_cited))
    proposal = Proposal(
        id=lesson.id,
        project=lesson.project,
        text=lesson.text,
        signature=lesson.signature,
        miner=lesson.miner,
        at=config.now(),
        times=lesson.times,
    )
    save_proposal(journal, proposal, newly_cited)
    return lesson


def tags_for(lesson: Lesson) -> tuple[str, ...]:
    """A prompt that names the failing command should bring it up; or its program, if that is the wrong one."""
    command = command_in(lesson.text).replace(",", " ")
    program = command.partition(" ")[0]
    tags = [command]
    _, has_advice, advice = lesson.text.rpartition("Use `")
    if has_advice and program not in advice.rstrip("`.").split():
        tags.append(program)
    return tuple(tag for tag in dict.fromkeys(tags) if tag)


def accept(config: Config, lesson: Lesson, text: str = "") -> Path:
    """With `text`, in the person's own words."""
    path = Path(lesson.file or lessons_folder(config) / f"{lesson.id}.md")
    body = _body(lesson, text)
    if not body:
        raise BadInput("a lesson needs its text")

    def change(present: str) -> str:
        if not present:
            return Document(_header_for(config, lesson), body).text
        on_disk = split(present)
        if clean(on_disk.body).strip() not in (lesson.text, body):
            raise BadInput("the lesson was also changed on disk; nothing was written")
        return Document(on_disk.header, body).text

    with locked(config.state):
        edit_text(config.state, path, change)
        _write_decision(config, "accepted", lesson)
    return path


def accepting(config: Config, lesson: Lesson, text: str = "") -> list[FileEdit]:
    """As `accept` does for one that waits, in steps that can be undone. Its file comes first."""
    path = lessons_folder(config) / f"{lesson.id}.md"
    document = Document(_header_for(config, lesson), _body(lesson, text))
    decision = adding_lines(decisions_file(config), [_decision_line(config, "accepted", lesson)])
    return [FileEdit(str(path), "", document.text), decision]


def _body(lesson: Lesson, own_words: str) -> str:
    if own_words:
        return kept_text(own_words)
    return clean(lesson.text).strip()


def _header_for(config: Config, lesson: Lesson) -> list[str]:
    header = []
    if lesson.project:
        header.append(f"project: {scalar(short(lesson.project, config.home))}")
    if lesson.signature:
        header.append(f"error: {scalar(lesson.signature)}")
    return [
        *header,
        f"accepted: {scalar(clock.stamp(config.now()))}",
        f"seen: {lesson.times}",
        f"events: {listed(lesson.cites[-_MOST_CITED:])}",
        f"tags: {listed(tags_for(lesson))}",
    ]


def put_away(config: Config, lesson: Lesson, decision: str = "rejected") -> None:
    """Its words go into the decisions before its file goes."""
    with locked(config.state):
        _write_decision(config, decision, lesson)
        if lesson.file:
            remove(Path(lesson.file))


def _write_decision(config: Config, decision: str, lesson: Lesson) -> None:
    append_lines(config.state, decisions_file(config), _decision_line(config, decision, lesson))


def _decision_line(config: Config, decision: str, lesson: Lesson) -> str:
    text = lesson.text
    if lesson.project:
        text = f"<{short(lesson.project, config.home)}> {text}"
    fields = (clock.stamp(config.now()), decision, lesson.id, one_line(text))
    return "\t".join(fields)

"""The lessons that wait, as items of the inbox."""

from mindforge_tui.config.config import Config
from mindforge_tui.memory.lessons.events import with_ids
from mindforge_tui.memory.lessons.store import Lesson, read_lessons
from mindforge_tui.storage.journal import Journal
from mindforge_tui.suggestions.suggestion import Evidence, Suggestion

_MOST_CITED = 12
_DOES = "Tells the assistant this when the same error comes up again."


def waiting_lessons(config: Config, journal: Journal) -> list[Suggestion]:
    lessons = [lesson for lesson in read_lessons(config, journal) if lesson.status == "proposed"]
    return [_as_suggestion(lesson, _evidence_of(config, journal, lesson)) for lesson in lessons]


def _as_suggestion(lesson: Lesson, evidence: list[Evidence]) -> Suggestion:
    projects = [lesson.project] if lesson.project else []
    return Suggestion(lesson.id, "lesson", lesson.text, _DOES, projects, evidence, lesson.times, worth=lesson.times / 2)


def _evidence_of(config: Config, journal: Journal, lesson: Lesson) -> list[Evidence]:
    ids = [int(cite) for cite in lesson.cites[-_MOST_CITED:] if cite.isascii() and cite.isdecimal() and len(cite) < 18]
    events = with_ids(config, journal, ids, until=config.now())
    return [Evidence(event.session, event.text, event.at) for event in reversed(events)]

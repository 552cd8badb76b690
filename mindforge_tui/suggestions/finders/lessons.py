"""Mining the history for lessons, and the lessons that wait as items of the inbox."""

import os
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from mindforge_tui.config.config import Config
from mindforge_tui.history.done import done_in
from mindforge_tui.memory.lessons.events import ToolEvent
from mindforge_tui.memory.lessons.from_history import PastLesson, Seen, save_past_lessons
from mindforge_tui.memory.lessons.miner import Learned, mine_recurring
from mindforge_tui.memory.lessons.store import Lesson, accept, cited_events, read_lessons
from mindforge_tui.projects.locate import locate
from mindforge_tui.sessions.marks import safe_id
from mindforge_tui.storage.journal import Journal
from mindforge_tui.suggestions.past import Past
from mindforge_tui.suggestions.suggestion import Evidence, Suggestion
from mindforge_tui.text.text import one_line

_MOST_CITED = 12
_WITH_ITS_ERROR = "Tells the assistant this when the same error comes up again."
_WITH_A_PROMPT = "Tells the assistant this when a prompt matches it."


def find_lessons(past: Past) -> list[Suggestion]:
    """Returns none: they are kept with the other lessons, and come to the inbox with those."""
    lessons = [_as_past_lesson(learned) for learned in mine_recurring(_events_by_session(past))]
    if past.history.failure:
        return []
    save_past_lessons(past.config, lessons)
    if lessons and past.config.settings.auto_accept:
        _accept_all(past.config)
    return []


def _events_by_session(past: Past) -> Iterator[list[ToolEvent]]:
    project_for = cache(_as_captured)
    for session in reversed(past.sessions):
        if not (session.commands and session.project):
            continue
        rows = done_in(past.history, session.number)
        if all(row.outcome != "failed" for row in rows):
            continue
        place = (session.id, project_for(session.project))
        yield [ToolEvent(0, row.at, *place, row.kind, row.text, row.outcome, row.error, row.signature) for row in rows]


def _as_captured(project: str) -> str:
    """Live capture gives no project to a folder outside any repository, and lessons are looked up in that way."""
    return "" if os.path.isdir(project) and locate(Path(project)) is None else project


def _as_past_lesson(learned: Learned) -> PastLesson:
    newest_first = sorted(set(learned.events), key=lambda event: (-event.at, event.failed, event.text))
    sessions = list(dict.fromkeys(event.session for event in newest_first))[:_MOST_CITED]
    cited = [event for event in newest_first if event.session in sessions]
    seen = [Seen(event.session, event.text, event.at, one_line(event.said), event.outcome) for event in cited]
    return PastLesson(learned.mined._replace(cites=()), tuple(seen))


def _accept_all(config: Config) -> None:
    with Journal(config.state, create=False) as journal:
        lessons = read_lessons(config, journal)
    for lesson in lessons:
        if lesson.past and lesson.status == "proposed":
            accept(config, lesson)


def waiting_lessons(config: Config, journal: Journal) -> list[Suggestion]:
    lessons = [lesson for lesson in read_lessons(config, journal) if lesson.status == "proposed"]
    return [_as_suggestion(lesson, _evidence_of(config, journal, lesson)) for lesson in lessons]


def _as_suggestion(lesson: Lesson, evidence: list[Evidence]) -> Suggestion:
    projects = [lesson.project] if lesson.project else []
    does = _WITH_ITS_ERROR if lesson.signature else _WITH_A_PROMPT
    return Suggestion(lesson.id, "lesson", lesson.text, does, projects, evidence, lesson.times, worth=lesson.times / 2)


def _evidence_of(config: Config, journal: Journal, lesson: Lesson) -> list[Evidence]:
    events = cited_events(config, journal, lesson)
    captured = [Evidence(event.session, event.text, event.at, event.outcome) for event in events]
    sessions = {each.session for each in captured}
    only_past = [seen for seen in lesson.past if safe_id(seen.session) not in sessions]
    past = [Evidence(seen.session, seen.text, seen.at, seen.outcome) for seen in only_past]
    return sorted([*reversed(captured), *past], key=lambda each: -each.at)[:_MOST_CITED]

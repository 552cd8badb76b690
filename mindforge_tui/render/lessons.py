"""Lessons and captured events, as lines and as JSON."""

from collections.abc import Sequence
from typing import Any

from mindforge_tui.memory.lessons.commands import still_failing
from mindforge_tui.memory.lessons.events import ToolEvent, summary_of
from mindforge_tui.memory.lessons.store import Lesson
from mindforge_tui.render.data import moment
from mindforge_tui.render.lines import Line, TextStyle, blocks, line, section
from mindforge_tui.system import clock
from mindforge_tui.system.paths import project_name
from mindforge_tui.text.text import one_line

Evidence = Sequence[tuple[str, str]]

_MOST_COMMANDS = 15
_EXPIRED = line(("    its events have expired", "dim"))


def about(lesson: Lesson, text_style: TextStyle) -> str:
    status = lesson.status
    if status == "accepted" and not lesson.file:
        status = "promoted"
    return text_style.join(status, project_name(lesson.project), f"seen {lesson.times}x", lesson.miner)


def lesson_line(lesson: Lesson, text_style: TextStyle) -> Line:
    return line((lesson.id, "accent"), f"  {one_line(lesson.text)}", (f"  ({about(lesson, text_style)})", "dim"))


def evidence_lines(evidence: Evidence) -> list[Line]:
    lines = [line((f"    {when}  ", "dim"), text) for when, text in evidence]
    return lines or [_EXPIRED]


def lesson_data(lesson: Lesson, evidence: Evidence = ()) -> dict[str, Any]:
    return {
        "id": lesson.id,
        "status": lesson.status,
        "text": lesson.text,
        "times": lesson.times,
        "project": lesson.project or None,
        "miner": lesson.miner or None,
        "file": lesson.file or None,
        "events": list(map(_number_or_text, lesson.cites)),
        "evidence": [{"at": when, "text": text} for when, text in evidence],
    }


def _number_or_text(cited: str) -> int | str:
    if cited.isascii() and cited.isdecimal():
        return int(cited)
    return cited


def event_line(event: ToolEvent) -> Line:
    without_year = clock.stamp(event.at)[5:]
    return line((f"  {without_year}  ", "dim"), (event.said, "warn" if event.failed else ""))


def event_data(event: ToolEvent) -> dict[str, Any]:
    return {
        "id": event.id or None,
        "at": moment(event.at),
        "session": event.session or None,
        "project": event.project or None,
        "kind": event.kind or None,
        "text": event.text or None,
        "outcome": event.outcome or None,
        "error": event.error or None,
    }


def activity_lines(events: list[ToolEvent]) -> list[Line]:
    """What a session did, for its detail."""
    if not events:
        return []
    failing = still_failing(events)[:_MOST_COMMANDS]
    others = [event for event in events if event.kind == "command" and event not in failing]
    others_heading = "Other commands" if failing else "Last commands"
    return blocks(
        section("Did", [line(f"  {summary_of(events)}")]),
        section("Still failing", list(map(event_line, failing))),
        section(others_heading, list(map(event_line, others[-_MOST_COMMANDS:]))),
    )

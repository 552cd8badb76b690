"""Lessons, events and the state of distillation, as lines and as JSON."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from mindforge_tui.memory.lessons.commands import still_failing
from mindforge_tui.memory.lessons.events import ToolEvent, summary_of
from mindforge_tui.memory.lessons.store import Lesson
from mindforge_tui.render.data import moment
from mindforge_tui.render.lines import Line, TextStyle, blocks, line, title
from mindforge_tui.system import clock
from mindforge_tui.text.text import one_line

Evidence = Sequence[tuple[str, str]]

_MOST_COMMANDS = 15


def about(lesson: Lesson, text_style: TextStyle) -> str:
    status = "promoted" if lesson.status == "accepted" and not lesson.file else lesson.status
    return text_style.join(status, Path(lesson.project).name, f"seen {lesson.times}x", lesson.miner)


def lesson_line(lesson: Lesson, text_style: TextStyle) -> Line:
    return line((lesson.id, "accent"), f"  {one_line(lesson.text)}", (f"  ({about(lesson, text_style)})", "dim"))


def evidence_lines(evidence: Evidence) -> list[Line]:
    lines = [line((f"    {when}  ", "dim"), said) for when, said in evidence]
    return lines or [line(("    its events have expired", "dim"))]


def lesson_detail(lesson: Lesson, evidence: Evidence, text_style: TextStyle) -> list[Line]:
    text = [title(each) for each in lesson.text.split("\n")]
    rows = [each for when, said in evidence for each in (line((when, "dim")), line(f"  {said}"))]
    return blocks(
        [*text, line((about(lesson, text_style), "accent"))], [title("Evidence"), *(rows or evidence_lines(()))]
    )


def lesson_data(lesson: Lesson, evidence: Evidence = ()) -> dict[str, Any]:
    return {
        **{key: getattr(lesson, key) for key in ("id", "status", "text", "times")},
        **{key: getattr(lesson, key) or None for key in ("project", "miner", "file")},
        "events": [int(each) if each.isascii() and each.isdecimal() else each for each in lesson.cites],
        "evidence": [{"at": when, "text": said} for when, said in evidence],
    }


def event_line(event: ToolEvent) -> Line:
    return line((f"  {clock.stamp(event.at)[5:]}  ", "dim"), (event.said, "warn" if event.failed else ""))


def event_data(event: ToolEvent) -> dict[str, Any]:
    shown = {key: value or None for key, value in event._asdict().items() if key not in ("signature", "mined")}
    return {**shown, "at": moment(event.at)}


def activity_lines(events: list[ToolEvent]) -> list[Line]:
    """For a session's detail."""
    failing = still_failing(events)[:_MOST_COMMANDS]
    commands = [event for event in events if event.kind == "command" and event not in failing]
    return blocks(
        [title("Did"), line(f"  {summary_of(events)}")] if events else [],
        [title("Still failing"), *map(event_line, failing)] if failing else [],
        [title("Other commands" if failing else "Last commands"), *map(event_line, commands[-_MOST_COMMANDS:])]
        if commands
        else [],
    )

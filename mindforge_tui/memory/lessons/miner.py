"""The built-in miner. Pure: events in, lessons out. A lesson comes only from the event that completes it."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

from mindforge_tui.memory.lessons.commands import (
    as_run,
    is_looking,
    is_ordinary,
    is_variant,
    is_work,
    is_wrong_call,
    shape_of,
    words_of,
)
from mindforge_tui.memory.lessons.events import UNMINED, ToolEvent
from mindforge_tui.text.text import cut, some

RELATED = 3
_TRIES = 5
_MOST_BETWEEN = 40
_MOST_STEPS = 3
_SHOWN_CHARS = 120
_SOURCE = (".py", ".js", ".jsx", ".ts", ".tsx", ".go", ".rs", ".java", ".kt", ".c", ".h", ".cpp", ".cs", ".rb", ".php")


class Mined(NamedTuple):
    key: str  # the same for the same lesson; empty for a model's, which is known by its words
    project: str
    text: str
    signature: str
    cites: tuple[str, ...]
    times: int = 1


# For a failure, the events of each other session that had its error.
Elsewhere = Callable[[ToolEvent], list[list[ToolEvent]]]


def has_enough(events: list[ToolEvent]) -> bool:
    """Of a session that is still open: three new events about one thing."""
    new = [event for event in events if event.mined == UNMINED and not is_looking(event.text)]
    # A failure, what was done about it and the run after it are related, whatever their words.
    if any(event.failed and at + RELATED <= len(new) for at, event in enumerate(new)):
        return True
    topics: Counter[str] = Counter()
    for event in new:
        topics.update({*words_of(event.text)[:3], event.signature} - {"", "&&", "cd"})
    return max(topics.values(), default=0) >= RELATED


def mine(events: list[ToolEvent], elsewhere: Elsewhere) -> Iterator[Mined]:
    """`events` are one session's."""
    for failure, after in _last_failures(events):
        success = _variant_after(failure, after)
        if success:
            if success.mined == UNMINED:
                yield _use_instead(failure, success)
        elif failure.error and not is_ordinary(failure):
            lesson = _recurring(failure, after, elsewhere)
            if lesson:
                yield lesson


def command_in(text: str) -> str:
    """The command that one of these lessons is about, as a pattern; empty for any other text."""
    if not text.startswith("`") or text.count("`") < 2:
        return ""
    command = text.split("`")[1]
    return " ".join(shape_of(command).split()[:2])


def _last_failures(events: list[ToolEvent]) -> Iterator[tuple[ToolEvent, list[ToolEvent]]]:
    """Each failure, with the work soon after it. Of several tries at one command in a row, only the last."""
    work = [event for event in events if is_work(event)]
    for at, event in enumerate(work):
        if not event.failed:
            continue
        after = work[at + 1 : at + _MOST_BETWEEN]
        _, again = _until_next_try(event, after)
        fails_again = again is not None and again.failed and again.signature == event.signature
        if not fails_again:
            yield event, after


def _until_next_try(failure: ToolEvent, after: list[ToolEvent]) -> tuple[list[ToolEvent], ToolEvent | None]:
    """What came before the same command was run again, and that run if there was one."""
    for at, event in enumerate(after):
        if _is_same_command(event, failure):
            return after[:at], event
    return after, None


def _is_same_command(one: ToolEvent, other: ToolEvent) -> bool:
    return one.kind == other.kind == "command" and as_run(one.text) == as_run(other.text)


def _variant_after(failure: ToolEvent, after: list[ToolEvent]) -> ToolEvent | None:
    tries = 0
    for event in after:
        worked = event.outcome == "ok"
        if event.kind == "command":
            tries += 1
            if worked and is_variant(failure, event):
                return event
        if tries >= _TRIES:
            return None
        # After an edit or another step, it may be that which helped.
        if worked and (_is_same_command(event, failure) or not is_wrong_call(failure)):
            return None
    return None


def _use_instead(failure: ToolEvent, success: ToolEvent) -> Mined:
    return Mined(
        key=f"{shape_of(failure.text)} -> {shape_of(success.text)}",
        project=failure.project,
        text=f"`{_shown(failure)}` fails here{_because(failure)}. Use `{_shown(success)}`.",
        signature=failure.signature,
        cites=_ids(failure, success),
    )


class _Fix(NamedTuple):
    steps: list[ToolEvent]  # what was done after a failure
    rerun: ToolEvent  # the same command, without that error


def _fix_of(failure: ToolEvent, after: list[ToolEvent]) -> _Fix | None:
    between, rerun = _until_next_try(failure, after)
    steps = [event for event in between if event.outcome == "ok"]
    if rerun is None or not steps:
        return None
    if rerun.outcome == "ok" or (rerun.failed and is_ordinary(rerun)):
        return _Fix(steps, rerun)
    return None


def _recurring(failure: ToolEvent, after: list[ToolEvent], elsewhere: Elsewhere) -> Mined | None:
    """An error that other sessions had too, and what ended it."""
    fix_here = _fix_of(failure, after)
    completing = fix_here.rerun if fix_here else failure
    if completing.mined != UNMINED:
        return None
    sessions = elsewhere(failure)
    if not sessions:
        return None
    occasions = [(failure, after), *_first_in_each(sessions, failure.signature)]
    fixes = list(filter(None, (_fix_of(*occasion) for occasion in occasions)))
    if not fixes:
        return None
    shortest = min(fixes, key=lambda fix: len(fix.steps))
    steps = _steps_that_mattered(shortest, fixes)
    remedy = _remedy(steps)
    if not remedy:
        return None
    failures = [event for event, _ in occasions]
    return Mined(
        key=failure.signature,
        project=failure.project,
        text=f"`{_shown(failure)}` keeps failing{_because(failure)}. It ended after {remedy}.",
        signature=failure.signature,
        cites=_ids(*failures, *steps, shortest.rerun),
        times=len(failures),
    )


def _first_in_each(sessions: list[list[ToolEvent]], signature: str) -> Iterator[tuple[ToolEvent, list[ToolEvent]]]:
    """Each session's first failure with that signature, with the work soon after it."""
    for events in sessions:
        for failure, after in _last_failures(events):
            if failure.signature == signature:
                yield failure, after
                break


def _steps_that_mattered(shortest: _Fix, fixes: list[_Fix]) -> list[ToolEvent]:
    """What most fixes have in common, or else all of the shortest."""
    counts: Counter[tuple[str, str]] = Counter()
    for fix in fixes:
        counts.update({(step.kind, _shown(step)) for step in fix.steps})
    most = max(counts.values())
    common = [step for step in shortest.steps if counts[step.kind, _shown(step)] == most]
    return common or shortest.steps


def _remedy(steps: list[ToolEvent]) -> str:
    """Empty when only source code was edited: that is the work itself."""
    commands = list(dict.fromkeys(f"`{_shown(step)}`" for step in steps if step.kind == "command"))
    if commands:
        return f"running {', then '.join(commands[-_MOST_STEPS:])}"
    files = list(dict.fromkeys(step.text for step in steps if step.kind == "edit"))
    if all(file.endswith(_SOURCE) for file in files):
        return ""
    return f"editing {some(files, _MOST_STEPS)}"


def _shown(event: ToolEvent) -> str:
    return cut(" ".join(words_of(event.text)), _SHOWN_CHARS)


def _because(failure: ToolEvent) -> str:
    first_line = failure.error.partition("\n")[0]
    if not first_line:
        return ""
    return f" ({cut(first_line, _SHOWN_CHARS)})"


def _ids(*events: ToolEvent) -> tuple[str, ...]:
    return tuple(str(id) for id in sorted({event.id for event in events}))

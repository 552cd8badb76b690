"""Each failure of one session, with what was then done about it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mindforge_tui.history.error_lines import UNMATCHED_GLOB
from mindforge_tui.memory.lessons.commands import as_run, is_ordinary, is_work, is_wrong_call
from mindforge_tui.memory.lessons.events import ToolEvent
from mindforge_tui.memory.lessons.ways import (
    Way,
    bare_check_of,
    is_meant_as_a_pattern,
    is_wrong_route,
    other_runner,
    trap_of,
    way_between,
)

_TRIES = 5
_MOST_BETWEEN = 60
_NEVER_RAN = r"permission for this action|doesn't want to proceed|mindforge (?:refused|held)"


class Fix(NamedTuple):
    steps: list[ToolEvent]  # what was done after a failure
    rerun: ToolEvent  # the same command, without that error


class Occasion(NamedTuple):
    failure: ToolEvent
    trap: str
    way: Way | None = None
    fix: Fix | None = None


def occasions_in(events: list[ToolEvent]) -> Iterator[Occasion]:
    """Of several tries at one command in a row, only the last. Ordinary work gives none."""
    for at, failure in enumerate(events):
        if not failure.failed or re.search(_NEVER_RAN, failure.error, re.IGNORECASE):
            continue
        occasion = _occasion_of(failure, events[at + 1 : at + _MOST_BETWEEN])
        if occasion:
            yield occasion


def _occasion_of(failure: ToolEvent, after: list[ToolEvent]) -> Occasion | None:
    if failure.signature == UNMATCHED_GLOB:  # it stops a look as it stops any work
        way = _way_after(failure, after)
        return Occasion(failure, UNMATCHED_GLOB, way) if way or not is_meant_as_a_pattern(failure) else None
    check = bare_check_of(failure)
    if (is_ordinary(failure) and not check) or not is_work(failure):
        return None
    between, rerun = _until_next_try(failure, after)
    if rerun and rerun.failed and rerun.signature == failure.signature:
        return None
    way = _way_after(failure, between)
    if check and not way:
        way = _script_after(failure, check, between)
    if way:
        return Occasion(failure, trap_of(failure), way)
    if is_ordinary(failure):
        return None
    return Occasion(failure, trap_of(failure), fix=_fix_of(between, rerun))


def _until_next_try(failure: ToolEvent, after: list[ToolEvent]) -> tuple[list[ToolEvent], ToolEvent | None]:
    """What came before the same command was run again, and that run if there was one."""
    command = as_run(failure.text)
    for at, event in enumerate(after):
        if event.kind == "command" and as_run(event.text) == command:
            return after[:at], event
    return after, None


def _way_after(failure: ToolEvent, after: list[ToolEvent]) -> Way | None:
    is_in_the_call = is_wrong_call(failure) or is_wrong_route(failure) or failure.signature == UNMATCHED_GLOB
    tries = 0
    for event in after:
        worked = event.outcome == "ok"
        way = way_between(failure, event) if event.kind == "command" and _got_past(failure, event) else None
        if way and (worked or is_in_the_call):
            return way
        if not is_work(event):
            continue
        tries += event.kind == "command"
        # After an edit or another step, it may be that which helped.
        if tries >= _TRIES or (worked and not is_in_the_call):
            return None
    return None


def _got_past(failure: ToolEvent, event: ToolEvent) -> bool:
    """A run that gets as far as a red test was called in the right way."""
    return event.outcome == "ok" or (event.failed and is_wrong_call(failure) and is_ordinary(event))


def _script_after(failure: ToolEvent, check: str, after: list[ToolEvent]) -> Way | None:
    for event in after[:_TRIES]:
        if event.outcome != "ok":
            continue
        way = other_runner(failure, check, event) if event.kind == "command" else None
        if way or is_work(event):
            return way
    return None


def _fix_of(between: list[ToolEvent], rerun: ToolEvent | None) -> Fix | None:
    if rerun is None or not (rerun.outcome == "ok" or (rerun.failed and is_ordinary(rerun))):
        return None
    return Fix([event for event in between if event.outcome == "ok" and is_work(event)], rerun)

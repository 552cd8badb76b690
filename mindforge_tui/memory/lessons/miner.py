"""The built-in miner. Pure: events in, lessons out. A lesson comes only from the event that completes it."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

from mindforge_tui.memory.lessons.commands import (
    as_run,
    is_looking,
    is_ordinary,
    is_variant,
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
_SOURCE = (".py", ".js", ".jsx", ".ts", ".tsx", ".go", ".rs", ".java", ".kt", ".c", ".h", ".cpp", ".cs", ".rb", ".php")


class Mined(NamedTuple):
    key: str  # the same for the same lesson; empty for a model's, which is known by its words
    project: str
    text: str
    signature: str
    cites: tuple[str, ...]
    times: int = 1


def has_enough(events: list[ToolEvent]) -> bool:
    """Of a session that is still open: three new events about one thing."""
    new = [event for event in events if event.mined == UNMINED and not is_looking(event.text)]
    about = Counter(word for event in new for word in {*words_of(event.text)[:3], event.signature} - {"", "&&", "cd"})
    # A failure, what was done about it and the run after it are related, whatever their words.
    mended = any(event.failed and at + RELATED <= len(new) for at, event in enumerate(new))
    return mended or max(about.values(), default=0) >= RELATED


def mine(events: list[ToolEvent], elsewhere: Callable[[ToolEvent], list[list[ToolEvent]]]) -> Iterator[Mined]:
    """`events` are one session's. `elsewhere` gives the other sessions that had a failure's error."""
    work = [event for event in events if event.kind == "edit" or not is_looking(event.text)]
    for at, failure in _last_failures(work):
        if (success := _variant_after(work, at)) is not None:
            if success.mined == UNMINED:
                text = f"`{_shown(failure)}` fails here{_because(failure)}. Use `{_shown(success)}`."
                key = f"{shape_of(failure.text)} -> {shape_of(success.text)}"
                yield Mined(key, failure.project, text, failure.signature, _ids(failure, success))
        elif not is_ordinary(failure) and failure.error:
            yield from _recurring(work, at, elsewhere)


def _last_failures(work: list[ToolEvent]) -> Iterator[tuple[int, ToolEvent]]:
    """Of several tries at one command in a row, only the last."""
    for at, event in enumerate(work):
        again = (
            next((each for each in work[at + 1 : at + _MOST_BETWEEN] if _same(each, event)), None)
            if event.failed
            else None
        )
        if event.failed and not (again and again.failed and again.signature == event.signature):
            yield at, event


def _same(one: ToolEvent, other: ToolEvent) -> bool:
    return one.kind == other.kind == "command" and as_run(one.text) == as_run(other.text)


def _variant_after(work: list[ToolEvent], at: int) -> ToolEvent | None:
    failure, tries = work[at], 0
    for event in work[at + 1 : at + _MOST_BETWEEN]:
        tries += event.kind == "command"
        if event.outcome == "ok" and event.kind == "command" and is_variant(failure, event):
            return event
        # After an edit or another step, it may be that which helped.
        if tries >= _TRIES or (event.outcome == "ok" and (_same(event, failure) or not is_wrong_call(failure))):
            break
    return None


def _ending(work: list[ToolEvent], at: int) -> list[ToolEvent]:
    """What was done between a failure and the same command's success, then that success."""
    for end, event in enumerate(work[at + 1 : at + _MOST_BETWEEN], at + 1):
        if _same(event, work[at]):
            steps = [each for each in work[at + 1 : end] if each.outcome == "ok"]
            gone = event.outcome == "ok" or (event.failed and is_ordinary(event))
            return [*steps, event] if steps and gone else []
    return []


def _recurring(
    work: list[ToolEvent], at: int, elsewhere: Callable[[ToolEvent], list[list[ToolEvent]]]
) -> Iterator[Mined]:
    failure, own = work[at], _ending(work, at)
    if (own[-1] if own else failure).mined != UNMINED or not (others := elsewhere(failure)):
        return
    endings, failures = [own] if own else [], [failure]
    for events in others:
        its = [event for event in events if event.kind == "edit" or not is_looking(event.text)]
        project_index = [place for place, event in _last_failures(its) if event.signature == failure.signature]
        failures += [its[place] for place in project_index[:1]]
        endings += filter(None, (_ending(its, place) for place in project_index[:1]))
    if not endings:
        return
    # What the endings have in common is what mattered.
    counts = Counter(step for ending in endings for step in {(each.kind, _shown(each)) for each in ending[:-1]})
    ending = min(endings, key=len)
    steps = [each for each in ending[:-1] if counts[each.kind, _shown(each)] == max(counts.values())] or ending[:-1]
    commands = list(dict.fromkeys(f"`{_shown(each)}`" for each in steps if each.kind == "command"))[-_MOST_STEPS:]
    files = list(dict.fromkeys(each.text for each in steps if each.kind == "edit"))
    if not commands and all(file.endswith(_SOURCE) for file in files):
        return  # the work itself
    did = f"running {', then '.join(commands)}" if commands else f"editing {some(files, _MOST_STEPS)}"
    text = f"`{_shown(failure)}` keeps failing{_because(failure)}. It ended after {did}."
    cited = _ids(*failures, *steps, ending[-1])
    yield Mined(failure.signature, failure.project, text, failure.signature, cited, len(failures))


def _shown(event: ToolEvent) -> str:
    return cut(" ".join(words_of(event.text)), 120)


def _because(failure: ToolEvent) -> str:
    first = failure.error.partition("\n")[0]
    return f" ({cut(first, 120)})" if first else ""


def _ids(*events: ToolEvent) -> tuple[str, ...]:
    return tuple(str(id) for id in sorted({event.id for event in events}))


def command_in(text: str) -> str:
    """The command that one of these lessons is about, as a pattern; empty for any other text."""
    return " ".join(shape_of(text.split("`")[1]).split()[:2]) if text.startswith("`") and text.count("`") > 1 else ""

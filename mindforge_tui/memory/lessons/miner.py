"""The built-in miner, for live capture and for the history. Pure: events in, lessons out."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from mindforge_tui.history.error_lines import UNMATCHED_GLOB
from mindforge_tui.memory.lessons.commands import as_typed, is_looking, is_wrong_call, shape_of, steps_of, words_of
from mindforge_tui.memory.lessons.events import UNMINED, ToolEvent
from mindforge_tui.memory.lessons.occasions import Fix, Occasion, occasions_in
from mindforge_tui.memory.lessons.ways import Way, is_wrong_route
from mindforge_tui.text.text import cut, one_line, some

RELATED = 3
_MOST_STEPS = 3
_SHOWN_CHARS = 120
_PROSE_CHARS = 60
_SOURCE = (
    *(".py", ".js", ".jsx", ".mjs", ".ts", ".tsx", ".vue", ".svelte", ".css", ".html", ".md", ".go", ".rs", ".java"),
    *(".kt", ".swift", ".c", ".h", ".cpp", ".cs", ".rb", ".php", ".ex", ".dart", ".sh"),
)
# They come between a failure and the next run whatever it was that helped.
_ROUTINE = r"git (?:add|commit|stash|push)\b|gh |.*\b(?:tests?|pytest|vitest|jest|lint|typecheck|tsc|vet|check)\b"
_REPAIRS = r"\b(?:fix|write|install|migrate|up)\b"
_QUOTING = " zsh takes `?`, `*` and brackets for a pattern, so quote any word that has them."


class Mined(NamedTuple):
    key: str  # the same for the same lesson; empty for a model's, which is known by its words
    project: str
    text: str
    signature: str
    cites: tuple[str, ...]
    times: int = 1
    other_keys: tuple[str, ...] = ()  # under which it may have been stored or decided


class Learned(NamedTuple):
    mined: Mined
    events: list[ToolEvent]  # that show it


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
    """`events` are one session's. A lesson comes only from the event that completes it."""
    for occasion in occasions_in(events):
        way = occasion.way
        completing = way.success if way else occasion.fix and occasion.fix.rerun
        if not completing or completing.mined != UNMINED:
            continue
        if way and way.is_sure:
            yield _use_instead(occasion, way, [occasion]).mined
            continue
        others = [each for session in elsewhere(occasion.failure) for each in occasions_in(session)]
        learned = _recurring([*(each for each in others if each.trap == occasion.trap), occasion])
        if learned:
            yield learned.mined


def mine_recurring(sessions: Iterable[list[ToolEvent]]) -> list[Learned]:
    """The traps that two sessions of a project or more fell into. `sessions` come oldest first."""
    by_trap = defaultdict(list)
    for events in sessions:
        for occasion in occasions_in(events):
            by_trap[occasion.failure.project, occasion.trap].append(occasion)
    return list(filter(None, map(_recurring, by_trap.values())))


def command_in(text: str) -> str:
    """The command that one of these lessons is about, as a pattern; empty for any other text."""
    if not text.startswith("`") or text.count("`") < 2:
        return ""
    command = text.split("`")[1]
    return " ".join(shape_of(command).split()[:2])


def _recurring(occasions: list[Occasion]) -> Learned | None:
    """`occasions` are of one trap."""
    if _sessions_of(occasions) < 2:
        return None
    return _right_way(occasions) or _same_remedy(occasions)


def _sessions_of(occasions: Iterable[Occasion]) -> int:
    return len({occasion.failure.session for occasion in occasions})


def _right_way(occasions: list[Occasion]) -> Learned | None:
    by_change = defaultdict(list)
    for occasion in occasions:
        if occasion.way:
            by_change[_change_of(occasion.way)].append(occasion)
    alike = max(by_change.values(), key=_sessions_of, default=[])
    for occasion in alike:  # the oldest is the example, so that the words stay as they were offered
        failure = occasion.failure
        # Where the error says what was wrong with the call, one way out of it is proof enough.
        names_it = is_wrong_call(failure) or is_wrong_route(failure) or failure.signature == UNMATCHED_GLOB
        showing = _of_the_same_call(occasion, occasions) if names_it else alike
        if occasion.way and _sessions_of(showing) > 1:
            return _use_instead(occasion, occasion.way, showing)
    return None


def _of_the_same_call(example: Occasion, occasions: list[Occasion]) -> list[Occasion]:
    """Two commands that refuse one flag say so in the same words, and yet are two traps."""
    flag = re.search(r"(?<![\w-])--?[a-z][\w-]*", example.failure.error.partition("\n")[0])
    if not flag or example.failure.signature == UNMATCHED_GLOB:
        return occasions
    called = _called_with(flag[0], example.failure)
    return [each for each in occasions if _called_with(flag[0], each.failure) == called]


def _called_with(flag: str, failure: ToolEvent) -> tuple[str, ...]:
    """The program that was given it, and its subcommand."""
    for step in steps_of(failure.text):
        if any(word.partition("=")[0] == flag for word in step):
            return tuple(word for word in step[:2] if re.fullmatch(r"[a-z][a-z-]*", word))
    return ()


def _change_of(way: Way) -> frozenset[str]:
    changed = set(way.wrong) ^ set(way.right)
    return frozenset(word for word in changed if not re.search(r"[/.'\"]|^\d+$", word))


def _use_instead(example: Occasion, way: Way, occasions: list[Occasion]) -> Learned:
    failure = example.failure
    text = f"`{cut(_shown(way.wrong), _SHOWN_CHARS)}` fails here{_because(failure)}."
    if failure.signature == UNMATCHED_GLOB:
        text += _QUOTING
    events = [each.failure for each in occasions] + [each.way.success for each in occasions if each.way]
    pairs = [(each.failure, each.way.success) for each in occasions if each.way]
    mined = Mined(
        key=example.trap,
        project=failure.project,
        text=f"{text} Use `{_shown(way.right)}`.",
        signature=failure.signature,
        cites=_ids(events),
        times=_sessions_of(occasions),
        other_keys=tuple(sorted({f"{shape_of(old.text)} -> {shape_of(new.text)}" for old, new in pairs})),
    )
    return Learned(mined, events)


def _same_remedy(occasions: list[Occasion]) -> Learned | None:
    """What ended an error in two sessions or more, and on most of the occasions when it ended."""
    fixes = [occasion.fix for occasion in occasions if occasion.fix]
    by_step = defaultdict(list)
    for fix in fixes:
        for step in _remedies_in(fix):
            by_step[step].append(fix)
    proven = {step: used for step, used in by_step.items() if _is_the_cause(step, used, fixes)}
    failure = occasions[0].failure
    if not proven or not failure.error:
        return None
    most_used = max(proven.values(), key=len)
    steps = [step for step, used in proven.items() if used == most_used]
    events = [occasion.failure for occasion in occasions]
    for fix in most_used:
        events += [*(_remedies_in(fix)[step] for step in steps), fix.rerun]
    command = cut(_shown(words_of(most_used[0].rerun.text)), _SHOWN_CHARS)
    mined = Mined(
        key=occasions[0].trap,
        project=failure.project,
        text=f"`{command}` keeps failing{_because(failure)}. It ended after {_remedy(steps)}.",
        signature=failure.signature,
        cites=_ids(events),
        times=_sessions_of(occasions),
        other_keys=(failure.signature,),
    )
    return Learned(mined, events)


class _Step(NamedTuple):
    kind: str
    text: str


def _remedies_in(fix: Fix) -> dict[_Step, ToolEvent]:
    """Editing source code is the work itself."""
    remedies = {}
    for event in fix.steps:
        if event.kind == "edit":
            texts = [] if event.text.endswith(_SOURCE) else [event.text]
        else:
            texts = list(filter(_could_help, map(_shown, steps_of(event.text))))
        remedies.update({_Step(event.kind, text): event for text in texts})
    return remedies


def _could_help(command: str) -> bool:
    if is_looking(command):
        return False
    return re.match(_ROUTINE, command) is None or re.search(_REPAIRS, command) is not None


def _is_the_cause(step: _Step, used: list[Fix], fixes: list[Fix]) -> bool:
    if len({fix.rerun.session for fix in used}) < 2 or 2 * len(used) <= len(fixes):
        return False
    # At least once, no other edit could have been what helped.
    return any(all(event.kind != "edit" or event.text == step.text for event in fix.steps) for fix in used)


def _remedy(steps: list[_Step]) -> str:
    commands = [f"`{step.text}`" for step in steps if step.kind == "command"]
    if commands:
        return f"running {', then '.join(commands[-_MOST_STEPS:])}"
    return f"editing {some([step.text for step in steps], _MOST_STEPS)}"


def _shown(words: Sequence[str]) -> str:
    """Whole, but for a long quoted text such as a message, which belongs to that one occasion."""
    return one_line(as_typed([_without_prose(word) for word in words]))


def _without_prose(word: str) -> str:
    quote = word[-1]
    if len(word) <= _PROSE_CHARS or " " not in word or quote not in "'\"":
        return word
    return f"{word.partition(quote)[0]}{quote}...{quote}"


def _because(failure: ToolEvent) -> str:
    first_line = failure.error.partition("\n")[0]
    if not first_line:
        return ""
    if failure.signature == UNMATCHED_GLOB:
        return f" ({UNMATCHED_GLOB})"  # the rest of the line repeats the command
    return f" ({cut(first_line, _SHOWN_CHARS)})"


def _ids(events: list[ToolEvent]) -> tuple[str, ...]:
    return tuple(str(id) for id in sorted({event.id for event in events}))

"""The ways in which a command that worked can be the right form of one that failed."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from mindforge_tui.history.error_lines import UNMATCHED_GLOB
from mindforge_tui.memory.lessons.commands import calls_of, is_forced, is_variant, is_wrong_call, steps_of, words_of
from mindforge_tui.memory.lessons.events import ToolEvent

_LONGEST_PREFIX = 3
_MOST_CHANGED_SEGMENTS = 3
_SCRIPT_RUNNERS = ("npm", "pnpm", "yarn", "make", "just", "task", "mise", "bun run", "deno task", "composer")
_LAUNCHERS = r"(?:(?:npx|bunx|pnpx|pnpm exec|uv run|python3? -m|bundle exec) )?"
_BARE_RUNNERS = {
    "test": r"pytest|jest|vitest|mocha|rspec|phpunit|(?:bun|go|cargo|deno|playwright) test",
    "lint": r"eslint|golangci-lint|ruff check|biome|flake8",
    "typecheck": r"tsc|mypy|pyright",
    "build": r"(?:go|cargo|swift|dotnet) build",
}
_SENDS = ("-f", "-F", "-d", "--data", "--field", "--raw-field", "--input", "POST", "PUT", "PATCH")


class Way(NamedTuple):
    wrong: tuple[str, ...]
    right: tuple[str, ...]
    success: ToolEvent
    is_sure: bool = True  # or else it may have been luck, and has to be seen in two sessions


def trap_of(failure: ToolEvent) -> str:
    """The same for two failures that one lesson would be about."""
    if failure.signature == UNMATCHED_GLOB:
        return UNMATCHED_GLOB
    if is_wrong_route(failure):
        return " ".join(re.sub(r"\d+|\$\S+", "N", segment) for segment in _route_in(words_of(failure.text)))
    if is_wrong_call(failure) and failure.signature:
        return failure.signature  # it names the word, whichever step had it
    program = "".join(words_of(failure.text)[:1])
    return f"{program} {failure.signature}"


def way_between(failure: ToolEvent, success: ToolEvent) -> Way | None:
    if failure.signature == UNMATCHED_GLOB:
        return _quoted(failure, success)
    if is_wrong_route(failure):
        return _other_route(failure, success)
    if is_variant(failure, success):
        return Way(words_of(failure.text), words_of(success.text), success)
    return _without_prefix(failure, success)


def _quoted(failure: ToolEvent, success: ToolEvent) -> Way | None:
    """zsh refuses a word with `?`, `*` or brackets that matches no file."""
    word = _unmatched_word(failure)
    for wrong in calls_of(failure.text):
        if word not in wrong:
            continue
        for right in calls_of(success.text):
            is_protected = word not in right and word in [re.sub(r"""['"\\]""", "", each) for each in right]
            if is_protected and right[0] == wrong[0]:
                return Way(wrong, right, success)
    return None


def is_meant_as_a_pattern(failure: ToolEvent) -> bool:
    """`ls *.md` found no file, and quotes would not have helped."""
    word = _unmatched_word(failure)
    return "*" in word and "=" not in word


def _unmatched_word(failure: ToolEvent) -> str:
    return failure.error.partition("\n")[0].partition(f"{UNMATCHED_GLOB}: ")[2]


def _without_prefix(failure: ToolEvent, success: ToolEvent) -> Way | None:
    """A wrapper that is missing, or does not know the program."""
    if not is_wrong_call(failure):
        return None
    for wrong in steps_of(failure.text):
        for right in steps_of(success.text):
            dropped = len(wrong) - len(right)
            if not 0 < dropped <= _LONGEST_PREFIX or wrong[dropped:] != right:
                continue
            if wrong[0] in failure.error or right[0] in failure.error:
                return Way(wrong, right, success)
    return None


def is_wrong_route(failure: ToolEvent) -> bool:
    is_not_found = re.search(r"\b40[45]\b", failure.error) is not None
    return is_not_found and bool(_route_in(words_of(failure.text)))


def _route_in(words: Sequence[str]) -> list[str]:
    """The segments of the first address that it calls."""
    if not {"api", "curl", "wget", "http"}.intersection(words):
        return []
    for word in words:
        address = word.strip("'\"").partition("?")[0]
        if address.count("/") >= 2 and " " not in address:
            return address.strip("/").split("/")
    return []


def _other_route(failure: ToolEvent, success: ToolEvent) -> Way | None:
    """To the same thing: a route that only has another name or number in it leads to something else."""
    wrong = words_of(failure.text)
    right = words_of(success.text)
    old = _route_in(wrong)
    new = _route_in(right)
    if not new or wrong[0] != right[0] or _sends(wrong) != _sends(right) or old[-1] != new[-1]:
        return None
    is_rearranged = len(old) != len(new) or (old != new and sorted(old) == sorted(new))
    if is_rearranged and len(set(old) ^ set(new)) <= _MOST_CHANGED_SEGMENTS:
        return Way(wrong, right, success)
    return None


def _sends(words: Sequence[str]) -> bool:
    return any(word in _SENDS for word in words)


def bare_check_of(failure: ToolEvent) -> str:
    """`test` for a test runner that was called by its own name, and so on."""
    steps = steps_of(failure.text)
    if len(steps) != 1:
        return ""
    for check, runners in _BARE_RUNNERS.items():
        if re.match(rf"{_LAUNCHERS}(?:{runners})(?: |$)", " ".join(steps[0])):
            return check
    return ""


def other_runner(failure: ToolEvent, check: str, success: ToolEvent) -> Way | None:
    """The project's own script for that check passes, where the bare runner did not."""
    wrong = words_of(failure.text)
    for right in steps_of(success.text):
        is_a_script = right[0] in _SCRIPT_RUNNERS or " ".join(right[:2]) in _SCRIPT_RUNNERS
        if is_a_script and check in right[1:3] and not is_forced(wrong, right):
            return Way(wrong, right, success, is_sure=is_wrong_call(failure))
        # Testing compiles too, so what it accepts is not broken.
        if check == "build" and right[:2] == (wrong[0], "test") and set(wrong[2:]) <= set(right):
            return Way(wrong, right, success, is_sure=False)
    return None

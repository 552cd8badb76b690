"""Which of a session's failures are worth telling the next one. Most were a search or a try that it got past."""

import re
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from mindforge_tui.memory.lessons.commands import as_typed, is_looking, still_failing, words_of
from mindforge_tui.memory.lessons.events import ToolEvent

_QUOTED = r"""'[^']*'|"(?:\\.|[^"\\])*\""""
# Words, not patterns: compiling those would cost a session start more than all else here.
_CHECKS = {
    "test": {"test", "tests", "pytest", "unittest", "vitest", "ctest", "jest", "rspec", "tox", "nox", "phpunit"},
    "lint": {"lint", "eslint", "golangci-lint", "ruff", "clippy", "biome", "flake8", "vet"},
    "types": {"tsc", "mypy", "pyright", "typecheck", "type-check"},
    "build": {"build", "compile", "make"},
    "check": {"check", "verify", "validate"},
}
_SELECTORS = ("-run", "-k", "-t", "--filter", "--grep")
# A command that is no check matters only if the session ended on it.
_LAST_STEPS = 3
_NEVER_RAN = ("permission for this action", "doesn't want to proceed", "mindforge refused", "mindforge held")


class Failing(NamedTuple):
    command: str
    error: str


def left_failing(events: list[ToolEvent]) -> tuple[Failing, ...]:
    """The latest first. `events` are in their order, and so are their ids."""
    commands = [event for event in events if event.kind == "command"]
    failures = [command for command in commands if command.failed and not _never_ran(command)]
    if not failures:
        return ()
    last_steps = list(islice(filter(_is_a_step, reversed(commands)), _LAST_STEPS))
    open_ones = [failure for failure in failures if _is_open(failure, commands, last_steps)]
    # Comparing commands is slow, so only those that could have mended one of these are compared.
    checks = {name for failure in open_ones for name in _checks_in(failure.text)}
    passes = [
        command
        for command in commands
        if command.outcome == "ok" and (command in last_steps or (checks and checks & _checks_in(command.text)))
    ]
    failing = still_failing(sorted([*open_ones, *passes]))
    return tuple(Failing(as_typed(words_of(failure.text)), failure.error) for failure in failing)


def _never_ran(failure: ToolEvent) -> bool:
    return any(words in failure.error.lower() for words in _NEVER_RAN)


def _is_a_step(command: ToolEvent) -> bool:
    return not is_looking(_unquoted(command.text))


def _is_open(failure: ToolEvent, commands: list[ToolEvent], last_steps: list[ToolEvent]) -> bool:
    checks = _checks_in(failure.text)
    if not checks:
        return failure in last_steps
    for later in commands:
        if later.id <= failure.id or later.outcome != "ok":
            continue
        passed = checks & _checks_in(later.text)
        if passed and _is_a_step(later) and not _is_narrower(later.text, failure.text):
            checks -= passed
        if not checks:
            return False
    return _is_a_step(failure)


@lru_cache(maxsize=512)
def _checks_in(command: str) -> frozenset[str]:
    first_line = _unquoted(command.partition("\n")[0])
    words = {word.rpartition("bin/")[2].partition(":")[0].rstrip(";") for word in first_line.split()}
    names = {name for name, known in _CHECKS.items() if words & known}
    if "make" in words and len(names) > 1:  # `make test` is a test
        names.discard("build")
    return frozenset(names)


def _is_narrower(command: str, failed: str) -> bool:
    """One file's tests can pass while the suite is red."""
    added = set(words_of(command)[1:]) - set(words_of(failed)) - {".", "./..."}
    return any(word.partition("=")[0] in _SELECTORS or "/" in word or "." in word for word in added)


def _unquoted(command: str) -> str:
    """A bar or a word inside quotes is no part of the command."""
    return re.sub(_QUOTED, "''", command)

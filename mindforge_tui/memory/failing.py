"""Which of a session's failures are worth telling the next one. Most were a search or a try that it got past."""

import re
from typing import NamedTuple

from mindforge_tui.memory.lessons.commands import is_looking, still_failing, words_of
from mindforge_tui.memory.lessons.events import ToolEvent

_QUOTED = r"""'[^']*'|"(?:\\.|[^"\\])*\""""
_CHECKS = {
    "test": r"\b(?:py|vi|uni|c)?tests?\b(?![/.])|\b(?:jest|rspec|tox|nox|phpunit)\b",
    "lint": r"\b(?:es|golangci-)?lint\b|\b(?:ruff|clippy|biome|flake8|vet)\b",
    "types": r"\b(?:tsc|mypy|pyright|type-?check)\b",
    "build": r"\b(?:build|compile)\b(?![/.])|^make\b",
    "check": r"\b(?:check|verify|validate)\b(?![/.])",
}
_NARROWING = r"-run\b.*|-[kt]|--(?:filter|grep).*|(?!\./\.\.\.$)[^-].*[/.].*"
# A command that is no check matters only if the session ended on it.
_LAST_STEPS = 3
_NEVER_RAN = r"(?i)permission for this action|doesn't want to proceed|mindforge (?:refused|held)"


class Failing(NamedTuple):
    command: str
    error: str


def left_failing(events: list[ToolEvent]) -> tuple[Failing, ...]:
    """The latest first. `events` are in their order, and so are their ids."""
    if not any(event.failed for event in events):
        return ()
    steps = [event for event in events if event.kind == "command" and not is_looking(_unquoted(event.text))]
    failing = []
    for failure in still_failing(steps):
        later = [step for step in steps if step.id > failure.id]
        if not re.search(_NEVER_RAN, failure.error) and not _was_got_past(failure, later):
            failing.append(Failing(" ".join(words_of(failure.text)), failure.error))
    return tuple(failing)


def _was_got_past(failure: ToolEvent, later: list[ToolEvent]) -> bool:
    checks = _checks_in(failure.text)
    if not checks:
        return len(later) >= _LAST_STEPS
    for step in later:
        if step.outcome == "ok" and not _is_narrower(step.text, failure.text):
            checks -= _checks_in(step.text)
    return not checks


def _checks_in(command: str) -> set[str]:
    first_line = " ".join(words_of(_unquoted(command).partition("\n")[0]))
    return {name for name, pattern in _CHECKS.items() if re.search(pattern, first_line)}


def _is_narrower(command: str, failed: str) -> bool:
    """One file's tests can pass while the suite is red."""
    added = set(words_of(command)[1:]) - set(words_of(failed))
    return any(re.fullmatch(_NARROWING, word) for word in added)


def _unquoted(command: str) -> str:
    """A bar or a word inside quotes is no part of the command."""
    return re.sub(_QUOTED, "''", command)

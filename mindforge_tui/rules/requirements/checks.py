"""Which of a rule's checks a command counts for: by name, as a script that runs one, or as a script's own body."""

from collections.abc import Collection, Iterator
from pathlib import Path

from mindforge_tui.rules.requirements.options import as_check_pattern, does_another_job, does_no_check
from mindforge_tui.rules.requirements.scripts import Scripts, other_spellings
from mindforge_tui.rules.rule import Rule
from mindforge_tui.rules.shell.commands import Command
from mindforge_tui.rules.shell.patterns import as_pattern, matching_pattern

_DEEPEST = 3


class Checks:
    """Of one rule in one working tree."""

    def __init__(self, rule: Rule, top: Path, scripts: Scripts) -> None:
        self._rule = rule
        self._top = top
        self._scripts = scripts
        self._exceptions = [entry for entry in rule.require if isinstance(entry, str) and entry.startswith("!")]
        self._parts: dict[str, list[str]] = {}  # of each pattern; none, unless it names a script
        for alternatives in rule.checks:
            for pattern in alternatives:
                self._add(pattern, 0)

    def run_by(self, command: Command, folder: Path) -> list[str]:
        """The patterns that have passed if this has."""
        commands = self._with_bodies(command, folder, 0)
        return list(dict.fromkeys(pattern for each in commands for pattern in self.named_by(each)))

    def named_by(self, command: Command) -> list[str]:
        spellings = [command, *other_spellings(command)]
        return [
            pattern
            for pattern in self._parts
            if any(self._is_a_run_of(spelling, pattern) for spelling in spellings)
            and not does_no_check(command, pattern)
        ]

    def _is_a_run_of(self, command: Command, pattern: str) -> bool:
        has_its_words = bool(matching_pattern(command, [pattern, *self._exceptions]))
        return has_its_words and not does_another_job(command, pattern)

    def with_parts(self, pattern: str) -> list[str]:
        return [pattern, *self._parts.get(pattern, [])]

    def missing(self, passed: Collection[str]) -> list[list[str]]:
        """The entries of `require` of which no alternative has passed."""
        return [entry for entry in self._rule.checks if not any(self._is_met(each, passed, 0) for each in entry)]

    def _is_met(self, pattern: str, passed: Collection[str], depth: int) -> bool:
        if pattern in passed:
            return True
        parts = self._parts.get(pattern, [])
        return bool(parts) and depth <= _DEEPEST and all(self._is_met(part, passed, depth + 1) for part in parts)

    def _add(self, pattern: str, depth: int) -> None:
        if pattern in self._parts:
            return
        body = self._scripts.body_of(as_pattern(pattern), self._top) if depth < _DEEPEST else []
        wrappers = {id(wrapper) for command in body for wrapper in command.outer}
        self._parts[pattern] = [as_check_pattern(command) for command in body if id(command) not in wrappers]
        for part in self._parts[pattern]:
            self._add(part, depth + 1)

    def _with_bodies(self, command: Command, folder: Path, depth: int) -> Iterator[Command]:
        yield command
        if depth < _DEEPEST and not does_no_check(command):
            for inner in self._scripts.body_of(command, folder):
                yield from self._with_bodies(inner, folder, depth + 1)

"""The commands of one call that bear on one requirement, and how each of them ended."""

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path

from mindforge_tui.rules.requirements.checks import Checks
from mindforge_tui.rules.requirements.scripts import Scripts
from mindforge_tui.rules.rule import Rule
from mindforge_tui.rules.shell.commands import Command
from mindforge_tui.rules.shell.flow import Flow
from mindforge_tui.rules.tool_calls import ToolCall

_MOST_COMMANDS = 500
_SIGNS_OF_A_LINTER = ("lint", "typecheck", "ruff", "mypy", "tsc", "biome", "prettier")


class Runs:
    """A command is named by its place in the call's list."""

    def __init__(self, call: ToolCall, rule: Rule, moments: list[int], tree_at: Callable[[int], str]) -> None:
        self.tree_at = tree_at
        self._call = call
        self._rule = rule
        self._moments = moments
        self._scripts = Scripts(call.config)
        self._checks_by_tree: dict[str, Checks] = {}
        self._patterns: dict[int, list[str]] = {}
        for place in range(len(call.commands))[-_MOST_COMMANDS:]:
            patterns = self._checks(place).run_by(call.commands[place], Path(call.folders[place]))
            if patterns or place in moments:
                self._patterns[place] = patterns

    def matters(self, place: int) -> bool:
        return place in self._patterns

    def is_moment(self, place: int) -> bool:
        return place in self._moments

    def amends(self, place: int) -> bool:
        return "--amend" in self._call.commands[place].words

    def named_at(self, place: int) -> list[str]:
        return self._checks(place).named_by(self._call.commands[place])

    def passed_with(self, place: int) -> list[str]:
        return [*self._patterns[place], *self._run_by_git_hook(place)]

    def undone_at(self, place: int) -> list[str]:
        """What has not passed after all if it failed. Of a script with several checks, we cannot tell which."""
        patterns = self._patterns[place]
        if len(patterns) == 1:
            return patterns
        return [part for pattern in self.named_at(place) for part in self._checks(place).with_parts(pattern)]

    def missing_at(self, place: int, passed: Sequence[str]) -> list[list[str]]:
        checks = self._checks(place)
        if not checks.missing(passed):
            return []
        return checks.missing([*passed, *self._run_by_git_hook(place)])

    def assured_at(self, moment: int) -> Callable[[int], str]:
        """How the earlier commands must have ended for this one to run at all."""
        return lambda place: "passed" if place in self._flow.passed_before[moment] else ""

    def result_at(self, place: int) -> str:
        """`passed`, `failed`, or empty for a run that does not count either way."""
        tool = self._call.tool
        command = self._call.commands[place]
        if tool.interrupted or command.then == "&":
            return ""
        is_filtered = any(wrapper.program == "rtk" for wrapper in command.outer)  # it can exit with 0 regardless
        decides_the_exit_code = place in self._flow.passed_on_success and not is_filtered
        if tool.failed is False and decides_the_exit_code:
            return "passed"
        if self.is_moment(place):
            return "passed" if not tool.failed or " changed, " in tool.output else ""
        if tool.failed and decides_the_exit_code and self._is_alone(place):
            return "failed"
        if self._summary == "failed" and self._only_a_linter_failed(place):
            return "passed"
        if self._summary:
            return self._summary if self._summary == "passed" or len(self._checks_run) == 1 else ""
        # A linter that has nothing to say prints nothing.
        may_not_have_run = tool.failed or place in self._flow.may_be_skipped
        return "" if may_not_have_run else "passed"

    @cached_property
    def _flow(self) -> Flow:
        return Flow(self._call.commands, self._patterns.keys())

    @cached_property
    def _summary(self) -> str:
        from mindforge_tui.rules.requirements.summaries import summary_of

        return summary_of(self._call.tool.output)

    @cached_property
    def _checks_run(self) -> set[int]:
        """A wrapper and what it wraps are one."""
        commands = [self._call.commands[place] for place, patterns in self._patterns.items() if patterns]
        return {id(command.outer[0] if command.outer else command) for command in commands}

    def _only_a_linter_failed(self, place: int) -> bool:
        """As in `npm test && npm run lint`, where the tests' own summary is green."""
        from mindforge_tui.rules.requirements.summaries import tests_passed

        command = self._call.commands[place]
        if _lints(command) or not any("test" in word for word in command.words[:3]):
            return False
        return any(map(_lints, self._call.commands)) and tests_passed(self._call.tool.output)

    def _is_alone(self, place: int) -> bool:
        """Nothing after it can have been what failed."""
        return self._call.commands[place].then != "&&" and len(self._checks_run) == 1

    def _checks(self, place: int) -> Checks:
        tree = self.tree_at(place)
        if tree not in self._checks_by_tree:
            self._checks_by_tree[tree] = Checks(self._rule, Path(tree), self._scripts)
        return self._checks_by_tree[tree]

    def _run_by_git_hook(self, place: int) -> list[str]:
        checkout = self._call.checkout_at(place)
        if not checkout or not self.is_moment(place):
            return []
        commands = self._call.run_by_git_hook(place, checkout)
        return [pattern for command in commands for pattern in self._checks(place).run_by(command, checkout.top)]


def _lints(command: Command) -> bool:
    return any(sign in word for word in command.words[:3] for sign in _SIGNS_OF_A_LINTER)

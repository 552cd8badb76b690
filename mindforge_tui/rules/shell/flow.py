"""Which commands of a script must have succeeded: for another of them to run, or for the script to exit with 0."""

from collections.abc import Collection

from mindforge_tui.rules.shell.commands import Command
from mindforge_tui.rules.shell.reader import CLOSE, OPEN, SUBSTITUTED

Places = frozenset[int]  # of commands in the script's list
_NONE: Places = frozenset()


class Flow:
    """Only the commands at the places in `followed` are kept track of."""

    def __init__(self, commands: list[Command], followed: Collection[int]) -> None:
        self.passed_before: list[Places] = []  # for each command
        self.may_be_skipped: set[int] = set()  # they stand after an `||`
        shells = [_Shell(_NONE)]
        for place, command in enumerate(commands):
            shell = shells[-1]
            shell.follow_branches(command)
            self.passed_before.append(shell.passed)
            following = commands[place + 1] if place + 1 < len(commands) else Command([], [])
            if command.program == OPEN:
                shells.append(_Shell(shell.passed, command.outer[-1].words if command.outer else [], shell))
            elif command.program == CLOSE and len(shells) > 1:
                shells.pop()
                if command.then != SUBSTITUTED:
                    shells[-1].add(shell.on_success)
                    shells[-1].end_command(command.then, following)
            else:
                if any(each.is_after_or for each in shells):
                    self.may_be_skipped.add(place)
                shell.note(command, frozenset([place]) if place in followed else _NONE)
                if not following.outer or following.outer[-1] is not command:
                    shell.end_command(command.then, following)
        self.passed_on_success = shells[0].on_success


class _Shell:
    def __init__(self, passed: Places, arguments: list[str] | None = None, parent: "_Shell | None" = None) -> None:
        self.passed = passed  # when the next command runs
        self.on_success = passed  # if the script ended here, with 0
        self.is_after_or = False
        self._before_list = passed  # before this run of `&&` and `||`
        self._pipeline = _NONE
        self._is_negated = False
        self._is_chained = False
        self._before_if: list[Places] = []
        inherits = parent is not None and not arguments
        self._stops_at_errors: bool = bool(inherits and parent and parent._stops_at_errors)
        self._pipes_fail: bool = bool(inherits and parent and parent._pipes_fail)
        self._set_options(arguments or [])

    def follow_branches(self, command: Command) -> None:
        if "if" in command.leading:
            self._before_if.append(self._before_list)
        if self._before_if and (command.program == "fi" or {"else", "elif"} & set(command.leading)):
            self._start_list(self._before_if[-1])
        if self._before_if and command.program == "fi":
            self._before_if.pop()

    def note(self, command: Command, places: Places) -> None:
        if command.program == "set":
            self._set_options(command.words)
        self._is_negated = self._is_negated or "!" in command.leading
        self.add(places)

    def add(self, places: Places) -> None:
        self._pipeline |= places

    def end_command(self, operator: str, following: Command) -> None:
        if operator == "|":
            if not self._pipes_fail:
                self._pipeline = _NONE
            return
        succeeded = self.passed
        if not self._is_negated and not self.is_after_or and operator != "&":
            succeeded |= self._pipeline
        self._pipeline = _NONE
        self._is_negated = False
        self.on_success = succeeded

        is_condition = "then" in following.leading
        if operator == "&&":
            self.passed = succeeded
            self._is_chained = True
            self.is_after_or = False
        elif operator == "||" and _gives_up(following):
            self._start_list(succeeded)
        elif operator == "||":
            self.passed = self._before_list
            self.is_after_or = True
        elif is_condition or (self._stops_at_errors and not self._is_chained):
            self._start_list(succeeded)
        else:
            self._start_list(self._before_list)

    def _start_list(self, passed: Places) -> None:
        self.passed = passed
        self._before_list = passed
        self._is_chained = False
        self.is_after_or = False

    def _set_options(self, words: list[str]) -> None:
        letters = [word for word in words[1:] if word[1:].isalpha() and word[0] in "-+" and "e" in word]
        if letters:
            self._stops_at_errors = letters[-1].startswith("-")
        if "pipefail" in words:
            self._pipes_fail = "+o" not in words


def _gives_up(command: Command) -> bool:
    return command.program in ("exit", "return") and command.words[1:] != ["0"]

"""What a tool call would run, read and write, and whether a rule's patterns cover that."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from mindforge_tui.assistants.event import Tool
from mindforge_tui.assistants.payloads import patched_files
from mindforge_tui.config.config import Config
from mindforge_tui.projects.locate import Checkout, locate
from mindforge_tui.rules.rules import Rule, project_rules
from mindforge_tui.system.files import repo_top
from mindforge_tui.text import globs
from mindforge_tui.text.text import clean

if TYPE_CHECKING:
    from mindforge_tui.rules.shell import Command

_MOST_PATHS = 2000


class File(NamedTuple):
    inside: str  # from the top of its repository
    whole: str
    checkout: Checkout | None
    written: bool


class ToolCall:
    def __init__(self, config: Config, tool: Tool) -> None:
        self._config = config
        self.commands: list[Command] = []
        self.unread = ""  # what was too large to look at
        if tool.command:
            from mindforge_tui.rules.shell import LONGEST, commands_in

            self.commands = commands_in(tool.command)
            self.unread = f"a command past {LONGEST:,} characters" * (len(tool.command) > LONGEST)
        self._programs = {command.words[0] for command in self.commands if command.words}

        folder = before = Path(self._whole(config.cwd, tool.folder))
        named, outside = dict[str, bool](), []
        self._name(named, folder, tool.reads, tool.writes)
        for command in self.commands:
            self._name(named, folder, command.reads, command.writes)
            match command.words:
                case ["cd", "-"] | ["popd"]:
                    folder, before = before, folder
                case ["cd" | "pushd", target]:
                    folder, before = Path(self._whole(folder, target)), folder
                case ["("]:
                    outside.append(folder)
                case [")"] if outside:
                    folder = outside.pop()
                case ["apply_patch", *_]:
                    self._name(named, folder, (), patched_files(tool.command))
        if len(named) > _MOST_PATHS:
            self.unread = f"a call's files past the first {_MOST_PATHS:,}"
        self.files = [self._file(Path(path), written) for path, written in list(named.items())[:_MOST_PATHS]]
        self._foreign: list[Rule] | None = None

    def foreign_rules(self) -> list[Rule]:
        """A project's path rules are for that project's files, wherever the session stands."""
        if self._foreign is None:
            here = locate(self._config.cwd) if self.files else None
            checkouts = filter(None, (file.checkout for file in self.files))
            away = {each.top for each in checkouts if not here or each.project != here.project}
            rules = (rule for top in away for rule in project_rules(self._config, top).rules)
            self._foreign = [rule._replace(commands=(), deny_commands=()) for rule in rules if rule.scope == "project"]
        return self._foreign

    def runs(self, patterns: Sequence[str]) -> str:
        """The first of these that it runs. One that starts with `!` is an exception, also for what it wraps."""
        for pattern in patterns:
            for program in self._programs:  # the cheap test first: there may be hundreds of rules
                if program in pattern and any(_runs(command, pattern, patterns) for command in self.commands):
                    return pattern
        return ""

    def touches(self, rule: Rule, patterns: Sequence[str], *, writing: bool = False) -> str:
        """The first file that these cover. The last pattern that matches decides, and one with `!` says no."""
        for file in self.files:
            matching = [each for each in patterns if self._covers(each.removeprefix("!"), file)]
            if matching and not matching[-1].startswith("!") and (file.written or not writing):
                project_index = (file.checkout.top, file.checkout.project) if file.checkout else ()
                if not rule.repo or Path(rule.repo) in project_index:
                    return file.inside
        return ""

    def _name(self, named: dict[str, bool], folder: Path, reads: Sequence[str], writes: Sequence[str]) -> None:
        for name in reads:
            named.setdefault(self._whole(folder, name), False)
        for name in writes:
            path = self._whole(folder, name)
            named[path] = named[os.path.realpath(path)] = True  # a write goes through a link

    def _whole(self, folder: Path, name: str) -> str:
        start, slash, rest = clean(name).partition("/")
        known = {"~": self._config.home, "$HOME": self._config.home, "${HOME}": self._config.home, "$PWD": folder}
        return os.path.normpath(known[start] / rest if start in known else folder / f"{start}{slash}{rest}")

    def _file(self, path: Path, written: bool) -> File:
        top = repo_top(path.parent)  # its folder may not exist yet
        base = top or self._config.cwd
        inside = path.relative_to(base) if path.is_relative_to(base) else path
        return File(inside.as_posix(), path.as_posix(), locate(top) if top else None, written)

    def _covers(self, pattern: str, file: File) -> bool:
        if pattern.startswith("~/"):
            return globs.matches(self._config.home.as_posix() + pattern[1:], file.whole)
        if pattern.startswith("/"):
            return globs.matches(pattern, file.whole) or globs.matches(f".{pattern}", file.inside)
        return globs.matches(pattern, file.inside)


def _runs(command: "Command", pattern: str, patterns: Sequence[str]) -> bool:
    if pattern.startswith("!") or not command.matches(pattern):
        return False
    forms = [command, *(command._replace(words=list(words)) for words in command.outer)]
    return not any(form.matches(each[1:]) for each in patterns if each.startswith("!") for form in forms)

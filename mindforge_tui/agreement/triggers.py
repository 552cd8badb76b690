"""Which rules a prompt or a tool call calls for, and why."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from mindforge_tui.agreement.prompts import own_words
from mindforge_tui.agreement.rules import Rule, project_rules
from mindforge_tui.assistants.event import Tool
from mindforge_tui.base import globs
from mindforge_tui.base.config import Config
from mindforge_tui.base.files import repo_top
from mindforge_tui.base.words import starts_a_word
from mindforge_tui.projects.locate import Checkout, locate

if TYPE_CHECKING:
    from mindforge_tui.agreement.shell import Command

_MOST_PATHS = 200

Fired = list[tuple[Rule, str]]


def fired_by_prompt(rules: list[Rule], prompt: str) -> Fired:
    words = said_in(rules, prompt)
    hits = [(rule, start) for rule in rules for start in rule.starts if start in words and not rule.always]
    fired: dict[str, tuple[Rule, str]] = {}
    for rule, start in hits:
        if starts_a_word(words, start):
            fired.setdefault(rule.file, (rule, f'word "{start}"'))
    return list(fired.values())


def said_in(rules: list[Rule], prompt: str) -> str:
    """A trigger such as `next.js` or `CI/CD` looks like a file's name, and is spared."""
    spared = (word for rule in rules for start in rule.starts if "." in start or "/" in start for word in start.split())
    return own_words(prompt, tuple(word for word in spared if "." in word or "/" in word))


class _File(NamedTuple):
    inside: str  # from the top of its repository
    whole: str
    checkout: Checkout | None


def fired_by_tool(config: Config, rules: list[Rule], tool: Tool) -> Fired:
    """A project's path rules are for that project's files, wherever the session stands."""
    commands = []
    if tool.command:
        from mindforge_tui.agreement.shell import commands_in

        commands = commands_in(tool.command)
    folder, named = config.cwd, [_whole(config, config.cwd, name) for name in (*tool.reads, *tool.writes)]
    for command in commands:
        named += [_whole(config, folder, name) for name in (*command.reads, *command.writes)]
        if len(command.words) == 2 and command.words[0] == "cd":
            folder = _whole(config, folder, command.words[1])
    files = [_file(config, path) for path in list(dict.fromkeys(named))[:_MOST_PATHS]]
    here = locate(config.cwd)
    away = {
        file.checkout.top for file in files if file.checkout and (not here or file.checkout.project != here.project)
    }
    theirs = [
        rule._replace(commands=())
        for top in away
        for rule in project_rules(config, top).rules
        if rule.scope == "project"
    ]
    programs = {command.words[0] for command in commands if command.words}
    fired = []
    for rule in (*theirs, *rules):
        if reason := not rule.always and (_ran(rule, commands, programs) or _touched(config, rule, files)):
            fired.append((rule, reason))
    return fired


def _ran(rule: Rule, commands: "list[Command]", programs: set[str]) -> str:
    for pattern in rule.commands:
        for program in programs:  # the cheap test first: there may be hundreds of rules
            if program in pattern and any(command.matches(pattern) for command in commands):
                return f'command "{pattern}"'
    return ""


def _touched(config: Config, rule: Rule, files: list[_File]) -> str:
    for file in files if rule.paths else ():
        if _is_for(config, rule, file):
            return f"path {file.inside}"
    return ""


def _whole(config: Config, folder: Path, name: str) -> Path:
    return Path(os.path.normpath(config.home / name[2:] if name.startswith("~/") else folder / name))


def _file(config: Config, path: Path) -> _File:
    top = repo_top(path.parent)  # its folder may not exist yet
    inside = path.relative_to(top or config.cwd) if path.is_relative_to(top or config.cwd) else path
    return _File(inside.as_posix(), path.as_posix(), locate(top) if top else None)


def _is_for(config: Config, rule: Rule, file: _File) -> bool:
    """The last pattern that matches decides, and one that starts with `!` says no."""
    matching = [pattern for pattern in rule.paths if _covers(config, pattern.removeprefix("!"), file)]
    if not matching or matching[-1].startswith("!"):
        return False
    return not rule.repo or (
        file.checkout is not None and Path(rule.repo) in (file.checkout.top, file.checkout.project)
    )


def _covers(config: Config, pattern: str, file: _File) -> bool:
    if pattern.startswith("~/"):
        return globs.matches(config.home.as_posix() + pattern[1:], file.whole)
    if pattern.startswith("/"):
        return globs.matches(pattern, file.whole) or globs.matches(f".{pattern}", file.inside)
    return globs.matches(pattern, file.inside)

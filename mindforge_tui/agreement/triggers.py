"""Which rules a prompt or a tool call calls for, and why."""

import os
from pathlib import Path

from mindforge_tui.agreement.rules import Rule
from mindforge_tui.assistants.common import repo_top
from mindforge_tui.assistants.event import Tool
from mindforge_tui.base import globs
from mindforge_tui.base.config import Config
from mindforge_tui.base.words import starts_a_word

_MOST_PATHS = 200

Fired = list[tuple[Rule, str]]


def fired_by_words(rules: list[Rule], words: str) -> Fired:
    """`words` is a prompt after `own_words`."""
    hits = ((rule, next((s for s in rule.starts if s in words and starts_a_word(words, s)), "")) for rule in rules)
    return [(rule, f'word "{start}"') for rule, start in hits if start and not rule.always]


def fired_by_tool(config: Config, rules: list[Rule], tool: Tool) -> Fired:
    commands = []
    if tool.command:
        from mindforge_tui.agreement.shell import commands_in

        commands = commands_in(tool.command)
    named = [*tool.reads, *tool.writes, *(path for command in commands for path in (*command.reads, *command.writes))]
    paths = [_spellings(config, name) for name in list(dict.fromkeys(named))[:_MOST_PATHS]]
    programs = {command.words[0] for command in commands if command.words}
    fired = []
    for rule in rules:
        reasons = [
            f'command "{pattern}"'
            for pattern in rule.commands
            if any(program in pattern for program in programs) and any(each.matches(pattern) for each in commands)
        ]
        reasons += [
            f"path {inside}" for inside, whole in paths if any(_covers(config, p, inside, whole) for p in rule.paths)
        ]
        if reasons and not rule.always:
            fired.append((rule, reasons[0]))
    return fired


def _spellings(config: Config, name: str) -> tuple[str, str]:
    """From the top of its repository, and in full."""
    path = Path(os.path.normpath(config.home / name[2:] if name.startswith("~/") else config.cwd / name))
    top = repo_top(path.parent) or config.cwd
    return (path.relative_to(top) if path.is_relative_to(top) else path).as_posix(), path.as_posix()


def _covers(config: Config, pattern: str, inside: str, whole: str) -> bool:
    if pattern.startswith("~/"):
        return globs.matches(config.home.as_posix() + pattern[1:], whole)
    if pattern.startswith("/"):
        return globs.matches(pattern, whole) or globs.matches(f".{pattern}", inside)
    return globs.matches(pattern, inside)

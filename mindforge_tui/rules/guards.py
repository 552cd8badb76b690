"""What the guards catch. A guard never grants anything: without one, the client decides as it would have."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

from mindforge_tui.base.problem import Problem
from mindforge_tui.rules.rule import Rule

if TYPE_CHECKING:
    from mindforge_tui.rules.tool_calls import ToolCall

# What became of a catch. These words are stored.
Handling = Literal["refused", "asked", "watched", "sent back", "paused"]

TOO_LARGE = "it is too large or too deeply nested to be checked; split it up"


class Catch:
    def __init__(self, rule: Rule, what: str, edit: str = "") -> None:
        self.rule = rule
        self.what = what  # the pattern, the path, the words of a reply, or what a requirement lacks
        self.edit = edit  # for a requirement, the edit that made it due


def catches_in_call(call: "ToolCall", rules: Sequence[Rule]) -> list[Catch]:
    """By `deny_commands` and `deny_paths`."""
    catches = []
    for rule in (*call.foreign_rules, *rules):
        pattern = call.runs(rule, rule.deny_commands)
        path = "" if pattern else call.writes(rule, rule.deny_paths)
        if pattern or path:
            catches.append(Catch(rule, pattern or f"writing {path}"))
    if not catches and _is_too_deep(call):
        return catches_of_unread_call(rules)
    return catches


def catches_of_unread_call(rules: Sequence[Rule]) -> list[Catch]:
    """What cannot be read is not let through."""
    denying = [rule for rule in rules if rule.denies_calls and rule.guard != "watch"]
    return [Catch(rule, TOO_LARGE) for rule in denying]


def catches_in_reply(reply: str, rules: Sequence[Rule]) -> tuple[list[Catch], list[Problem]]:
    if not reply:
        return [], []
    from mindforge_tui.system.patterns import BadPattern, search
    from mindforge_tui.text.fences import outside_code

    text = re.sub(r"`[^`\n]*`", "``", outside_code(reply))
    catches = []
    problems = []
    for rule in rules:
        for pattern in rule.deny_reply:
            try:
                matched = search(pattern, text, re.MULTILINE)
            except BadPattern as why:
                problems.append(Problem(rule.file, f"the guard {pattern} {why}; it is skipped", effect="guard off"))
                continue
            if matched:
                catches.append(Catch(rule, matched))
                break
    return catches, problems


def _is_too_deep(call: "ToolCall") -> bool:
    if not call.commands:
        return False
    from mindforge_tui.rules.shell.reader import TOO_DEEP

    return any(command.program == TOO_DEEP for command in call.commands)

"""Rules that refuse. A guard never grants anything: without one, the client decides as it would have."""

import re
from typing import TYPE_CHECKING, NamedTuple

from mindforge_tui.base.problem import Problem
from mindforge_tui.rules.phrases import Phrases
from mindforge_tui.rules.rules import Rule
from mindforge_tui.rules.sizes import cut_to

if TYPE_CHECKING:
    from mindforge_tui.rules.tool_calls import ToolCall

_REASON_BYTES = 2500
_MOST_REASONS = 3


class Refusal(NamedTuple):
    rule: Rule
    what: str  # the pattern or the path


def refusals_of_call(call: "ToolCall", rules: list[Rule]) -> list[Refusal]:
    found = []
    for rule in (*call.foreign_rules(), *rules):
        if pattern := rule.deny_commands and call.runs(rule.deny_commands):
            found.append(Refusal(rule, pattern))
        elif path := rule.deny_paths and call.touches(rule, rule.deny_paths, writing=True):
            found.append(Refusal(rule, f"writing {path}"))
    return found


def refusals_of_reply(reply: str, rules: list[Rule]) -> tuple[list[Refusal], list[Problem]]:
    if not reply:
        return [], []
    from mindforge_tui.system.patterns import BadPattern, search
    from mindforge_tui.text.fences import outside_code

    text = re.sub(r"`[^`\n]*`", "``", outside_code(reply))
    found, problems = [], []
    for rule in rules:
        for pattern in rule.deny_reply:
            try:
                if matched := search(pattern, text, re.MULTILINE):
                    found.append(Refusal(rule, matched))
                    break
            except BadPattern as why:
                problems.append(Problem(rule.file, f"the guard {pattern} {why}; it is skipped"))
    return found, problems


def reason(refusals: list[Refusal], phrase: str, phrases: Phrases) -> str:
    return "\n".join(
        phrases(phrase, name=rule.name, what=what[:200], text=cut_to(rule.text, _REASON_BYTES, rule.file, phrases)[0])
        for rule, what in refusals[:_MOST_REASONS]
    )

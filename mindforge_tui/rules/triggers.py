"""Which rules a prompt or a tool call calls for, and why."""

from typing import TYPE_CHECKING

from mindforge_tui.rules.rule import Rule
from mindforge_tui.text.words import starts_a_word

if TYPE_CHECKING:
    from mindforge_tui.rules.tool_calls import ToolCall

Fired = list[tuple[Rule, str]]


def fired_by_prompt(rules: list[Rule], prompt: str) -> Fired:
    return fired_by_words(rules, said_in(rules, prompt))


def fired_by_words(rules: list[Rule], words: str) -> Fired:
    fired = []
    for rule in rules:
        if rule.always:
            continue
        for start in rule.starts:
            if start in words and starts_a_word(words, start):  # the cheap test first
                fired.append((rule, f'word "{start}"'))
                break
    return fired


def said_in(rules: list[Rule], prompt: str) -> str:
    """A trigger such as `next.js` or `CI/CD` looks like a file's name, and is spared."""
    from mindforge_tui.rules.prompts import own_words  # tool hooks do without

    like_names = [start for rule in rules for start in rule.starts if "." in start or "/" in start]
    spared = tuple(word for word in " ".join(like_names).split() if "." in word or "/" in word)
    return own_words(prompt, spared=spared)


def fired_by_call(call: "ToolCall", rules: list[Rule]) -> Fired:
    fired = []
    of_packages = [rule for rule in call.package_rules if rule not in rules]
    for rule in (*call.foreign_rules, *of_packages, *rules):
        if rule.always:
            continue
        pattern = call.runs(rule, rule.commands)
        if pattern:
            fired.append((rule, f'command "{pattern}"'))
            continue
        path = call.touches(rule, rule.paths)
        if path:
            fired.append((rule, f"path {path}"))
    return fired

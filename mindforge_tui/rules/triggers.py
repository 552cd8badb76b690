"""Which rules a prompt or a tool call calls for, and why."""

from typing import TYPE_CHECKING

from mindforge_tui.rules.rules import Rule
from mindforge_tui.text.words import starts_a_word

if TYPE_CHECKING:
    from mindforge_tui.rules.tool_calls import ToolCall

Fired = list[tuple[Rule, str]]


def fired_by_prompt(rules: list[Rule], prompt: str) -> Fired:
    return fired_by_words(rules, said_in(rules, prompt))


def fired_by_words(rules: list[Rule], words: str) -> Fired:
    hits = [(rule, start) for rule in rules for start in rule.starts if start in words and not rule.always]
    fired: dict[str, tuple[Rule, str]] = {}
    for rule, start in hits:
        if starts_a_word(words, start):
            fired.setdefault(rule.file, (rule, f'word "{start}"'))
    return list(fired.values())


def said_in(rules: list[Rule], prompt: str) -> str:
    """A trigger such as `next.js` or `CI/CD` looks like a file's name, and is spared."""
    from mindforge_tui.rules.prompts import own_words  # tool hooks do without

    spared = (word for rule in rules for start in rule.starts if "." in start or "/" in start for word in start.split())
    return own_words(prompt, tuple(word for word in spared if "." in word or "/" in word))


def fired_by_call(call: "ToolCall", rules: list[Rule]) -> Fired:
    fired = []
    for rule in (*call.foreign_rules(), *rules):
        if rule.always:
            continue
        if pattern := rule.commands and call.runs(rule.commands):
            fired.append((rule, f'command "{pattern}"'))
        elif path := rule.paths and call.touches(rule, rule.paths):
            fired.append((rule, f"path {path}"))
    return fired

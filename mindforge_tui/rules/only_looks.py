"""Telling, without reading it as shell, that a command cannot bear on any requirement. Many commands only look."""

from collections.abc import Sequence

from mindforge_tui.rules.rule import Rule

_LOOKING = ("ls", "cat", "grep", "head", "tail", "wc", "pwd", "echo", "git status", "git diff", "git log", "git show")
_HARMLESS = ("2>&1", "2>/dev/null")
_COULD_HIDE_MORE = "(>`"
_SEPARATORS = "|;&"


def only_looks(command: str, requirements: Sequence[Rule]) -> bool:
    """False wherever there is doubt."""
    for redirection in _HARMLESS:
        command = command.replace(f"{redirection} ", " ").removesuffix(redirection)
    if any(sign in command for sign in _COULD_HIDE_MORE):
        return False
    for separator in _SEPARATORS:
        command = command.replace(separator, "\n")
    parts = [f"{part.strip()} " for part in command.split("\n") if part.strip()]
    openings = tuple(f"{looking} " for looking in _LOOKING)
    return all(part.startswith(openings) for part in parts) and not any(map(_asks_for_a_look, requirements))


def _asks_for_a_look(rule: Rule) -> bool:
    """As `require: [git diff]` does."""
    checks = [pattern for alternatives in rule.checks for pattern in alternatives]
    for pattern in (*checks, *rule.due_before):
        program, _, arguments = pattern.lower().partition(" ")
        if "*" in program or program in _LOOKING:
            return True
        subcommand = arguments.partition(" ")[0].rstrip(":*")
        if program == "git" and (not subcommand.isalpha() or f"git {subcommand}" in _LOOKING):
            return True
    return False

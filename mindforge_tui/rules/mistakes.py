"""Values in a rule that cannot do what they were written for. Each is named by its key."""

import re
from collections.abc import Callable, Sequence
from difflib import get_close_matches
from typing import Any, get_args

from mindforge_tui.rules.rule import STOP, Mode, Rule
from mindforge_tui.rules.shell.patterns import why_not_a_pattern
from mindforge_tui.system.patterns import why_not_a_regex

_GIT_MOMENTS = ("commit", "push", "merge", "tag")
# A space after what ends a path, or before what begins one. `My Notes/*.md` and `* copy.md` have neither.
_BETWEEN_TWO_PATHS = r"(?:\.[a-z]{1,8}|\*\*|/) +(?![ (\d-]|copy\b)|\w +(?:\.\w|\*\*/|\*\.)"


def without_mistakes(rule: Rule) -> tuple[Rule, list[str]]:
    """What remains, and a sentence for each mistake. No mistake makes a guard softer or narrower."""
    mistakes: list[str] = []

    def kept(key: str, entries: Sequence[Any], why_not: Callable[[str], str]) -> tuple[Any, ...]:
        good: list[Any] = []
        for entry in entries:
            if not isinstance(entry, str):
                good.append(kept(key, entry, why_not))
            elif why_not(entry):
                mistakes.append(f"{key}: {entry} {why_not(entry)}; it is skipped")
            else:
                good.append(entry)
        only_exceptions = bool(good) and all(str(entry).startswith("!") for entry in good)
        if only_exceptions and key not in ("deny_reply", "after"):
            mistakes.append(f"{key} can match nothing, as it has only exceptions")
        return tuple(entry for entry in good if entry)

    rule = rule._replace(
        commands=kept("commands", rule.commands, why_not_a_pattern),
        paths=kept("paths", rule.paths, _why_not_a_path),
        deny_commands=kept("deny_commands", rule.deny_commands, why_not_a_pattern),
        deny_paths=kept("deny_paths", rule.deny_paths, _why_not_a_path),
        deny_reply=kept("deny_reply", rule.deny_reply, why_not_a_regex),
        require=kept("require", rule.require, why_not_a_pattern),
        require_edit=kept("require_edit", rule.require_edit, _why_not_a_path),
        after=kept("after", rule.after, _why_not_a_path),
        before=kept("before", [_moment(each, mistakes) for each in rule.before], why_not_a_pattern),
    )
    mistakes += _paths_run_together(rule)
    if rule.guard not in get_args(Mode):
        mistakes.append(f"guard should be refuse, ask or watch, not {rule.guard}; until then it refuses")
        rule = rule._replace(guard="refuse")
    if rule.projects and rule.scope != "global":
        mistakes.append("projects has no effect here: only a rule in your own rules folder takes it")
        rule = rule._replace(projects=())
    return rule, mistakes or _lonely_keys(rule)


def _moment(entry: str, mistakes: list[str]) -> str:
    """An entry of `before`, as it was meant."""
    word = entry.lower()
    if word == STOP:
        return STOP
    if word in _GIT_MOMENTS:
        meant = f"git {word}"
    elif sorted(word) == sorted(STOP) or get_close_matches(word, [STOP, "end", "end of turn", "finish"], cutoff=0.85):
        meant = STOP
    else:
        return entry
    mistakes.append(f"before: {entry} is no command, and is read as {meant}; write that")
    return meant


def _paths_run_together(rule: Rule) -> list[str]:
    """They are kept, since a name may have a space in it."""
    keys = {"paths": rule.paths, "deny_paths": rule.deny_paths, "require_edit": rule.require_edit, "after": rule.after}
    advice = "is read as one path; put commas between paths, or write ? for a space in a name"
    return [
        f"{key}: {entry} {advice}"
        for key, entries in keys.items()
        for entry in entries
        if " " in entry and re.search(_BETWEEN_TWO_PATHS, entry)
    ]


def _lonely_keys(rule: Rule) -> list[str]:
    mistakes = []
    if not rule.requirements:
        given = [key for key, value in (("after", rule.after), ("before", rule.before)) if value]
        mistakes += [f"{key} has no effect without require or require_edit" for key in given]
    if rule.guard != "refuse" and not rule.guards:
        mistakes.append("guard has no effect without a deny_ or a require key")
    return mistakes


def _why_not_a_path(entry: str) -> str:
    pattern = entry.removeprefix("!")
    if pattern.startswith("^") or pattern.endswith("$") or ".*\\." in pattern:
        return "can match nothing: it is read as in .gitignore, and not as a regular expression"
    if pattern.startswith(("Edit(", "Write(", "Read(")) and pattern.endswith(")"):
        return "can match nothing: write the path alone"
    if pattern.startswith(("$HOME/", "${HOME}/")):
        return "can match nothing: write ~/ for the home folder"
    if ".." in pattern.split("/"):
        return "can match nothing: a path starts at the top of its project, at ~/ or at /"
    if not pattern.strip("./"):
        return "can match nothing; ** is every file"
    return ""

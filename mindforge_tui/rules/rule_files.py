"""Reading a rule's Markdown file."""

import re
from collections.abc import Sequence
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from mindforge_tui.base.problem import Problem, Unreadable
from mindforge_tui.rules.front_matter import (
    Keys,
    Malformed,
    keys_in,
    keys_one_by_one,
    refuse_conflict_markers,
    split,
)
from mindforge_tui.rules.mistakes import without_mistakes
from mindforge_tui.rules.rule import GUARD_KEYS, GUARD_OPTIONS, Rule, Scope
from mindforge_tui.system.files import read_text
from mindforge_tui.text.fences import outside_code
from mindforge_tui.text.text import clean, one_line
from mindforge_tui.text.words import fold

# In the order in which they are written.
KEYS = ("always", "triggers", "paths", "commands", "projects", "guard", *GUARD_KEYS, "after", "before")

_LISTS = tuple(key for key in KEYS if key not in ("always", "guard"))
_OTHER_KEYS = ("description", "name", "title", "tags")
_SWITCH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False, "": False}
_GUARD_LINE = re.compile(rf"^(?:{'|'.join(GUARD_KEYS)}) *:", re.MULTILINE)
# A sentence may begin with "require:", so that one counts only before a list.
_STRAY_GUARD = r"^(deny_(?:commands|paths|reply)|require_edit|require(?= *: *\[)) *:"
# What YAML makes of a regular expression's escapes between double quotes.
_ESCAPES = str.maketrans({"\b": r"\b", "\t": r"\t", "\n": r"\n", "\r": r"\r", "\f": r"\f", "\v": r"\v"})
_LARGEST = 1024 * 1024
_LONGEST_FRONT_MATTER = 32 * 1024


def read_rule(path: Path, scope: Scope) -> tuple[Rule | None, list[Problem]]:
    """Of a malformed file there is no rule, or only as much of its guard as can be read."""
    text = read_text(path) or ""
    if isinstance(text, Unreadable):
        return None, [not_sent(path, text.why)]
    try:
        rule, mistakes = parse_rule(path, scope, text)
    except Malformed as why:
        guard = _guard_in_malformed(path, scope, text)
        if scope == "claude" and not guard:  # Claude Code has its own opinion of the files in its own folder
            return None, []
        return guard, [not_sent(path, str(why), why.line)]
    rule, bad_values = without_mistakes(rule)
    problems = [Problem(str(path), one_line(what), effect="guard off") for what in bad_values]
    return rule, [*mistakes, *problems]


def not_sent(path: Path, why: str, line: int = 0) -> Problem:
    return Problem(str(path), one_line(f"the rule is NOT sent: {why}"), line, "not sent")


def parse_rule(path: Path, scope: Scope, text: str) -> tuple[Rule, list[Problem]]:
    """The rule as it is written, and what is wrong with its keys."""
    if len(text) > _LARGEST:
        raise Malformed("it is over 1 MiB")
    text = clean(text)
    refuse_conflict_markers(text)
    front, body = split(text)
    if len(front) > _LONGEST_FRONT_MATTER:
        raise Malformed("its front matter is over 32 KiB")
    if not front and scope != "claude" and _GUARD_LINE.search(outside_code(body)):
        raise Malformed("its keys should stand at the top, between two lines of ---", 1)
    keys = _keys_of(front, scope)
    if not body.strip():
        raise Malformed("it has no text")
    rule = _rule_of(path, scope, keys, body)
    if scope == "claude":
        return rule._replace(always=rule.always or not rule.has_trigger), []
    return rule, [*_mistakes_in(path, keys), *_guard_in_the_text(path, body)]


def starts_of(triggers: Sequence[str]) -> tuple[str, ...]:
    starts = (fold(trigger).strip("*") for trigger in triggers)
    return tuple(start for start in starts if start)


def split_commas(text: str) -> tuple[str, ...]:
    """A comma inside `{a,b}` belongs to its pattern."""
    parts = re.split(r",(?![^{}]{0,200}\})", text)
    return tuple(part.strip() for part in parts if part.strip())


def as_requirement(text: str) -> str | tuple[str, ...]:
    """An entry of `require` as it is typed on one line: `pytest or tox`. An `or` inside quotes is the command's."""
    alternatives = [""]
    for piece in re.findall(r""""[^"]*"|'[^']*'| or |.""", text):
        if piece == " or ":
            alternatives.append("")
        else:
            alternatives[-1] += piece
    given = tuple(each.strip() for each in alternatives if each.strip())
    return given if len(given) > 1 else text.strip()


def _keys_of(front: str, scope: Scope) -> Keys:
    try:
        return keys_in(front)
    except Malformed:
        if scope != "claude":
            raise
    keys, _ = keys_one_by_one(front, KEYS)  # as leniently as Claude Code reads it
    return keys


def _guard_in_malformed(path: Path, scope: Scope, text: str) -> Rule | None:
    keys, body = keys_one_by_one(clean(text[: 2 * _LONGEST_FRONT_MATTER]), (*GUARD_KEYS, *GUARD_OPTIONS))
    with suppress(Malformed):
        rule, _ = without_mistakes(_rule_of(path, scope, keys, body))
        if rule.guards:
            return rule._replace(broken=True)
    return None


def _rule_of(path: Path, scope: Scope, keys: Keys, body: str) -> Rule:
    fields: dict[str, Any] = {key: _list(key, keys[key]) for key in _LISTS if key in keys}
    if "guard" in keys:
        # Two that disagree are reported as one unknown value, and so refuse.
        fields["guard"] = ", ".join(_list("guard", keys["guard"])).lower() or "refuse"
    rule = Rule(one_line(path.stem), str(path), scope, body.strip(), _switch(keys.get("always", [""])[-1]), **fields)
    return rule._replace(starts=starts_of(rule.triggers))


def _switch(value: Any) -> bool:
    if not isinstance(value, str) or value.lower() not in _SWITCH:
        raise Malformed("always should be true or false")
    return _SWITCH[value.lower()]


def _list(key: str, values: list[Any]) -> tuple[Any, ...]:
    """A key that is given twice has the entries of both."""
    entries = []
    for value in values:
        if isinstance(value, list):
            entries += [_entry(key, line) for each in value for line in _lines_of(key, each)]
        elif key == "deny_reply" or not isinstance(value, str):  # a comma is part of an expression
            entries.append(_entry(key, value))
        else:
            entries += [_entry(key, each) for line in _lines_of(key, value) for each in split_commas(line)]
    return tuple(entry for entry in dict.fromkeys(entries) if entry)


def _lines_of(key: str, value: Any) -> list[Any]:
    """Each line is an entry, though YAML makes one text of them."""
    if key == "deny_reply" or not isinstance(value, str) or "\n" not in value:
        return [value]
    return [line.strip().removeprefix("- ") for line in value.split("\n")]


def _entry(key: str, value: Any) -> Any:
    if key == "require" and isinstance(value, list):
        return _list("an entry of require", [value])
    if not isinstance(value, str):
        raise Malformed(f"{key} should be a list of words")
    if key == "deny_reply":
        value = value.translate(_ESCAPES)
    entry = one_line(value).strip("“”‘’")
    if key != "deny_reply" and re.fullmatch("`[^`]+`", entry):
        entry = entry[1:-1]
    return as_requirement(entry) if key == "require" else entry


def _mistakes_in(path: Path, keys: Keys) -> list[Problem]:
    problems = []
    for key, values in keys.items():
        if key in KEYS and len(values) > 1:
            problems.append(Problem(str(path), f"{key} is given twice; the entries of both count"))
        elif key in GUARD_KEYS and values == [""]:
            problems.append(Problem(str(path), f"{key} can match nothing, as it is empty", effect="guard off"))
        elif key not in KEYS and key not in _OTHER_KEYS:
            problems.append(_unknown_key(path, key))
    return problems


def _guard_in_the_text(path: Path, body: str) -> list[Problem]:
    stray = re.search(_STRAY_GUARD, outside_code(body), re.MULTILINE)
    if not stray:
        return []
    what = f"{stray[1]} has no effect below the second ---; move it up"
    return [Problem(str(path), what, effect="guard off")]


def _unknown_key(path: Path, key: str) -> Problem:
    close = get_close_matches(key.lower(), KEYS, n=1, cutoff=0.7)
    if not close:
        return Problem(str(path), one_line(f"{key} has no effect; the keys are {', '.join(KEYS)}"))
    what = one_line(f"{key} has no effect; did you mean {close[0]}?")
    return Problem(str(path), what, effect="guard off" if close[0] in GUARD_KEYS else "")

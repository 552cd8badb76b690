"""A rule's Markdown file: reading its front matter, and changing it without disturbing the rest."""

import json
import re
from pathlib import Path
from typing import Any

import yaml

from mindforge_tui.base.errors import BadInput, Failure
from mindforge_tui.base.problem import Problem, Unreadable
from mindforge_tui.config.config import Config
from mindforge_tui.rules.rules import Rule, Scope
from mindforge_tui.rules.shell import why_not_a_pattern
from mindforge_tui.storage.writes import edit_text
from mindforge_tui.system.files import read_text
from mindforge_tui.system.patterns import why_not_a_regex
from mindforge_tui.text.text import clean, one_line
from mindforge_tui.text.words import fold

LISTS = ("triggers", "paths", "commands", "deny_commands", "deny_paths", "deny_reply")

_OTHER_KEYS = ("always", "description", "name", "title", "tags")
_OPENING = re.compile(r"\A\s*---[ \t]*\n")
_CLOSING = re.compile(r"^(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.MULTILINE)
_SWITCH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False, "": False}
_LARGEST = 1024 * 1024
_LONGEST_FRONT_MATTER = 32 * 1024


class Malformed(Exception):
    def __init__(self, why: str, line: int = 0) -> None:
        super().__init__(why)
        self.line = line


def read_rule(path: Path, scope: Scope) -> tuple[Rule | None, list[Problem]]:
    text = read_text(path) or ""
    try:
        if isinstance(text, Unreadable):
            raise Malformed(text.why)
        rule, unknown = parse_rule(path, scope, text)
    except Malformed as why:
        # Claude Code has its own opinion of the files in its own folder.
        return None, [Problem(str(path), one_line(f"the rule is NOT sent: {why}"), why.line)] * (scope != "claude")
    keys = [] if scope == "claude" else unknown
    whats = [f"{key} has no effect; the keys are always, {', '.join(LISTS)}" for key in keys]
    rule, bad = _without_bad_guards(rule)
    return rule, [Problem(str(path), one_line(what)) for what in (*whats, *(f"{why}; it is skipped" for why in bad))]


def _without_bad_guards(rule: Rule) -> tuple[Rule, list[str]]:
    commands = {pattern: why for pattern in rule.deny_commands if (why := why_not_a_pattern(pattern))}
    replies = {pattern: why for pattern in rule.deny_reply if (why := why_not_a_regex(pattern))}
    whole = rule._replace(
        deny_commands=tuple(each for each in rule.deny_commands if each not in commands),
        deny_reply=tuple(each for each in rule.deny_reply if each not in replies),
    )
    return whole, [f"the guard {pattern} {why}" for pattern, why in (commands | replies).items()]


def _split(text: str) -> tuple[str, str]:
    if not (opening := _OPENING.match(text)):
        return "", text
    if not (closing := _CLOSING.search(text, opening.end())):
        raise Malformed("its front matter has no closing ---", 1)
    return text[opening.end() : closing.start()], text[closing.end() :]


def parse_rule(path: Path, scope: Scope, text: str) -> tuple[Rule, list[str]]:
    """The rule, and the keys that mean nothing."""
    front, body = _split(clean(text))
    if len(text) > _LARGEST or len(front) > _LONGEST_FRONT_MATTER:
        raise Malformed("it is over 1 MiB, or its front matter over 32 KiB")
    try:
        # The base loader keeps `no`, `on` and `1.10` as the words that they are.
        keys = yaml.load(front.replace("\t", "  ").replace("\xa0", " "), Loader=yaml.BaseLoader) or {}
    except (yaml.YAMLError, RecursionError) as error:
        mark, what = getattr(error, "problem_mark", None), getattr(error, "problem", None) or "it cannot be read"
        hint = ' (a pattern that starts with * needs "quotes")' if re.search(r"[\[,:-] *\*", front) else ""
        hint = " (a pattern with a backslash needs 'single quotes')" if "escape" in what else hint
        raise Malformed(f"its front matter is not YAML: {what}{hint}", mark.line + 2 if mark else 0) from None
    if not isinstance(keys, dict):
        raise Malformed("its front matter should be `key: value` lines", 2)
    switch = keys.get("always", "")
    if not isinstance(switch, str) or (always := _SWITCH.get(switch.lower())) is None:
        raise Malformed("always should be true or false")
    triggers, paths, commands, *guards = (_list(key, keys.get(key, "")) for key in LISTS)
    if not body.strip():
        raise Malformed("it has no text")
    always = always or (scope == "claude" and not (triggers or paths or commands))
    starts = starts_of(triggers)
    rule = Rule(
        one_line(path.stem), str(path), scope, body.strip(), always, triggers, paths, commands, starts, "", *guards
    )
    return rule, [key for key in keys if key not in (*LISTS, *_OTHER_KEYS)]


def starts_of(triggers: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(filter(None, (fold(trigger).strip("*") for trigger in triggers)))


def _list(key: str, value: Any) -> tuple[str, ...]:
    if key == "deny_reply" and isinstance(value, str):
        value = [value]  # a comma is part of the expression
    values = split_commas(value) if isinstance(value, str) else value
    if not isinstance(values, list | tuple) or not all(isinstance(each, str) for each in values):
        raise Malformed(f"{key} should be a list of words")
    return tuple(filter(None, (one_line(each).strip("“”‘’") for each in values)))


def split_commas(text: str) -> tuple[str, ...]:
    """A comma inside `{a,b}` belongs to its pattern."""
    return tuple(part.strip() for part in re.split(r",(?![^{}]{0,200}\})", text) if part.strip())


def new_rule(folder: Path, scope: Scope, name: str) -> Rule:
    name = name.strip().removesuffix(".md")
    if not re.fullmatch(r"\w[\w .-]{0,79}", name):
        raise BadInput("a rule's name is letters, digits, dashes and dots, such as `migrations`")
    return Rule(name, str(folder / f"{name}.md"), scope, "")


def save_rule(config: Config, before: Rule | None, after: Rule) -> None:
    edit_text(config.state, Path(after.file), lambda text: rule_text(text, before, after))


def rule_text(text: str, before: Rule | None, after: Rule) -> str:
    """Only what differs from `before` is changed, so comments, other keys and someone else's edit all stay."""
    path = Path(after.file)
    after = after._replace(text=clean(after.text).strip())
    if not after.text:
        raise BadInput("a rule needs its text")
    if not (after.always or after.has_trigger or after.guards):
        raise BadInput("say when it is needed: a trigger, a path, a command, a guard, or always")
    if bad := _without_bad_guards(after)[1]:
        raise BadInput(bad[0])
    if before is None and text:
        raise Failure(f"there is already a rule {after.name}; `mindforge rules edit {after.name}` opens it")
    old = before or Rule(after.name, after.file, after.scope, "")
    try:
        present = parse_rule(path, after.scope, text)[0] if text else Rule(*old[:3], "")
    except Malformed as why:
        raise Failure(f"{path.name} cannot be read now: {why}") from None
    front, body = _split(text)
    for key in ("always", *LISTS, "text"):
        was, now, wanted = (_plain(getattr(rule, key)) for rule in (old, present, after))
        if text and wanted == was:
            continue
        if text and now not in (was, wanted):
            raise Failure(f"its {key} was also changed on disk; nothing was written, and your text is still here")
        if key == "text":
            body = f"{wanted}\n"
        else:
            front = _with_key(front, key, wanted)
    return f"---\n{front}---\n{body}"


def _plain(value: Any) -> Any:
    return [one_line(each) for each in value] if isinstance(value, list | tuple) else value


def _with_key(front: str, key: str, value: Any) -> str:
    written = f"{key}: {json.dumps(value, ensure_ascii=False)}\n" if value else ""
    entry = re.compile(rf"^{key} *:.*\n(?:[ \t\]-].*\n)*", re.MULTILINE)
    return entry.sub(lambda _: written, front, count=1) if entry.search(front) else front + written

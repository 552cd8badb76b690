"""Changing a rule's file without disturbing the rest of it."""

import json
import re
from pathlib import Path
from typing import Any

from mindforge_tui.base.errors import BadInput, Failure
from mindforge_tui.config.config import Config
from mindforge_tui.privacy.secrets import has_private_block, secrets_in
from mindforge_tui.rules.front_matter import Malformed, split
from mindforge_tui.rules.mistakes import without_mistakes
from mindforge_tui.rules.rule import Rule, Scope
from mindforge_tui.rules.rule_files import KEYS, parse_rule
from mindforge_tui.rules.rules import PROJECT_FOLDER, global_folder
from mindforge_tui.storage.writes import edit_text
from mindforge_tui.text.text import clean, one_line


def new_rule(folder: Path, scope: Scope, name: str) -> Rule:
    name = name.strip().removesuffix(".md")
    if not re.fullmatch(r"\w[\w .-]{0,79}", name):
        raise BadInput("a rule's name is letters, digits, dashes and dots, such as `migrations`")
    return Rule(name, str(folder / f"{name}.md"), scope, "")


def unused_rule(config: Config, name: str, taken: str = "") -> Rule:
    """An empty rule of this name, or of `name-2` and so on if a file has it."""
    candidate = name
    number = 1
    while True:
        if candidate != taken:
            rule = new_rule(global_folder(config), "global", candidate)
            if not Path(rule.file).exists():
                return rule
        number += 1
        candidate = f"{name}-{number}"


def save_rule(config: Config, before: Rule | None, after: Rule) -> None:
    must_be_in_reach(config, after)
    edit_text(config.state, Path(after.file), lambda text: rule_text(text, before, after))


def must_be_in_reach(config: Config, rule: Rule) -> None:
    """A clone's `.mindforge` may be a link to the person's own folder of rules."""
    project, found, _ = Path(rule.file).as_posix().partition(f"/{PROJECT_FOLDER}/")
    if found:
        config.trust.must_reach(Path(rule.file), Path(project))


def rule_text(text: str, before: Rule | None, after: Rule) -> str:
    """Only what differs from `before` is changed, so comments, other keys and someone else's edit all stay."""
    after = after._replace(text=clean(after.text).strip())
    _refuse_a_useless_rule(after)
    _refuse_a_new_secret(before, after)
    if before is None and text:
        raise Failure(f"there is already a rule {after.name}; `mindforge rules edit {after.name}` opens it")
    blank = Rule(after.name, after.file, after.scope, "")
    on_disk = _as_on_disk(text, after) if text else blank
    front, body = split(text)
    for key in (*KEYS, "text"):
        was = _value(before or blank, key)
        wanted = _value(after, key)
        if text and wanted == was:
            continue
        if text and _value(on_disk, key) not in (was, wanted):
            raise Failure(f"its {key} was also changed on disk; nothing was written, and your text is still here")
        if key == "text":
            body = f"{wanted}\n"
        else:
            front = _with_key(front, key, wanted)
    return f"---\n{front}---\n{body}"


def _refuse_a_useless_rule(rule: Rule) -> None:
    if not rule.text:
        raise BadInput("a rule needs its text")
    _, mistakes = without_mistakes(rule)
    if mistakes:
        raise BadInput(mistakes[0].partition("; it is skipped")[0])
    if not (rule.always or rule.has_trigger or rule.guards):
        raise BadInput("say when it is needed: a trigger, a path, a command, a guard, or always")


def _refuse_a_new_secret(before: Rule | None, after: Rule) -> None:
    """Redacting would change what the rule says."""
    written = f"{after.name}\n{after.when}\n{after.text}"
    was_there = f"{before.name}\n{before.when}\n{before.text}" if before else ""
    is_private = has_private_block(written) and not has_private_block(was_there)
    if is_private or len(secrets_in(written)) > len(secrets_in(was_there)):
        raise BadInput("that holds a secret, and a rule is sent to your assistant; nothing was written")


def _as_on_disk(text: str, rule: Rule) -> Rule:
    path = Path(rule.file)
    try:
        on_disk, _ = parse_rule(path, rule.scope, text)
    except Malformed as why:
        raise Failure(f"{path.name} cannot be read now: {why}") from None
    return without_mistakes(on_disk)[0]


def _value(rule: Rule, key: str) -> Any:
    """As it is written. A default is not."""
    value = getattr(rule, key)
    if key == "guard" and value == "refuse":
        return ""
    return _as_list(value) if isinstance(value, list | tuple) else value


def _as_list(entries: Any) -> list[Any]:
    return [one_line(entry) if isinstance(entry, str) else _as_list(entry) for entry in entries]


def _with_key(front: str, key: str, value: Any) -> str:
    written = ""
    if value:
        spelled = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        written = f"{key}: {spelled}\n"
    entry = re.compile(rf"^{key} *:.*\n(?:[ \t\]-].*\n)*", re.MULTILINE)
    first = entry.search(front)
    if not first:
        return front + written
    return front[: first.start()] + written + entry.sub("", front[first.end() :])

"""The `hooks` table of a client's settings, and which of its entries are ours."""

import os
import re
import shlex
import shutil
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from mindforge_tui.system.paths import native

_PROGRAM = re.compile(r"mindforge(\.(exe|cmd|ps1|sh))?", re.IGNORECASE)
_VARIABLE = re.compile(r"^~(?=/)|\$(\w+)|\$\{(\w+)\}")
_ONLY_MENTIONS = frozenset({"echo", "printf", ":", "true", "#"})


class HookEntry(NamedTuple):
    event: str
    matcher: str
    program: str
    door: str  # the subcommand: `hook`, or one of the bash tool's, such as `session-start`
    place: tuple[int, int]  # its group's position and its own

    def runs_for(self, value: str) -> bool:
        if self.matcher in ("", "*"):
            return True
        if re.fullmatch(r"[\w|, -]+", self.matcher):
            return value in re.split(r"\s*[|,]\s*", self.matcher)
        try:
            return re.search(self.matcher, value) is not None
        except re.error:
            return False


def our_entries(settings: Mapping[str, Any]) -> Iterator[HookEntry]:
    """Malformed parts are skipped, as the clients skip them."""
    hooks = settings.get("hooks")
    for event, groups in hooks.items() if isinstance(hooks, dict) else ():
        for group_at, group in enumerate(groups if isinstance(groups, list) else ()):
            if not isinstance(group, dict) or not isinstance(matcher := group.get("matcher", ""), str):
                continue
            for at, hook in enumerate(group["hooks"] if isinstance(group.get("hooks"), list) else ()):
                if call := our_call(hook):
                    yield HookEntry(event, matcher, *call, (group_at, at))


def our_call(hook: Any) -> tuple[str, str] | None:
    """The program and its subcommand, if this hook runs mindforge."""
    if not isinstance(hook, dict) or hook.get("type") != "command" or not isinstance(hook.get("command"), str):
        return None
    arguments = hook.get("args")
    words = [hook["command"], *map(str, arguments)] if isinstance(arguments, list) else _words(hook["command"])
    for index, word in enumerate(words[:-1]):
        if word in _ONLY_MENTIONS:
            return None
        if _PROGRAM.fullmatch(re.split(r"[\\/]", word)[-1]):
            return word, words[index + 1]
        if word == "-m" and index and words[index + 1] == "mindforge_tui" and words[index + 2 :]:
            return next(word for word in reversed(words[:index]) if not word.startswith("-")), words[index + 2]
    return None


def does_more(hook: Any) -> bool:
    """Does this entry of ours also run something else, or set a variable?"""
    words = (
        []
        if "args" in hook
        else _words(re.sub(r"\s*(\d?>>?\s*/dev/null|2>&1|\|\|\s*(true|:)\s*$)", "", hook["command"]))
    )
    return (
        any(word in (";", "&&", "||", "|", "&") for word in words)
        or "\n" in hook["command"].strip()
        or "=" in "".join(words[:1]).partition("/")[0]
    )


def _words(command: str) -> list[str]:
    lexer = shlex.shlex(command, posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    try:
        words = list(lexer)
    except ValueError:
        return []
    if len(words) > 2 and words[0].endswith("sh") and words[1] in ("-c", "-lc"):
        return _words(words[2])
    return words


def program_exists(program: str, env: Mapping[str, str], folder: Path) -> bool:
    known = {**env, "CLAUDE_PROJECT_DIR": str(folder)}
    expanded = _VARIABLE.sub(lambda match: known.get(match[1] or match[2] or "HOME", ""), program)
    if not re.search(r"[\\/]", program):
        return shutil.which(program, path=env.get("PATH")) is not None
    # Escaped or in single quotes, a `$` is only a character, so the path may also be meant as it stands.
    paths = (folder / native(expanded), folder / native(re.sub(r"\\([$`])", r"\1", program)))
    return any(os.path.isfile(path) and os.access(path, os.X_OK) for path in paths)

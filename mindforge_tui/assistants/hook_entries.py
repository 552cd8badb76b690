"""One entry of a client's `hooks` table: is it ours, and will it run?"""

import os
import re
import shlex
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from mindforge_tui.system.paths import native
from mindforge_tui.system.program import powershell_as_sh

_PROGRAM = re.compile(r"mindforge(\.(exe|cmd|ps1|sh))?", re.IGNORECASE)
_VARIABLE = re.compile(r"^~(?=/)|\$(\w+)|\$\{(\w+)\}")
_HARMLESS_ENDINGS = r"\s*(\d?>>?\s*/dev/null|2>&1|\|\|\s*(true|:)\s*$|;\s*exit 0\s*$)"
_ONLY_MENTIONS = frozenset({"echo", "printf", ":", "true", "#"})
_OPERATORS = frozenset({";", "&&", "||", "|", "&"})


class OurCall(NamedTuple):
    program: str
    subcommand: str  # `hook`, or one of the bash tool's, such as `session-start`
    argument: str = ""  # for `hook`, the client


def our_call(hook: Any) -> OurCall | None:
    """None if this hook does not run mindforge."""
    if not isinstance(hook, dict) or hook.get("type") != "command" or not isinstance(hook.get("command"), str):
        return None
    if isinstance(hook.get("args"), list):
        words = [hook["command"], *map(str, hook["args"])]
    else:
        words = _words(hook["command"])
    for index, word in enumerate(words[:-1]):
        if word in _ONLY_MENTIONS:
            return None
        if _PROGRAM.fullmatch(re.split(r"[\\/]", word)[-1]):
            return OurCall(word, *words[index + 1 : index + 3])
        if word == "-m" and words[index + 1] == "mindforge_tui" and words[index + 2 :]:
            programs = [earlier for earlier in words[:index] if not earlier.startswith("-")]
            return OurCall(programs[-1], *words[index + 2 : index + 4]) if programs else None
    return None


def does_more(hook: Any) -> bool:
    """Does this entry of ours also run something else, or set a variable?"""
    if "\n" in hook["command"].strip():
        return True
    if "args" in hook:
        return False
    words = _words(re.sub(_HARMLESS_ENDINGS, "", hook["command"]))
    sets_a_variable = bool(words) and "=" in words[0].partition("/")[0]
    return sets_a_variable or not _OPERATORS.isdisjoint(words)


def discards_the_reply(hook: Any) -> bool:
    return re.search(r"(?<![2>])>>?\s*/dev/null", hook["command"]) is not None


def matcher_accepts(matcher: str, value: str) -> bool:
    if matcher in ("", "*"):
        return True
    if re.fullmatch(r"[\w|, -]+", matcher):
        return value in re.split(r"\s*[|,]\s*", matcher)
    try:
        return re.search(matcher, value) is not None
    except re.error:
        return False


def program_exists(program: str, env: Mapping[str, str], folder: Path) -> bool:
    if not re.search(r"[\\/]", program):
        return shutil.which(program, path=env.get("PATH")) is not None
    variables = {**env, "CLAUDE_PROJECT_DIR": str(folder)}
    expanded = _VARIABLE.sub(lambda match: variables.get(match[1] or match[2] or "HOME", ""), program)
    # Escaped or in single quotes, a `$` is only a character, so the path may also be meant as it stands.
    literal = re.sub(r"\\([$`])", r"\1", program)
    paths = (folder / native(expanded), folder / native(literal))
    return any(os.path.isfile(path) and os.access(path, os.X_OK) for path in paths)


def _words(command: str) -> list[str]:
    lexer = shlex.shlex(powershell_as_sh(command), posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    try:
        words = list(lexer)
    except ValueError:
        return []
    if len(words) > 2 and words[0].endswith("sh") and words[1] in ("-c", "-lc"):
        return _words(words[2])
    return words

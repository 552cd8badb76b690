"""Command patterns: the same program, with the pattern's flags anywhere and its other words in order."""

import posixpath
import re
from collections.abc import Sequence
from functools import cache

from mindforge_tui.rules.shell.arguments import Arguments, arguments_of
from mindforge_tui.rules.shell.commands import Command, as_command
from mindforge_tui.rules.shell.reader import read_script

_LITERAL_STAR = "\1"
# Each of their operands is a thing that they act on, so an exception has to cover every one.
_ACTS_ON_EACH = frozenset(
    {"rm", "rmdir", "mv", "touch", "chmod", "chown", "kill", "git add", "git rm", "git push", "git branch", "git tag"}
)
_SHELL_TOOLS = ("Bash(", "PowerShell(", "shell(")


def matching_pattern(command: Command, patterns: Sequence[str]) -> str:
    """One of these that it matches. One that starts with `!` is an exception, also for what it wraps."""
    matched = [pattern for pattern in patterns if not pattern.startswith("!") and matches(command, pattern)]
    if not matched or _is_excepted(command, [each[1:] for each in patterns if each.startswith("!")]):
        return ""
    spelled_alike = [pattern for pattern in matched if set(pattern.split()) <= set(command.words)]
    return (spelled_alike or matched)[0]


def matches(command: Command, pattern: str) -> bool:
    wanted = as_pattern(pattern)
    if not command.words or not wanted.words or not _is_like(command.program, wanted.program):
        return False
    if wanted.leading and not set(wanted.leading) <= set(leading_words(command)):
        return False
    if len(wanted.words) == 1:
        return True
    given = arguments_of(command.words)
    asked = arguments_of([command.program, *wanted.words[1:]], given.subcommand)
    if asked.subcommand and not _is_like(given.subcommand, asked.subcommand):
        return False  # `git stash push` is no push
    flags = {*given.flags, *given.joined}
    if not all(any(_is_like(flag, wanted_flag) for flag in flags) for wanted_flag in asked.flags):
        return False
    for joined, value in asked.joined.items():
        if joined in flags:  # it goes with its flag, wherever that stands
            asked.operands.remove(value)
    values = [part for value in given.global_values for part in (value, value.partition("=")[0])]
    return _has_in_order(values, asked.global_values) and _has_in_order(given.operands, asked.operands)


def leading_words(command: Command) -> list[str]:
    """With those of its wrappers, whose variables it inherits."""
    return [word for form in (*command.outer, command) for word in form.leading]


@cache
def as_pattern(pattern: str) -> Command:
    """Also from the spellings that people know from their assistant's settings: `Bash(git reset:*)`."""
    simples = read_script(_respelled(pattern))
    if len(simples) != 1 or simples[0].redirected_to or simples[0].given:
        return Command([], [])
    command = as_command([_with_plain_dashes(word) for word in simples[0].words])
    words = command.words
    if words[:2] == ["git", "add"]:  # the habit that people forbid
        words = [_LITERAL_STAR if word == "*" else word for word in words]
    if len(words) > 1 and words[-1].endswith(":*") and words[-2] == "run":
        words = [*words[:-1], words[-1].removesuffix(":*") + "*"]  # `npm run test:*` is also `test:unit`
    elif words and words[-1].endswith(":*"):
        words = [*words[:-1], words[-1].removesuffix(":*")]
    return command._replace(words=[word for at, word in enumerate(words) if word and (word != "*" or not at)])


def why_not_a_pattern(pattern: str) -> str:
    wanted = as_pattern(pattern.removeprefix("!"))
    if not wanted.words:
        return "is not one simple command"
    if wanted.program.startswith("-"):
        return "can match nothing, as it names no program"
    if " " in wanted.program:
        return "can match nothing, as its quotes make one word of it"
    if any(mark in word for word in wanted.words for mark in (".*$", "^.", "\\s", "\\b", ".+")) or pattern[0] == "^":
        return "can match nothing: it is read as words, and not as a regular expression"
    if re.search(r"\.\* ?--?\w", pattern):
        return "can match nothing: it is read as words, and not as a regular expression"
    if wanted.program == "git" and wanted.words[-1] in ("...", "…"):
        return "can match nothing: leave the dots out, as further words always match"
    is_a_list = any(word == "or" or word.endswith(",") for word in wanted.words[:-1])
    if is_a_list or any(re.fullmatch(r"\{-\S*,\S*\}", word) for word in wanted.words):
        return "can match nothing: give each command an entry of its own"
    return ""


def _respelled(pattern: str) -> str:
    pattern = pattern.strip()
    if pattern.startswith(_SHELL_TOOLS) and pattern.endswith(")"):
        pattern = pattern.partition("(")[2][:-1]
    for quoted_star in ("'*'", '"*"', "\\*"):
        pattern = pattern.replace(quoted_star, _LITERAL_STAR)
    if ".*" not in pattern:
        pattern = pattern.replace("*--", " * --")  # `*--no-verify*`
    return pattern.removeprefix("$ ")


def _with_plain_dashes(word: str) -> str:
    """Autocorrect makes one long dash of two, and sometimes of one."""
    if not word.startswith(("—", "–")):
        return word
    dashes = "--" if len(word) > 3 else "-"
    return dashes + word[1:].lstrip("-")


def _is_excepted(command: Command, exceptions: list[str]) -> bool:
    if any(matches(wrapper, exception) for wrapper in command.outer for exception in exceptions):
        return True
    matched = [exception for exception in exceptions if matches(command, exception)]
    if not matched:
        return False
    given = arguments_of(command.words)
    if f"{command.program} {given.subcommand}".strip() not in _ACTS_ON_EACH:
        return True
    allowed = []
    for exception in matched:
        targets = _targets(arguments_of(as_pattern(exception).words, given.subcommand))
        if not targets:
            return True
        allowed += targets
    # `/tmp/../home` is not under `/tmp`.
    targets = [posixpath.normpath(target) for target in _targets(given)]
    return all(any(_is_like(target, each) for each in allowed) for target in targets)


def _targets(arguments: Arguments) -> list[str]:
    return arguments.operands[1:] if arguments.subcommand == "push" else arguments.operands


def _has_in_order(words: list[str], wanted: list[str]) -> bool:
    left = iter(words)
    return all(any(_is_like(word, wanted_word) for word in left) for wanted_word in wanted)


def _is_like(word: str, wanted: str) -> bool:
    if word == wanted:
        return True
    word = _as_path(word)
    wanted = _as_path(wanted)
    if "*" not in wanted:
        return word == wanted.replace(_LITERAL_STAR, "*")
    if wanted == "/*":  # the root's own entries, and not every whole path
        return word.startswith("/") and "/" not in word[1:]
    first, *middle, last = (piece.replace(_LITERAL_STAR, "*") for piece in wanted.split("*"))
    if not word.startswith(first):
        return False
    rest = word[len(first) :]
    for piece in middle:
        at = rest.find(piece)
        if at < 0:
            return False
        rest = rest[at + len(piece) :]
    return rest.endswith(last)


def _as_path(word: str) -> str:
    """`./build/` is `build`, and `$HOME` is `~`."""
    start, slash, rest = word.partition("/")
    if start in ("$HOME", "${HOME}"):
        word = f"~{slash}{rest}"
    if "/" not in word:
        return word
    return word.removeprefix("./").removesuffix("/") or word[0]

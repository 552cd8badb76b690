"""When is one command another try at the same thing?"""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby

from mindforge_tui.history.error_lines import PRINTERS
from mindforge_tui.memory.lessons.events import ToolEvent
from mindforge_tui.rules.shell.reader import read_script

_QUOTED = r"""'[^']*'|"(?:\\.|[^"\\])*"|\\."""
_LOOKERS = PRINTERS | {"ls", "find", "fd", "pwd", "which", "type", "wc", "tree", "file", "stat", "test", "[", "sleep"}
_GIT_LOOKS = ("status", "diff", "log", "show", "grep", "branch", "blame", "rev-parse", "ls-files")
_FAMILIES = (
    {"npm", "pnpm", "yarn", "bun", "npx", "bunx", "pnpx"},
    {"python", "python2", "python3", "py", "pip", "pip3", "uv", "pipx", "poetry", "pytest"},
    {"docker", "podman", "docker-compose"},
    {"make", "gmake", "just", "task"},
    {"mvn", "./mvnw", "gradle", "./gradlew"},
)
_RUNNERS = frozenset({"run", "exec", "-m", "pip", "compose"})
# Working because a check was switched off is nothing to teach.
_FORCING = (
    r"(?:--force.*|-[rR]?f|--no-(?:verify|check|ssl|tls).*|--(?:skip|ignore|insecure|break|allow|pass-?[wW]ith).*"
    r"|--if-present|--dry-run|-n|-k|true|sudo|"
    r"(?:HUSKY|SKIP\w*|NO_VERIFY|\w*(?:VERIFY|UNAUTHORIZED))=.*)"
)
# They change how much is said, and never whether it works.
_VERBOSITY = r"-[qvxs]+|--(?:quiet|verbose|silent|debug|tb=.*|no-header|colou?r.*)"
# With one of these, a check becomes another job.
_DOING = frozenset({"--write", "--fix", "--update", "--update-snapshots", "--updateSnapshot", "--snapshot-update"})
_BETWEEN_STEPS = ("&&", "||", ";")
_SETTING_UP = ("cd", "source", ".", "export")
_MOST_CHANGED_WORDS = 3
_RECENT_FAILURES = 10
_SAME_TASK = {"add": "install", "i": "install", "check": "test", "tests": "test", "spec": "test"}
_WRONG_CALL = (
    r"(?:command|:) not found|missing script|no rule to make|un(?:known|recognized)|no such (?:opt|comm)|usage:"
    r"|unexpected argument|accepts at most"
)
_ORDINARY = (
    r"assert|(?<!un)expected|unexpected (?!argument)"
    r"|\d+ (?:tests? )?(?:failed|failing)|^fail|--- fail|tests? failed|cannot import name"
    r"|\.\w+:\d+:\d+: "
    r"|(?:syntax|name|type|attribute|value|reference)error|keyerror(?!: '(?-i:[A-Z_]+)')|error ts\d|error\[e\d"
    r"|\d: error\b|found \d+ errors?|\d+ problems?"
    r"|merge failed|^conflict|could not apply|failed to push|^\d+ (?:fail|issues?)\b|^=== run|expect\("
)


@lru_cache(maxsize=4096)
def words_of(command: str) -> tuple[str, ...]:
    """As typed, quotes and all. Without what only trims its output, or goes to the folder that it is in."""
    trimming = rf"2>&1|\d?>\s*/dev/null|(?<!\|)\|\s*(?:tail|head|grep|cat)\b(?:{_QUOTED}|[^|;&\n])*"
    bare = re.sub(rf"({_QUOTED})|{trimming}", r"\1", command.strip())
    bare = re.sub(r"^cd (?:/|~|\"/)\S* && ", "", bare)
    words = re.findall(rf"(?:{_QUOTED}|[^\s;])+|[;\n]", bare)
    return tuple(";" if word == "\n" else word for word in words)


def as_typed(words: Sequence[str]) -> str:
    return "".join(word if word == ";" else f" {word}" for word in words).strip()


def steps_of(command: str) -> list[tuple[str, ...]]:
    """The words of each of its pipelines."""
    return _cut_at(_BETWEEN_STEPS, command)


def calls_of(command: str) -> list[tuple[str, ...]]:
    """The words of each program that it runs."""
    return _cut_at((*_BETWEEN_STEPS, "|"), command)


def _cut_at(operators: tuple[str, ...], command: str) -> list[tuple[str, ...]]:
    groups = groupby(words_of(command), key=lambda word: word in operators)
    return [tuple(words) for is_operator, words in groups if not is_operator]


@lru_cache(maxsize=4096)
def is_looking(command: str) -> bool:
    """It changes nothing, and its failing teaches nothing."""
    for step in read_script(command):
        if any(file != "/dev/null" for file in step.redirected_to):
            return False
        if step.words and not step.is_marker and not _only_looks(step.words):
            return False
    return True


def _only_looks(step: list[str]) -> bool:
    program, *arguments = step
    if program in _LOOKERS or program in ("cd", "mindforge"):
        return True
    if program == "git" and arguments and arguments[0] in _GIT_LOOKS:
        return True
    return step[-1] in ("--help", "--version")


def is_work(event: ToolEvent) -> bool:
    """An edit, or a command that does more than look around."""
    return event.kind == "edit" or not is_looking(event.text)


def is_ordinary(failure: ToolEvent) -> bool:
    """A red test or a compiler's complaint: the work itself, and no trap."""
    first_line = failure.error.partition("\n")[0]
    return re.search(_ORDINARY, first_line, re.IGNORECASE) is not None


def is_wrong_call(failure: ToolEvent) -> bool:
    return re.search(_WRONG_CALL, failure.error.lower()) is not None and not is_ordinary(failure)


def is_variant(failure: ToolEvent, success: ToolEvent) -> bool:
    """Is `success` the right way to run what failed?"""
    old = words_of(failure.text)
    new = words_of(success.text)
    if not old or not new or old == new:
        return False
    if failure.project != success.project or is_looking(success.text):
        return False
    if is_forced(old, new):
        return False
    if new[-len(old) :] == old:
        return _is_prefix(new[: -len(old)]) and not is_ordinary(failure)
    if old[0] != new[0]:
        return _is_other_program(failure, old, new)
    return _has_other_arguments(failure, old, new)


def is_forced(old: Sequence[str], new: Sequence[str]) -> bool:
    return any(re.fullmatch(_FORCING, word) for word in new if word not in old)


def _is_prefix(words: tuple[str, ...]) -> bool:
    """Such as `uv run`, `python -m`, a variable or a `cd`. Other steps in front are work of their own."""
    steps = words.count("&&") + words.count(";")
    if words[0] in _SETTING_UP:
        return steps <= 1
    return steps == 0


def _is_other_program(failure: ToolEvent, old: tuple[str, ...], new: tuple[str, ...]) -> bool:
    same_family = any({old[0], new[0]} <= family for family in _FAMILIES)
    by_its_path = new[0].endswith(f"/{old[0]}")
    was_missing = f"{old[0]}: " in failure.error and "not found" in failure.error and len(old) > 1
    return (same_family or by_its_path or was_missing) and _task(old) == _task(new)


def _has_other_arguments(failure: ToolEvent, old: tuple[str, ...], new: tuple[str, ...]) -> bool:
    gone = [word for word in old if word not in new]
    added = [word for word in new if word not in old]
    if is_ordinary(failure) or len(gone) + len(added) > _MOST_CHANGED_WORDS or any(map(_is_path, gone)):
        return False
    if _DOING.intersection(added) and not is_wrong_call(failure):
        return False
    only_flags = all(word.startswith("-") for word in gone + added)
    if only_flags:
        if any(not _is_verbosity(word) for word in added):
            return True
        return bool(gone) and is_wrong_call(failure)
    if len(gone) != 1 or not is_wrong_call(failure):
        return False
    (wrong_word,) = gone
    is_typo = len(added) == 1 and sorted(wrong_word) == sorted(added[0])
    is_renamed = any(wrong_word[:4] in word for word in added) or _task(old) == _task(new)
    return is_renamed and not is_typo


def _task(words: tuple[str, ...]) -> list[str]:
    """What a command asks for, whichever program runs it."""
    return [_SAME_TASK.get(word, word) for word in words[1:] if word not in _RUNNERS and not word.startswith("-")]


def _is_path(word: str) -> bool:
    return "/" in word or "." in word


def _is_verbosity(word: str) -> bool:
    return word.startswith("-") and re.fullmatch(_VERBOSITY, word) is not None


def as_run(command: str) -> tuple[str, ...]:
    """The same for two runs that differ only in how much they print."""
    return tuple(word for word in words_of(command) if not _is_verbosity(word))


def shape_of(command: str) -> str:
    """Without the files that it was run on, so that the same lesson is known again."""
    words = words_of(command)
    if not words:
        return ""
    program, *arguments = words
    kept = [word for word in arguments if not _is_path(word)]
    return " ".join([program, *kept[:5]])


def still_failing(events: list[ToolEvent]) -> list[ToolEvent]:
    """The last run of each command that has not worked since, in any form. The newest first."""
    failing: dict[tuple[str, ...], ToolEvent] = {}
    for event in events:
        if event.kind != "command" or not (event.failed or failing):
            continue
        key = (event.project, *as_run(event.text))
        if event.outcome == "ok":
            for earlier in list(failing)[-_RECENT_FAILURES:]:
                if is_variant(failing[earlier], event):
                    del failing[earlier]
            failing.pop(key, None)
        elif event.failed and not is_looking(event.text):
            failing[key] = event
    return sorted(failing.values(), key=lambda event: -event.id)

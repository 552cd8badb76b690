"""When is one command another try at the same thing?"""

import re
from functools import lru_cache

from mindforge_tui.memory.lessons.errors import PRINTERS
from mindforge_tui.memory.lessons.events import ToolEvent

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
_SAME_TASK = {"add": "install", "i": "install", "check": "test", "tests": "test", "spec": "test"}
_WRONG_CALL = (
    r"(?:command|:) not found|missing script|no rule to make|un(?:known|recognized)|no such (?:opt|comm)|usage:"
)
_ORDINARY = (
    r"assert|expected|\d+ (?:tests? )?(?:failed|failing)|^fail|--- fail|tests? failed|cannot import name"
    r"|\.\w+:\d+:\d+: "
    r"|(?:syntax|name|type|attribute|value|reference)error|keyerror(?!: '(?-i:[A-Z_]+)')|error ts\d|error\[e\d"
    r"|\d: error\b|found \d+ errors?|\d+ problems?"
)


@lru_cache(maxsize=4096)
def words_of(command: str) -> tuple[str, ...]:
    """Without what only trims its output, or goes to the folder that it is in."""
    bare = re.sub(r"\s*(?:2>&1|\d?>\s*/dev/null|\|\s*(?:tail|head|grep|cat)\b[^|;&]*)", "", command)
    return tuple(re.sub(r"^cd (?:/|~|\"/)\S* && ", "", bare).split())


def is_looking(command: str) -> bool:
    """It changes nothing, and its failing teaches nothing."""
    steps = [step.split() for step in re.split(r"&&|;|\|+", command)]
    return ">" not in " ".join(words_of(command)) and all(
        step[0] in (*_LOOKERS, "cd", "mindforge")
        or (step[0] == "git" and "".join(step[1:2]) in _GIT_LOOKS)
        or step[-1] in ("--help", "--version")
        for step in steps
        if step
    )


def is_ordinary(failure: ToolEvent) -> bool:
    """A red test or a compiler's complaint: the work itself, and no trap."""
    return re.search(_ORDINARY, failure.error.partition("\n")[0], re.IGNORECASE) is not None


def is_wrong_call(failure: ToolEvent) -> bool:
    return re.search(_WRONG_CALL, failure.error.lower()) is not None and not is_ordinary(failure)


def is_variant(failure: ToolEvent, success: ToolEvent) -> bool:
    old, new = words_of(failure.text), words_of(success.text)
    if not (old and new) or old == new or failure.project != success.project or is_looking(success.text):
        return False
    gone, added = [word for word in old if word not in new], [word for word in new if word not in old]
    if any(re.fullmatch(_FORCING, word) for word in added):
        return False
    if new[-len(old) :] == old:  # `uv run`, `python -m`, a variable or a `cd` was put in front
        steps = sum(word in ("&&", ";") for word in new[: -len(old)])
        return steps <= (new[0] in ("cd", "source", ".", "export")) and not is_ordinary(failure)
    if old[0] != new[0]:
        related = any({old[0], new[0]} <= family for family in _FAMILIES) or new[0].endswith(f"/{old[0]}")
        missing = f"{old[0]}: " in failure.error and "not found" in failure.error and len(old) > 1
        return (related or missing) and _task(old) == _task(new)
    if is_ordinary(failure) or len(gone) + len(added) > 3 or any("/" in word or "." in word for word in gone):
        return False
    if all(word.startswith("-") for word in (*gone, *added)):
        return not all(re.fullmatch(_VERBOSITY, word) for word in added) or (bool(gone) and is_wrong_call(failure))
    slip = len(gone) == len(added) == 1 and sorted(gone[0]) == sorted(added[0])
    renamed = len(gone) == 1 and (any(gone[0][:4] in word for word in added) or _task(old) == _task(new))
    return is_wrong_call(failure) and renamed and not slip


def _task(words: tuple[str, ...]) -> list[str]:
    return [_SAME_TASK.get(word, word) for word in words[1:] if word not in _RUNNERS and not word.startswith("-")]


def as_run(command: str) -> tuple[str, ...]:
    """The same for two runs that differ only in how much they print."""
    return tuple(word for word in words_of(command) if word[0] != "-" or not re.fullmatch(_VERBOSITY, word))


def shape_of(command: str) -> str:
    """Without the files that it was run on, so that the same lesson is known again."""
    first, *rest = words_of(command) or ("",)
    return " ".join([first, *(word for word in rest if "/" not in word and "." not in word)][:6])


def still_failing(events: list[ToolEvent]) -> list[ToolEvent]:
    """The last run of each command that has not worked since, in any form. The newest first."""
    failing: dict[tuple[str, ...], ToolEvent] = {}
    for event in events:
        if event.kind != "command" or not (event.failed or failing):
            continue
        words = (event.project, *as_run(event.text))
        if event.outcome == "ok":
            mended = [key for key, each in list(failing.items())[-10:] if is_variant(each, event)]
            failing = {key: each for key, each in failing.items() if key != words and key not in mended}
        elif event.failed and not is_looking(event.text):
            failing[words] = event
    return sorted(failing.values(), key=lambda event: -event.id)

"""The telling lines of a command's output, and the signature by which the same error is known again."""

from itertools import pairwise

from mindforge_tui.privacy.secrets import redact
from mindforge_tui.text.text import clean, cut, one_line

UNMATCHED_GLOB = "no matches found"  # as zsh says it

_EDGE_CHARS = 30_000
_LINE_CHARS = 200
_MOST_LINES = 3
_LAST_LINES = 15
_OPENING_CHARS = 1000
# They print files, so a line of theirs that looks like an error may be a line of a file.
PRINTERS = frozenset(
    {"cat", "head", "tail", "less", "sed", "awk", "grep", "rg", "ag", "diff", "nl", "bat", "jq", "cut", "sort", "echo"}
)
_GIT_PRINTS = (["git", "diff"], ["git", "show"], ["git", "log"], ["git", "grep"])
# Plain strings, from the most telling: compiling expressions would cost the hook more than all else that it does.
_CAUSES = (
    "command not found",
    ": not found",
    "no such file",
    "permission denied",
    "connection refused",
    "econnrefused",
    "missing script",
    "no module named",
    "cannot find module",
    "no rule to make target",
    "unknown option",
    "unknown flag",
    UNMATCHED_GLOB,
    "unrecognized",
    "unknown command",
    "is not a git command",
    "already in use",
    "could not resolve",
    "err_",
    "eresolve",
)
_OPENINGS = ("error", "fatal", "npm err", "panic", "failed ", "fail ", "e: ", "--- fail", "assertion")
_WEAK = (
    "error",
    "fail",
    "cannot",
    "can't",
    "could not",
    "denied",
    "refused",
    "invalid",
    "not found",
    "unable",
    "timed out",
)
_ONLY_ECHOES = (
    "exit code",
    "a complete log",
    "elifecycle",
    "npm err! code",
    "npm error code",
    "*** [",
    "process group",
)
_HARMLESS_OPENINGS = (
    "warning",
    "npm warn",
    "raise ",
    "except ",
    "at ",
    'file "',
    ">",
    "+",
    "#",
    "//",
    "0 ",
    "✓",
    "ok ",
)

# The rank of a line, from the most telling.
_NAMES_A_CAUSE = 1
_IS_AN_ERROR = 2
_MAY_BE_AN_ERROR = 3
_NO_ERROR = 4


def error_in(command: str, output: str, *, failed: bool) -> tuple[str, str] | None:
    """The lines and the signature. When the client has not said that it `failed`, only a plain error counts."""
    lines = _message_lines(command, output)
    if not failed and not any(map(_is_plain_error, lines[-_LAST_LINES:])):
        return None
    shown = [cut(one_line(redact(line[:4000])), _LINE_CHARS) for line in _most_telling(lines)]
    if not shown:
        return "", f"{' '.join(command.split()[:3])} fails"
    return "\n".join(dict.fromkeys(shown)), signature_of(shown[0])


def opens_with_a_cause(command: str, output: str) -> bool:
    """A command that could not start says so first. Further down, such a line may be from a test's log."""
    first_line = output[:_OPENING_CHARS].strip().partition("\n")[0]
    for line in _message_lines(command, first_line):
        if line.startswith("fatal: ") or (_rank(line) == _NAMES_A_CAUSE and _is_plain_error(line)):
            return True
    return False


def _message_lines(command: str, output: str) -> list[str]:
    """What the programs said themselves, without the code and the files that they showed."""
    if "<private>" in output.lower() or "PRIVATE KEY" in output:
        output = redact(output)  # before it is taken apart
    text = clean(_without_middle(output).replace("\r", "\n"))
    lines = [line.strip() for line in text.split("\n") if not _is_source(line)]
    lines = [line for line in lines if line and not _only_echoes(line)]
    steps = [step.split() for step in command.replace("&&", ";").replace("||", ";").split(";")]
    if any(map(_prints_files, steps)):
        programs = {step[0] for step in steps if step}
        return [line for line in lines if _is_from_program(line, programs)]
    return lines


def _without_middle(output: str) -> str:
    if len(output) <= 2 * _EDGE_CHARS:
        return output
    start = output[:_EDGE_CHARS].rpartition("\n")[0]
    end = output[-_EDGE_CHARS:].partition("\n")[2]
    return f"{start}\n{end}"


def _is_source(line: str) -> bool:
    """A line of code that a test runner or a compiler shows beside its complaint."""
    is_indented = line.startswith(("    ", "\t"))
    if is_indented and not line.strip().partition(": ")[0].endswith("Error"):
        return True
    number, bar, _ = line.lstrip(" >").partition(" |")
    return bool(bar) and number.isdigit()


def _only_echoes(line: str) -> bool:
    lower = line.lower()
    return any(echo in lower for echo in _ONLY_ECHOES)


def _prints_files(step: list[str]) -> bool:
    if step[:2] in _GIT_PRINTS or "logs" in step[:4]:
        return True
    programs = step[:1] + [word for before, word in pairwise(step) if before in ("do", "then", "xargs", "-exec")]
    return any(program in PRINTERS and program != "echo" for program in programs)


def _is_from_program(line: str, programs: set[str]) -> bool:
    speaker, colon, _ = line.partition(": ")
    is_shell = speaker.rpartition("/")[2] in ("bash", "sh", "zsh", "fatal") or f": {UNMATCHED_GLOB}: " in line[:40]
    if colon and (speaker in programs or is_shell):
        return True
    return any(line.lower().startswith(f"{program} err") for program in programs)


def _is_plain_error(line: str) -> bool:
    rank = _rank(line)
    if rank == _NAMES_A_CAUSE:
        # "[main 3f2a] Handle permission denied" is a commit's subject.
        return ": " in line and not line.startswith("[")
    return rank == _IS_AN_ERROR


def _most_telling(lines: list[str]) -> list[str]:
    errors = [line for line in sorted(lines, key=_rank)[:_MOST_LINES] if _rank(line) != _NO_ERROR]
    if errors:
        return errors
    # An output with no word of failure in it could be anything; only a short one is a message.
    if len(lines) <= 2:
        return lines[-1:]
    return []


def _rank(line: str) -> int:
    lower = line.lower()
    if lower.startswith(_HARMLESS_OPENINGS):
        return _NO_ERROR
    words = lower.replace(",", " ").split() or [""]
    failure_counts = [before for before, word in pairwise(words) if word in ("failed", "failing") and before.isdigit()]
    if any(number.strip("0") for number in failure_counts):
        return _IS_AN_ERROR
    if failure_counts or lower.endswith(("passed", "... ok")) or " passed " in lower[-20:]:
        return _NO_ERROR
    if any(cause in lower for cause in _CAUSES):
        return _NAMES_A_CAUSE
    if _is_exception(line) or ": error" in lower:
        return _IS_AN_ERROR
    if _is_position(words[0]) and "warning" not in lower:
        return _IS_AN_ERROR
    if lower.startswith(_OPENINGS) and not lower.startswith(("errors", "error_")):
        return _IS_AN_ERROR
    if any(word in lower for word in _WEAK):
        return _MAY_BE_AN_ERROR
    return _NO_ERROR


def _is_exception(line: str) -> bool:
    """Such as `KeyError: 'port'`, which pytest shows after an `E`."""
    name = line.removeprefix("E ").strip().partition(": ")[0]
    return name.endswith(("Error", "Exception")) and " " not in name and ": " in line


def _is_position(word: str) -> bool:
    """Such as `main.go:12:5:`."""
    return word.count(":") == 3 and word.split(":")[1].isdigit()


def signature_of(line: str) -> str:
    """Without folders, positions, times and other long numbers."""
    if f"{UNMATCHED_GLOB}: " in line:
        return UNMATCHED_GLOB  # the word is another each time
    words: list[str] = []
    for word in line.removeprefix("E ").lower().replace(",", " ").split():
        parts = _parts_of(word)
        kept = [part for part in parts if not _is_number(part)]
        if _is_address(parts) or words[-1:] == ["port"]:
            kept += parts[-1:]  # the port says which service it is
        if kept:
            words.append(":".join(kept).strip("'\"`."))
    while words and words[0] in ("bash", "sh", "zsh", "line", "eval"):
        words.pop(0)
    return " ".join(words).replace("command not found", "not found")[:160]


def _parts_of(word: str) -> list[str]:
    """`src/app.ts(12):` has the parts `app.ts` and `12`."""
    name = word.rstrip("/").rpartition("/")[2]
    bare = name.replace("(", ":").replace(")", ":").strip("'\"`[]")
    return [part for part in bare.split(":") if part]


def _is_address(parts: list[str]) -> bool:
    return len(parts) == 2 and (parts[0] == "localhost" or parts[0].count(".") == 3)


def _is_number(part: str) -> bool:
    digits = [character for character in part if character.isdigit()]
    is_code = part[:1].isalpha() and len(part) <= 7 and part.lstrip("abcdefghijklmnopqrstuvwxyz").isdigit()  # ts2304
    return bool(digits) and not is_code and len(digits) * 3 >= len(part)

"""The telling lines of a command's output, and the signature by which the same error is known again."""

from itertools import pairwise

from mindforge_tui.privacy.secrets import redact
from mindforge_tui.text.text import clean, cut, one_line

_EDGE_CHARS = 30_000
_LINE_CELLS = 200
_MOST_LINES = 3
_LAST_LINES = 15
# They print files, so a line of theirs that looks like an error may be a line of a file.
PRINTERS = frozenset(
    {"cat", "head", "tail", "less", "sed", "awk", "grep", "rg", "ag", "diff", "nl", "bat", "jq", "cut", "sort", "echo"}
)
_GIT_PRINTS = (["git", "diff"], ["git", "show"], ["git", "log"], ["git", "grep"])
# Plain strings, from the most telling: compiling expressions would cost the hook more than all else that it does.
_CAUSES = (
    *("command not found", ": not found", "no such file", "permission denied", "connection refused", "econnrefused"),
    *("missing script", "no module named", "cannot find module", "no rule to make target", "unknown option"),
    *(
        "unrecognized",
        "unknown command",
        "is not a git command",
        "already in use",
        "could not resolve",
        "err_",
        "eresolve",
    ),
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


def error_in(command: str, output: str, *, failed: bool) -> tuple[str, str] | None:
    """The lines and the signature. When the client has not said that it `failed`, only a plain error counts."""
    if "<private>" in output.lower() or "PRIVATE KEY" in output:
        output = redact(output)  # before it is taken apart
    whole = len(output) <= 2 * _EDGE_CHARS
    ends = (
        output if whole else output[:_EDGE_CHARS].rpartition("\n")[0] + "\n" + output[-_EDGE_CHARS:].partition("\n")[2]
    )
    lines = [line.strip() for line in clean(ends.replace("\r", "\n")).split("\n") if not _is_source(line)]
    lines = [line for line in lines if line and not any(echo in line.lower() for echo in _ONLY_ECHOES)]
    steps = [step.split() for step in command.replace("&&", ";").replace("||", ";").split(";")]
    if any(map(_prints, steps)):
        names = {step[0] for step in steps if step}
        lines = [line for line in lines if _is_programs_own(line, names)]
    ranked = sorted((rank, at) for at, line in enumerate(lines) if (rank := _rank(line)))
    # "[main 3f2a] Handle permission denied" is a commit's subject.
    plain = (at for rank, at in ranked if rank == 2 or (rank == 1 and ": " in lines[at] and lines[at][0] != "["))
    if not failed and not any(at >= len(lines) - _LAST_LINES for at in plain):
        return None
    chosen = [at for _, at in ranked[:_MOST_LINES]]
    # An output with no word of failure in it could be anything; only a short one is a message.
    chosen = chosen or ([len(lines) - 1] if 0 < len(lines) <= 2 else [])
    kept = list(dict.fromkeys(cut(one_line(redact(lines[at][:4000])), _LINE_CELLS) for at in chosen))
    return "\n".join(kept), signature_of(kept[0]) if kept else f"{' '.join(command.split()[:3])} fails"


def _is_source(line: str) -> bool:
    """A line of code that a test runner or a compiler shows beside its complaint."""
    number, bar, _ = line.lstrip(" >").partition(" |")
    indented = line.startswith(("    ", "\t")) and not line.strip().partition(": ")[0].endswith("Error")
    return indented or (bool(bar) and number.isdigit())


def _prints(step: list[str]) -> bool:
    run = [
        word for before, word in zip(["do", *step], step, strict=False) if before in ("do", "then", "xargs", "-exec")
    ]
    return any(word in PRINTERS - {"echo"} for word in run) or step[:2] in _GIT_PRINTS or "logs" in step[:4]


def _is_programs_own(line: str, names: set[str]) -> bool:
    name, colon, _ = line.partition(": ")
    is_shell = name.rpartition("/")[2] in ("bash", "sh", "zsh", "fatal")
    return (bool(colon) and (name in names or is_shell)) or any(line.lower().startswith(f"{n} err") for n in names)


def _rank(line: str) -> int:
    """1 names a cause, 2 is plainly an error, 3 may be one, 0 is none."""
    lower, first = line.lower(), line.removeprefix("E ").strip().partition(": ")[0]
    if lower.startswith(
        ("warning", "npm warn", "raise ", "except ", "at ", 'file "', ">", "+", "#", "//", "0 ", "✓", "ok ")
    ):
        return 0
    words = lower.replace(",", " ").split() or [""]
    counted = [before for before, word in pairwise(words) if word in ("failed", "failing") and before.isdigit()]
    if counted or lower.endswith(("passed", "... ok")) or " passed " in lower[-20:]:
        return 2 if any(number.strip("0") for number in counted) else 0
    if any(cause in lower for cause in _CAUSES):
        return 1
    raised = first.endswith(("Error", "Exception")) and " " not in first and ": " in line
    at_a_place = words[0].count(":") == 3 and words[0].split(":")[1].isdigit() and "warning" not in lower
    if (
        raised
        or at_a_place
        or ": error" in lower
        or (lower.startswith(_OPENINGS) and not lower.startswith(("errors", "error_")))
    ):
        return 2
    return 3 if any(word in lower for word in _WEAK) else 0


def signature_of(line: str) -> str:
    """Without folders, positions, times and other long numbers."""
    words: list[str] = []
    for word in line.removeprefix("E ").lower().replace(",", " ").split():
        name = word.rstrip("/").rpartition("/")[2]
        parts = [part for part in name.replace("(", ":").replace(")", ":").strip("'\"`[]").split(":") if part]
        kept = [part for part in parts if not _is_number(part)]
        is_address = len(parts) == 2 and (parts[0] == "localhost" or parts[0].count(".") == 3)
        if is_address or words[-1:] == ["port"]:
            kept += parts[-1:]  # the port says which service it is
        words += [":".join(kept).strip("'\"`.")] if kept else []
    while words and words[0] in ("bash", "sh", "zsh", "line", "eval"):
        words.pop(0)
    return " ".join(words).replace("command not found", "not found")[:160]


def _is_number(part: str) -> bool:
    digits = sum(character.isdigit() for character in part)
    is_code = part[:1].isalpha() and len(part) <= 7 and part.lstrip("abcdefghijklmnopqrstuvwxyz").isdigit()  # ts2304
    return digits > 0 and not is_code and digits * 3 >= len(part)

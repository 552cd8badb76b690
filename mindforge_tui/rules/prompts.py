"""What the person themselves said in a prompt: no code, logs, secrets, paths or file names."""

import re

from mindforge_tui.privacy.secrets import redact
from mindforge_tui.text.fences import prose_parts
from mindforge_tui.text.words import fold

# Our own reason for sending a reply back comes round again as a prompt in Gemini CLI.
SENT_BACK = "mindforge tone: "
GUARDED = "mindforge guard: "

# A person's own words stand before or after what they paste.
_HEAD, _TAIL = 12_000, 8_000
# Stands where something was taken out, so that the words around it do not become a phrase.
_GAP = " \0 "
_LEVELS = ("INFO", "DEBUG", "WARN", "WARNING", "ERROR", "FATAL", "TRACE", "CRITICAL", "FAIL", "FAILED", "PASS", "E")
_OUTPUT = (
    '{"',
    "Traceback (",
    'File "',
    "npm ERR!",
    "npm error",
    "$ ",
    ">>> ",
    "Caused by:",
    "error:",
    "error[",
    "fatal:",
    "warning:",
)
# Claude Code's own tags all have a dash, as in <task-notification>. These are the other clients'.
_CLIENTS_TAGS = ("subagent_notification", "turn_aborted", "environment_context", "user_shell_command", "hook_context")
_PUNCTUATION = "\"'()[]{}<>,;:.!?*«»“”‘’"


def typed_by_person(prompt: str) -> str:
    """Empty for a prompt that the client made up, such as a task's notification."""
    pieces = prompt.split("<system-reminder>")
    text = (pieces[0] + "".join(piece.partition("</system-reminder>")[2] for piece in pieces[1:])).strip()
    tag = text[1:60].partition(">")[0].partition(" ")[0] if text.startswith("<") else ""
    made_up = ("-" in tag and tag.islower()) or tag in _CLIENTS_TAGS
    return "" if made_up or text.startswith((SENT_BACK, GUARDED)) else text


def own_words(prompt: str, spared: tuple[str, ...] = ()) -> str:
    """Folded, ready for triggers. A word that starts with one of `spared` is not taken for a file."""
    prose = f"\n{_GAP}\n".join(prose_parts(typed_by_person(prompt)))
    if len(prose) > _HEAD + _TAIL:
        prose = prose[:_HEAD].rpartition(" ")[0] + f"\n{_GAP}\n" + prose[-_TAIL:].partition(" ")[2]
    words: list[str] = []
    for line in redact(prose, _GAP).split("\n"):
        pieces = [_GAP] if _is_output(line) else line.split("`")
        said = _GAP.join(pieces[::2]) + (f" {pieces[-1]}" if len(pieces) % 2 == 0 else "")  # a lone backtick is none
        for word in said.replace("...", " ").split():
            is_command = not words and word.startswith("/") and word[1:].replace("-", "").isalnum()
            is_spared = bool(spared) and fold(word).lstrip("\"'(").startswith(spared)
            words.append(word if is_command or is_spared else _without_names(word))
    return fold(" ".join(words))


def _is_output(line: str) -> bool:
    """A line of a log, a trace or a program, pasted without a fence."""
    text = line.strip()
    first = text.partition(" ")[0]
    indented = line.startswith(("    ", "\t")) and not (first in ("-", "*", "+") or first.rstrip(".)").isdigit())
    opening = [word.strip("[]") for word in text.split(maxsplit=3)[:3]]
    stamped = any(word[:1].isdigit() and word.count(":") >= 2 for word in opening) or opening[1:2] == ["|"]
    stamped = stamped or (first[:1].isdigit() and first.count("-") >= 2 and ":" in text[:30])
    raised = first.endswith(("Error:", "Exception:")) or (first == "at" and text.endswith(")") and ":" in text)
    level = any(word.partition(":")[0] in _LEVELS for word in opening[: 2 if first.startswith("[") else 1])
    return indented or stamped or raised or level or text.startswith(_OUTPUT)


def _without_names(word: str) -> str:
    if not word.isascii() and ("." in word or "/" in word) and any(ord(c) > 0xDFF for c in word):
        # In a script without spaces, the "word" is a sentence with a file name in it.
        return re.sub(r"[!-~]+", lambda match: _without_names(match[0]), word)
    core = word.strip(_PUNCTUATION)
    extension = core.rpartition(".")[2].partition(":")[0] if "." in core else ""
    is_file = extension[:1].isalpha() or word.lstrip("\"'(").startswith(".")
    return _GAP if is_file or "/" in core or "\\" in core else word

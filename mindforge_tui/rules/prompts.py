"""What the person themselves said in a prompt: no code, logs, secrets, paths or file names."""

import re

from mindforge_tui.privacy.secrets import redact
from mindforge_tui.text.fences import prose_parts
from mindforge_tui.text.words import fold

# Our own reason for sending a reply back comes round again as a prompt in Gemini CLI.
SENT_BACK = "mindforge tone: "
GUARDED = "mindforge guard: "

# A person's own words stand before or after what they paste.
_HEAD = 12_000
_TAIL = 8_000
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
# What a client puts beside the person's words. Every tag that starts with `ide_` is one too.
_CONTEXT_TAGS = (
    "system-reminder",
    "system_reminder",
    "system-instruction",
    "system_instruction",
    "environment_context",
    "hook_context",
    "session_context",
    "in-app-browser-context",
)
_PASTE_TAG = "pasted_content"
# Claude Code's notices all have a dash, as in <task-notification>. These are the other clients'.
_NOTICE_TAGS = (
    "subagent_notification",
    "system_notification",
    "turn_aborted",
    "user_shell_command",
    "user_instructions",
)
_MADE_UP_OPENINGS = (
    SENT_BACK,
    GUARDED,
    "This session is being continued",
    "Your task is to create a detailed summary",
    "The following is the Codex agent history",
    "Implement the following plan:",
    "Implement the plan as specified",
    "PLEASE IMPLEMENT THIS PLAN",
    "Base directory for this skill",
    "Unknown skill",
    "Tool loaded.",
    "Caveat: The messages",
    "Stop hook feedback",
    "Operation stopped by hook",
    "# AGENTS.md instructions",
    "[Request interrupted",
    "[Terminal ",
    "@agent Continue",
    "@agent Try Again",
)
# A person may start a sentence of their own with these, so they count only as the whole prompt.
_MADE_UP_PROMPTS = ("Warmup", "Start implementation", "Continue from where you left off")
_IMAGE_MARK = r"\[Image(?: #\d+|: (?:source|original)[^\[\]\n]*)\] ?"
_CODEX_REQUEST = "## My request for Codex:"
_GEMINI_FILES = "--- Content from referenced files ---"
_LAST_SPACED_SCRIPT = 0xDFF
_PUNCTUATION = "\"'()[]{}<>,;:.!?*«»“”‘’"


def typed_by_person(prompt: str, *, pastes: bool = True) -> str:
    """Without what the client added, and empty for a prompt that it made up, such as a task's notification.

    What the client marks as pasted stays, without its wrapper, unless `pastes` is false.
    """
    text = prompt.partition(_GEMINI_FILES)[0]
    if "<" in text:
        text = _without_blocks(text, "|".join(_context_tags_in(text)))
    if _CODEX_REQUEST in text:
        text = text.partition(_CODEX_REQUEST)[2]
    if "[Image" in text:
        text = re.sub(_IMAGE_MARK, "", text)
    if _is_made_up(text.strip()):
        return ""
    if f"<{_PASTE_TAG}" not in text:
        return text.strip()
    if pastes:
        return re.sub(rf"</?{_PASTE_TAG}\b[^<>]*>", "", text).strip()
    return _without_blocks(text, _PASTE_TAG).strip()


def own_words(prompt: str, spared: tuple[str, ...] = ()) -> str:
    """Folded, ready for triggers. A word that starts with one of `spared` is not taken for a file."""
    prose = f"\n{_GAP}\n".join(prose_parts(typed_by_person(prompt, pastes=False)))
    if len(prose) > _HEAD + _TAIL:
        head = prose[:_HEAD].rpartition(" ")[0]
        tail = prose[-_TAIL:].partition(" ")[2]
        prose = f"{head}\n{_GAP}\n{tail}"
    words: list[str] = []
    for line in redact(prose, _GAP).split("\n"):
        said = _GAP if _is_output(line) else _without_inline_code(line)
        for word in said.replace("...", " ").split():
            is_slash_command = not words and word.startswith("/") and word[1:].replace("-", "").isalnum()
            is_spared = bool(spared) and fold(word).lstrip("\"'(").startswith(spared)
            words.append(word if is_slash_command or is_spared else _without_names(word))
    return fold(" ".join(words))


def own_lines(text: str) -> list[str]:
    """The lines of a typed text that are no code or output. Backticks in a line are left as they are."""
    return [line for part in prose_parts(text) for line in part.split("\n") if not _is_output(line)]


def has_output(text: str) -> bool:
    """Has some been pasted without a fence?"""
    return any(_is_output(line) for part in prose_parts(text) for line in part.split("\n"))


def _context_tags_in(text: str) -> list[str]:
    """As patterns."""
    tags = [tag for tag in _CONTEXT_TAGS if f"<{tag}" in text]
    if "<ide_" in text:
        tags.append(r"ide_\w+")
    return tags


def _without_blocks(text: str, tags: str) -> str:
    """A block that never closes takes the rest, unless its tag is only mentioned in the middle of a line."""
    if not tags:
        return text
    kept = []
    position = 0
    last_closing = {closing[1]: closing.start() for closing in re.finditer(rf"</({tags})", text)}
    for opening in re.finditer(rf"<({tags})(?: [^<>]*)?>", text):
        tag = opening[1]
        start = opening.start()
        if start < position:
            continue
        if last_closing.get(tag, 0) > start:
            closing = text.find(f"</{tag}", start)
            kept.append(text[position:start])
            position = text.find(">", closing) + 1 or len(text)
        elif start == position or text[start - 1] == "\n":
            return "".join([*kept, text[position:start]])
    return "".join([*kept, text[position:]])


def _is_made_up(text: str) -> bool:
    if text.startswith(_MADE_UP_OPENINGS) or text.removesuffix(".") in _MADE_UP_PROMPTS:
        return True
    if not text.startswith("<"):
        return False
    tag = text[1:60].partition(">")[0].partition(" ")[0]
    return tag in _NOTICE_TAGS or ("-" in tag and tag.islower())


def _without_inline_code(line: str) -> str:
    pieces = line.split("`")
    outside = _GAP.join(pieces[::2])
    has_a_lone_backtick = len(pieces) % 2 == 0
    return f"{outside} {pieces[-1]}" if has_a_lone_backtick else outside


def _is_output(line: str) -> bool:
    """A line of a log, a trace or a program, pasted without a fence."""
    text = line.strip()
    first_word = text.partition(" ")[0]
    is_list_item = first_word in ("-", "*", "+") or first_word.rstrip(".)").isdigit()
    if line.startswith(("    ", "\t")) and not is_list_item:
        return True
    if text.startswith(_OUTPUT) or first_word.endswith(("Error:", "Exception:")):
        return True
    is_stack_frame = first_word == "at" and text.endswith(")") and ":" in text
    return is_stack_frame or _is_log_line(text)


def _is_log_line(text: str) -> bool:
    """It opens with a time, a date, a service's name or a level."""
    opening = [word.strip("[]") for word in text.split(maxsplit=3)[:3]]
    if any(word[:1].isdigit() and word.count(":") >= 2 for word in opening) or opening[1:2] == ["|"]:
        return True
    first_word = text.partition(" ")[0]
    if first_word[:1].isdigit() and first_word.count("-") >= 2 and ":" in text[:30]:
        return True
    levels = opening[:2] if text.startswith("[") else opening[:1]
    return any(word.partition(":")[0] in _LEVELS for word in levels)


def _without_names(word: str) -> str:
    if ("." in word or "/" in word) and any(ord(character) > _LAST_SPACED_SCRIPT for character in word):
        # In a script without spaces, the "word" is a sentence with a file name in it.
        return re.sub(r"[!-~]+", lambda match: _without_names(match[0]), word)
    core = word.strip(_PUNCTUATION)
    if "/" in core or "\\" in core or word.lstrip("\"'(").startswith("."):
        return _GAP
    _, dot, extension = core.rpartition(".")
    return _GAP if dot and extension[:1].isalpha() else word

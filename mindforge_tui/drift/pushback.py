"""Does a prompt push back on the assistant's work, or restate a way of working?"""

import re

from mindforge_tui.drift import pushback_signs as signs
from mindforge_tui.drift.corrections import correcting_words, text_to_judge
from mindforge_tui.rules.prompts import own_lines, typed_by_person

# People object first and explain afterwards. What comes later in a long prompt is mostly a task or a paste.
_OPENING_CHARS = 500
_SHORT_WORDS = 40
_MARKS = str.maketrans({"'": "", "*": "", "\n": " . ", "…": " . "} | {mark: f" {mark} " for mark in ".,;:!?()—¿¡"})
_NEGATED = frozenset(
    f"{verb}nt" for verb in ("is", "are", "was", "were", "do", "does", "did", "has", "have", "should", "would", "could")
)
_SPELLED_OUT = {word: f"{word[:-2]} not" for word in _NEGATED} | {
    "cant": "can not",
    "cannot": "can not",
    "wont": "will not",
    "im": "i am",
    "ive": "i have",
    "its": "it is",
    "thats": "that is",
    "youre": "you are",
    "youve": "you have",
    "theres": "there is",
    "u": "you",
}


def pushes_back(text: str, *, is_first: bool = False) -> bool:
    """Give it the prompt as the client sent it, so that what is marked as pasted does not count.

    `is_first` is for a session's opening prompt, where a complaint is a new task.
    """
    said = text_to_judge(typed_by_person(text, pastes=False))
    if correcting_words(said, anger=False):
        return True
    opening = _without_quotes(own_lines(said))[:_OPENING_CHARS].lower()
    words = [_SPELLED_OUT.get(word, word) for word in opening.translate(_MARKS).split()]
    spaced = f" {signs.START} {' '.join(words)} . "
    if _shows(signs.AT_ANY_TIME, spaced):
        return True
    if is_first:
        return False
    if _shows(signs.OBJECTIONS, spaced):
        return True
    if len(words) <= _SHORT_WORDS and _shows(signs.COMPLAINTS, spaced):
        return True
    return any(phrase in spaced for phrase in signs.OTHER_LANGUAGES)


def _shows(table: signs.Signs, spaced: str) -> bool:
    for needed, pattern in table:
        if any(f" {word}" in spaced for word in needed.split("|")) and re.search(f" (?:{pattern}) ", spaced):
            return True
    return False


def _without_quotes(lines: list[str]) -> str:
    kept = []
    for line in lines:
        if line.startswith(">"):
            continue
        for mark in ("`", '"'):
            line = " _ ".join(line.replace("“", '"').replace("”", '"').split(mark)[::2])
        kept.append(line)
    return "\n".join(kept)

"""A session's title: its wrap's focus, else the client's own, else the first prompt that says something."""

import re
from collections.abc import Sequence

from mindforge_tui.assistants.title_rank import TitleRank
from mindforge_tui.text.text import cut, one_line
from mindforge_tui.text.words import has_no_spaces

TITLE_CHARS = 80

_ENOUGH_CHARS = 30
_POLITE_OPENING = (
    r"(?i)^(?:(?:ok(?:ay)?|so|now|hi|hey|hello|great|thanks|alright|please|pls|next|also|claude|codex)\b[,.! ]+)*"
    r"(?:(?:can|could|would|will) (?:you|we)(?: please)? |i(?: want| need| would like|'d like)(?: you)? to |let'?s )?"
)
_SHELL_PROMPT = r"(?m)^(?:➜ +\S+ +(?:git:\(\S+\) +)?(?:✗ +)?|❯ )"
_SCENE = r"(?i)you are an? |(?:i|we) (?:already |currently )?have (?!to |.*\b(?:issue|problem|error|bug))"
_WORDS_OF_A_POINT = 4
# A prompt of only these says nothing of what the session was for.
_EMPTY_WORDS = """a about again ahead all an and are at but can carry changes commit continue could did do doing done
fine for go going good great hello help hey hi how i in is it just keep left let's lets look me much next no now of off
ok okay on please pls proceed push resume right see so sounds status sure take test testing thank thanks that the them
then there these this to try up was we were what what's where which why will with work working would yeah yep yes you"""
# Nor do these, by themselves.
_CHORE_WORDS = "branch checkout create latest main master merge new open pr pull switch"


def title_from(prompt: str) -> tuple[str, TitleRank]:
    """`prompt` is as it is kept."""
    lines = _prose_lines(prompt)
    sentences = [each for line in lines[:6] for each in re.split(r"(?<=[.?!。]) +", line)]
    title = ""
    for sentence in _from_the_point(sentences):
        if title or _telling_words(sentence):
            title = f"{title} {sentence}" if title else re.sub(_POLITE_OPENING, "", sentence) or sentence
        if len(title) >= _ENOUGH_CHARS:
            break
    rank = TitleRank.TELLING_PROMPT if _telling_words(title) >= 2 else TitleRank.ANY_PROMPT
    return as_title(title or " ".join(lines) or prompt), rank


def says_something(prompt: str) -> bool:
    """Would it tell someone who was not there what was wanted? "yes" and "commit and push" would not."""
    return _telling_words(prompt[:500]) >= 2


def as_title(text: str) -> str:
    words = one_line(text[:1000]).replace("**", "").split()
    return cut(" ".join(map(_shortened, words)).rstrip(".:"), TITLE_CHARS)


def _from_the_point(sentences: list[str]) -> list[str]:
    """Without an opening that only sets the scene for what follows."""
    if len(sentences) < 2:
        return sentences
    first, second = sentences[:2]
    if _telling_words(second) < _WORDS_OF_A_POINT or len(first) > TITLE_CHARS:
        return sentences
    is_described = re.search(r"(?i)^\S+ (?:\S+ )?(?:is|are) ", first) and not first.endswith("?")
    if re.match(_SCENE, first) or (is_described and re.match(r"(?i)how (?:can|do|should) ", second)):
        return sentences[1:]
    return sentences


def _prose_lines(prompt: str) -> Sequence[str]:
    text = re.sub(r"(?s)```.*?(?:```|\Z)|\[Pasted text[^\]]*\]", "\n", prompt[:3000])
    text = re.sub(_SHELL_PROMPT, "", text)
    lines = (line.strip(" \t#>*-") for line in text.split("\n"))
    return [line for line in lines if any(map(str.isalpha, line))]


def _telling_words(text: str) -> int:
    if any(map(has_no_spaces, text[:20])):
        return len(text) // 3
    empty = _EMPTY_WORDS.split()
    words = [word for word in re.findall(r"[\w'][\w'/.-]*\w", text.lower()) if word not in empty]
    if set(words) <= set(_CHORE_WORDS.split()):
        return 0
    return len(words)


def _shortened(word: str) -> str:
    """A long path or address by its end, which says the most."""
    if len(word) < 30 or word.count("/") < 2:
        return word
    parts = word.rstrip("/").split("/")
    return "/".join(parts[-3:]) if "://" in word else parts[-1]

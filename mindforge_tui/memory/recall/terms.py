"""Text as the index spells it. SQLite stems English; the rest is done here, alike for a text and a query."""

import unicodedata
from itertools import groupby

from mindforge_tui.text.stems import STOP_WORDS, stem, words_in
from mindforge_tui.text.words import has_no_spaces

_MOST_TERMS = 24
# Letters that Unicode does not take apart.
_LETTERS = {"ø": "o", "æ": "ae", "œ": "oe", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "ı": "i"}


def spelled(text: str) -> list[str]:
    """Without case or accents. A script without spaces becomes overlapping pairs."""
    if text.isascii():
        return words_in(text)
    parts = unicodedata.normalize("NFKD", text.casefold())
    bare = "".join(_LETTERS.get(c, c) for c in parts if unicodedata.category(c)[0] != "M" or c in "\u3099\u309a")
    words = []
    for word in words_in(bare):
        for unspaced, characters in [(False, word)] if word.isascii() else groupby(word, has_no_spaces):
            run = "".join(characters)
            words += [run[at : at + 2] for at in range(len(run))] if unspaced else [run]
    return words


def terms_of(query: str, ignored: frozenset[str] = frozenset()) -> list[str]:
    words = spelled(query)
    # The last of a run of pairs is half of the one before it.
    whole = [w for before, w in zip(["", *words], words, strict=False) if not (before[1:] == w and has_no_spaces(w[0]))]
    return [word for word in dict.fromkeys(whole) if word not in STOP_WORDS and word not in ignored][:_MOST_TERMS]


def as_match(term: str, *, unfinished: bool = False) -> str:
    """A term is letters and digits only, so in quotes it is never search syntax."""
    if not term.isascii():
        return f'"{stem(term)}"*'
    return f'("{term}" OR "{term}"*)' if unfinished else f'"{term}"'

"""Text as the index spells it. SQLite stems English; the rest is done here, alike for a text and a query."""

from itertools import groupby, pairwise

from mindforge_tui.text.stems import STOP_WORDS, stem, words_in
from mindforge_tui.text.words import has_no_spaces

_MOST_TERMS = 24
# Letters that Unicode does not take apart.
_LETTERS = {"ø": "o", "æ": "ae", "œ": "oe", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "ı": "i"}
# In Japanese these make another letter, so they are no accents.
_VOICING_MARKS = "\u3099\u309a"


def spelled(text: str) -> list[str]:
    """Without case or accents. A script without spaces becomes overlapping pairs."""
    if text.isascii():
        return words_in(text)
    words = []
    for word in words_in(_without_accents(text.casefold())):
        if word.isascii():
            words.append(word)
        else:
            words += _pieces(word)
    return words


def _without_accents(text: str) -> str:
    import unicodedata  # most prompts are ASCII

    parts = unicodedata.normalize("NFKD", text)
    kept = [part for part in parts if unicodedata.category(part)[0] != "M" or part in _VOICING_MARKS]
    return "".join([_LETTERS.get(letter, letter) for letter in kept])


def _pieces(word: str) -> list[str]:
    pieces = []
    for is_unspaced, characters in groupby(word, has_no_spaces):
        run = "".join(characters)
        if is_unspaced:
            pieces += [run[at : at + 2] for at in range(len(run))]
        else:
            pieces.append(run)
    return pieces


def terms_of(query: str, ignored: frozenset[str] = frozenset()) -> list[str]:
    terms = []
    for previous, word in pairwise(["", *spelled(query)]):
        # The last of a run of pairs is half of the one before it.
        is_half_pair = previous[1:] == word and has_no_spaces(word[0])
        if not (is_half_pair or word in STOP_WORDS or word in ignored):
            terms.append(word)
    return list(dict.fromkeys(terms))[:_MOST_TERMS]


def as_match(term: str, *, unfinished: bool = False) -> str:
    """A term is letters and digits only, so in quotes it is never search syntax."""
    if not term.isascii():
        return f'"{stem(term)}"*'
    if unfinished:
        return f'("{term}" OR "{term}"*)'
    return f'"{term}"'

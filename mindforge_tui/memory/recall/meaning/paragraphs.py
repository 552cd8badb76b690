"""A text as the pieces that are embedded. One vector for a whole page would be about nothing in particular."""

import re
import textwrap

_SHORTEST = 40  # a heading goes with what follows it
_LONGEST = 500
_FEWEST_WORDS_SAID = 4
_MOST_AT_EACH_END = 4
_BLANK_LINE = r"\n\s*\n"
_SENTENCE_END = r"(?<=[.!?。])\s+|\n"


def kept_paragraphs(title: str, text: str) -> list[str]:
    if text.startswith(title.removesuffix("...")):
        return _paragraphs_of(text)
    return _paragraphs_of(f"{title}\n{text}")


def said_paragraphs(text: str) -> list[str]:
    """A mere "yes, go on" has none. Of a long paste, what the person wrote stands at either end."""
    if len(text.split()) < _FEWEST_WORDS_SAID and len(text) < _SHORTEST:
        return []
    paragraphs = _paragraphs_of(text)
    if len(paragraphs) > 2 * _MOST_AT_EACH_END:
        return paragraphs[:_MOST_AT_EACH_END] + paragraphs[-_MOST_AT_EACH_END:]
    return paragraphs


def _paragraphs_of(text: str) -> list[str]:
    paragraphs = []
    heading = ""
    for block in re.split(_BLANK_LINE, text):
        block = f"{heading}\n{block}".strip()
        if len(block) < _SHORTEST:
            heading = block
        else:
            heading = ""
            paragraphs += _pieces_of(block)
    if heading:
        paragraphs.append(heading)
    return paragraphs


def _pieces_of(block: str) -> list[str]:
    """Whole sentences and lines, as many as fit."""
    if len(block) <= _LONGEST:
        return [block]
    pieces: list[str] = []
    for sentence in re.split(_SENTENCE_END, block):
        for part in textwrap.wrap(sentence, _LONGEST):
            if pieces and len(pieces[-1]) + len(part) < _LONGEST:
                pieces[-1] += f"\n{part}"
            else:
                pieces.append(part)
    return pieces

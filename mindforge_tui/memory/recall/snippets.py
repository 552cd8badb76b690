"""The part of a document that a search shows."""

import re
from itertools import pairwise

from mindforge_tui.memory.recall.terms import spelled
from mindforge_tui.text.stems import stem
from mindforge_tui.text.text import cut, one_line

SNIPPET_CHARS = 160

_SCANNED_CHARS = 50_000
_MOST_SENTENCES = 4
_CONTEXT_CHARS = 40
_SENTENCE_END = r"(?<=[.!?。])\s+|\n+"
_HEADING_OR_BULLET = r"^\s*(?:#+|[-*]) "


def snippet(text: str, terms: list[str]) -> str:
    """From the sentence that has most of the terms."""
    roots = [stem(term) for term in terms]
    sentences = [part for part in re.split(_SENTENCE_END, text[:_SCANNED_CHARS]) if part.strip()]
    best = _best_sentence(sentences, roots)
    prose = _as_prose(sentences[best : best + _MOST_SENTENCES])
    start = _where_to_start(prose, roots)
    shown = prose[start : start + 2 * SNIPPET_CHARS]
    if start:
        shown = f"...{shown}"
    return cut(shown, SNIPPET_CHARS)


def _best_sentence(sentences: list[str], roots: list[str]) -> int:
    if not (roots and sentences):
        return 0
    counts = []
    for sentence in sentences:
        words = " " + " ".join(spelled(sentence))
        counts.append(len([root for root in roots if f" {root}" in words]))
    return counts.index(max(counts))


def _where_to_start(prose: str, roots: list[str]) -> int:
    """At the beginning, unless the first term would then be out of sight."""
    folded = prose.casefold()
    first = min((folded.find(root) for root in roots if root in folded), default=0)
    if first <= SNIPPET_CHARS - _CONTEXT_CHARS:
        return 0
    return prose.find(" ", first - _CONTEXT_CHARS, first) + 1


def _as_prose(sentences: list[str]) -> str:
    """Without Markdown's marks, and with a stop where a heading or a bullet ends."""
    parts = []
    for sentence, following in pairwise([*sentences, ""]):
        words = one_line(re.sub(rf"{_HEADING_OR_BULLET}|\*\*|\[\[|\]\]", "", sentence))
        if following and words[-1:].isalnum():
            words += _stop_between(sentence, following)
        parts.append(words)
    return " ".join(parts).strip()


def _stop_between(sentence: str, following: str) -> str:
    if sentence.lstrip().startswith("#"):
        return ":"
    if re.match(_HEADING_OR_BULLET, following):
        return ";"
    return ""

"""The sentences that a person wrote themselves, and the words that carry them."""

import re
from functools import lru_cache

from mindforge_tui.rules.prompts import own_lines
from mindforge_tui.text.stems import STOP_WORDS, stem
from mindforge_tui.text.words import has_no_spaces

# Every negation is this one term, so that "no code yet" meets "don't write code yet".
NOT = "not"

_LONGEST = 300
_HEAD_CHARS = 2500
_TAIL_CHARS = 1000
_NEGATIONS = """not no never dont doesnt avoid without stop instead rather
não nao nunca sem sin nicht kein keine keinen nie niemals ohne pas jamais sans не никогда без"""
# Stop words for a search, and yet what a way of working turns on.
_KEPT = "before after yet only each every always again"
_FILLERS = """pls plz thx thank great good nice cool awesome perfect yeah yep alright hey hi hello sure able think feel
free maybe actually simply kindly quickly bit lot go ahead lets let try need needs possible whats give provide remember
de da do das dos em na no os um uma para por com que se el la los las del en con und der die den zu le les et
dans des une bitte favor пожалуйста"""
# People change between these without noticing.
_SYNONYMS = {
    word: first
    for first, others in {
        "answer": "reply replies respond response responses",
        "short": "brief concise terse",
        "explain": "explanation explanations describe description",
        "delete": "remove removing",
        "full": "whole entire",
        "done": "finished",
    }.items()
    for word in others.split()
}
_POLITE_WITHOUT_SPACES = "ください|下さい|お願いします|请|주세요"
_SENTENCE_END = r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)\s+|(?<=[。！？])|(?<=[a-z][.!?])(?=[A-Z][a-z ])"
_LIST_MARK = r"^\s*(?:[-*+•]|\d{1,2}[.)])\s+"


def sentences_in(prompt: str) -> list[str]:
    """Word for word, without code, logs and what is too long to be said twice."""
    text = "\n".join(own_lines(prompt))
    if len(text) > _HEAD_CHARS + _TAIL_CHARS:  # their own words stand before or after what they paste
        text = text[:_HEAD_CHARS].rpartition("\n")[0] + "\n" + text[-_TAIL_CHARS:].partition("\n")[2]
    sentences = []
    for line in text.split("\n"):
        if line.lstrip().startswith((">", "|", "#", "[")):
            continue
        for sentence in re.split(_SENTENCE_END, re.sub(_LIST_MARK, "", line)):
            sentence = sentence.strip()
            if 5 < len(sentence) <= _LONGEST:
                sentences.append(sentence)
    return sentences


def terms_in(sentence: str) -> list[str]:
    """In their order. A script without spaces gives overlapping pairs of characters."""
    text = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", sentence).casefold().replace("'", "").replace("’", "")
    if not text.isascii():
        text = re.sub(_POLITE_WITHOUT_SPACES, " ", text)
    terms = []
    for word in re.findall(r"[^\W_]+", text):
        if word.isascii() or not has_no_spaces(word[-1]):
            term = _term_of(word)
            if term:
                terms.append(term)
        else:
            terms += [word[at : at + 2] for at in range(len(word) - 1)]
    return terms


@lru_cache(maxsize=50_000)
def _term_of(word: str) -> str:
    if word in _NEGATIONS.split():
        return NOT
    word = _SYNONYMS.get(word, word)
    if word in _KEPT.split():
        return word
    if word in STOP_WORDS or word in _FILLERS.split() or len(word) < 2 or word[0].isdigit():
        return ""
    return stem(word)

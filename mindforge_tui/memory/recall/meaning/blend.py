"""One score from a text's words and its meaning. This is pure, and needs no extra."""

from collections.abc import Mapping, Set
from typing import NamedTuple

_WORDS_WEIGHT = 0.25  # beside the cosine, for a text that has every word
_SHARE_THAT_IS_ENOUGH = 0.5
# What the words can add to a text that is not found by them alone.
MOST_FOR_WORDS = _WORDS_WEIGHT * _SHARE_THAT_IS_ENOUGH


class Near(NamedTuple):
    cosine: float
    paragraph: int  # which of the text's is the nearest


class Nearness(NamedTuple):
    near: Mapping[int, Near]  # by row. Those that are far off are left out
    unseen: Set[int]  # rows that have no vectors yet
    floor: float  # a text that is about something else seldom reaches this


def blended(shares: Mapping[int, float], nearness: Nearness) -> dict[int, float]:
    """A score for each row that is worth showing. `shares` tells how much of the query's words each one has."""
    scores = {row: near.cosine for row, near in nearness.near.items()}
    for row, share in shares.items():
        unmeasured = nearness.floor if row in nearness.unseen else nearness.floor - MOST_FOR_WORDS
        scores[row] = scores.get(row, unmeasured) + _WORDS_WEIGHT * share
    by_words = {row for row, share in shares.items() if share >= _SHARE_THAT_IS_ENOUGH or row in nearness.unseen}
    measured = {row for row in nearness.near if scores[row] >= nearness.floor}
    return {row: scores[row] for row in by_words | measured}

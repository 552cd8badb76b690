"""The shortest starts that tell sessions apart. Codex's and OpenCode's ids begin with a time, so many start alike."""

from collections.abc import Iterable
from itertools import pairwise

_SHORTEST = 8
_SHORT_ENOUGH = 16


def short_ids(ids: Iterable[str]) -> dict[str, str]:
    in_order = sorted(set(ids))
    lengths = {each: _SHORTEST if len(each) > _SHORT_ENOUGH else len(each) for each in in_order}
    for one, other in pairwise(in_order):
        needed = _length_in_common(one, other) + 1
        lengths[one] = max(lengths[one], needed)
        lengths[other] = max(lengths[other], needed)
    return {each: each[:length] for each, length in lengths.items()}


def _length_in_common(one: str, other: str) -> int:
    for at, (mine, theirs) in enumerate(zip(one, other, strict=False)):
        if mine != theirs:
            return at
    return min(len(one), len(other))

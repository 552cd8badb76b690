"""How good a source of a session's title is."""

from enum import IntEnum


class TitleRank(IntEnum):
    """A higher one takes a lower one's place. These numbers are stored."""

    NONE = 0
    ANY_PROMPT = 1
    TELLING_PROMPT = 2
    PLAN = 3
    CLIENTS = 4
    PERSONS = 5

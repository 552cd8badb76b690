"""Three answers: yes, no, and could not look."""

from enum import Enum
from typing import NamedTuple


class Answer(Enum):
    YES = "yes"
    NO = "no"
    UNKNOWN = "could not look"


class Verdict(NamedTuple):
    answer: Answer
    reason: str = ""

    def __bool__(self) -> bool:
        raise TypeError("a verdict has three answers: match on .answer")

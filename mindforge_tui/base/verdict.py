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


class Unreadable(NamedTuple):
    """A failed read, as a value, so that whoever judges has to face it."""

    why: str


class Problem(NamedTuple):
    """Something wrong with one of our own inputs: a line, a setting, the journal."""

    where: str
    what: str
    line: int = 0

    def __str__(self) -> str:
        return f"{self.where}{f':{self.line}' if self.line else ''}: {self.what}"

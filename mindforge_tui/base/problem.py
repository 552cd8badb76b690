"""What went wrong, as a value."""

from typing import Literal, NamedTuple


class Unreadable(NamedTuple):
    """A failed read, as a value, so that whoever judges has to face it."""

    why: str


class Problem(NamedTuple):
    """Something wrong with one of our own inputs: a line, a setting, the journal."""

    where: str
    what: str
    line: int = 0
    effect: Literal["", "not sent", "guard off"] = ""  # on a rule

    def __str__(self) -> str:
        if self.line:
            return f"{self.where}:{self.line}: {self.what}"
        return f"{self.where}: {self.what}"

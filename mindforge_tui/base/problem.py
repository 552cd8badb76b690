"""What went wrong, as a value."""

from typing import Literal, NamedTuple

# Urgent is what can lose work, leak a secret or leave a guard off.
Weight = Literal["urgent", "tidy"]


class Unreadable(NamedTuple):
    """A failed read, as a value, so that whoever judges has to face it."""

    why: str


class Problem(NamedTuple):
    """Something wrong with one of our own inputs: a line, a setting, the journal."""

    where: str
    what: str
    line: int = 0
    effect: Literal["", "not sent", "guard off"] = ""  # on a rule

    @property
    def weight(self) -> Weight:
        return "urgent" if self.effect == "guard off" else "tidy"

    def __str__(self) -> str:
        if self.line:
            return f"{self.where}:{self.line}: {self.what}"
        return f"{self.where}: {self.what}"

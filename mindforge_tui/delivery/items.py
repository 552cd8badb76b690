"""The pieces in which the agreement travels to an assistant, and what can become of each."""

import zlib
from typing import Literal, NamedTuple

from mindforge_tui.rules.phrases import Phrases
from mindforge_tui.rules.rule import Rule
from mindforge_tui.rules.sizes import LARGEST_ITEM_BYTES, cut_to

# The trigger of a rule that goes again only because it was in force before. Its own trigger still fires it once.
CARRIED = "in force before compaction"

_OUR_OPENINGS = ("always:", "rule ", "INSTRUCTION:", "From your working agreement")

# "loaded" is the client's own word that it read the file; "expected" is only ours.
Outcome = Literal[
    "sent",
    "cut",
    "held back",
    "loaded",
    "expected",
    # Of a guard:
    "refused",
    "asked",
    "watched",
    "sent back",
    "paused",
    "met",
    "not checked",
]


class Item(NamedTuple):
    kind: str  # order, rule, file, note, traps, reminder, memory, lesson, pages, guard, or a part of the briefing
    name: str
    text: str
    trigger: str = "always"
    source: str = ""  # its file, which tells two rules of one name apart
    cut: bool = False
    whole: str = ""  # where the text is an excerpt
    of_repo: bool = False  # whoever wrote the repository said it, and not the person

    @property
    def key(self) -> str:
        """What it is, and then which text it has."""
        what = (self.source or self.name).encode("utf-8", "replace")
        text = (self.whole or self.text).encode("utf-8", "replace")
        return f"{self.kind} {zlib.crc32(what):x} {zlib.crc32(text):x} {len(text)}"


# An item, what became of it, and why if it was held back.
Decision = tuple[Item, Outcome, str]


def decided(items: list[Item], outcome: Outcome, why: str = "") -> list[Decision]:
    return [(item, outcome, why) for item in items]


def rule_item(rule: Rule, trigger: str, phrases: Phrases) -> Item:
    text = quoted_if_like_ours(rule.text) if rule.repo else rule.text
    text, cut = cut_to(text, LARGEST_ITEM_BYTES, rule.file, phrases)
    text = phrases("rule", name=rule.name, text=text)
    if rule.repo:
        text = phrases("repos_rule", text=text)
    return Item("rule", rule.name, text, trigger, rule.file, cut, of_repo=bool(rule.repo))


def quoted_if_like_ours(text: str) -> str:
    """A line of a repository's text must not pass for the person's order, or for our instruction."""
    first, *rest = text.split("\n")
    return "\n".join([first, *(f"> {line}" if line.lstrip().startswith(_OUR_OPENINGS) else line for line in rest)])

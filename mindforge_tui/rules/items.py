"""The pieces in which the agreement travels, and fitting them into one reply."""

import json
import zlib
from typing import NamedTuple

from mindforge_tui.rules.phrases import Phrases
from mindforge_tui.rules.rules import Rule

# One byte over, and Claude Code shows the model only the first 2,000 characters.
CAP_BYTES = 10_000
# What is left of that beside the reply's JSON wrapper.
ROOM_BYTES = 9_850
# So that the largest item still fits beside our opening line and the standing orders.
LARGEST_ITEM_BYTES = 8_000
RULE_CHARS = 2_400
# Kept free, so that a brain is at least counted.
PAGES_LINE_BYTES = 120


class Item(NamedTuple):
    kind: str  # order, rule, file, note, traps, reminder, or a part of the briefing
    name: str
    text: str
    trigger: str = "always"
    source: str = ""  # its file, which tells two rules of one name apart
    cut: bool = False
    whole: str = ""  # where the text is an excerpt

    @property
    def key(self) -> str:
        """Changes with its text."""
        what, text = (part.encode("utf-8", "replace") for part in (self.source or self.name, self.whole or self.text))
        return f"{self.kind} {zlib.crc32(what):x} {zlib.crc32(text):x} {len(text)}"


def size(text: str) -> int:
    """As it will stand in a JSON reply. Its two quotes pay for the line break."""
    return len(json.dumps(text, ensure_ascii=False).encode("utf-8", "replace"))


def cut_to(text: str, most_bytes: int, path: str, phrases: Phrases) -> tuple[str, bool]:
    """Loudly, and so that it also fits a reply once it is escaped for JSON."""
    data = text.encode("utf-8", "replace")
    if len(data) <= most_bytes and size(text) <= LARGEST_ITEM_BYTES:
        return text, False
    kept = data[:most_bytes].decode("utf-8", "ignore")
    while size(kept) > LARGEST_ITEM_BYTES:
        kept = kept[: len(kept) * 19 // 20]
    return f"{kept}\n{phrases('cut', kept=len(kept.encode()), total=len(data), path=path)}", True


def rule_item(rule: Rule, trigger: str, phrases: Phrases) -> Item:
    text, cut = cut_to(rule.text, LARGEST_ITEM_BYTES, rule.file, phrases)
    return Item("rule", rule.name, phrases("rule", name=rule.name, text=text), trigger, rule.file, cut)


def within_rule_budget(items: list[Item]) -> tuple[list[Item], list[Item]]:
    """Those that go and those that wait. Whole rules only; one that is larger than the budget goes alone."""
    going: list[Item] = []
    waiting, room = [], RULE_CHARS
    for item in items:
        if len(item.text) < room or not going:
            going.append(item)
            room -= len(item.text) + 1
        else:
            waiting.append(item)
    return going, waiting


def within_bytes(items: list[Item], room: int) -> tuple[list[Item], list[Item]]:
    """Earlier items get their room first."""
    going, waiting = [], []
    for item in items:
        if (needed := size(item.text)) <= room:
            going.append(item)
            room -= needed
        else:
            waiting.append(item)
    return going, waiting

"""Choosing what goes into one reply. Pure: an offer and what the assistant holds go in, a choice comes out."""

from collections.abc import Sequence

from mindforge_tui.delivery.items import CARRIED, Decision, Item, decided
from mindforge_tui.rules.phrases import Phrases
from mindforge_tui.rules.sizes import ROOM_BYTES, size
from mindforge_tui.text.text import without_our_tags

AGAIN_AFTER_PROMPTS = 30
RULE_CHARS = 2_400
MEMORY_CHARS = 800
# Kept free, so that a brain is at least counted.
PAGES_LINE_BYTES = 120

NO_ROOM = "no room in this reply; it goes with the next prompt"
_OVER_RULE_BUDGET = "over the budget for one prompt; it goes with its next match"
_OVER_MEMORY_BUDGET = "over the memory budget for one prompt; it goes with its next match"
_PAGES_BYTES = 8192
_MOST_MEMORY_HELD_BACK = 5
_READING_ORDER = {"order": 0, "rule": 1, "file": 2}


class Offer:
    """All that one event could send. Room goes to lessons and standing orders, and then down this list."""

    def __init__(
        self,
        lessons: Sequence[Item] = (),
        urgent: Sequence[Item] = (),
        triggered: Sequence[Item] = (),
        memory: Sequence[tuple[Item, Item]] = (),
        standing: Sequence[Item] = (),
        pages: Sequence[str] = (),
        not_sent: Sequence[Decision] = (),
    ) -> None:
        self.lessons = lessons  # about the error that has just come up
        self.urgent = urgent  # these go even if the assistant has them
        self.triggered = triggered
        self.memory = memory  # each as a short excerpt, and as it goes when it is alone
        self.standing = standing
        self.pages = pages  # a line for each page of the brain
        self.not_sent = not_sent  # known beforehand, and only in need of a receipt


class Held:
    """What one context, a session's own or a subagent's, has been sent since it was last compacted."""

    def __init__(self, arrivals: dict[str, tuple[str, int]], prompt: int) -> None:
        """`arrivals` has, for each item's key, its trigger and the prompt with which it went."""
        self.arrivals = arrivals
        self._prompt = prompt

    def is_due(self, item: Item) -> bool:
        arrival = self.arrivals.get(item.key)
        if arrival is None:
            return True
        if item.trigger == CARRIED or item.kind not in ("order", "rule", "memory"):
            return False
        trigger, prompt = arrival
        return trigger == CARRIED or self._prompt - prompt >= AGAIN_AFTER_PROMPTS

    def due(self, items: Sequence[Item]) -> list[Item]:
        return [item for item in items if self.is_due(item)]


def choose(offer: Offer, held: Held, phrases: Phrases, room: int = ROOM_BYTES) -> tuple[str, list[Decision]]:
    """The text for the model, and what became of each item."""
    lessons = held.due(offer.lessons)
    standing = held.due(offer.standing)
    orders = [item for item in standing if item.kind == "order"]
    rules, rules_over_budget = within_rule_budget(held.due(offer.triggered))
    memory, memory_over_budget = _within_memory_budget(offer.memory, held)
    wanted = _once_each([*orders, *offer.urgent, *rules, *memory, *standing])

    room -= max(size(phrases("agreement")), size(phrases("repos_rules"))) + _size_of(lessons)
    going, no_room = within_bytes(wanted, room - PAGES_LINE_BYTES if offer.pages else room)
    going += pages_item(offer.pages, room - _size_of(going), phrases)

    lines = [item.text for item in lessons]
    if going:
        lines.append(phrases(_heading_for(going)))
        lines += [item.text for item in in_reading_order(going)]
    decisions = [
        *offer.not_sent,
        *decided(memory_over_budget, "held back", _OVER_MEMORY_BUDGET),
        *decided(rules_over_budget, "held back", _OVER_RULE_BUDGET),
        *decided([*lessons, *going], "sent"),
        *decided(no_room, "held back", NO_ROOM),
    ]
    return "\n".join(lines), decisions


def _heading_for(going: list[Item]) -> str:
    orders = [item for item in going if item.kind not in ("memory", "pages")]
    if not orders:
        return "records"
    if all(item.of_repo for item in orders):
        return "repos_rules"
    return "agreement"


def within_rule_budget(items: list[Item]) -> tuple[list[Item], list[Item]]:
    """Those that go and those that wait. Whole rules only; one that is larger than the budget goes alone."""
    return _within_chars(items, RULE_CHARS)


def within_bytes(items: list[Item], room: int) -> tuple[list[Item], list[Item]]:
    """Those that go and those that wait. Earlier items get their room first."""
    going = []
    waiting = []
    for item in items:
        needed = size(item.text)
        if needed <= room:
            going.append(item)
            room -= needed
        else:
            waiting.append(item)
    return going, waiting


def in_reading_order(items: list[Item]) -> list[Item]:
    """Orders first. Files are chosen nearest first and read nearest last, as the one that wins."""
    files = [item for item in reversed(items) if item.kind == "file"]
    others = [item for item in items if item.kind != "file"]
    return sorted([*files, *others], key=lambda item: _READING_ORDER.get(item.kind, len(_READING_ORDER)))


def pages_item(rows: Sequence[str], room: int, phrases: Phrases) -> list[Item]:
    """Whole rows, and a count of the rest."""
    if not rows:
        return []
    room = min(room, _PAGES_BYTES) - size(phrases("pages") + phrases("more_pages", count=len(rows)))
    shown = []
    for row in map(without_our_tags, rows):
        room -= size(row)
        if room < 0:
            break
        shown.append(row)
    lines = [phrases("pages"), *shown] if shown else []
    left_out = len(rows) - len(shown)
    if left_out:
        lines.append(phrases("more_pages", count=left_out))
    return [Item("pages", "pages", "\n".join(lines), "the project's brain", cut=left_out > 0)]


def _within_memory_budget(memory: Sequence[tuple[Item, Item]], held: Held) -> tuple[list[Item], list[Item]]:
    due = [(excerpt, alone) for excerpt, alone in memory if held.is_due(excerpt)]
    if len(due) == 1:
        return [alone for _, alone in due], []
    excerpts = [excerpt for excerpt, _ in due[: _MOST_MEMORY_HELD_BACK * 2]]
    going, waiting = _within_chars(excerpts, MEMORY_CHARS)
    return going, waiting[:_MOST_MEMORY_HELD_BACK]


def _within_chars(items: list[Item], room: int) -> tuple[list[Item], list[Item]]:
    going: list[Item] = []
    waiting = []
    for item in items:
        if len(item.text) < room or not going:
            going.append(item)
            room -= len(item.text) + 1
        else:
            waiting.append(item)
    return going, waiting


def _once_each(items: list[Item]) -> list[Item]:
    first_of_each: dict[str, Item] = {}
    for item in items:
        first_of_each.setdefault(item.key, item)
    return list(first_of_each.values())


def _size_of(items: list[Item]) -> int:
    return sum(size(item.text) for item in items)

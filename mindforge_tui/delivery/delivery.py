"""Deciding what goes to an assistant at one event, and keeping the receipts."""

from collections.abc import Sequence
from pathlib import Path

from mindforge_tui.assistants.event import Event
from mindforge_tui.assistants.registry import assistant
from mindforge_tui.config.config import Config
from mindforge_tui.delivery.always_on import always_items, file_items, order_items
from mindforge_tui.delivery.receipt_log import CARRIED, ReceiptLog
from mindforge_tui.rules.items import (
    PAGES_LINE_BYTES,
    ROOM_BYTES,
    Item,
    rule_item,
    size,
    within_bytes,
    within_rule_budget,
)
from mindforge_tui.rules.phrases import Phrases
from mindforge_tui.rules.rules import rules_here
from mindforge_tui.rules.triggers import Fired
from mindforge_tui.system.files import text_or_empty
from mindforge_tui.system.paths import short

NO_ROOM = "no room in this reply; it goes with the next prompt"
OVER_BUDGET = "over the budget for one prompt; it goes with its next match"


class Delivery:
    def __init__(self, config: Config, event: Event) -> None:
        self.config, self.event, self.phrases = config, event, Phrases(config)
        self.everything, problems = rules_here(config)
        self.problems = [*problems, *self.phrases.problems]
        theirs = (rule for rule in self.everything if rule.scope == "claude")
        self._native = [
            rule
            for rule in theirs
            if assistant(event.assistant).loads_claude_rules(event.agent_type, of_project=bool(rule.repo))
        ]
        self.rules = [rule for rule in self.everything if rule not in self._native] if self._native else self.everything

    def standing(self, ledger: ReceiptLog) -> list[Item]:
        """All that should be held at any time, whether it is due or not."""
        config, client = self.config, assistant(self.event.assistant)
        orders, past_the_cap = order_items(config, self.phrases)
        loaded = client.loads(config, self.event.agent_type)
        ledger.record(past_the_cap, "held back", "past always_max")
        own = [*map(str, loaded), *(rule.file for rule in self._native if not rule.paths)]
        ledger.record((loaded_item(config, path) for path in own), "expected")
        files = file_items(config, loaded, client.global_file(config), self.phrases)
        return [*orders, *always_items(self.rules, self.phrases), *files]

    def still_in_force(self, sources: set[str], trigger: str = CARRIED) -> list[Item]:
        return [
            rule_item(rule, trigger, self.phrases) for rule in self.rules if rule.file in sources and not rule.always
        ]

    def triggered(self, ledger: ReceiptLog, fired: Fired) -> list[Item]:
        items = (rule_item(rule, trigger, self.phrases) for rule, trigger in fired)
        going, waiting = within_rule_budget(list(filter(ledger.is_due, items)))
        ledger.record(waiting, "held back", OVER_BUDGET)
        return going

    def send(self, ledger: ReceiptLog, items: list[Item], room: int = ROOM_BYTES, pages: Sequence[str] = ()) -> str:
        """Earlier items get their room first, and the brain's `pages` what is left. Returns the text for the model."""
        opening = self.phrases("agreement")
        first_of_each = {item.key: item for item in reversed(items)}
        unique = [item for item in items if first_of_each[item.key] is item]
        going, waiting = within_bytes(
            list(dict.fromkeys(unique)), room - size(opening) - PAGES_LINE_BYTES * bool(pages)
        )
        if pages:
            from mindforge_tui.delivery.memory_items import pages_item

            going += pages_item(
                list(pages), room - size(opening) - sum(size(item.text) for item in going), self.phrases
            )
        ledger.record(going, "sent")
        ledger.record(waiting, "held back", NO_ROOM)
        if all(item.kind in ("memory", "pages") for item in going):
            opening = self.phrases("records")
        return "\n".join([opening, *(item.text for item in in_reading_order(going))]) if going else ""


def in_reading_order(items: list[Item]) -> list[Item]:
    """Orders first. Files are chosen nearest first and read nearest last, as the one that wins."""
    kinds = {"order": 0, "rule": 1, "file": 2}
    files = [item for item in reversed(items) if item.kind == "file"]
    return sorted([*files, *(item for item in items if item.kind != "file")], key=lambda item: kinds.get(item.kind, 3))


def loaded_item(config: Config, path: str, trigger: str = "the client reads it") -> Item:
    return Item("file", short(path, config.home), text_or_empty(Path(path)), trigger, path)

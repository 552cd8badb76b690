"""A client has compacted in the middle of a turn, and sent no event for it."""

from mindforge_tui.assistants.event import Event
from mindforge_tui.config.config import Config
from mindforge_tui.delivery.gather import Gatherer
from mindforge_tui.delivery.items import Item
from mindforge_tui.delivery.receipt_log import ReceiptLog
from mindforge_tui.hooks.prompt import after_compaction


def lost_items(config: Config, event: Event, receipts: ReceiptLog) -> list[Item]:
    """None once something has gone since: the next prompt then sends the rest."""
    if receipts.held.arrivals:
        return []
    gatherer = Gatherer(config, event)
    standing, _ = gatherer.always_on()
    return [*standing, *after_compaction(gatherer, receipts)]

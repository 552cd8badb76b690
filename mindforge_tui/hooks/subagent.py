"""A subagent starts. It has seen nothing that its session was told."""

from mindforge_tui.assistants.event import Event, Reply
from mindforge_tui.config.config import Config
from mindforge_tui.delivery.delivery import Delivery
from mindforge_tui.hooks.transaction import event_transaction, trouble_with
from mindforge_tui.rules.items import ROOM_BYTES, size


def on_subagent(config: Config, event: Event) -> Reply:
    delivery = Delivery(config, event)
    # Gemini's task goes back in the same reply, and takes its share of the room.
    room = ROOM_BYTES - (size(str(event.tool.arguments)) + 100 if event.tool.arguments else 0)
    with event_transaction(config, event._replace(agent=event.agent or "subagent")) as ledger:
        inherited = delivery.still_in_force(ledger.rules_in_force(before_compaction=False), "in force in its session")
        text = delivery.send(ledger, list(filter(ledger.is_due, [*delivery.standing(ledger), *inherited])), room)
    return Reply(text, trouble=trouble_with(ledger))

"""A subagent starts. It has seen nothing that its session was told."""

from mindforge_tui.assistants.event import Event, Reply
from mindforge_tui.config.config import Config
from mindforge_tui.delivery.choose import Offer
from mindforge_tui.delivery.gather import Gatherer
from mindforge_tui.delivery.transaction import event_transaction
from mindforge_tui.rules.sizes import ROOM_BYTES, size

_ARGUMENTS_WRAPPER_BYTES = 100


def on_subagent(config: Config, event: Event) -> Reply:
    event = event._replace(agent=event.agent or "subagent")
    gatherer = Gatherer(config, event)
    always_on, not_sent = gatherer.always_on()
    room = ROOM_BYTES
    if event.tool.arguments:  # the task goes back in the same reply
        room -= size(str(event.tool.arguments)) + _ARGUMENTS_WRAPPER_BYTES
    with event_transaction(config, event) as transaction:
        receipts = transaction.receipts()
        inherited = gatherer.still_in_force(receipts.rules_of_session(), "in force in its session")
        text = receipts.send(Offer(standing=[*always_on, *inherited], not_sent=not_sent), gatherer.phrases, room)
    return Reply(text, problems=transaction.problems)

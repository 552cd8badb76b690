"""The client says that it has read an instruction file."""

from mindforge_tui.assistants.event import Event, Reply
from mindforge_tui.config.config import Config
from mindforge_tui.delivery.gather import loaded_item
from mindforge_tui.delivery.items import decided
from mindforge_tui.delivery.transaction import event_transaction


def on_loaded(config: Config, event: Event) -> Reply:
    with event_transaction(config, event) as transaction:
        if event.text:
            transaction.receipts().record(decided([loaded_item(config, event.text)], "loaded"))
    return Reply(problems=transaction.problems)

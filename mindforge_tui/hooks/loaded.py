"""The client says that it has read an instruction file."""

from mindforge_tui.assistants.event import Event, Reply
from mindforge_tui.config.config import Config
from mindforge_tui.delivery.delivery import loaded_item
from mindforge_tui.hooks.transaction import event_transaction, trouble_with


def on_loaded(config: Config, event: Event) -> Reply:
    with event_transaction(config, event) as ledger:
        ledger.record([loaded_item(config, event.text)] if event.text else [], "loaded")
    return Reply(trouble=trouble_with(ledger))

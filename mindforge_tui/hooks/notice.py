"""Events that only change what a session is doing: it waits, was interrupted, or lost its context."""

from mindforge_tui.assistants.event import Event, Reply
from mindforge_tui.config.config import Config
from mindforge_tui.hooks.transaction import event_transaction, trouble_with
from mindforge_tui.system.processes import start_job


def on_notice(config: Config, event: Event) -> Reply:
    with event_transaction(config, event) as ledger:
        pass
    if event.alerts:
        chime(config, event)
    return Reply(trouble=trouble_with(ledger))


def chime(config: Config, event: Event) -> None:
    if config.settings.chime and not event.unattended:
        start_job("chime", config.env, config.cwd)

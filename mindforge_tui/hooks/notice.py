"""Events that only change what a session is doing: it waits, was interrupted, or lost its context."""

from mindforge_tui.assistants.event import Event, Reply
from mindforge_tui.config.config import Config
from mindforge_tui.delivery.transaction import event_transaction
from mindforge_tui.system.processes import start_job


def on_notice(config: Config, event: Event) -> Reply:
    with event_transaction(config, event) as transaction:
        pass  # noting the event is all
    if event.alerts:
        chime(config, event)
    return Reply(problems=transaction.problems)


def chime(config: Config, event: Event) -> None:
    if config.settings.chime and not event.unattended:
        start_job("chime", config.env, config.cwd)

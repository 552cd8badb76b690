"""The assistant wants the person's attention."""

from mindforge_tui.assistants.event import Event, Reply
from mindforge_tui.base.config import Config
from mindforge_tui.base.processes import start_job


def on_notice(config: Config, event: Event) -> Reply:
    chime(config, event)
    return Reply()


def chime(config: Config, event: Event) -> None:
    if config.settings.chime:
        start_job("chime", config.env, config.cwd)

"""Starting the detached job that reads what is new."""

from contextlib import suppress
from typing import Literal

from mindforge_tui.config.config import Config
from mindforge_tui.storage import cache
from mindforge_tui.system.processes import start_job

# A turn can end every few seconds, and its prompt and reply are kept already.
_NOT_AGAIN_WITHIN_S = 30


def catch_up_later(config: Config, occasion: Literal["start", "turn", "end"]) -> None:
    if not config.settings.history:
        return
    if occasion != "end":
        stamp = cache.file_for(config.state, f"history-job-{occasion}")
        last = cache.load(stamp)
        if isinstance(last, float) and 0 <= config.now() - last < _NOT_AGAIN_WITHIN_S:
            return
        cache.save(stamp, config.now())
    with suppress(OSError):
        start_job("history", config.env, config.home)

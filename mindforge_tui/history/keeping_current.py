"""Starting the detached job that reads what is new."""

from contextlib import suppress

from mindforge_tui.config.config import Config
from mindforge_tui.storage import cache
from mindforge_tui.system.processes import start_job

# A turn can end every few seconds, and its prompt and reply are kept already.
BETWEEN_TURNS_S = 30


def catch_up_later(config: Config, not_within: float = 0) -> None:
    """With `not_within`, only if no such call has started one in so many seconds."""
    if not config.settings.history:
        return
    if not_within:
        stamp = cache.file_for(config.state, "history-job")
        last = cache.load(stamp)
        if isinstance(last, float) and 0 <= config.now() - last < not_within:
            return
        cache.save(stamp, config.now())
    with suppress(OSError):
        start_job("history", config.env, config.home)

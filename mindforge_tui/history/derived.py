"""Caches that are made from the history, such as its search index.

Name such a cache with `derived_file`, and `history forget` and expiry delete it, with SQLite's files beside it.
They do so after the rows have gone. So open the cache first and read the history second, and nothing comes back.
"""

from pathlib import Path

from mindforge_tui.config.config import Config

_PREFIX = "from-history-"


def derived_file(config: Config, name: str) -> Path:
    return config.state / "mindforge-cache" / f"{_PREFIX}{name}"


def erase_derived(config: Config) -> None:
    from mindforge_tui.storage.writes import remove

    for path in derived_file(config, "").parent.glob(f"*{_PREFIX}*"):  # half-written drafts too
        remove(path)

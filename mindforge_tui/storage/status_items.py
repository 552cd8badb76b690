"""What the last look found urgent, left in a cache for the status line, which may not look for itself."""

from pathlib import Path
from typing import NamedTuple

from mindforge_tui.storage import cache
from mindforge_tui.system.files import fingerprint


class StatusItem(NamedTuple):
    """An urgent finding or problem, as the last look saw it."""

    key: str
    text: str
    repo: str  # empty if it holds everywhere
    assistant: str  # empty if it holds for every one
    stats: dict[str, str]  # of the files that mending it would change
    silent_since: float = 0.0  # of hooks, which are mended once they run

    @property
    def is_untouched(self) -> bool:
        return stats_of(list(self.stats)) == self.stats


def stats_of(paths: list[str]) -> dict[str, str]:
    return {path: str(fingerprint(path)) for path in paths}


def read_items(state: Path) -> list[StatusItem]:
    try:
        return [StatusItem(*row) for row in cache.load(cache.file_for(state, "urgent"))]
    except TypeError:
        return []


def save_items(state: Path, urgent: list[StatusItem]) -> None:
    if urgent != read_items(state):
        cache.save(cache.file_for(state, "urgent"), urgent)


def drop_item(state: Path, key: str) -> None:
    save_items(state, [each for each in read_items(state) if each.key != key])

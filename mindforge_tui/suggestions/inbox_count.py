"""How much waits in the inbox, left in a cache for the status line. It holds no text, only each one's projects."""

from pathlib import Path

from mindforge_tui.config.config import Config
from mindforge_tui.history.derived import derived_file
from mindforge_tui.storage import cache

MOST_SHOWN = 5


def leave_count(config: Config, projects_of_each: list[list[str]]) -> None:
    if not config.read_only and projects_of_each != _read(config):
        cache.save(_file(config), projects_of_each)


def count_in(config: Config, project: Path | None) -> int:
    """As many as `mindforge suggestions` lists there."""
    here = [projects for projects in _read(config) if not project or not projects or str(project) in projects]
    return min(len(here), MOST_SHOWN)


def _file(config: Config) -> Path:
    return derived_file(config, "inbox-count.json")


def _read(config: Config) -> list[list[str]]:
    saved = cache.load(_file(config))
    return saved if isinstance(saved, list) else []

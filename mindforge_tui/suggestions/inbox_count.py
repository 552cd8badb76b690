"""How much waits in the inbox, left in a cache for the status line. It holds projects and times, and no text."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

from mindforge_tui.config.config import Config
from mindforge_tui.history.derived import derived_file
from mindforge_tui.storage import cache
from mindforge_tui.system.clock import DAY

MOST_SHOWN = 5

# Long enough for a weekend. What the person then leaves in the inbox is no news.
_NEW_FOR = 3 * DAY
_REMEMBERED_FOR = 90 * DAY


def leave_count(config: Config, projects_by_id: dict[str, list[str]]) -> None:
    if config.read_only:
        return
    arrived = _note_arrivals(config, projects_by_id)
    waiting = [{"since": arrived[id], "projects": projects} for id, projects in projects_by_id.items()]
    if waiting != _read(config):
        cache.save(_file(config), waiting)


def count_in(config: Config, project: Path | None) -> int:
    """As many as `mindforge suggestions` lists there, while one of them is new."""
    here = [each for each in _read(config) if not project or not each["projects"] or str(project) in each["projects"]]
    if any(each["since"] > config.now() - _NEW_FOR for each in here):
        return min(len(here), MOST_SHOWN)
    return 0


def _note_arrivals(config: Config, ids: Collection[str]) -> dict[str, float]:
    """When each first waited. Apart from the count, which is erased whenever a past session expires."""
    file = config.state / "mindforge-cache" / "inbox-arrivals.json"
    saved = cache.load(file)
    before = saved if isinstance(saved, dict) else {}
    now = config.now()
    arrived = {id: at for id, at in before.items() if at > now - _REMEMBERED_FOR}
    arrived |= {id: before.get(id, now) for id in ids}
    if arrived != before:
        cache.save(file, arrived)
    return arrived


def _file(config: Config) -> Path:
    return derived_file(config, "inbox-waiting.json")


def _read(config: Config) -> list[dict[str, Any]]:
    saved = cache.load(_file(config))
    return saved if isinstance(saved, list) else []

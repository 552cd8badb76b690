"""The lessons that the history shows. They are a cache that quotes it, so they go when any of it is erased."""

from pathlib import Path
from typing import NamedTuple

from mindforge_tui.config.config import Config
from mindforge_tui.history.derived import derived_file
from mindforge_tui.memory.lessons.events import ToolEvent
from mindforge_tui.memory.lessons.miner import Mined
from mindforge_tui.sessions.marks import safe_id
from mindforge_tui.storage import cache


class Seen(NamedTuple):
    session: str  # the client's id
    text: str  # the command, word for word
    at: float
    said: str  # with how it ended
    outcome: str


class PastLesson(NamedTuple):
    mined: Mined
    seen: tuple[Seen, ...]  # in its latest sessions, the newest first

    @property
    def at(self) -> float:
        return self.seen[0].at

    def lacks(self, event: ToolEvent) -> bool:
        """Is the session of this captured event surely not among those that were counted?"""
        listed = {safe_id(seen.session) for seen in self.seen}
        lists_all = len(listed) >= self.mined.times
        return event.session not in listed and (lists_all or event.at > self.seen[-1].at)


def _file(config: Config) -> Path:
    return derived_file(config, "lessons.json")


def read_past_lessons(config: Config) -> list[PastLesson]:
    try:
        saved = cache.load(_file(config))
        return [PastLesson(Mined(*mined), tuple(Seen(*each) for each in seen)) for mined, seen in saved]
    except (TypeError, ValueError):
        return []


def save_past_lessons(config: Config, lessons: list[PastLesson]) -> None:
    cache.save(_file(config), lessons)

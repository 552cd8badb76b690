"""Is anything being learned?"""

from collections import Counter
from typing import NamedTuple

from mindforge_tui.config.config import Config
from mindforge_tui.memory.lessons.capture import is_captured
from mindforge_tui.memory.lessons.providers.registry import why_not_ready
from mindforge_tui.memory.lessons.providers.usage import Usage, read_usage
from mindforge_tui.memory.lessons.store import BUILT_IN, TOUCHED, read_lessons
from mindforge_tui.storage.journal import Journal
from mindforge_tui.system.files import modified


class Learning(NamedTuple):
    capture: bool  # here
    events: int
    unmined: int
    last_run: float | None
    proposed: int
    accepted: int
    provider: str
    daily_calls: int
    usage: Usage
    trouble: str


def read_learning(config: Config, journal: Journal) -> Learning:
    settings, usage = config.settings, read_usage(config, journal)
    ((events, unmined),) = journal.rows("SELECT count(*), total(mined < ?) FROM events", 2 if settings.provider else 1)
    lessons = Counter(lesson.status for lesson in read_lessons(config, journal))
    return Learning(
        capture=is_captured(config, config.cwd),
        events=events,
        unmined=int(unmined),
        last_run=modified(config.state / TOUCHED),
        proposed=lessons["proposed"],
        accepted=lessons["accepted"],
        provider=settings.provider or BUILT_IN,
        daily_calls=settings.daily_calls,
        usage=usage,
        trouble=settings.provider and (why_not_ready(config) or usage.trouble),
    )

"""Is anything being learned?"""

from collections import Counter
from typing import NamedTuple

from mindforge_tui.config.config import Config
from mindforge_tui.memory.lessons.events import FOR_THE_MODEL, MINED, count_events
from mindforge_tui.memory.lessons.providers.registry import why_not_ready
from mindforge_tui.memory.lessons.providers.usage import Usage, read_usage
from mindforge_tui.memory.lessons.store import BUILT_IN, TOUCHED, read_lessons
from mindforge_tui.sessions.capturing import is_captured
from mindforge_tui.storage.journal import Journal
from mindforge_tui.system.files import modified


class Learning(NamedTuple):
    """The fields are keys of `status --json`."""

    capture: bool  # here
    events: int
    unmined: int
    last_run: float | None
    proposed: int
    accepted: int
    provider: str
    daily_calls: int
    usage: Usage
    trouble: str  # why the model is not answering


def read_learning(config: Config, journal: Journal) -> Learning:
    provider = config.settings.provider
    usage = read_usage(config, journal)
    events, unmined = count_events(journal, mined_below=MINED if provider else FOR_THE_MODEL)
    statuses = Counter(lesson.status for lesson in read_lessons(config, journal))
    why_not_answering = ""
    if provider:
        why_not_answering = why_not_ready(config) or usage.trouble
    return Learning(
        capture=is_captured(config, config.cwd),
        events=events,
        unmined=unmined,
        last_run=modified(config.state / TOUCHED),
        proposed=statuses["proposed"],
        accepted=statuses["accepted"],
        provider=provider or BUILT_IN,
        daily_calls=config.settings.daily_calls,
        usage=usage,
        trouble=why_not_answering,
    )

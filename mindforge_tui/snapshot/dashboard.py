"""The part of a snapshot that only the dashboard shows. The brief and the hooks do not pay for it."""

from typing import NamedTuple

from mindforge_tui.config.config import Config
from mindforge_tui.delivery.receipt_log import last_fired
from mindforge_tui.drift.report import DriftReport, read_report
from mindforge_tui.memory.lessons.store import Lesson, read_lessons
from mindforge_tui.memory.recall.search import Found
from mindforge_tui.storage.journal import LOOKING_WAIT_S, Journal


class DashboardSnapshot(NamedTuple):
    fired: dict[str, float]  # when each rule last went
    report: DriftReport
    inbox: tuple[Lesson, ...]
    found: Found | None = None  # what the Memory tab searched for


def read_dashboard(config: Config) -> DashboardSnapshot:
    with Journal(config.state, create=False, wait=LOOKING_WAIT_S) as journal:
        inbox = tuple(lesson for lesson in read_lessons(config, journal) if lesson.status == "proposed")
        fired = last_fired(journal)
    return DashboardSnapshot(fired=fired, report=read_report(config), inbox=inbox)

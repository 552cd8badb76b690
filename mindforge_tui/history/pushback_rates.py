"""How many of the person's prompts pushed back, by week and by project."""

from collections import defaultdict
from datetime import date, timedelta
from typing import NamedTuple

from mindforge_tui.base.problem import Problem
from mindforge_tui.config.config import Config
from mindforge_tui.drift.report import WEEKS
from mindforge_tui.history.database import open_history
from mindforge_tui.history.past_sessions import past_sessions
from mindforge_tui.history.said import pushback_marks
from mindforge_tui.system import clock


class Rate(NamedTuple):
    pushback: int
    prompts: int


class PushbackRates(NamedTuple):
    total: Rate
    by_week: dict[date, Rate]  # from each Monday, the oldest first; only recent weeks that had prompts
    by_project: dict[str, Rate]  # by folder, the most pushback first
    problems: list[Problem]


def read_pushback_rates(config: Config) -> PushbackRates:
    """Of the sessions that a person attended."""
    with open_history(config) as history:
        sessions = past_sessions(config, history)
        marks = pushback_marks(history)
        problems = history.problems(config.now())

    project_of = {session.number: session.project for session in sessions if not session.unattended}
    in_week = defaultdict(list)
    in_project = defaultdict(list)
    for session, at, pushed_back in marks:
        if session in project_of:
            in_week[clock.monday(at)].append(pushed_back)
            in_project[project_of[session]].append(pushed_back)

    first_monday = clock.monday(config.now()) - timedelta(weeks=WEEKS - 1)
    ranked = sorted(in_project, key=lambda project: (-sum(in_project[project]), project))
    return PushbackRates(
        total=_rate([mark for of_project in in_project.values() for mark in of_project]),
        by_week={monday: _rate(in_week[monday]) for monday in sorted(in_week) if monday >= first_monday},
        by_project={project: _rate(in_project[project]) for project in ranked},
        problems=problems,
    )


def _rate(marks: list[bool]) -> Rate:
    return Rate(sum(marks), len(marks))

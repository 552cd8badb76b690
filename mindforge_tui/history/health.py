"""What `status` says of the history."""

from pathlib import Path
from typing import NamedTuple

from mindforge_tui.base.problem import Problem
from mindforge_tui.config.config import Config
from mindforge_tui.history.database import open_history
from mindforge_tui.history.importing import could_not_read, find_transcripts
from mindforge_tui.history.past_sessions import past_sessions


class HistoryHealth(NamedTuple):
    is_on: bool
    path: Path
    sessions: int
    could_not_look: list[str]
    failure: str
    problems: list[Problem]


def read_history_health(config: Config) -> HistoryHealth:
    is_on = config.settings.history
    with open_history(config) as history:
        sessions = len(past_sessions(config, history))
        could_not_look = could_not_read(history)
    if is_on:
        _, out_of_reach = find_transcripts(config)
        could_not_look += out_of_reach
    problems = history.problems(config.now())
    return HistoryHealth(is_on, history.path, sessions, could_not_look, history.failure, problems)

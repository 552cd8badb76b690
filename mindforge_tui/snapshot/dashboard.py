"""The part of a snapshot that only the dashboard shows. The brief and the hooks do not pay for it."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from mindforge_tui.base.problem import Problem
from mindforge_tui.config.config import Config
from mindforge_tui.delivery.receipt_log import last_fired, times_fired
from mindforge_tui.drift.report import DriftReport, read_report
from mindforge_tui.history.database import open_history
from mindforge_tui.history.past_sessions import PastSession, latest_sessions
from mindforge_tui.history.wraps import with_wraps
from mindforge_tui.memory.lessons import store
from mindforge_tui.memory.recall import search
from mindforge_tui.rules.rules import global_folder
from mindforge_tui.sessions.capturing import is_captured
from mindforge_tui.snapshot.saved import Saved, read_saved
from mindforge_tui.storage.journal import LOOKING_WAIT_S, Journal
from mindforge_tui.suggestions.decisions import decisions_file
from mindforge_tui.suggestions.found import Found, found_file, read_found
from mindforge_tui.suggestions.offered import count_offers
from mindforge_tui.suggestions.suggestion import Suggestion
from mindforge_tui.system.files import fingerprint

_MOST_PAST = 100
# An edit of an instruction file can settle a suggestion too, and is not watched for.
_INBOX_KEPT_FOR_S = 300


class DashboardSnapshot(NamedTuple):
    fired: dict[str, float]  # when each rule last went
    arrivals: dict[str, int]  # and how often, as far back as receipts go
    report: DriftReport
    inbox: Sequence[Suggestion]
    said_since: Mapping[str, int]
    past: Sequence[PastSession]  # the newest
    history_problems: Sequence[Problem]
    saved: Saved
    found: search.Found | None = None  # what the Memory tab searched for


class DashboardReader:
    """Every tool call of every session brings a snapshot, and few of them change the inbox."""

    def __init__(self) -> None:
        self._inputs: object = None
        self._found = Found()
        self._inbox: Sequence[Suggestion] = ()
        self._said_since: Mapping[str, int] = {}

    def read(self, config: Config) -> DashboardSnapshot:
        report = read_report(config)
        past, history_problems = _past(config)
        with Journal(config.state, create=False, wait=LOOKING_WAIT_S) as journal:
            stats = list(map(fingerprint, inbox_files(config)))
            inputs = (stats, report.groups, count_offers(journal), config.now() // _INBOX_KEPT_FOR_S)
            if inputs != self._inputs:
                self._read_inbox(config)
                self._inputs = inputs
            return DashboardSnapshot(
                fired=last_fired(journal),
                arrivals=times_fired(journal),
                report=report,
                inbox=self._inbox,
                said_since=self._said_since,
                past=with_wraps(journal, past),
                history_problems=history_problems,
                saved=read_saved(journal, report, self._found, config.now()),
            )

    def _read_inbox(self, config: Config) -> None:
        from mindforge_tui.suggestions.inbox import waiting
        from mindforge_tui.suggestions.trying import times_said_since

        self._found = read_found(config)
        self._inbox = waiting(config, self._found)
        self._said_since = times_said_since(config, self._found)


def inbox_files(config: Config) -> list[Path]:
    lessons = [store.decisions_file(config), store.lessons_folder(config), config.state / store.TOUCHED]
    return [found_file(config), decisions_file(config), global_folder(config), *lessons]


def _past(config: Config) -> tuple[list[PastSession], list[Problem]]:
    if not config.settings.history:
        return [], []
    with open_history(config, wait=LOOKING_WAIT_S) as history:
        sessions = latest_sessions(config, history, None, _MOST_PAST, branch="", since=0, unattended=False)
        problems = history.problems(config.now())
    captured = {folder for folder in {each.folder for each in sessions} if is_captured(config, Path(folder))}
    return [session for session in sessions if session.folder in captured], problems

"""When the person last had a session in each project, and what it was about."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from mindforge_tui.config.config import Config
from mindforge_tui.projects.locate import is_repo
from mindforge_tui.projects.renames import current_names
from mindforge_tui.sessions.capturing import is_captured
from mindforge_tui.sessions.log import DISMISSED, NOT_WRAPPED, parse_row
from mindforge_tui.sessions.session import Session
from mindforge_tui.storage.journal import LOOKING_WAIT_S
from mindforge_tui.system.clock import DAY


class LastWorked(NamedTuple):
    at: float
    about: str  # a wrap's focus or history's title, from the last session that has either


def last_worked(config: Config, sessions: list[Session]) -> dict[Path, LastWorked]:
    """From the journal's sessions and the history's."""
    visits = [*_in_journal(sessions), *_in_history(config, sessions)]
    latest: dict[Path, LastWorked] = {}
    for project, visit in sorted(visits, key=lambda pair: pair[1].at):
        before = latest.get(project, visit)
        latest[project] = LastWorked(visit.at, visit.about or before.about)
    return latest


def lately_worked_in(config: Config, worked: dict[Path, LastWorked]) -> list[Path]:
    """The repositories among them that are not idle."""
    since = config.now() - config.settings.active_days * DAY
    return [project for project, last in worked.items() if last.at >= since and is_repo(project)]


def _focus_of(session: Session) -> str:
    row = parse_row(session.row)
    if row is None or row.focus in (NOT_WRAPPED, DISMISSED):
        return ""
    return row.focus


def _if_telling(title: str) -> str:
    """A session that began with "go on" is about what the one before it was."""
    if not title:
        return ""
    from mindforge_tui.history.titles import says_something

    return title if says_something(title) else ""


def _in_journal(sessions: Iterable[Session]) -> Iterator[tuple[Path, LastWorked]]:
    for session in sessions:
        if session.project and not session.unattended:
            yield session.project, LastWorked(session.seen, _focus_of(session) or _if_telling(session.title))


def _in_history(config: Config, sessions: Iterable[Session]) -> Iterator[tuple[Path, LastWorked]]:
    if not config.settings.history:
        return
    from mindforge_tui.history.database import open_history
    from mindforge_tui.history.past_sessions import last_of_each_project

    with open_history(config, wait=LOOKING_WAIT_S) as history:
        last_sessions = last_of_each_project(config, history)
    in_journal = {session.id: session for session in sessions}
    renamed = current_names(config)
    for past in last_sessions:
        project = Path(renamed.get(past.project, past.project))
        if not is_captured(config, project) or not is_captured(config, Path(past.folder)):
            continue
        focus = _focus_of(in_journal[past.id]) if past.id in in_journal else ""
        yield project, LastWorked(past.ended, focus or _if_telling(past.title))

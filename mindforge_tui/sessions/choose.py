"""Which session a wrap is for."""

from pathlib import Path

from mindforge_tui.base.errors import Failure
from mindforge_tui.config.config import Config
from mindforge_tui.projects.locate import locate, project_of, real
from mindforge_tui.sessions.ended import EndedSession
from mindforge_tui.sessions.session import Session


class SeveralOpen(Failure):
    def __init__(self, sessions: list[Session]) -> None:
        super().__init__("it is not clear which session is meant")
        self.sessions = sessions


class SeveralUnwrapped(Failure):
    def __init__(self, why: str, rows: list[EndedSession]) -> None:
        super().__init__(why)
        self.rows = rows


def for_persons_shell(sessions: list[Session], folder: Path) -> Session | None:
    """A shell has no session of its own. It may close an open one, or correct a wrap that it made itself."""
    live = [session for session in sessions if session.live and not session.unattended]
    here = _nearest(live, folder)
    in_reach = here or live
    candidates = [session for session in in_reach if not session.wrapped]
    if not candidates:
        candidates = [session for session in in_reach if session.wrapped_from_shell]
    # Standing in one project, the person does not mean a session that works in another.
    elsewhere = not here and locate(folder) is not None and any(session.project for session in candidates)
    if len(candidates) == 1 and not elsewhere:
        return candidates[0]
    if not candidates:
        candidates = [session for session in live if not session.wrapped]
    if candidates:
        raise SeveralOpen(candidates)
    return None


def _nearest(sessions: list[Session], folder: Path) -> list[Session]:
    """Those of this project; of several, those of this worktree; of several, those of this very folder."""
    sessions = [session for session in sessions if session.folder]
    checkout = locate(folder)
    if checkout is None:
        return _started_in(sessions, folder)
    in_project = [session for session in sessions if session.project == checkout.project]
    in_worktree = [session for session in in_project if locate(Path(session.folder)) == checkout]
    near = in_worktree or in_project
    return _started_in(near, folder) or near


def _started_in(sessions: list[Session], folder: Path) -> list[Session]:
    return [session for session in sessions if real(Path(session.folder)) == real(folder)]


def earlier_row(
    config: Config, rows: list[EndedSession], recent: list[EndedSession], at: tuple[str, str] | None
) -> EndedSession:
    """For `wrap --previous`: the row named by date and start, or else the last, unless that looks like a stray."""
    if at:
        date, start = at
        return _row_started_at(config, rows, recent, date, start)
    if not rows:
        raise Failure("there is no unwrapped session in the log")
    last = rows[0]
    long_enough = config.settings.handoff_min * 60
    if last.seconds < long_enough and any(entry.seconds >= long_enough for entry in recent):
        raise SeveralUnwrapped("the last unwrapped session was a short one, and a longer one is also open", recent)
    return last


def _row_started_at(
    config: Config, rows: list[EndedSession], recent: list[EndedSession], date: str, start: str
) -> EndedSession:
    matches = [entry for entry in rows if entry.row.date == date and entry.row.start == start.zfill(5)]
    if not matches:
        raise SeveralUnwrapped(f"no unwrapped session started {date} {start}", recent)
    project = project_of(config.cwd)
    in_project = [entry for entry in matches if entry.session and entry.session.project == project]
    matches = in_project or matches
    if len(matches) > 1 and all(entry.session for entry in matches):
        raise SeveralUnwrapped(f"{len(matches)} unwrapped sessions started {date} {start}", matches)
    return matches[0]

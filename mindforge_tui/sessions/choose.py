"""Which session a wrap is for."""

from collections.abc import Callable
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
    unwrapped = [session for session in here or live if not session.wrapped]
    candidates = unwrapped or [session for session in here or live if session.wrapped_from_shell]
    # Standing in one project, the person does not mean a session that works in another.
    elsewhere = not here and locate(folder) is not None and any(session.project for session in candidates)
    if len(candidates) == 1 and not elsewhere:
        return candidates[0]
    if candidates := candidates or [session for session in live if not session.wrapped]:
        raise SeveralOpen(candidates)
    return None


def _nearest(sessions: list[Session], folder: Path) -> list[Session]:
    """Those of this project; of several, those of this worktree; of several, those of this very folder."""
    checkout = locate(folder)

    def same_folder(session: Session) -> bool:
        return real(Path(session.folder)) == real(folder)

    found = [session for session in sessions if session.folder]
    if checkout is None:
        return list(filter(same_folder, found))
    found = [session for session in found if session.project == checkout.project]
    tests: tuple[Callable[[Session], bool], ...] = (lambda s: locate(Path(s.folder)) == checkout, same_folder)
    for test in tests:
        found = list(filter(test, found)) or found
    return found


def earlier_row(
    config: Config, rows: list[EndedSession], recent: list[EndedSession], at: tuple[str, str] | None
) -> EndedSession:
    """For `wrap --previous`: the row named by date and start, or else the last, unless that looks like a stray."""
    if at:
        rows = [entry for entry in rows if (entry.row.date, entry.row.start) == (at[0], at[1].zfill(5))]
        if not rows:
            raise SeveralUnwrapped(f"no unwrapped session started {at[0]} {at[1]}", recent)
        project = project_of(config.cwd)
        rows = [entry for entry in rows if entry.session and entry.session.project == project] or rows
        if len(rows) > 1 and all(entry.session for entry in rows):
            raise SeveralUnwrapped(f"{len(rows)} unwrapped sessions started {at[0]} {at[1]}", rows)
    if not rows:
        raise Failure("there is no unwrapped session in the log")
    real_session = config.settings.handoff_min * 60
    if not at and rows[0].seconds < real_session and any(entry.seconds >= real_session for entry in recent):
        raise SeveralUnwrapped("the last unwrapped session was a short one, and a longer one is also open", recent)
    return rows[0]

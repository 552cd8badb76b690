"""Recording that a session has started, and in which project."""

from mindforge_tui.assistants.event import Event
from mindforge_tui.config.config import Config
from mindforge_tui.memory.follow_renames import remember_project
from mindforge_tui.sessions.lifecycle import HOOK_LOCK_WAIT_S, new_session, open_session
from mindforge_tui.sessions.session import Session
from mindforge_tui.storage.journal import Journal
from mindforge_tui.storage.writes import locked


def start_session(config: Config, event: Event) -> Session:
    session = new_session(config, event)
    with locked(config.state, HOOK_LOCK_WAIT_S), Journal(config.state, wait=1) as journal:
        if session.project:
            remember_project(config, journal, session.project)
        return open_session(config, journal, session)

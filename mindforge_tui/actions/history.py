"""Switching history on and off, and forgetting. The commands, `init` and the dashboard all come here."""

from collections.abc import Sequence
from pathlib import Path

from mindforge_tui.actions.person import require_a_person
from mindforge_tui.base.errors import BadInput, Failure
from mindforge_tui.config.changes import set_setting
from mindforge_tui.config.config import Config
from mindforge_tui.history.database import open_history
from mindforge_tui.history.erasing import erase_sessions
from mindforge_tui.history.forgotten import note_forgotten, read_forgotten
from mindforge_tui.history.importing import history_locked
from mindforge_tui.history.past_sessions import PastSession, every_session
from mindforge_tui.history.said import prompt_keys
from mindforge_tui.memory.lessons.forget import forget
from mindforge_tui.projects.renames import names_of


def switch_history_on(config: Config) -> Config:
    if not config.settings.capture:
        raise Failure("nothing is kept while `capture` is off; set it to true first")
    # An assistant can put a variable before its own command.
    is_agreed = config.settings.history and config.origins["history"].endswith(("config.toml", "config"))
    if is_agreed:
        return config
    require_a_person(config, "switches history on", "history import")
    return set_setting(config, "history", True)


def switch_history_off(config: Config) -> Config:
    """What is kept stays, until it expires or is forgotten."""
    return set_setting(config, "history", False)


def forget_session(config: Config, start_of_id: str) -> list[PastSession]:
    with history_locked(config):
        with open_history(config) as history:
            sessions = every_session(history)
        if start_of_id in read_forgotten(config).sessions:  # again, after a forgetting that failed halfway
            named = [session for session in sessions if session.id == start_of_id]
        else:
            named = [session_named(sessions, start_of_id)]
        _forget(config, named, [])
    return named


def forget_project(config: Config, project: Path) -> list[PastSession]:
    folders = names_of(config, project)
    with history_locked(config):
        with open_history(config) as history:
            sessions = [session for session in every_session(history) if session.project in folders]
        _forget(config, sessions, folders)
    return sessions


def forget_everything(config: Config) -> list[PastSession]:
    with history_locked(config):
        with open_history(config) as history:
            sessions = every_session(history)
        _forget(config, sessions, [], until=config.now())
    return sessions


def session_named(sessions: Sequence[PastSession], start_of_id: str) -> PastSession:
    matches = [session for session in sessions if start_of_id and session.id.startswith(start_of_id)]
    best = [session for session in matches if session.id == start_of_id] or matches
    if len(best) == 1:
        return best[0]
    if matches:
        raise BadInput(f"{len(matches)} sessions start with {start_of_id}; give more of the id")
    raise BadInput(f"no past session has the id {start_of_id}; `mindforge history list --all` lists them")


def _forget(config: Config, sessions: list[PastSession], projects: list[str], until: float = 0) -> None:
    """The decision is on disk first, so that no import can bring back what is half erased."""
    with open_history(config, wait=10) as history:
        if history.failure:
            raise Failure(f"nothing was forgotten: the history cannot be used: {history.failure}")
        keys = [] if until else [key for session in sessions for key in prompt_keys(history, session.number)]
        note_forgotten(config, [session.id for session in sessions], projects, keys, until)
        erase_sessions(config, history, sessions)
    for session in sessions:
        forget(config, "session", session.id)
    for project in projects:
        forget(config, "project", project)

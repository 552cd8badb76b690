"""Which session's shell this is."""

from pathlib import Path

from mindforge_tui.assistants import claude, codex, gemini
from mindforge_tui.assistants.registry import assistant
from mindforge_tui.config.config import Config
from mindforge_tui.config.settings import ASSISTANTS
from mindforge_tui.projects.locate import project_of
from mindforge_tui.sessions.marks import safe_id
from mindforge_tui.sessions.session import read_sessions
from mindforge_tui.storage.journal import Journal
from mindforge_tui.system.processes import ancestors, identify


def current_session_id(config: Config) -> str:
    """Empty in a person's own shell."""
    return current_session(config)[1]


def current_session(config: Config) -> tuple[str, str]:
    """The assistant and the session's id."""
    named = ((name, config.env.get(assistant(name).SESSION_VARIABLE)) for name in ASSISTANTS)
    found = {safe_id(session): name for name, session in named if session}
    in_gemini = bool(config.env.get(gemini.SHELL_SIGN))
    if len(found) <= 1 and not in_gemini:
        return next(((name, session) for session, name in found.items()), (claude.NAME, ""))
    with Journal(config.state, create=False) as journal:
        live = [session for session in read_sessions(config, journal) if session.live]
    if in_gemini:  # it gives its shell no id, so its process has to tell, or else its folder
        above, project = {identify(pid) for pid, _ in ancestors()} - {""}, project_of(config.cwd)
        its = [session for session in live if session.assistant == gemini.NAME]
        here = [session for session in its if session.project == project]
        chosen = [session for session in its if session.process in above] or (here if len(here) == 1 else [])
        found[chosen[0].id if chosen else "gemini-unknown"] = gemini.NAME
    # One assistant run from another's shell inherits its variables; the inner one began later.
    session = next((session.id for session in live if session.id in found), next(reversed(found)))
    return found[session], session


def as_callers_shell(config: Config, named: str) -> Config:
    """For the MCP server, whose own variables go stale at /clear: the environment and folder of the calling session."""
    with Journal(config.state, create=False) as journal:
        live = [session for session in read_sessions(config, journal) if session.live]
    above = [process for pid, _ in ancestors() if (process := identify(pid))]
    by_process = (session for process in above for session in live if session.process == process)
    session = next((each for each in live if each.id == safe_id(named)), None) if named else next(by_process, None)
    if not (session or named):
        return config
    variables = {gemini.SHELL_SIGN, *(assistant(name).SESSION_VARIABLE for name in ASSISTANTS)}
    env = {name: value for name, value in config.env.items() if name not in variables}
    env |= {claude.SESSION_VARIABLE: session.id} if session else {codex.SESSION_VARIABLE: named}
    return config._replace(env=env).at(Path(session.folder) if session and session.folder else config.cwd)

"""Which session's shell this is."""

from pathlib import Path

from mindforge_tui.assistants.assistant import Assistant
from mindforge_tui.assistants.clients.claude import CLAUDE
from mindforge_tui.assistants.clients.codex import CODEX
from mindforge_tui.assistants.registry import all_assistants
from mindforge_tui.config.config import Config
from mindforge_tui.projects.locate import project_of
from mindforge_tui.sessions.marks import safe_id
from mindforge_tui.sessions.session import Session, read_sessions
from mindforge_tui.storage.journal import Journal
from mindforge_tui.system.processes import ancestors, identify, is_same_process


def current_session_id(config: Config) -> str:
    """Empty in a person's own shell."""
    _, session = current_session(config)
    return session


def is_assistants_shell(config: Config) -> bool:
    """Also where the assistant does not say which session it is."""
    signs = [sign for client in all_assistants() for sign in client.shell_signs]
    return any(map(config.env.get, signs)) or bool(current_session_id(config))


def current_session(config: Config) -> tuple[str, str]:
    """The assistant and the session's id."""
    owners = {}
    unnamed = []
    for client in all_assistants():
        session = client.session_in_shell(config)
        if session:
            owners[safe_id(session)] = client.name
        elif client.finds_session_by_process and any(map(config.env.get, client.shell_signs)):
            unnamed.append(client)
    if not owners and not unnamed:
        return CLAUDE.name, ""
    if len(owners) == 1 and not unnamed:
        session, name = owners.popitem()
        return name, session

    live = _live_sessions(config)
    for client in unnamed:
        owners[_by_process_or_folder(config, client, live)] = client.name
    # One assistant run from another's shell inherits its variables; the inner one began later.
    open_ids = [each.id for each in live if each.id in owners]
    session = open_ids[0] if open_ids else list(owners)[-1]
    return owners[session], session


def as_callers_shell(config: Config, named: str) -> Config:
    """For the MCP server, whose own variables go stale at /clear: the environment and folder of the calling session."""
    live = _live_sessions(config)
    if named:
        candidates = [session for session in live if session.id == safe_id(named)]
    else:
        candidates = [
            session for process in _processes_above() for session in live if is_same_process(session.process, process)
        ]
    if not candidates and not named:
        return config

    stale = {client.session_variable for client in all_assistants()}
    stale.update(sign for client in all_assistants() if client.finds_session_by_process for sign in client.shell_signs)
    env = {name: value for name, value in config.env.items() if name not in stale}
    if not candidates:  # only Codex names its session in a call
        return config._replace(env={**env, CODEX.session_variable: named})
    caller = candidates[0]
    # For a session that is known, any client's variable will do.
    config = config._replace(env={**env, CLAUDE.session_variable: caller.id})
    return config.at(Path(caller.folder)) if caller.folder else config


def _live_sessions(config: Config) -> list[Session]:
    with Journal(config.state, create=False) as journal:
        return [session for session in read_sessions(config, journal) if session.live]


def _processes_above() -> list[str]:
    """The nearest first."""
    return list(filter(None, (identify(pid) for pid, _ in ancestors())))


def _by_process_or_folder(config: Config, client: Assistant, live: list[Session]) -> str:
    its_sessions = [session for session in live if session.assistant == client.name]
    above = _processes_above()
    for session in its_sessions:
        if any(is_same_process(session.process, process) for process in above):
            return session.id
    project = project_of(config.cwd)
    here = [session for session in its_sessions if session.project == project]
    return here[0].id if len(here) == 1 else f"{client.name}-unknown"

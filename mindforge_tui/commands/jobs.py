"""Short work that a hook starts and does not wait for: one at a time, and within a time limit."""

import os
import threading
from collections.abc import Callable

from filelock import FileLock, Timeout

from mindforge_tui.actions.chores import do_chores
from mindforge_tui.actions.github import issues_due, refresh_issues
from mindforge_tui.base.errors import Failure
from mindforge_tui.config.config import Config
from mindforge_tui.desktop.notifications import play_chime
from mindforge_tui.memory.recall.automatic import index_ahead
from mindforge_tui.projects.pool import read_repos
from mindforge_tui.snapshot.read import read_inventory
from mindforge_tui.storage.hook_problems import note_outcome

_TIME_LIMIT_S = 60
_LONG_LIMIT_S = 900


def _github(config: Config) -> None:
    project_index = read_inventory(config).project_index
    queued = {project.repo for project in project_index.projects if project.repo and project.row and project.row.ref}
    repos = read_repos(config, list(queued), seconds=_TIME_LIMIT_S / 2)
    refresh_issues(config, issues_due(config, project_index, repos))


def _distil(config: Config) -> None:
    from mindforge_tui.actions.distil import distil

    try:
        distil(config, lambda _: None, wait=_LONG_LIMIT_S / 2)
        note_outcome(config.state, "distil", "")
    except Failure as failure:
        note_outcome(config.state, "distil", str(failure))


def _history(config: Config) -> None:
    from mindforge_tui.history.importing import import_history
    from mindforge_tui.memory.recall.chat_index import index_history
    from mindforge_tui.suggestions.finding import find_now_and_then
    from mindforge_tui.suggestions.inbox import recount

    if not config.settings.history:
        return
    try:
        import_history(config)
        index_history(config)
        find_now_and_then(config)
        recount(config)
        note_outcome(config.state, "history", "")
    except Failure as failure:
        note_outcome(config.state, "history", str(failure))
    _meaning(config)


def _meaning(config: Config) -> None:
    from mindforge_tui.commands.meaning import index_what_is_new

    index_what_is_new(config)


JOBS: dict[str, Callable[[Config], None]] = {
    "github": _github,
    "chime": play_chime,
    "chores": do_chores,
    "distil": _distil,
    "index": index_ahead,
    "history": _history,
    "meaning": _meaning,
}
# These wait their turn: the one that is running may have begun before what started this one.
_LONG_JOBS = ("distil", "history", "meaning")


def run_job(name: str, config: Config) -> int:
    seconds = _LONG_LIMIT_S if name in _LONG_JOBS else _TIME_LIMIT_S
    limit = threading.Timer(seconds, os._exit, [1])
    limit.daemon = True
    limit.start()
    try:
        config.state.mkdir(parents=True, exist_ok=True)
        if name in _LONG_JOBS:
            JOBS[name](config)
        else:
            with FileLock(config.state / f".mindforge-{name}.lock", timeout=0):
                JOBS[name](config)
    except Timeout:
        pass  # another one is already at it
    finally:
        limit.cancel()
    return 0

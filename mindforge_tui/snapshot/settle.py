"""Writing down what reading a snapshot noticed: crashed sessions, renamed projects, and what is rotting."""

import time

from mindforge_tui.actions.github import issues_due, refresh_issues
from mindforge_tui.base.errors import Failure
from mindforge_tui.base.problem import Problem
from mindforge_tui.config.config import Config
from mindforge_tui.memory.folder import Memory, save_summaries
from mindforge_tui.memory.follow_renames import follow_renames
from mindforge_tui.projects.pool import RepoPool, start_on_the_roots
from mindforge_tui.rot.ages import log_findings
from mindforge_tui.sessions.lifecycle import close_crashed
from mindforge_tui.sessions.session import Session
from mindforge_tui.snapshot import Inventory, Snapshot, tidy_problems
from mindforge_tui.snapshot.for_status_line import leave_urgent
from mindforge_tui.snapshot.read import SessionsWithLog, read_inventory, read_sessions_with_log, read_snapshot
from mindforge_tui.storage.journal import LOOKING_WAIT_S, Journal
from mindforge_tui.storage.writes import locked


def collect(config: Config, *, ask_github: bool = False, pool: RepoPool | None = None) -> Snapshot:
    """Reads and settles a whole snapshot, and times each step. `pool` may have begun on the repositories."""
    began = time.perf_counter()
    pool = pool or start_on_the_roots(config)
    inventory = settle_inventory(config, read_inventory(config))
    after_inventory = time.perf_counter()
    repos = pool.read(list(inventory.project_index.names))
    after_git = time.perf_counter()
    news = {}
    if ask_github:
        news = refresh_issues(config, issues_due(config, inventory.project_index, repos, eager=True))
    after_github = time.perf_counter()
    snapshot = settle_findings(config, read_snapshot(config, inventory, repos, news=news))
    timings = {
        "repo list": after_inventory - began,
        "git": after_git - after_inventory,
        "tracker": after_github - after_git,
        **snapshot.timings,
        "total": time.perf_counter() - began,
    }
    return snapshot._replace(timings=timings)


def settled_sessions_with_log(config: Config) -> SessionsWithLog:
    """Reads the sessions, and closes those that crashed."""
    first = read_sessions_with_log(config)
    if _close_crashed(config, first.sessions, first.problems):
        return read_sessions_with_log(config)
    return first


def settle_inventory(config: Config, inventory: Inventory) -> Inventory:
    """Closes crashed sessions and follows renamed projects. It reads again only if there were any."""
    if _close_crashed(config, inventory.sessions, inventory.problems):
        inventory = read_inventory(config, also=inventory.also)
    with Journal(config.state, create=False, wait=LOOKING_WAIT_S) as journal:
        renamed = follow_renames(config, journal, inventory.project_index.names)
    if renamed:
        inventory = read_inventory(config, also=inventory.also)
    return inventory


def settle_findings(config: Config, snapshot: Snapshot) -> Snapshot:
    """Saves the findings' ages, rot.log and the memory summaries. What cannot be saved becomes a problem."""
    unsettled = snapshot.unsettled
    if unsettled is None:
        return snapshot
    leave_urgent(config, snapshot)
    problems = list(snapshot.problems)
    if unsettled.age_changes:
        with Journal(config.state, wait=LOOKING_WAIT_S) as journal:
            journal.write_all(unsettled.age_changes)
            problems += journal.problems(snapshot.now)
    try:
        log_findings(config, unsettled.findings, snapshot.now, LOOKING_WAIT_S)
        _save_outdated_summaries(config, unsettled.memories)
    except Failure as failure:
        problems.append(Problem(str(config.state), f"findings were not logged: {failure}"))
    return snapshot._replace(problems=tidy_problems(config, problems), unsettled=None)


def _close_crashed(config: Config, sessions: list[Session], problems: list[Problem]) -> bool:
    """True if any were closed. A failure is added to `problems`."""
    try:
        return close_crashed(config, sessions)
    except Failure as failure:
        problems.append(Problem(str(config.state), f"a crashed session's row was NOT logged: {failure}"))
        return False


def _save_outdated_summaries(config: Config, memories: list[Memory]) -> None:
    for memory in memories:
        if isinstance(memory.index_text, str) and memory.summaries_outdated:
            with locked(config.state, LOOKING_WAIT_S):
                save_summaries(config, memory)

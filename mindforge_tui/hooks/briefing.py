"""The slow half of a session start: looking at the repositories, and what is set going afterwards."""

import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from mindforge_tui.actions.banner import Banner, banner_for, own_banner
from mindforge_tui.actions.chores import start_chores
from mindforge_tui.actions.github import issues_due
from mindforge_tui.base.problem import Problem, Unreadable
from mindforge_tui.config.config import Config
from mindforge_tui.privacy.secrets import redact
from mindforge_tui.projects.behind import Behind, read_behind
from mindforge_tui.projects.locate import locate, project_of
from mindforge_tui.projects.pool import read_repos
from mindforge_tui.projects.repo import STILL_LOOKING
from mindforge_tui.render.brief import scope_lines, state_of_work
from mindforge_tui.render.lines import UNICODE, plain
from mindforge_tui.render.quiet_briefing import Surroundings
from mindforge_tui.rot.ages import mark_told
from mindforge_tui.rot.finding import Finding
from mindforge_tui.snapshot import Snapshot
from mindforge_tui.snapshot.next_up import first_open_step
from mindforge_tui.snapshot.read import read_inventory, read_snapshot
from mindforge_tui.snapshot.settle import settle_findings, settle_inventory
from mindforge_tui.storage import cache
from mindforge_tui.storage.journal import Journal
from mindforge_tui.system import clock
from mindforge_tui.system.processes import start_job

_OTHERS_EVERY = 4 * clock.HOUR
_GIT_CALLS_FOR_BEHIND = 3


def look_around(
    config: Config, deadline: float, problems: list[Problem], *, with_banner: bool
) -> tuple[Snapshot, Banner | None]:
    here = project_of(config.cwd)
    inventory = settle_inventory(config, read_inventory(config, also=(here,) if here else ()))
    inventory.problems.extend(problems)
    projects = inventory.project_index
    seconds = max(0.2, deadline - time.monotonic())
    banner = None
    with ThreadPoolExecutor(1) as beside:
        repos = beside.submit(read_repos, config, list(projects.names), seconds=seconds)
        if with_banner:
            banner = banner_for(config, inventory.queue, projects, inventory.log, in_session=True, seconds=seconds)
        snapshot = read_snapshot(config, inventory, repos.result(), deadline=deadline)
        return settle_findings(config, snapshot), banner


def look_quietly(
    config: Config, deadline: float, troubles: list[str], *, can_notify: bool
) -> tuple[Snapshot, Surroundings]:
    """In a project, git runs in the others only every few hours, for the sake of the notice."""
    repo_here = project_of(config.cwd)
    inventory = settle_inventory(config, read_inventory(config, also=(repo_here,) if repo_here else ()))
    index = inventory.project_index
    here = index.at(config.cwd)
    wanted = [here.repo] if here and here.repo else []
    if here is None or config.settings.notify or (can_notify and _others_are_due(config)):
        wanted += [path for path in index.names if path not in wanted]
    seconds = max(0.2, deadline - time.monotonic())
    with ThreadPoolExecutor(2) as beside:
        looking = beside.submit(read_repos, config, wanted, seconds=seconds)
        behind = beside.submit(_behind, config, seconds)
        if here:
            banner = own_banner(config, here, inventory.queue, index, seconds)
        else:
            banner = banner_for(config, inventory.queue, index, inventory.log, in_session=True, seconds=seconds)
        repos = {**dict.fromkeys(index.names, STILL_LOOKING), **looking.result()}
        snapshot = settle_findings(config, read_snapshot(config, inventory, repos, deadline=deadline))
    first_step = ""
    if here and here.folder and banner is None:  # a banner shows the steps itself
        first_step = redact(first_open_step(config, _own_folder(snapshot, here.folder, here.within)))
    return snapshot, Surroundings(banner, behind.result(), first_step, tuple(troubles))


def _own_folder(snapshot: Snapshot, folder: Path, within: str) -> Path:
    """The project's folder in this session's worktree."""
    if snapshot.tree_here:
        return snapshot.tree_here / within
    return folder


def _behind(config: Config, seconds: float) -> Behind | Unreadable | None:
    checkout = locate(config.cwd)
    if checkout is None:
        return None
    return read_behind(checkout, seconds / _GIT_CALLS_FOR_BEHIND)


def _others_are_due(config: Config) -> bool:
    last = cache.load(_stamp(config))
    return not isinstance(last, int | float) or not 0 <= config.now() - last < _OTHERS_EVERY


def note_a_whole_look(config: Config, snapshot: Snapshot) -> None:
    """Once the person has had its notice."""
    if STILL_LOOKING not in snapshot.repos.values():
        cache.save(_stamp(config), snapshot.now)


def _stamp(config: Config) -> Path:
    return cache.file_for(config.state, "looked-everywhere")


def after_briefing(config: Config, snapshot: Snapshot, told: list[Finding]) -> None:
    with Journal(config.state, create=False, wait=0.2) as journal:
        mark_told(journal, told, snapshot.now)
    start_chores(config)
    if issues_due(config, snapshot.project_index, snapshot.repos):
        start_job("github", config.env, config.cwd)
    if config.settings.notify:
        from mindforge_tui.desktop.notifications import popup

        title = UNICODE.join("mindForge", f"{clock.weekday(snapshot.now)} {clock.minute(snapshot.now)}")
        popup(config, title, "\n".join(map(plain, [*state_of_work(snapshot, UNICODE), *scope_lines(snapshot)])))

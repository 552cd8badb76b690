"""The slow half of a session start: looking at every repository, and what is set going afterwards."""

import time
from concurrent.futures import ThreadPoolExecutor

from mindforge_tui.actions.banner import Banner, banner_for
from mindforge_tui.actions.chores import start_chores
from mindforge_tui.actions.github import issues_due
from mindforge_tui.base.problem import Problem
from mindforge_tui.config.config import Config
from mindforge_tui.projects.locate import project_of
from mindforge_tui.projects.pool import read_repos
from mindforge_tui.render.brief import scope_lines, state_of_work
from mindforge_tui.render.lines import UNICODE, plain
from mindforge_tui.rot.ages import mark_told
from mindforge_tui.rot.finding import Finding
from mindforge_tui.snapshot import Snapshot
from mindforge_tui.snapshot.read import read_inventory, read_snapshot
from mindforge_tui.snapshot.settle import settle_findings, settle_inventory
from mindforge_tui.storage.journal import Journal
from mindforge_tui.system import clock
from mindforge_tui.system.processes import start_job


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

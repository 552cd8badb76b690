"""Leaving what is urgent for the status line, each with the files whose change would put it in doubt."""

from pathlib import Path

from mindforge_tui.assistants.registry import assistant
from mindforge_tui.base.problem import Problem
from mindforge_tui.config.config import Config
from mindforge_tui.projects.locate import checkout_at, ref_paths
from mindforge_tui.projects.queue import queue_file
from mindforge_tui.projects.repo import STILL_LOOKING, Repo
from mindforge_tui.projects.worktree import OPERATIONS
from mindforge_tui.rot.finding import Finding
from mindforge_tui.snapshot import Snapshot
from mindforge_tui.snapshot.urgent import urgent_where_they_are
from mindforge_tui.storage.status_items import StatusItem, read_items, save_items, stats_of
from mindforge_tui.system.paths import expand

_MOST_FILES_WATCHED = 20


def leave_urgent(config: Config, snapshot: Snapshot) -> None:
    """What it had of a repository that this look did not read stays."""
    before = read_items(config.state)
    read = {str(path) for path, repo in snapshot.repos.items() if repo is not STILL_LOOKING}
    urgent = [each for each in before if each.repo and each.repo not in read]
    for thing in urgent_where_they_are(snapshot):
        if isinstance(thing, Finding):
            urgent.append(_from_finding(config, snapshot, thing))
        else:
            urgent.append(_from_problem(snapshot, thing))
    save_items(config.state, list({each.key: each for each in urgent}.values()))


def _from_problem(snapshot: Snapshot, problem: Problem) -> StatusItem:
    file = expand(problem.where, snapshot.home)
    in_a_repo = file.parent.parent.name == ".mindforge"
    repo = str(checkout_at(file.parents[2]).project) if in_a_repo else ""
    return StatusItem(problem.where, f"a guard is off: {file.name}", repo, assistant="", stats=stats_of([str(file)]))


def _from_finding(config: Config, snapshot: Snapshot, finding: Finding) -> StatusItem:
    about_hooks = finding.rule in ("R10", "R16")
    return StatusItem(
        key=" ".join(finding.key),
        text=finding.headline or finding.message,
        repo=str(finding.repo or ""),
        assistant=finding.subject if about_hooks else "",
        stats=stats_of(_files_that_mend(config, snapshot, finding)),
        silent_since=finding.since if finding.rule == "R16" else 0.0,
    )


def _files_that_mend(config: Config, snapshot: Snapshot, finding: Finding) -> list[str]:
    if finding.rule == "R10":
        settings = assistant(finding.subject).setup(config).settings_files()
        return [str(file) for file in settings]
    if finding.mend.action == "edit":
        return [finding.mend.target]
    repo = snapshot.repos.get(finding.repo) if finding.repo else None
    if not isinstance(repo, Repo):
        return []
    if finding.mend.action == "local":
        return [str(checkout_at(repo.path).common / "config"), str(queue_file(config))]
    files = ref_paths(checkout_at(repo.path))
    is_about_commits = finding.subject.endswith((" unpushed", " stash"))
    if not is_about_commits:
        files += map(str, _uncommitted_files(repo))
    return files


def _uncommitted_files(repo: Repo) -> list[Path]:
    files = []
    for tree in repo.trees:
        names = [*tree.changed, *tree.untracked][:_MOST_FILES_WATCHED]
        files += [tree.path / name for name in (".gitignore", *names)]
        git_dir = checkout_at(tree.path).git_dir
        files += [git_dir / marker for marker in OPERATIONS]
    return files

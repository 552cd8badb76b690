"""R3: work that could be lost."""

import shlex
from collections.abc import Iterator
from pathlib import Path

from mindforge_tui.base.problem import Unreadable
from mindforge_tui.projects.repo import STILL_LOOKING, Repo
from mindforge_tui.projects.scratch import is_scratch
from mindforge_tui.projects.unpushed import DETACHED
from mindforge_tui.projects.worktree import Worktree, changes_in
from mindforge_tui.rot.finding import Facts, Finding, Mend
from mindforge_tui.system import clock
from mindforge_tui.system.paths import short
from mindforge_tui.text.text import count, some

_MOST_FILES_SHOWN = 10


def work_at_risk(facts: Facts) -> Iterator[Finding]:
    for path, repo in facts.repos.items():
        name = facts.project_index.name_of(path)
        for finding in _at_risk_in(facts, name, path, repo):
            yield finding._replace(repo=path, project=name)


def _at_risk_in(facts: Facts, name: str, path: Path, repo: Repo | Unreadable) -> Iterator[Finding]:
    if repo is STILL_LOOKING:
        return
    if isinstance(repo, Unreadable):
        yield _cannot_read(name, path, repo.why)
        return
    if facts.project_index.is_watched(repo):
        yield from _commits(facts, name, repo)
    elif not _had_a_session_lately(facts, repo):
        return
    yield from _stashes(facts, name, repo)
    for tree in repo.trees:
        yield from _left_in(facts, name, repo, tree)
    for folder, why in repo.unreadable_trees:
        yield _cannot_read(f"{name} worktree {folder.name}", folder, why)


def _had_a_session_lately(facts: Facts, repo: Repo) -> bool:
    """Then what lies in someone else's project is the person's, even before their first commit there."""
    return not facts.recites and facts.sessions_last_ran.get(repo.path, 0) >= _lately(facts)


def _lately(facts: Facts) -> float:
    return facts.now - facts.settings.active_days * clock.DAY


def _run_git(advice: str, folder: Path, *words: str) -> Mend:
    return Mend(advice, "command", shlex.join(["git", "-C", str(folder), *words]))


def _cannot_read(name: str, folder: Path, why: str) -> Finding:
    mend = _run_git("See what git says there.", folder, "status")
    return Finding("R3", name, f"{name} cannot be read: {why}", mend, unknown=True)


def _commits(facts: Facts, name: str, repo: Repo) -> Iterator[Finding]:
    if facts.project_index.is_listed(repo.path, facts.queue.local):
        return
    if repo.has_nowhere_to_push and not _is_only_scratch(facts, repo):
        mend = Mend("Add a remote and push, or say with @local that it stays on this machine.", "local", name)
        yield Finding("R3", f"{name} remote", f"{name} has no remote", mend, ("Its commits exist on this disk only.",))
    if repo.refs.unrecorded:
        yield _pushes_unrecorded(name, repo)
    if repo.refs.unpushed:
        headline = f"{name} has {repo.refs.unpushed_count} unpushed"
        commits = "commit" if repo.refs.unpushed_count == 1 else "commits"
        if facts.recites:
            commits = "commit(s)"
        yield Finding(
            rule="R3",
            subject=f"{name} unpushed",
            message=f"{headline} {commits}{_where_unpushed(facts, repo)}",
            mend=_how_to_push(repo),
            evidence=_newest_unpushed(facts, repo),
            token=f"{name} has 0 unpushed",
            headline=headline,
            not_before=0.0 if facts.recites else _first_unpushed_at(repo),
        )


def _first_unpushed_at(repo: Repo) -> float:
    """Zero where a branch has more than the newest few that are known."""
    times = [commit.time for branch in repo.refs.unpushed for commit in branch.newest]
    if len(times) < repo.refs.unpushed_count:
        return 0.0
    return min(times, default=0.0)


def _pushes_unrecorded(name: str, repo: Repo) -> Finding:
    remote = _usual_remote(repo)
    every_branch = (f"remote.{remote}.fetch", f"+refs/heads/*:refs/remotes/{remote}/*")
    mend = _run_git("Have git track every branch, then fetch.", repo.path, "config", "--replace-all", *every_branch)
    message = f"{name} keeps no record of what was pushed from {some(repo.refs.unrecorded, 3)}"
    evidence = ("A bare, shallow or single-branch clone tracks only some of its remote's branches, or none.",)
    return Finding("R3", f"{name} unrecorded", message, mend, evidence, unknown=True)


def _usual_remote(repo: Repo) -> str:
    return "origin" if "origin" in repo.refs.remotes else next(iter(repo.refs.remotes))


def _is_only_scratch(facts: Facts, repo: Repo) -> bool:
    if facts.recites:
        return False
    return is_scratch(repo, facts.project_index, facts.sessions_last_ran, _lately(facts))


def _unpushed_branches(repo: Repo) -> list[str]:
    return list(dict.fromkeys(unpushed.branch for unpushed in repo.refs.unpushed))


def _where_unpushed(facts: Facts, repo: Repo) -> str:
    """Empty if it is all on the branch that is checked out."""
    where = ""
    branches = _unpushed_branches(repo)
    if branches != [repo.branch]:
        where += f" on {some(branches, 3)}"
    detached = {unpushed.tip for unpushed in repo.refs.unpushed if unpushed.branch == DETACHED}
    trees = [short(tree.path, facts.home) for tree in repo.trees if tree.head in detached and tree.path != repo.path]
    if trees:
        where += f" in {some(trees, 3)}"
    return where


def _how_to_push(repo: Repo) -> Mend:
    branches = [branch for branch in _unpushed_branches(repo) if branch != DETACHED]
    if not branches:
        tip = repo.refs.unpushed[0].tip
        return _run_git("Give it a branch, then push that.", repo.path, "branch", f"kept-{tip[:7]}", tip[:12])
    return _run_git("Push it.", repo.path, "push", "-u", "--", _usual_remote(repo), *branches)


def _newest_unpushed(facts: Facts, repo: Repo) -> tuple[str, ...]:
    lines = [
        f"{unpushed.branch}: {commit.id[:7]} {commit.subject} ({clock.ago(commit.time, facts.now)})"
        for unpushed in repo.refs.unpushed
        for commit in unpushed.newest
    ]
    more = repo.refs.unpushed_count - len(lines)
    if more:
        lines.append(f"and {more} more")
    return tuple(lines)


def _is_old(facts: Facts, when: float | None) -> bool:
    return when is not None and facts.now - when >= clock.DAY


def _stashes(facts: Facts, name: str, repo: Repo) -> Iterator[Finding]:
    old = [stash for stash in repo.refs.stashes if _is_old(facts, stash.time)]
    if not old:
        return
    oldest = min(stash.time for stash in old)
    yield Finding(
        rule="R3",
        subject=f"{name} stash",
        message=f"{name} has {count(len(old), 'stash', 'stashes')} from {clock.day(oldest)}",
        mend=_run_git("Apply it and commit, or drop it.", repo.path, "stash", "list", "--stat"),
        evidence=tuple(f"{stash.subject} ({clock.ago(stash.time, facts.now)})" for stash in old),
        token=f"{name} has 0 stash",
        headline=f"{name} has {count(len(old), 'old stash', 'old stashes')}",
    )


def _left_in(facts: Facts, name: str, repo: Repo, tree: Worktree) -> Iterator[Finding]:
    in_tree = ""
    in_folder = ""
    if tree.path != repo.path:
        in_tree = f" in {tree.path.name}"
        in_folder = f" in {short(tree.path, facts.home)}"
    if tree.operation_since and _is_old(facts, tree.operation_since):
        headline = f"{name} has an unfinished {tree.operation}{in_folder}"
        yield Finding(
            rule="R3",
            subject=f"{name} {tree.operation}{in_tree}",
            message=f"{headline} since {clock.day(tree.operation_since)}",
            mend=_run_git(f"Finish the {tree.operation}, or abort it.", tree.path, "status"),
            headline=headline,
        )
    elif tree.oldest_change and _is_old(facts, tree.oldest_change) and not _has_only_a_stray_file(facts, tree):
        headline = f"{name} has uncommitted work{in_folder}"
        yield Finding(
            rule="R3",
            subject=f"{name} uncommitted{in_tree}",
            message=f"{headline} since {clock.day(tree.oldest_change)}: {changes_in([tree], old_words=facts.recites)}",
            mend=_run_git("Commit it, ignore it, or discard it.", tree.path, "status"),
            evidence=_uncommitted_files(tree),
            headline=headline,
        )


def _has_only_a_stray_file(facts: Facts, tree: Worktree) -> bool:
    if facts.recites or tree.changed or len(tree.untracked) != 1:
        return False
    return not tree.untracked[0].endswith("/")  # git lists a whole new folder as one entry


def _uncommitted_files(tree: Worktree) -> tuple[str, ...]:
    files = [*tree.changed, *(f"{file} (untracked)" for file in tree.untracked)]
    shown = files[:_MOST_FILES_SHOWN]
    if len(files) > len(shown):
        shown.append(f"and {len(files) - len(shown)} more")
    return tuple(shown)

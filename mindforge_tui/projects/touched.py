"""Which of a repository's loose ends belong to one session."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from mindforge_tui.projects.commits import Commit
from mindforge_tui.projects.git import Git
from mindforge_tui.projects.locate import main_tree
from mindforge_tui.projects.repo import Repo
from mindforge_tui.projects.unpushed import Unpushed
from mindforge_tui.projects.worktree import Worktree

_SWITCH = re.compile(r"^HEAD@\{(\d+)\} checkout: moving from (\S+) to (\S+)$", re.MULTILINE)
_MOST_REFLOG_ENTRIES = 5000


class Reach(NamedTuple):
    """When and where a session worked."""

    since: float  # 0 if its start is unknown, and then everything counts
    trees: set[str]  # the working trees that it started in or that its tools worked in
    others_trees: set[str]  # those left to other sessions


def uncommitted_by(reach: Reach, tree: Worktree) -> int:
    """How many files. An untracked one that is older than the session is not its work."""
    new = sum(1 for name in tree.untracked if _written_since(tree.path / name, reach.since))
    if str(tree.path) in reach.trees or (tree.newest_change or 0) >= reach.since:
        return new + len(tree.changed)
    return new


def is_in_operation(reach: Reach, tree: Worktree) -> bool:
    return str(tree.path) in reach.trees or (tree.operation_since or 0) >= reach.since


def _written_since(path: Path, since: float) -> bool:
    """git names an untracked folder and not its files. What cannot be dated counts."""
    try:
        if os.lstat(path).st_mtime >= since:
            return True
        if os.path.islink(path) or not os.path.isdir(path):
            return False
        return any(_written_since(child, since) for child in path.iterdir())
    except OSError:
        return True


def unpushed_by(reach: Reach, repo: Repo, timeout: float) -> int:
    """How many commits, on the branches that it was on or committed to. Raises GitFailed."""
    their_branches = {tree.branch for tree in repo.trees if str(tree.path) in reach.others_trees}
    ours = 0
    doubtful = []
    for branch in repo.refs.unpushed:
        if branch.branch in their_branches:
            continue
        if any(_is_its_commit(reach, commit) for commit in branch.newest):
            ours += branch.commits
        else:
            doubtful.append(branch)
    if not doubtful:
        return ours
    # A commit on two branches is listed under one of them, so a branch's name is not enough.
    visited = _unpushed_where_it_was(reach, repo, timeout)
    return ours + sum(_share_among(branch, visited) for branch in doubtful)


def _is_its_commit(reach: Reach, commit: Commit) -> bool:
    return commit.time >= reach.since and commit.tree not in reach.others_trees


def _share_among(branch: Unpushed, commits: set[str]) -> int:
    if branch.tip in commits:
        return branch.commits
    return sum(1 for commit in branch.newest if commit.id in commits)


def _unpushed_where_it_was(reach: Reach, repo: Repo, timeout: float) -> set[str]:
    tips = []
    for tree in repo.trees:
        if str(tree.path) in reach.trees and tree.head:
            tips.append(tree.head)
            tips += _branches_visited(Git(tree.path, timeout), reach.since)
    if not tips:
        return set()
    arguments = ("rev-list", "--ignore-missing", *dict.fromkeys(tips), "--not", "--remotes", "--")
    return set(Git(main_tree(repo.path), timeout).run(*arguments).split())


def _branches_visited(git: Git, since: float) -> Iterator[str]:
    limit = f"--max-count={_MOST_REFLOG_ENTRIES}"
    reflog = git.run("log", "--walk-reflogs", limit, "--date=unix", "--format=%gd %gs", "HEAD", "--")
    for time, left, entered in _SWITCH.findall(reflog):
        if int(time) > since:
            yield f"refs/heads/{left}"
            yield f"refs/heads/{entered}"

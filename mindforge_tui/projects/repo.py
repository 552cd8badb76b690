"""Everything we know about one repository, and how to read it."""

import re
from pathlib import Path
from typing import NamedTuple

from mindforge_tui.base.problem import Unreadable
from mindforge_tui.config.config import Config
from mindforge_tui.projects.commits import Commit, log, the_person
from mindforge_tui.projects.git import Git, GitFailed
from mindforge_tui.projects.locate import checkout_at, linked_worktrees
from mindforge_tui.projects.refs import MOST_RECENT, Refs, read_refs
from mindforge_tui.projects.worktree import Worktree, read_worktree
from mindforge_tui.system.files import text_or_empty

# The dashboard draws before every repo has answered. This is no failure, and raises no finding.
STILL_LOOKING = Unreadable("still looking")


class Repo(NamedTuple):
    path: Path
    trees: tuple[Worktree, ...]  # the main one first; a bare repository has only linked ones
    unreadable_trees: tuple[tuple[Path, str], ...]
    refs: Refs

    @property
    def dirty(self) -> int:
        return sum(tree.dirty for tree in self.trees)

    @property
    def shape(self) -> str:
        return ", ".join(tree.shape for tree in self.trees if tree.dirty)

    @property
    def branch(self) -> str:
        return (self.trees[0].branch or "detached") if self.trees else ""

    @property
    def has_nowhere_to_push(self) -> bool:
        return not self.refs.remotes and self.refs.last is not None

    @property
    def is_the_persons(self) -> bool:
        """False for a clone in which they never committed."""
        return bool(self.refs.own or self.refs.unpushed or not self.refs.remotes or not self.refs.last)


def read_repo(config: Config, path: Path, *, remember: bool = True) -> Repo | Unreadable:
    main = checkout_at(path)
    linked = linked_worktrees(main)
    tops = {checkout.top for checkout in linked}
    bare = re.search(r"^\s*bare\s*=\s*true", text_or_empty(main.common / "config"), re.MULTILINE)
    timeout = config.settings.git_timeout
    try:
        trees = [] if bare else [read_worktree(main, timeout, tops)]
        unreadable = []
        for checkout in linked:
            try:
                trees.append(read_worktree(checkout, timeout, tops - {checkout.top}))
            except GitFailed as reason:
                unreadable.append((checkout.top, str(reason)))
        detached = [tree.head for tree in trees if tree.head and not tree.branch]
        return Repo(path, tuple(trees), tuple(unreadable), read_refs(config, main, detached, remember=remember))
    except GitFailed as reason:
        return Unreadable(str(reason))


def own_commits(config: Config, repo: Repo, start: float, end: float, within: str = "") -> list[Commit] | Unreadable:
    """The person's commits in that time, oldest first; with `within`, only those that touch that path."""
    known = repo.refs.own
    found = [commit for commit in known if start <= commit.time <= end]
    reaches_back = len(known) < MOST_RECENT or known[-1].time < start
    if reaches_back and not (found and within):
        return found[::-1]
    detached = [tree.head for tree in repo.trees if tree.head and not tree.branch]
    window = (f"--since=@{int(start)} +0000", f"--until=@{int(end) + 1} +0000", "--branches", *detached)
    paths = [f":(literal){within}"] if within else []
    try:
        person = the_person(checkout_at(repo.path), repo.refs.person)
        entries = log(Git(repo.path, config.settings.git_timeout), person, *window, "--", *paths)
    except GitFailed as reason:
        return Unreadable(str(reason))
    return [entry.commit for entry in reversed(entries) if entry.own]

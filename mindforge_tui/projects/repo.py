"""Everything we know about one repository, and how to read it."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from mindforge_tui.base.problem import Unreadable
from mindforge_tui.config.config import Config
from mindforge_tui.projects.commits import Commit, log, the_person
from mindforge_tui.projects.git import Git, GitFailed
from mindforge_tui.projects.locate import checkout_at, is_bare, linked_worktrees, main_tree
from mindforge_tui.projects.refs import MOST_RECENT, Refs, read_refs
from mindforge_tui.projects.worktree import Worktree, read_worktree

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
        if not self.trees:
            return ""
        return self.trees[0].branch or "detached"

    def seen_from(self, top: Path | None) -> "Repo":
        """With the working tree at `top` first, if it is one of these: `branch` and `last_commit` are then its own."""
        trees = sorted(self.trees, key=lambda tree: tree.path != top)
        return self._replace(trees=tuple(trees))

    @property
    def last_commit(self) -> Commit | None:
        """On `branch`. `refs.last` is the newest on any."""
        if not self.trees:
            return self.refs.last
        return next((commit for commit in self.refs.heads if commit.id == self.trees[0].head), None)

    @property
    def has_nowhere_to_push(self) -> bool:
        return not self.refs.remotes and self.refs.last is not None

    @property
    def is_the_persons(self) -> bool:
        """False for a clone in which they never committed."""
        is_clone = bool(self.refs.remotes) and self.refs.last is not None
        return not is_clone or bool(self.refs.own or self.refs.unpushed)


def read_repo(config: Config, path: Path, *, remember: bool = True, count_lines: bool = True) -> Repo | Unreadable:
    try:
        return _read_repo(config, path, remember, count_lines)
    except GitFailed as reason:
        return Unreadable(str(reason))


def _read_repo(config: Config, path: Path, remember: bool, count_lines: bool) -> Repo:
    main = checkout_at(path)
    linked = linked_worktrees(main)
    linked_tops = {checkout.top for checkout in linked}
    timeout = config.settings.git_timeout
    trees = []
    bare = is_bare(path)
    if not bare:
        trees.append(read_worktree(main, timeout, linked_tops, count_lines=count_lines))
    unreadable = []
    for checkout in linked:
        try:
            trees.append(read_worktree(checkout, timeout, linked_tops - {checkout.top}, count_lines=count_lines))
        except GitFailed as reason:
            unreadable.append((checkout.top, str(reason)))
    if bare:
        first = main_tree(path)
        trees.sort(key=lambda tree: tree.path != first)
    heads = [tree.head for tree in trees if tree.head]
    refs = read_refs(config, main, _detached_heads(trees), heads, remember=remember)
    return Repo(path, tuple(trees), tuple(unreadable), refs)


def _detached_heads(trees: Iterable[Worktree]) -> list[str]:
    return [tree.head for tree in trees if tree.head and not tree.branch]


def own_commits(config: Config, repo: Repo, start: float, end: float, within: str = "") -> list[Commit] | Unreadable:
    """The person's commits in that time, oldest first; with `within`, only those that touch that path."""
    cached = repo.refs.own
    reaches_back = len(cached) < MOST_RECENT or cached[-1].time < start
    if reaches_back:
        commits = [commit for commit in reversed(cached) if start <= commit.time <= end]
        if not commits or not within:  # the cache does not know which paths a commit touched
            return commits

    arguments = [f"--since=@{int(start)} +0000", f"--until=@{int(end) + 1} +0000"]
    arguments += ["--branches", *_detached_heads(repo.trees), "--"]
    if within:
        arguments.append(f":(literal){within}")
    try:
        person = the_person(checkout_at(repo.path), repo.refs.person, config.settings.git_timeout)
        entries = log(Git(main_tree(repo.path), config.settings.git_timeout), person, *arguments)
    except GitFailed as reason:
        return Unreadable(str(reason))
    return [entry.commit for entry in reversed(entries) if entry.own]

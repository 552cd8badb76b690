"""R3: work that could be lost."""

import shlex
from collections.abc import Iterator
from pathlib import Path

from mindforge_tui.base.problem import Unreadable
from mindforge_tui.projects.repo import STILL_LOOKING, Repo
from mindforge_tui.projects.unpushed import DETACHED
from mindforge_tui.projects.worktree import Worktree
from mindforge_tui.rot.finding import Facts, Finding, Mend
from mindforge_tui.system import clock
from mindforge_tui.system.paths import short
from mindforge_tui.text.text import count, some


def work_at_risk(facts: Facts) -> Iterator[Finding]:
    for path, repo in facts.repos.items():
        name = facts.project_index.name_of(path)
        if isinstance(repo, Unreadable):
            found = [] if repo is STILL_LOOKING else [_cannot_read(name, path, repo.why)]
        elif facts.project_index.is_watched(repo):
            found = [*_commits(facts, name, repo), *_stashes(facts, name, repo)]
            found += [finding for tree in repo.trees for finding in _left_in(facts, name, repo, tree)]
            found += [_cannot_read(f"{name} worktree {tree.name}", tree, why) for tree, why in repo.unreadable_trees]
        else:
            continue
        yield from (finding._replace(repo=path, project=name) for finding in found)


def _git(folder: Path, *words: str) -> str:
    return shlex.join(["git", "-C", str(folder), *words])


def _cannot_read(name: str, folder: Path, why: str) -> Finding:
    mend = Mend("See what git says there.", "command", _git(folder, "status"))
    return Finding("R3", name, f"{name} cannot be read: {why}", mend, unknown=True)


def _commits(facts: Facts, name: str, repo: Repo) -> Iterator[Finding]:
    history = repo.refs
    if facts.project_index.is_listed(repo.path, facts.queue.local):
        return
    if repo.has_nowhere_to_push:
        mend = Mend("Add a remote and push, or say with @local that it stays on this machine.", "local", name)
        yield Finding("R3", f"{name} remote", f"{name} has no remote", mend, ("Its commits exist on this disk only.",))
    if not history.unpushed:
        return
    branches = list(dict.fromkeys(branch.branch for branch in history.unpushed))
    where = "" if branches == [repo.branch] else f" on {some(branches, 3)}"
    evidence = [
        f"{branch.branch}: {commit.id[:7]} {commit.subject} ({clock.ago(commit.time, facts.now)})"
        for branch in history.unpushed
        for commit in branch.newest
    ]
    if more := history.unpushed_count - len(evidence):
        evidence.append(f"and {more} more")
    if named := [branch for branch in branches if branch != DETACHED]:
        remote = "origin" if "origin" in history.remotes else next(iter(history.remotes))
        mend = Mend("Push it.", "command", _git(repo.path, "push", "-u", "--", remote, *named))
    else:
        tip = history.unpushed[0].tip[:12]
        mend = Mend("Give it a branch, then push that.", "command", _git(repo.path, "branch", f"kept-{tip[:7]}", tip))
    heads = {branch.tip for branch in history.unpushed if branch.branch == DETACHED}
    if trees := [short(tree.path, facts.home) for tree in repo.trees if tree.head in heads and tree.path != repo.path]:
        where += f" in {some(trees, 3)}"
    yield Finding(
        "R3",
        f"{name} unpushed",
        f"{name} has {history.unpushed_count} unpushed commit(s){where}",
        mend,
        tuple(evidence),
        token=f"{name} has 0 unpushed",
        headline=f"{name} has {history.unpushed_count} unpushed",
    )


def _is_old(facts: Facts, when: float | None) -> bool:
    return when is not None and facts.now - when >= clock.DAY


def _stashes(facts: Facts, name: str, repo: Repo) -> Iterator[Finding]:
    if old := [stash for stash in repo.refs.stashes if _is_old(facts, stash.time)]:
        yield Finding(
            "R3",
            f"{name} stash",
            f"{name} has {count(len(old), 'stash', 'stashes')} from {clock.day(min(stash.time for stash in old))}",
            Mend("Apply it and commit, or drop it.", "command", _git(repo.path, "stash", "list", "--stat")),
            tuple(f"{stash.subject} ({clock.ago(stash.time, facts.now)})" for stash in old),
            token=f"{name} has 0 stash",
            headline=f"{name} has {count(len(old), 'old stash', 'old stashes')}",
        )


def _left_in(facts: Facts, name: str, repo: Repo, tree: Worktree) -> Iterator[Finding]:
    linked = tree.path != repo.path
    subject, where = (f" in {tree.path.name}", f" in {short(tree.path, facts.home)}") if linked else ("", "")
    text_style = _git(tree.path, "status")
    if tree.operation_since and _is_old(facts, tree.operation_since):
        unfinished = f"{name} has an unfinished {tree.operation}{where}"
        yield Finding(
            "R3",
            f"{name} {tree.operation}{subject}",
            f"{unfinished} since {clock.day(tree.operation_since)}",
            Mend(f"Finish the {tree.operation}, or abort it.", "command", text_style),
            headline=unfinished,
        )
    elif tree.oldest_change and _is_old(facts, tree.oldest_change):
        files = [*tree.changed, *(f"{file} (untracked)" for file in tree.untracked)]
        yield Finding(
            "R3",
            f"{name} uncommitted{subject}",
            f"{name} has uncommitted work{where} since {clock.day(tree.oldest_change)}: {tree.shape}",
            Mend("Commit it, ignore it, or discard it.", "command", text_style),
            (*files[:10], *([f"and {len(files) - 10} more"] if len(files) > 10 else [])),
            headline=f"{name} has uncommitted work{where}",
        )

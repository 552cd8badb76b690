"""The person's commits that exist on this disk only."""

from collections import deque
from collections.abc import Container, Iterable
from typing import NamedTuple

from mindforge_tui.projects.commits import Commit, Logged, Person, log
from mindforge_tui.projects.git import Git, GitRefused

DETACHED = "detached HEAD"

_MOST_COMMITS = 5000
_MOST_SHOWN = 10
# A branch longer than this is compared as a whole, not commit by commit.
_MOST_COMPARED = 50


class Unpushed(NamedTuple):
    """One branch's share: a commit on two branches is counted once."""

    branch: str
    tip: str
    commits: int
    newest: tuple[Commit, ...]


class Tips(NamedTuple):
    branches: dict[str, str]
    tracking: set[str]  # the branches that have an upstream
    detached: list[str]
    trunks: list[str]  # the remote branches into which work gets merged


def find_unpushed(git: Git, person: Person, tips: Tips) -> tuple[Unpushed, ...]:
    graph = _commits_on_no_remote(git, person, tips.detached)
    named_tips = list(tips.branches.items())
    named_tips += [(DETACHED, head) for head in tips.detached]
    counted: set[str] = set()
    shares = []
    compared = []
    for name, tip in named_tips:
        branch = _reachable(graph, [tip], without=counted)
        own = [entry.commit for entry in branch if _is_own(entry, tracking=name in tips.tracking)]
        if own:
            shares.append((name, tip, own))
            counted.update(entry.commit.id for entry in branch)
            compared += [entry.commit.id for entry in branch[:_MOST_COMPARED]]

    merged = _merged(git, tips.trunks, compared, graph)
    unpushed = []
    for name, tip, own in shares:
        left = [commit for commit in own if commit.id not in merged]
        if left:
            unpushed.append(Unpushed(name, tip, commits=len(left), newest=tuple(left[:_MOST_SHOWN])))
    return tuple(unpushed)


def _merged(git: Git, trunks: list[str], commits: list[str], graph: dict[str, Logged]) -> set[str]:
    if not commits:
        return set()
    forks = {parent for entry in graph.values() for parent in entry.parents if parent not in graph}
    from mindforge_tui.projects.merged import find_merged  # a brief has this from its cache

    merged: set[str] = set()
    for trunk in trunks:
        if forks <= {trunk}:  # it has not moved since
            continue
        try:
            squashed_ends, rebased = find_merged(git, trunk, commits)
        except GitRefused:  # a treeless clone does not know what the trunk's commits changed
            continue
        merged.update(entry.commit.id for entry in _reachable(graph, squashed_ends))
        merged.update(rebased)
    return merged


def _commits_on_no_remote(git: Git, person: Person, detached: list[str]) -> dict[str, Logged]:
    limit = f"--max-count={_MOST_COMMITS}"
    local = log(git, person, limit, "--branches", "--not", "--remotes", "--")
    if detached:
        local += log(git, person, limit, *detached, "--not", "--remotes", "--branches", "--")
    return {entry.commit.id: entry for entry in local}


def _is_own(entry: Logged, *, tracking: bool) -> bool:
    """A commit that was made here and is ahead of its upstream is on this disk only, under whatever name."""
    made_here = bool(entry.commit.tree)
    return entry.own or (tracking and made_here)


def _reachable(graph: dict[str, Logged], tips: Iterable[str], without: Container[str] = ()) -> list[Logged]:
    """From the tips downwards."""
    reached: dict[str, Logged] = {}
    waiting = deque(tips)
    while waiting:
        commit = waiting.popleft()
        if commit in graph and commit not in reached and commit not in without:
            reached[commit] = graph[commit]
            waiting += graph[commit].parents
    return list(reached.values())

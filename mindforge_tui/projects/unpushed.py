"""The person's commits that exist on this disk only."""

from typing import NamedTuple

from mindforge_tui.projects.commits import Commit, Logged, Person, log
from mindforge_tui.projects.git import Git

DETACHED = "detached HEAD"

_MOST_COMMITS = 5000
_MOST_SHOWN = 10
# A branch longer than this is compared as a whole, not commit by commit.
_MOST_COMPARED = 50
# Without context lines, a change is recognised even if its neighbours moved on before the merge.
_PATCH = ("-p", "-U0", "--no-ext-diff", "--no-textconv", "--no-renames", "--no-color", "--full-index")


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
    unpushed = []
    for name, tip in named_tips:
        branch = _reachable(graph, [tip])
        own = [entry.commit for entry in branch if _is_own(entry, tracking=name in tips.tracking)]
        if all(commit.id in counted for commit in own):
            continue
        for trunk in tips.trunks:
            counted |= _merged_into(git, trunk, branch, graph)
        left = [commit for commit in own if commit.id not in counted]
        counted.update(entry.commit.id for entry in branch)
        if left:
            unpushed.append(Unpushed(name, tip, commits=len(left), newest=tuple(left[:_MOST_SHOWN])))
    return tuple(unpushed)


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


def _reachable(graph: dict[str, Logged], tips: list[str]) -> list[Logged]:
    """From the tips downwards."""
    reached: dict[str, Logged] = {}
    waiting = list(tips)
    while waiting:
        commit = waiting.pop(0)
        if commit in graph and commit not in reached:
            reached[commit] = graph[commit]
            waiting += graph[commit].parents
    return list(reached.values())


def _merged_into(git: Git, trunk: str, branch: list[Logged], graph: dict[str, Logged]) -> set[str]:
    """The commits of a branch whose changes the trunk has under other ids: squashed, or rebased one by one."""
    tip = branch[0].commit.id
    base = git.run("merge-base", trunk, tip, ok=(0, 1)).strip()
    if not base or base == trunk:
        return set()
    on_trunk = _patches_on_trunk(git, trunk, base, tip)
    if not on_trunk:
        return set()

    def matching(diffs: list[str]) -> list[str]:
        requests = "".join(f"{diff}\n" for diff in diffs)
        patch_ids = _patch_ids(git, git.run("diff-tree", "--stdin", *_PATCH, stdin=requests))
        return [commit for commit, patch in patch_ids.items() if patch in on_trunk]

    commits = [entry.commit.id for entry in branch[:_MOST_COMPARED]]
    # Work may have gone on after the squash, so each commit is tried as the branch's end.
    squashed_ends = matching([f"{commit} {base}" for commit in commits])
    squashed = {entry.commit.id for entry in _reachable(graph, squashed_ends)}
    rebased = set(matching(commits))
    return squashed | rebased


def _patches_on_trunk(git: Git, trunk: str, base: str, tip: str) -> set[str]:
    """The patch ids of the trunk's commits since `base` that touch files of the branch."""
    touched = git.run("diff-tree", "-r", "-z", "--name-only", base, tip).split("\0")[:-1]
    if not touched:
        return set()
    since_base = ("--no-merges", "--full-diff", "--max-count=1000", "--format=commit %H", f"{base}..{trunk}")
    # Naming a few of its files keeps this cheap on a busy trunk.
    patches = git.run("--literal-pathspecs", "log", *_PATCH, *since_base, "--", *touched[:50])
    return set(_patch_ids(git, patches).values())


def _patch_ids(git: Git, patches: str) -> dict[str, str]:
    """By commit."""
    if not patches:
        return {}
    patch_ids = {}
    for row in git.run("patch-id", "--stable", stdin=patches).splitlines():
        patch_id, commit = row.split()
        patch_ids[commit] = patch_id
    return patch_ids

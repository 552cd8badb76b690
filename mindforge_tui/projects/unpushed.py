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
    branches, tracking, detached, trunks = tips
    limit = f"--max-count={_MOST_COMMITS}"
    local = log(git, person, limit, "--branches", "--not", "--remotes", "--")
    if detached:
        local += log(git, person, limit, *detached, "--not", "--remotes", "--branches", "--")
    graph = {entry.commit.id: entry for entry in local}
    counted: set[str] = set()
    found = []
    for name, tip in (*branches.items(), *((DETACHED, head) for head in detached)):
        line = _reachable(graph, [tip])
        if name in tracking:  # made here and ahead of its upstream: under whatever name, it is on this disk only
            line = [entry._replace(own=entry.own or bool(entry.commit.tree)) for entry in line]
        if not any(entry.own and entry.commit.id not in counted for entry in line):
            continue
        for trunk in trunks:
            counted |= _merged_into(git, trunk, line, graph)
        left = [entry for entry in line if entry.commit.id not in counted]
        own = [entry.commit for entry in left if entry.own]
        counted.update(entry.commit.id for entry in line)
        if own:
            found.append(Unpushed(name, tip, len(own), tuple(own[:_MOST_SHOWN])))
    return tuple(found)


def _reachable(graph: dict[str, Logged], tips: list[str]) -> list[Logged]:
    """From the tips downwards."""
    found: dict[str, Logged] = {}
    waiting = list(tips)
    while waiting:
        commit = waiting.pop(0)
        if commit in graph and commit not in found:
            found[commit] = graph[commit]
            waiting += graph[commit].parents
    return list(found.values())


def _merged_into(git: Git, trunk: str, line: list[Logged], graph: dict[str, Logged]) -> set[str]:
    """The commits of a branch whose changes the trunk has under other ids: squashed, or rebased one by one."""
    tip = line[0].commit.id
    base = git.run("merge-base", trunk, tip, ok=(0, 1)).strip()
    if not base or base == trunk:
        return set()
    touched = git.run("diff-tree", "-r", "-z", "--name-only", base, tip).split("\0")[:-1]
    # Naming a few of its files keeps this cheap on a busy trunk.
    arrivals = ("--no-merges", "--full-diff", "--max-count=1000", "--format=commit %H", f"{base}..{trunk}")
    patches = git.run("--literal-pathspecs", "log", *_PATCH, *arrivals, "--", *touched[:50]) if touched else ""
    arrived = set(_patch_ids(git, patches).values())
    if not arrived:
        return set()

    def matching(requests: str) -> list[str]:
        ids = _patch_ids(git, git.run("diff-tree", "--stdin", *_PATCH, stdin=requests))
        return [commit for commit, patch in ids.items() if patch in arrived]

    commits = [entry.commit.id for entry in line[:_MOST_COMPARED]]
    # Work may have gone on after the squash, so each commit is tried as the branch's end.
    squashed = _reachable(graph, matching("".join(f"{commit} {base}\n" for commit in commits)))
    return {entry.commit.id for entry in squashed}.union(matching("".join(f"{commit}\n" for commit in commits)))


def _patch_ids(git: Git, patches: str) -> dict[str, str]:
    rows = git.run("patch-id", "--stable", stdin=patches).splitlines() if patches else []
    return {row.split()[1]: row.split()[0] for row in rows}

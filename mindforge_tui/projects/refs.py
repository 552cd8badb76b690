"""What a repository's refs say. It changes only when they do, so it is cached by their stats."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from mindforge_tui.config.config import Config
from mindforge_tui.projects.commits import Commit, Logged, Person, log, reflog_of, the_person
from mindforge_tui.projects.git import Git
from mindforge_tui.projects.locate import Checkout, linked_worktrees, main_tree, ref_paths
from mindforge_tui.projects.remotes import GitConfig, hosted_at, read_git_config, ssh_config_file
from mindforge_tui.projects.unpushed import Tips, Unpushed, find_unpushed
from mindforge_tui.projects.versions import Manifest, highest_releases, read_manifests
from mindforge_tui.storage import cache
from mindforge_tui.system.files import fingerprint
from mindforge_tui.text.text import one_line

_TRUNK_NAMES = ("main", "master", "trunk", "develop")
_MOST_SEARCHED = 1000
MOST_RECENT = 100


class Refs(NamedTuple):
    remotes: dict[str, str]
    person: tuple[str, ...]
    last: Commit | None
    own: tuple[Commit, ...]  # the person's newest commits on any branch
    unpushed: tuple[Unpushed, ...]
    stashes: tuple[Commit, ...]
    releases: dict[str, str]  # the highest version under each prefix of a tag
    manifests: tuple[Manifest, ...]
    commits: int = 0  # on all branches, counted up to a thousand
    heads: tuple[Commit, ...] = ()  # what the working trees have checked out
    unrecorded: tuple[str, ...] = ()  # branches with the person's commits, of which git cannot say if they are pushed
    hosted_at: tuple[str, ...] = ()  # as `host/owner/repo`

    @property
    def unpushed_count(self) -> int:
        return sum(branch.commits for branch in self.unpushed)


class _RefList(NamedTuple):
    """What `git for-each-ref` shows."""

    targets: dict[str, str]  # each ref's object, by its full name
    remote_heads: dict[str, str]  # the default branch of each remote that has told us
    tracking: set[str]  # the branches with an upstream

    def under(self, prefix: str) -> dict[str, str]:
        return {name.removeprefix(prefix): target for name, target in self.targets.items() if name.startswith(prefix)}


def read_refs(config: Config, checkout: Checkout, detached: list[str], heads: list[str], *, remember: bool) -> Refs:
    file = cache.file_for(config.state, "repo", str(checkout.top))
    key = _cache_key(config, checkout, [*detached, *heads])
    cached = _from_cache(file, key)
    if cached:
        return cached
    refs = _ask_git(config, checkout, detached, heads)
    if remember:
        cache.save(file, refs, key)
    return refs


def _cache_key(config: Config, checkout: Checkout, heads: list[str]) -> str:
    user_config = (config.home / ".gitconfig", config.home / ".config" / "git" / "config", ssh_config_file(config.home))
    identity = sorted((name, value) for name, value in config.env.items() if name.startswith(("GIT_AUTHOR", "GIT_CON")))
    stats = [fingerprint(path) for path in (*ref_paths(checkout), *map(str, user_config))]
    return repr((str(checkout.top), heads, identity, stats))


def _from_cache(file: Path, key: str) -> Refs | None:
    def commits(rows: Any) -> tuple[Commit, ...]:
        return tuple(map(Commit._make, rows))

    try:
        remotes, person, last, own, unpushed, stashes, releases, manifests, total, *rest = cache.load(file, key)
        heads, unrecorded, hosted = rest
        return Refs(
            remotes=remotes,
            person=tuple(person),
            last=Commit(*last) if last else None,
            own=commits(own),
            unpushed=tuple(Unpushed(branch, tip, number, commits(newest)) for branch, tip, number, newest in unpushed),
            stashes=commits(stashes),
            releases=releases,
            manifests=tuple(map(Manifest._make, manifests)),
            commits=total,
            heads=commits(heads),
            unrecorded=tuple(unrecorded),
            hosted_at=tuple(hosted),
        )
    except (TypeError, ValueError):
        return None


def _ask_git(config: Config, checkout: Checkout, detached: list[str], heads: list[str]) -> Refs:
    # With `safe.bareRepository = explicit`, git answers for a bare repository only in its worktrees.
    git = Git(main_tree(checkout.top), config.settings.git_timeout)
    git_config = read_git_config(git)
    remotes = git_config.remotes
    person = the_person(checkout, git_config.identities, git.timeout)
    ref_list = _list_refs(git)
    default = _default_branch(checkout, ref_list)
    newest = log(git, person, f"--max-count={_MOST_SEARCHED}", "--branches", *detached, "--")
    own = [entry.commit for entry in newest if entry.own]
    unrecorded = _unrecorded_branches(git_config, ref_list)
    tips = Tips(
        branches=_in_counting_order(ref_list.under("refs/heads/"), default, unrecorded),
        tracking=ref_list.tracking,
        detached=[head for head in detached if not _only_visits(git, checkout, head)],
        trunks=_remote_trunks(ref_list, remotes),
    )
    unpushed: tuple[Unpushed, ...] = ()
    if remotes and not _all_on_remotes(tips, ref_list):
        unpushed = find_unpushed(git, person, tips)

    tags = list(ref_list.under("refs/tags/"))
    releases = highest_releases(tags)
    manifests: tuple[Manifest, ...] = ()
    if "" in releases:
        manifests = read_manifests(git, _local_and_remote_tip(ref_list, default), tags, releases[""])
    return Refs(
        remotes=remotes,
        person=tuple(sorted(person.names)),
        last=newest[0].commit if newest else None,
        own=tuple(own[:MOST_RECENT]),
        unpushed=tuple(share for share in unpushed if share.branch not in unrecorded),
        stashes=_stashes(git, person, ref_list),
        releases=releases,
        manifests=manifests,
        commits=len(newest),
        heads=_commits_named(git, person, heads, newest),
        unrecorded=tuple(share.branch for share in unpushed if share.branch in unrecorded),
        hosted_at=hosted_at(git_config, config.home),
    )


def _commits_named(git: Git, person: Person, ids: list[str], known: list[Logged]) -> tuple[Commit, ...]:
    found = [entry.commit for entry in known if entry.commit.id in ids]
    missing = set(ids) - {commit.id for commit in found}
    if missing:
        found += [entry.commit for entry in log(git, person, "--no-walk", *sorted(missing), "--")]
    return tuple(found)


def _default_branch(checkout: Checkout, ref_list: _RefList) -> str:
    if ref_list.remote_heads.get("origin"):
        return ref_list.remote_heads["origin"]
    for name in _TRUNK_NAMES:
        if f"refs/heads/{name}" in ref_list.targets:
            return name
    return checkout.branch()


def _in_counting_order(branches: dict[str, str], default: str, unrecorded: list[str]) -> dict[str, str]:
    """So that a commit is counted on the default branch, or one that was pushed, and not on a branch made from it."""
    return {name: branches[name] for name in (default, *unrecorded, *branches) if name in branches}


def _remote_trunks(ref_list: _RefList, remotes: Iterable[str]) -> list[str]:
    names = []
    for remote in remotes:
        branches = (ref_list.remote_heads.get(remote), *_TRUNK_NAMES)
        names += [f"refs/remotes/{remote}/{branch}" for branch in branches if branch]
    return _distinct_targets(ref_list, names)


def _local_and_remote_tip(ref_list: _RefList, branch: str) -> list[str]:
    return _distinct_targets(ref_list, [f"refs/heads/{branch}", f"refs/remotes/origin/{branch}"])


def _distinct_targets(ref_list: _RefList, names: list[str]) -> list[str]:
    targets = [ref_list.targets[name] for name in names if name in ref_list.targets]
    return list(dict.fromkeys(targets))


def _all_on_remotes(tips: Tips, ref_list: _RefList) -> bool:
    if tips.detached:
        return False
    return set(tips.branches.values()) <= set(ref_list.under("refs/remotes/").values())


def _stashes(git: Git, person: Person, ref_list: _RefList) -> tuple[Commit, ...]:
    if "refs/stash" not in ref_list.targets:
        return ()
    return tuple(entry.commit for entry in log(git, person, "-g", "refs/stash", "--"))


def _only_visits(git: Git, main: Checkout, head: str) -> bool:
    """Someone who checks out a tag has made nothing; someone who commits there and tags it has."""
    for tree in (main, *linked_worktrees(main)):
        reflog = reflog_of(tree, git.timeout)
        _, _, last_move = reflog.rstrip().rpartition("\n")
        if f" {head} " in last_move and "\tcommit" in last_move:
            return False
    return bool(git.run("for-each-ref", "--count=1", f"--contains={head}", "refs/tags"))


def _unrecorded_branches(git_config: GitConfig, ref_list: _RefList) -> list[str]:
    """A push of these leaves no trace here: the clone is bare, or fetches only some branches, as `--depth` does."""
    branches = list(ref_list.under("refs/heads/"))
    if not git_config.records_pushes and not ref_list.under("refs/remotes/"):
        return branches
    pushed_to = git_config.section("branch", "remote")
    return [name for name in branches if pushed_to.get(name, ".") != "." and name not in ref_list.tracking]


def _list_refs(git: Git) -> _RefList:
    ref_list = _RefList(targets={}, remote_heads={}, tracking=set())
    for row in git.run("for-each-ref", "--format=%(refname) %(objectname) %(symref) %(upstream)").split("\n")[:-1]:
        name, target, points_to, upstream = row.split(" ")
        if upstream.startswith("refs/remotes/"):
            ref_list.tracking.add(one_line(name).removeprefix("refs/heads/"))
        if points_to and name.startswith("refs/remotes/"):
            remote = name.removeprefix("refs/remotes/").removesuffix("/HEAD")
            ref_list.remote_heads[remote] = points_to.removeprefix(f"refs/remotes/{remote}/")
        else:
            ref_list.targets[one_line(name)] = target
    return ref_list

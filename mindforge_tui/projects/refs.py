"""What a repository's refs say. It changes only when they do, so it is cached by their stats."""

from pathlib import Path
from typing import Any, NamedTuple

from mindforge_tui.config.config import Config
from mindforge_tui.projects.commits import Commit, log, the_person
from mindforge_tui.projects.git import Git
from mindforge_tui.projects.locate import Checkout, linked_worktrees, ref_paths
from mindforge_tui.projects.unpushed import Tips, Unpushed, find_unpushed
from mindforge_tui.projects.versions import Manifest, highest_releases, read_manifests
from mindforge_tui.storage import cache
from mindforge_tui.system.files import fingerprint, text_or_empty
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
    releases: dict[str, str]
    manifests: tuple[Manifest, ...]

    @property
    def unpushed_count(self) -> int:
        return sum(branch.commits for branch in self.unpushed)


def read_refs(config: Config, checkout: Checkout, detached: list[str], *, remember: bool) -> Refs:
    own_config = (config.home / ".gitconfig", config.home / ".config" / "git" / "config")
    identity = sorted((name, value) for name, value in config.env.items() if name.startswith(("GIT_AUTHOR", "GIT_CON")))
    stats = [fingerprint(path) for path in (*ref_paths(checkout), *map(str, own_config))]
    key = repr((str(checkout.top), detached, identity, stats))
    file = cache.file_for(config.state, "repo", str(checkout.top))
    if history := _from_cache(file, key):
        return history
    history = _ask_git(Git(checkout.top, config.settings.git_timeout), checkout, detached)
    if remember:
        cache.save(file, history, key)
    return history


def _from_cache(file: Path, key: str) -> Refs | None:
    def commits(rows: Any) -> tuple[Commit, ...]:
        return tuple(map(Commit._make, rows))

    try:
        remotes, person, last, own, unpushed, stashes, releases, manifests = cache.load(file, key)
        return Refs(
            remotes,
            tuple(person),
            Commit(*last) if last else None,
            commits(own),
            tuple(Unpushed(branch, tip, number, commits(newest)) for branch, tip, number, newest in unpushed),
            commits(stashes),
            releases,
            tuple(map(Manifest._make, manifests)),
        )
    except (TypeError, ValueError):
        return None


def _ask_git(git: Git, checkout: Checkout, detached: list[str]) -> Refs:
    remotes, identities = _configuration(git)
    person = the_person(checkout, identities)
    refs, remote_heads, tracking = _refs(git)
    branches, tags = _under(refs, "refs/heads/"), list(_under(refs, "refs/tags/"))
    on_remotes = _under(refs, "refs/remotes/")

    default = remote_heads.get("origin") or next((name for name in _TRUNK_NAMES if name in branches), checkout.branch())
    trunk_names = [f"{remote}/{name}" for remote in remotes for name in (remote_heads.get(remote), *_TRUNK_NAMES)]
    trunks = list(dict.fromkeys(on_remotes[name] for name in trunk_names if name in on_remotes))
    # The default branch goes first, so that a commit is counted on it rather than on a branch made from it.
    branches = dict(sorted(branches.items(), key=lambda branch: branch[0] != default))

    newest = log(git, person, f"--max-count={_MOST_SEARCHED}", "--branches", *detached, "--")
    tips = Tips(branches, tracking, [head for head in detached if not _only_visits(git, checkout, head)], trunks)
    all_pushed = not tips.detached and set(branches.values()) <= set(on_remotes.values())
    releases = highest_releases(tags)
    default_tips = list(dict.fromkeys(filter(None, (branches.get(default), on_remotes.get(f"origin/{default}")))))
    return Refs(
        remotes=remotes,
        person=tuple(sorted(person.names)),
        last=newest[0].commit if newest else None,
        own=tuple(entry.commit for entry in newest if entry.own)[:MOST_RECENT],
        unpushed=() if all_pushed or not remotes else find_unpushed(git, person, tips),
        stashes=tuple(entry.commit for entry in log(git, person, "-g", "refs/stash", "--"))
        if "refs/stash" in refs
        else (),
        releases=releases,
        manifests=read_manifests(git, default_tips, tags, releases[""]) if "" in releases else (),
    )


def _only_visits(git: Git, main: Checkout, head: str) -> bool:
    """Someone who checks out a tag has made nothing; someone who commits there and tags it has."""
    moves = (
        text_or_empty(tree.git_dir / "logs" / "HEAD").rstrip().rpartition("\n")[2]
        for tree in (main, *linked_worktrees(main))
    )
    committed = any(f" {head} " in move and "\tcommit" in move for move in moves)
    return not committed and bool(git.run("for-each-ref", "--count=1", f"--contains={head}", "refs/tags"))


def _configuration(git: Git) -> tuple[dict[str, str], list[str]]:
    wanted = r"^(user|author)\.(email|name)$|^remote\..*\.url$"
    pairs = [entry.partition("\n") for entry in git.run("config", "-z", "--get-regexp", wanted, ok=(0, 1)).split("\0")]
    remotes = {
        one_line(key.removeprefix("remote.").removesuffix(".url")): _without_credentials(one_line(value))
        for key, _, value in pairs
        if key.startswith("remote.")
    }
    return remotes, [value for key, _, value in pairs if key.startswith(("user.", "author."))]


def _without_credentials(url: str) -> str:
    scheme, separator, rest = url.partition("://")
    host, slash, path = rest.partition("/")
    return scheme + separator + host.rpartition("@")[2] + slash + path


def _refs(git: Git) -> tuple[dict[str, str], dict[str, str], set[str]]:
    """Each ref's object, the default branch of each remote that has told us, and the branches with an upstream."""
    refs, remote_heads, tracking = {}, {}, set()
    for row in git.run("for-each-ref", "--format=%(refname) %(objectname) %(symref) %(upstream)").split("\n")[:-1]:
        name, target, points_to, upstream = row.split(" ")
        if upstream.startswith("refs/remotes/"):
            tracking.add(one_line(name).removeprefix("refs/heads/"))
        if points_to and name.startswith("refs/remotes/"):
            remote = name.removeprefix("refs/remotes/").removesuffix("/HEAD")
            remote_heads[remote] = points_to.removeprefix(f"refs/remotes/{remote}/")
        else:
            refs[one_line(name)] = target
    return refs, remote_heads, tracking


def _under(refs: dict[str, str], prefix: str) -> dict[str, str]:
    return {name.removeprefix(prefix): target for name, target in refs.items() if name.startswith(prefix)}

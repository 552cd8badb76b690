"""What became of a path that a repository does not have, as its git history tells it."""

from collections import Counter

from mindforge_tui.projects.git import GitFailed
from mindforge_tui.rot.audit.tree import Tree

# For each missing name: None if git never had it; else its new place, or DELETED.
Fates = dict[str, str | None]
DELETED = ""

_MOST_ASKED = 200
_MOST_MOVES = 4
_SOURCE_ENDINGS = (".py", ".ts", ".tsx", ".jsx", ".rb", ".go", ".rs", ".java", ".kt", ".cs")


def learn_fates(tree: Tree, names: list[str], fates: Fates) -> None:
    """Brings `fates` up to date. Git is asked only about the names that are new."""
    for name in fates.keys() - set(names):
        del fates[name]
    asked = [name for name in names if name not in fates][:_MOST_ASKED]
    if not asked:
        return
    deletions = _deletions(tree, [name.rstrip("/") for name in asked])
    for name in asked:
        deletion = _deletion_of(name.rstrip("/"), deletions)
        if deletion:
            commit, old_path = deletion
            fates[name] = _new_place(tree, old_path, commit)
        elif not tree.is_anchored(name):  # an anchored one is asked again: its move may not be committed yet
            fates[name] = None


def _is_telling(name: str) -> bool:
    """Enough to be looked for at any depth. A bare `config.json` could be anybody's."""
    return "/" in name or name.endswith(_SOURCE_ENDINGS)


def _deletions(tree: Tree, names: list[str]) -> list[tuple[str, str]]:
    """The commit and the path of each deleted file that is one of these or lay inside one, newest first."""
    patterns = []
    for name in names:
        glob = f"**/{name}" if _is_telling(name) else name
        patterns += [f":(glob){glob}", f":(glob){glob}/**"]
    options = ("--diff-filter=D", "--no-renames", "--name-only", "-z", "--format=%x01%H", "--ignore-missing", "HEAD")
    deletions = []
    for entry in tree.git.run("log", *options, "--", *patterns).split("\1"):
        commit, *files = entry.replace("\n", "").split("\0")
        deletions += [(commit, file) for file in files]
    return deletions


def _deletion_of(name: str, deletions: list[tuple[str, str]]) -> tuple[str, str] | None:
    """The commit, and the whole path that the name had. One at the top is preferred to one deeper down."""
    deeper = None
    for commit, file in deletions:
        start = f"/{file}/".find(f"/{name}/")
        if start == 0:
            return commit, name
        if start > 0 and deeper is None and _is_telling(name):
            deeper = (commit, file[: start + len(name)])
    return deeper


def _new_place(tree: Tree, path: str, commit: str) -> str:
    """Follows it from move to move, until it is somewhere that exists."""
    try:
        for _ in range(_MOST_MOVES):
            place = _moved_to(tree, path, commit)
            if place is None:
                break
            if tree.has(place):
                return place
            path = place
            commit = _last_deleted_by(tree, place)
            if not commit:
                break
    except GitFailed:
        pass  # a partial clone has not the contents to compare
    return DELETED


def _last_deleted_by(tree: Tree, path: str) -> str:
    return tree.git.run(
        "log", "-1", "--diff-filter=D", "--no-renames", "--format=%H", "--", f":(literal){path}"
    ).strip()


def _moved_to(tree: Tree, path: str, commit: str) -> str | None:
    """A folder went where most of its files did. One that was scattered has no new place."""
    listed = tree.git.run("diff-tree", "-r", "-M", "-z", "--name-status", "--diff-filter=R", "--no-commit-id", commit)
    fields = listed.split("\0")  # for each file: its status, its old path, its new path
    moved = 0
    places: Counter[str] = Counter()
    for old, new in zip(fields[1::3], fields[2::3], strict=False):
        if not f"{old}/".startswith(f"{path}/"):
            continue
        moved += 1
        inside = old.removeprefix(path)
        if new.endswith(inside):
            places[new.removesuffix(inside)] += 1
    for place, files in places.items():
        if 2 * files > moved:
            return place
    return None

"""R13: which of the paths and scripts that are named does the repository not have?"""

import posixpath
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from mindforge_tui.rot.audit.fates import DELETED, Fates, learn_fates
from mindforge_tui.rot.audit.file_finding import FileFinding
from mindforge_tui.rot.audit.mentions import PathMention, mentions_in
from mindforge_tui.rot.audit.tree import MANIFESTS, Tree
from mindforge_tui.text.text import some

_BUILT = frozenset({"dist", "build", "target", "out", "node_modules", "vendor", "coverage", "tmp", "venv", ".venv"})

# Each with the file that it is in.
_Mentions = list[tuple[Path, PathMention]]


class _Missing(NamedTuple):
    file: Path
    mention: PathMention
    path: str  # from the top of the repository


class _Stale(NamedTuple):
    file: Path
    line: int
    name: str
    what: str


def stale_mentions(tree: Tree, files: list[Path], fates: Fates) -> Iterator[FileFinding]:
    """`fates` holds what git said last time, and is brought up to date."""
    mentions = [(file, mention) for file in files for mention in mentions_in(tree.reader.text(file))]
    by_file: dict[Path, dict[str, _Stale]] = {file: {} for file in files}
    for stale in (*_stale_paths(tree, mentions, fates), *_stale_scripts(tree, mentions)):
        by_file[stale.file].setdefault(stale.name, stale)
    for by_name in by_file.values():
        if by_name:
            yield _finding(sorted(by_name.values(), key=lambda stale: (stale.line, stale.what)))


def _finding(in_one_file: list[_Stale]) -> FileFinding:
    first, *rest = in_one_file
    what = f"{first.name} {first.what}"
    if rest:
        what += f"; also {some([stale.name for stale in rest], 3)}"
    return FileFinding(
        rule="R13",
        kind="names",
        file=str(first.file),
        line=first.line,
        what=what,
        advice="Correct these lines, or take them out.",
        evidence=tuple(f"line {stale.line}: {stale.name} {stale.what}" for stale in in_one_file),
    )


def _stale_paths(tree: Tree, mentions: _Mentions, fates: Fates) -> Iterator[_Stale]:
    candidates = []
    for file, mention in mentions:
        path = _missing_path(tree, file, mention)
        if path:
            candidates.append(_Missing(file, mention, path))
    ignored = tree.ignored([missing.path for missing in candidates])
    candidates = [missing for missing in candidates if missing.path.rstrip("/") not in ignored]
    learn_fates(tree, list(dict.fromkeys(missing.path for missing in candidates)), fates)
    for missing in candidates:
        what = _why_stale(tree, missing, fates.get(missing.path))
        if what:
            yield _Stale(missing.file, missing.mention.line, missing.mention.name, what)


def _why_stale(tree: Tree, missing: _Missing, fate: str | None) -> str:
    """Empty if nothing shows that it is."""
    if fate:
        return f"is now {fate}"
    if missing.mention.unsure:
        return ""
    if fate == DELETED:
        return "was deleted"
    if missing.mention.kind == "link" or tree.is_anchored(missing.path):
        return "is not in the repo"
    return ""


def _stale_scripts(tree: Tree, mentions: _Mentions) -> Iterator[_Stale]:
    kinds = {mention.kind for _, mention in mentions}
    scripts = {kind: tree.scripts(kind) for kind in MANIFESTS if kind in kinds}
    for file, mention in mentions:
        known = scripts.get(mention.kind)
        if known is not None and mention.name not in known:
            yield _Stale(file, mention.line, mention.name, f"is no script in {MANIFESTS[mention.kind][0]}")


def _missing_path(tree: Tree, file: Path, mention: PathMention) -> str:
    """From the top of the repository; empty if any reading of it is there."""
    if mention.kind not in ("path", "link"):
        return ""
    here = _folder_from_the_top(file, tree.top)
    name = posixpath.normpath(mention.name)
    beside = posixpath.normpath(f"{here}/{name}")
    goes_up = name.startswith("..")
    if beside.startswith("..") or (goes_up and mention.kind == "path"):
        return ""
    if _is_never_committed(name):
        return ""
    if tree.has(beside) or (not goes_up and tree.has(name)):
        return ""
    is_folder = mention.name.endswith("/")
    if mention.kind == "link":
        has_extension = posixpath.splitext(name)[1] != ""
        return beside if has_extension or is_folder else ""
    if _is_short_for_a_file(tree, name, mention.folders):
        return ""
    starts_here = here != "." and "/" in name and tree.has(f"{here}/{name.partition('/')[0]}")
    path = beside if starts_here else name
    return f"{path}/" if is_folder else path


@lru_cache(maxsize=1)  # a file's mentions come one after another
def _folder_from_the_top(file: Path, top: Path) -> str:
    return file.parent.relative_to(top).as_posix()


def _is_never_committed(name: str) -> bool:
    parts = name.split("/")
    return not _BUILT.isdisjoint(parts) or ".git" in parts or ".local." in name


def _is_short_for_a_file(tree: Tree, name: str, folders: tuple[str, ...]) -> bool:
    # git still lists a file whose deletion is not staged.
    if tree.has_ending(name) and name not in tree.files:
        return True
    if name.endswith(".js") and tree.has_ending(name.removesuffix(".js") + ".ts"):
        return True  # as TypeScript imports it
    return any(tree.has_ending(posixpath.normpath(f"{folder}/{name}")) for folder in folders)

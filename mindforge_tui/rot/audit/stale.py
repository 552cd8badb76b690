"""R13: which of the paths and scripts that are named does the repository not have?"""

import json
import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from mindforge_tui.projects.git import Git, GitFailed
from mindforge_tui.rot.audit.flaw import Flaw, Reader
from mindforge_tui.rot.audit.mentions import PathMention, mentions_in
from mindforge_tui.text.text import some

# For each missing name: None if git never had it; else its new place, or "" if it was deleted.
Fates = dict[str, str | None]

_MANIFESTS = {
    "npm": ("package.json",),
    "make": ("Makefile", "makefile", "GNUmakefile"),
    "just": ("justfile", "Justfile", ".justfile"),
}
_BUILT = frozenset({"dist", "build", "target", "out", "node_modules", "vendor", "coverage", "tmp", "venv", ".venv"})
_MOST_ASKED = 200
_MOST_MANIFESTS = 500


class Tree:
    """The repository's files, and every way to shorten their paths."""

    def __init__(self, top: Path, git: Git, reader: Reader) -> None:
        self.top, self.git, self.reader = top, git, reader
        listed = git.run("ls-files", "-z", "--cached", "--others", "--exclude-standard")
        self.files = list(filter(None, listed.split("\0")))
        self._all = "\n/" + "\n/".join(self.files) + "\n"

    def has(self, path: str) -> bool:
        return self.reader.exists(self.top / path)

    def has_ending(self, name: str) -> bool:
        """Also without its extension, as a module is named."""
        return any(f"/{name}{after}" in self._all for after in "\n/.")

    def scripts(self, kind: str) -> set[str] | None:
        """None where they cannot all be known."""
        manifests = [file for file in self.files if posixpath.basename(file) in _MANIFESTS[kind]]
        names: set[str] = set()
        for file in manifests[:_MOST_MANIFESTS]:
            text = self.reader.text(self.top / file)
            if kind == "npm":
                try:
                    names |= set(json.loads(text).get("scripts", {}))
                except (ValueError, AttributeError, TypeError):
                    return None
            elif re.search(r"^(?:-?include|import|mod)\b|^(?:%|\$\(\w+\)) *:(?!=)", text, re.MULTILINE):
                return None
            else:
                names |= set(re.findall(r"[\w:-]*\w", " ".join(re.findall(r"^[^\s#].*:", text, re.MULTILINE))))
        return names if 0 < len(manifests) <= _MOST_MANIFESTS else None


def stale_mentions(tree: Tree, files: list[Path], fates: Fates) -> Iterator[Flaw]:
    """`fates` holds what git said last time, and is brought up to date."""
    found = [(file, mention) for file in files for mention in mentions_in(tree.reader.text(file))]
    paths = [(file, each, name) for file, each in found if (name := _missing_path(tree, file, each))]
    ignored = _ignored(tree.git, [name for *_, name in paths])
    paths = [(file, each, name) for file, each, name in paths if name.rstrip("/") not in ignored]
    _learn_fates(tree, list(dict.fromkeys(name for *_, name in paths)), fates)

    stale: dict[Path, dict[str, tuple[int, str]]] = {file: {} for file in files}
    for file, each, name in paths:
        fate = fates.get(name)
        if fate if each.unsure else each.kind == "link" or fate is not None or _is_anchored(tree, name):
            what = f"is now {fate}" if fate else "was deleted" if fate == "" else "is not in the repo"
            stale[file].setdefault(each.name, (each.line, what))
    scripts = {kind: tree.scripts(kind) for kind in _MANIFESTS if any(each.kind == kind for _, each in found)}
    for file, each in found:
        if (known := scripts.get(each.kind)) is not None and each.name not in known:
            stale[file].setdefault(each.name, (each.line, f"is no script in {_MANIFESTS[each.kind][0]}"))
    for file, names in stale.items():
        if in_order := sorted(names.items(), key=lambda each: each[1]):
            (name, (line, fate)), *rest = in_order
            what = f"{name} {fate}" + (f"; also {some([n for n, _ in rest], 3)}" if rest else "")
            evidence = tuple(f"line {line}: {name} {fate}" for name, (line, fate) in in_order)
            yield Flaw("R13", "names", str(file), line, what, "Correct these lines, or take them out.", evidence)


def _missing_path(tree: Tree, file: Path, mention: PathMention) -> str:
    """From the top of the repository; empty if any reading of it is there."""
    if mention.kind not in ("path", "link"):
        return ""
    here, name = file.parent.relative_to(tree.top).as_posix(), posixpath.normpath(mention.name)
    beside = posixpath.normpath(f"{here}/{name}")
    if beside.startswith("..") or (name.startswith("..") and mention.kind == "path"):
        return ""
    if _BUILT.intersection(name.split("/")) or ".git" in name.split("/") or ".local." in name:
        return ""
    if tree.has(beside) or (not name.startswith("..") and tree.has(name)):
        return ""
    if mention.kind == "link":
        return beside if posixpath.splitext(name)[1] or mention.name.endswith("/") else ""
    if tree.has_ending(name) and not _was_here(tree, name):
        return ""
    if name.endswith(".js") and tree.has_ending(f"{name[:-3]}.ts"):
        return ""  # as TypeScript imports it
    if any(tree.has_ending(posixpath.normpath(f"{folder}/{name}")) for folder in mention.folders):
        return ""
    nested = here != "." and "/" in name and tree.has(f"{here}/{name.partition('/')[0]}")
    return (beside if nested else name) + "/" * mention.name.endswith("/")


def _was_here(tree: Tree, name: str) -> bool:
    """git still lists a file whose deletion is not staged."""
    return name in tree.files


def _is_anchored(tree: Tree, name: str) -> bool:
    """Of a path that never existed, only its folder can show that this repository is meant."""
    folder, last = posixpath.split(name.rstrip("/"))
    is_file = re.search(r"\w\.[a-z]\w{0,5}$", last) is not None
    if not folder or folder.startswith(".") or not (is_file or name.endswith("/")):
        return False
    return tree.has(folder) or (is_file and tree.has(folder.partition("/")[0]))


def _ignored(git: Git, names: list[str]) -> set[str]:
    if not names:
        return set()
    asked = "".join(f"{name.rstrip('/')}{end}\0" for name in names for end in ("", "/"))
    # 128: one of them is inside a submodule, or beyond a link.
    answer = git.run("check-ignore", "-z", "--stdin", "--no-index", stdin=asked, ok=(0, 1, 128))
    return {name.rstrip("/") for name in answer.split("\0")}


def _learn_fates(tree: Tree, names: list[str], fates: Fates) -> None:
    for name in fates.keys() - set(names):
        del fates[name]
    asked = [name for name in names if name not in fates][:_MOST_ASKED]
    if not asked:
        return
    options = ("--diff-filter=D", "--no-renames", "--name-only", "-z", "--format=%x01%H", "--ignore-missing", "HEAD")
    patterns = (
        f":(glob){'**/' * _is_telling(bare)}{bare}{end}"
        for name in asked
        for bare in [name.rstrip("/")]
        for end in ("", "/**")
    )
    commits = [
        entry.replace("\n", "").split("\0") for entry in tree.git.run("log", *options, "--", *patterns).split("\1")
    ]
    for name in asked:
        bare = name.rstrip("/")
        project_index = ((commit, file, f"/{file}/".find(f"/{bare}/")) for commit, *files in commits for file in files)
        gone = [
            (commit, file[: at + len(bare)])
            for commit, file, at in project_index
            if at == 0 or (at > 0 and _is_telling(bare))
        ]
        if gone:
            commit, old = next((each for each in gone if each[1] == bare), gone[0])
            fates[name] = _new_place(tree, old, commit)
        elif not _is_anchored(tree, name):  # an anchored one is asked again: its move may not be committed yet
            fates[name] = None


def _is_telling(name: str) -> bool:
    """Enough to be looked for at any depth. A bare `config.json` could be anybody's."""
    return "/" in name or name.endswith((".py", ".ts", ".tsx", ".jsx", ".rb", ".go", ".rs", ".java", ".kt", ".cs"))


def _new_place(tree: Tree, old: str, commit: str, depth: int = 0) -> str:
    with suppress(StopIteration, GitFailed):  # a partial clone has not the contents to compare
        fields = tree.git.run(
            "diff-tree", "-r", "-M", "-z", "--name-status", "--diff-filter=R", "--no-commit-id", commit
        )
        moved = [(was[len(old) :], now) for _, was, now in _threes(fields) if f"{was}/".startswith(f"{old}/")]
        # A folder went where most of its files did. One that was scattered has no new place.
        project_index = Counter(now.removesuffix(inside) for inside, now in moved if now.endswith(inside))
        place = next(place for place, files in project_index.items() if 2 * files > len(moved))
        if tree.has(place):
            return place
        later = tree.git.run("log", "-1", "--diff-filter=D", "--no-renames", "--format=%H", "--", f":(literal){place}")
        if later.strip() and depth < 3:
            return _new_place(tree, place, later.strip(), depth + 1)
    return ""


def _threes(fields: str) -> Iterator[tuple[str, ...]]:
    return zip(*[iter(fields.split("\0"))] * 3, strict=False)

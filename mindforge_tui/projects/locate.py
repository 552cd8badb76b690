"""Which repository a folder belongs to. Reads `.git` and starts no process."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from mindforge_tui.system.files import children, holds_git, text_or_empty
from mindforge_tui.text.text import one_line


class Checkout(NamedTuple):
    """One working tree of a repository."""

    top: Path
    git_dir: Path
    common: Path

    @property
    def project(self) -> Path:
        """The main repository's folder: the same from every worktree."""
        if self.git_dir == self.common:
            return self.top
        if self.common.name == ".git" or _git_dir(self.common.parent) == self.common:
            return self.common.parent
        return self.common  # a bare repository with worktrees elsewhere

    def branch(self) -> str:
        """Empty when detached."""
        head = one_line(text_or_empty(self.git_dir / "HEAD"))
        if head == "ref: refs/heads/.invalid":
            from mindforge_tui.projects.reftable import root_refs  # few repositories are of this kind

            head = one_line(root_refs(self.git_dir).get("HEAD", ""))
        if not head.startswith("ref: "):
            return ""
        return head.removeprefix("ref: refs/heads/")


def real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def is_repo(folder: Path) -> bool:
    return holds_git(folder)


def locate(folder: Path) -> Checkout | None:
    if not os.path.isdir(folder):
        return None
    folder = real(folder)
    for top in (folder, *folder.parents):
        if is_repo(top):
            return checkout_at(top)
    return None


def project_of(folder: Path) -> Path | None:
    checkout = locate(folder)
    return checkout.project if checkout else None


def checkout_at(top: Path) -> Checkout:
    git_dir = _git_dir(top)
    common = text_or_empty(git_dir / "commondir").strip()
    if not common:
        return Checkout(top, git_dir, common=git_dir)
    return Checkout(top, git_dir, common=real(git_dir / common))


def superprojects(checkout: Checkout) -> list[Checkout]:
    """The repository that it is a submodule of, and so on outwards."""
    outer = locate(checkout.top.parent)
    if not outer or outer.top == checkout.top:
        return []
    paths = re.findall(r'(?m)^\s*path\s*=\s*"?(.*?)"?\s*$', text_or_empty(outer.top / ".gitmodules"))
    if checkout.top.relative_to(outer.top).as_posix() not in paths:
        return []
    return [outer, *superprojects(outer)]


def linked_worktrees(checkout: Checkout) -> list[Checkout]:
    """Those whose folder still exists."""
    worktrees = []
    for git_dir in children(checkout.common / "worktrees"):
        dot_git = text_or_empty(git_dir / "gitdir").strip()
        if not dot_git:
            continue
        top = real(git_dir / dot_git).parent
        if is_repo(top):
            worktrees.append(Checkout(top, git_dir, checkout.common))
    return worktrees


def is_bare(folder: Path) -> bool:
    """A repository with no working tree of its own: `shop.git`, or a `shop` whose `.git` is bare."""
    if os.path.exists(f"{folder}/.git/index"):
        return False
    git_config = text_or_empty(_git_dir(folder) / "config")
    return re.search(r"^\s*bare\s*=\s*true", git_config, re.MULTILINE) is not None


def main_tree(folder: Path) -> Path:
    """Where a project's files are: in its folder or, if it is bare, in the worktree of its default branch."""
    if not is_bare(folder):
        return folder
    bare = checkout_at(folder)
    # An unpacked archive could claim any other repository as its worktree.
    trees = [tree for tree in linked_worktrees(bare) if _git_dir(tree.top) == real(tree.git_dir)]
    trees.sort(key=lambda tree: tree.branch() != bare.branch())
    return trees[0].top if trees else folder


def folder_for(project: Path, *names: str) -> Path:
    """Where to look for these files. Someone may keep them beside a bare repository's worktrees."""
    if any(os.path.lexists(project / name) for name in names):
        return project
    return main_tree(project)


def ref_paths(checkout: Checkout) -> list[str]:
    """What changes on disk when a commit, push, fetch, tag, stash or checkout happens.

    git renames a new ref into place, so its folder changes; the refs themselves need no look.
    """
    common = str(checkout.common)
    paths = [f"{common}/{name}" for name in ("HEAD", "packed-refs", "config", "reftable", "logs/refs/stash")]
    paths += [folder for folder, _, _ in os.walk(f"{common}/refs")]
    paths.append(f"{common}/worktrees")
    return paths + [f"{git_dir}/HEAD" for git_dir in children(checkout.common / "worktrees")]


def change_paths(checkout: Checkout) -> list[str]:
    """The fewest stats that show a change to the refs or an index: git renames its files into place."""
    common = str(checkout.common)
    optional = [f"{common}/{name}" for name in ("reftable", "logs/refs/stash", "worktrees")]
    present = filter(os.path.exists, optional)
    ref_folders = [folder for folder, _, _ in os.walk(f"{common}/refs")]
    worktrees = list(map(str, children(checkout.common / "worktrees")))
    their_tables = filter(os.path.exists, (f"{worktree}/reftable" for worktree in worktrees))
    return [common, *present, *ref_folders, *worktrees, *their_tables]


def _git_dir(top: Path) -> Path:
    dot_git = top / ".git"
    if os.path.isdir(dot_git):
        return dot_git
    link = text_or_empty(dot_git).strip()
    if link.startswith("gitdir:"):
        return real(top / link.removeprefix("gitdir:").strip())
    is_bare = os.path.isfile(top / "HEAD") and os.path.isdir(top / "objects")
    return top if is_bare else dot_git

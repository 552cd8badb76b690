"""Which repository a folder belongs to. Reads `.git` and starts no process."""

import os
from pathlib import Path
from typing import NamedTuple

from mindforge_tui.system.files import children, text_or_empty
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
        name = head.removeprefix("ref: refs/heads/") if head.startswith("ref: ") else ""
        return "" if name == ".invalid" else name  # a reftable repository keeps HEAD elsewhere


def real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def is_repo(folder: Path) -> bool:
    return os.path.lexists(os.path.join(folder, ".git"))


def locate(folder: Path) -> Checkout | None:
    if not os.path.isdir(folder):
        return None
    folder = real(folder)
    return next((checkout_at(top) for top in (folder, *folder.parents) if is_repo(top)), None)


def project_of(folder: Path) -> Path | None:
    checkout = locate(folder)
    return checkout.project if checkout else None


def checkout_at(top: Path) -> Checkout:
    git_dir = _git_dir(top)
    pointer = text_or_empty(git_dir / "commondir").strip()
    return Checkout(top, git_dir, real(git_dir / pointer) if pointer else git_dir)


def linked_worktrees(checkout: Checkout) -> list[Checkout]:
    """Those whose folder still exists."""
    found = []
    for git_dir in children(checkout.common / "worktrees"):
        pointer = text_or_empty(git_dir / "gitdir").strip()
        if pointer and is_repo(top := real(git_dir / pointer).parent):
            found.append(Checkout(top, git_dir, checkout.common))
    return found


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
    present = [
        path for name in ("reftable", "logs/refs/stash", "worktrees") if os.path.exists(path := f"{common}/{name}")
    ]
    refs = [folder for folder, _, _ in os.walk(f"{common}/refs")]
    return [common, *present, *refs, *map(str, children(checkout.common / "worktrees"))]


def _git_dir(top: Path) -> Path:
    dot_git = top / ".git"
    if os.path.isdir(dot_git):
        return dot_git
    pointer = text_or_empty(dot_git).strip()
    if pointer.startswith("gitdir:"):
        return real(top / pointer.removeprefix("gitdir:").strip())
    return top if os.path.isfile(top / "HEAD") and os.path.isdir(top / "objects") else dot_git

"""What is uncommitted or unfinished in one working tree."""

import os
from pathlib import Path
from typing import NamedTuple

from mindforge_tui.projects.git import Git
from mindforge_tui.projects.locate import Checkout
from mindforge_tui.system.files import modified
from mindforge_tui.text.text import one_line

# The first that exists names the operation.
OPERATIONS = {
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
    "MERGE_HEAD": "merge",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
}
# Left by tools, not by the person.
_NOT_WORK = (".claude/worktrees/", ".claude/settings.local.json", ".mindforge/config.local.toml", ".DS_Store")
# How many fields stand before the path in each kind of `status --porcelain=v2` entry.
_FIELDS_BEFORE_PATH = {"1": 8, "2": 9, "u": 10, "?": 1}
_MOST_FILES_DATED = 2000


class Worktree(NamedTuple):
    path: Path
    branch: str
    head: str
    changed: tuple[str, ...] = ()
    untracked: tuple[str, ...] = ()
    added: int = 0
    removed: int = 0
    oldest_change: float | None = None
    newest_change: float | None = None
    operation: str = ""
    operation_since: float | None = None

    @property
    def dirty(self) -> int:
        return len(self.changed) + len(self.untracked)

    @property
    def shape(self) -> str:
        """`2f +14/-3 1?`: changed files, their lines, untracked files."""
        parts = (
            f"{len(self.changed)}f" if self.changed else "",
            f"+{self.added}/-{self.removed}" if self.added or self.removed else "",
            f"{len(self.untracked)}?" if self.untracked else "",
        )
        return " ".join(filter(None, parts))


def read_worktree(checkout: Checkout, timeout: float, other_trees: set[Path]) -> Worktree:
    git = Git(checkout.top, timeout)
    headers, changed, untracked, renamed = _status(git)
    untracked = [name for name in untracked if _is_work(git, name, other_trees)]
    head = headers.get("branch.oid", "").replace("(initial)", "")
    branch = one_line(headers.get("branch.head", "").replace("(detached)", ""))
    added, removed = _lines_changed(git) if changed and head else (0, 0)
    # A rename keeps the file's time, so it is dated by the name that is gone.
    dated = (*changed, *untracked)[:_MOST_FILES_DATED]
    times = [max(_last_touched(checkout.top, each) for each in {name, renamed.get(name, name)}) for name in dated]
    under_way = ((name, modified(checkout.git_dir / marker)) for marker, name in OPERATIONS.items())
    operation, since = next((pair for pair in under_way if pair[1] is not None), ("", None))
    return Worktree(
        path=checkout.top,
        branch=branch,
        head=head,
        changed=tuple(map(one_line, changed)),
        untracked=tuple(map(one_line, untracked)),
        added=added,
        removed=removed,
        oldest_change=min(times, default=None),
        newest_change=max(times, default=None),
        operation=operation,
        operation_since=since,
    )


def _status(git: Git) -> tuple[dict[str, str], list[str], list[str], dict[str, str]]:
    headers: dict[str, str] = {}
    renamed: dict[str, str] = {}
    changed: list[str] = []
    untracked: list[str] = []
    entries = iter(git.run("status", "--porcelain=v2", "--branch", "--no-ahead-behind", "-z").split("\0"))
    for entry in entries:
        kind = entry[:1]
        if kind == "#":
            name, _, value = entry[2:].partition(" ")
            headers[name] = value
        elif kind in _FIELDS_BEFORE_PATH:
            (untracked if kind == "?" else changed).append(entry.split(" ", _FIELDS_BEFORE_PATH[kind])[-1])
            if kind == "2":
                renamed[changed[-1]] = next(entries, "")
    return headers, changed, untracked, renamed


def _is_work(git: Git, name: str, other_trees: set[Path]) -> bool:
    path = git.top / name
    if path in other_trees or any(f"/{noise}" in f"/{name}" for noise in _NOT_WORK):
        return False
    # git folds an untracked folder into one entry, which may hold nothing but the above.
    may_be_noise = name in (".claude/", ".mindforge/") or any(path in tree.parents for tree in other_trees)
    if not may_be_noise:
        return True
    inside = git.run("--literal-pathspecs", "ls-files", "--others", "--exclude-standard", "-z", "--", name)
    return any(_is_work(git, entry, other_trees) for entry in inside.split("\0") if entry and entry != name)


def _lines_changed(git: Git) -> tuple[int, int]:
    # Plumbing, because `git diff` rewrites the index whatever it is told.
    rows = [row.split("\t") for row in git.run("diff-index", "--numstat", "-M", "HEAD", "--").split("\n")]
    counted = [(int(row[0]), int(row[1])) for row in rows if row[0].isdigit()]
    return sum(added for added, _ in counted), sum(removed for _, removed in counted)


def _last_touched(top: Path, name: str) -> float:
    """A deleted file is dated by the nearest folder that is left."""
    path = top / name
    for candidate in (path, *path.parents):
        try:
            return os.lstat(candidate).st_mtime
        except OSError:
            continue
    return 0.0

"""What is uncommitted or unfinished in one working tree."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from mindforge_tui.projects.git import Git
from mindforge_tui.projects.locate import Checkout
from mindforge_tui.projects.reftable import root_refs, uses_reftable
from mindforge_tui.system.files import modified
from mindforge_tui.text.text import count, one_line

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
# How many fields stand before the path in each kind of change that `status --porcelain=v2` lists.
_FIELDS_BEFORE_PATH = {"1": 8, "2": 9, "u": 10}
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
        parts = []
        if self.changed:
            parts.append(f"{len(self.changed)}f")
        if self.added or self.removed:
            parts.append(f"+{self.added}/-{self.removed}")
        if self.untracked:
            parts.append(f"{len(self.untracked)}?")
        return " ".join(parts)


def changes_in(trees: Sequence[Worktree], *, old_words: bool) -> str:
    """Such as "2 files changed, 1 new". Those who recite keep the bash tool's `old_words`."""
    if old_words:
        return ", ".join(tree.shape for tree in trees if tree.dirty)
    changed = sum(len(tree.changed) for tree in trees)
    new = sum(len(tree.untracked) for tree in trees)
    if not changed:
        return count(new, "new file")
    if not new:
        return f"{count(changed, 'file')} changed"
    return f"{count(changed, 'file')} changed, {new} new"


class _GitStatus(NamedTuple):
    headers: dict[str, str]
    changed: list[str]
    untracked: list[str]
    old_names: dict[str, str]  # of the renamed files


def read_worktree(checkout: Checkout, timeout: float, other_trees: set[Path], *, count_lines: bool = True) -> Worktree:
    """Counting the changed lines takes a second process, and only `shape` shows them."""
    git = Git(checkout.top, timeout)
    status = _status(git)
    untracked = [name for name in status.untracked if _is_work(git, name, other_trees)]
    head = status.headers.get("branch.oid", "").replace("(initial)", "")
    branch = one_line(status.headers.get("branch.head", "").replace("(detached)", ""))
    added = removed = 0
    if count_lines and status.changed and head:
        added, removed = _lines_changed(git)
    times = _change_times(checkout.top, status.changed + untracked, status.old_names)
    operation, since = _operation_under_way(checkout)
    return Worktree(
        path=checkout.top,
        branch=branch,
        head=head,
        changed=tuple(map(one_line, status.changed)),
        untracked=tuple(map(one_line, untracked)),
        added=added,
        removed=removed,
        oldest_change=min(times, default=None),
        newest_change=max(times, default=None),
        operation=operation,
        operation_since=since,
    )


def _status(git: Git) -> _GitStatus:
    status = _GitStatus(headers={}, changed=[], untracked=[], old_names={})
    entries = iter(git.run("status", "--porcelain=v2", "--branch", "--no-ahead-behind", "-z").split("\0"))
    for entry in entries:
        kind = entry[:1]
        if kind == "#":
            name, _, value = entry[2:].partition(" ")
            status.headers[name] = value
        elif kind == "?":
            status.untracked.append(entry[2:])
        elif kind in _FIELDS_BEFORE_PATH:
            path = entry.split(" ", _FIELDS_BEFORE_PATH[kind])[-1]
            status.changed.append(path)
            if kind == "2":  # a rename: the next entry is the old name
                status.old_names[path] = next(entries, "")
    return status


def _operation_under_way(checkout: Checkout) -> tuple[str, float | None]:
    """Its name, and when it began."""
    for marker, name in OPERATIONS.items():
        if os.path.exists(f"{checkout.git_dir}/{marker}"):
            return name, modified(checkout.git_dir / marker)
    if uses_reftable(checkout.git_dir):
        for marker in OPERATIONS.keys() & root_refs(checkout.git_dir):
            return OPERATIONS[marker], modified(checkout.git_dir / "MERGE_MSG")
    return "", None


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
    numstat = git.run("diff-index", "--numstat", "-M", "HEAD", "--")
    added = removed = 0
    for row in numstat.split("\n"):
        if row[:1].isdigit():  # a binary file has dashes
            plus, minus, _ = row.split("\t", 2)
            added += int(plus)
            removed += int(minus)
    return added, removed


def _change_times(top: Path, names: list[str], old_names: dict[str, str]) -> list[float]:
    times = []
    for name in names[:_MOST_FILES_DATED]:
        time = _last_touched(top, name)
        if name in old_names:  # a rename keeps the file's time, so it is dated by the name that is gone
            time = max(time, _last_touched(top, old_names[name]))
        times.append(time)
    return times


def _last_touched(top: Path, name: str) -> float:
    """A deleted file is dated by the nearest folder that is left."""
    path = top / name
    for candidate in (path, *path.parents):
        try:
            return os.lstat(candidate).st_mtime
        except OSError:
            continue
    return 0.0

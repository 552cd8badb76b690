"""How far a checkout's branch is behind what was last fetched. Nothing is fetched here."""

import re
from pathlib import PurePosixPath
from typing import NamedTuple

from mindforge_tui.base.problem import Unreadable
from mindforge_tui.projects.git import Git, GitFailed
from mindforge_tui.projects.locate import Checkout
from mindforge_tui.projects.reftable import uses_reftable
from mindforge_tui.system.files import text_or_empty
from mindforge_tui.text.text import one_line

_INSTRUCTION_NAMES = ("CLAUDE.md", "AGENTS.md", "AGENTS.override.md", "GEMINI.md", "FORGE.md", ".cursorrules")
_INSTRUCTION_PLACES = (
    ".mindforge/rules/",
    ".claude/rules/",
    ".cursor/rules/",
    ".github/instructions/",
    ".github/copilot-instructions.md",
)


class Behind(NamedTuple):
    upstream: str  # such as origin/main
    commits: int
    instruction_files: tuple[str, ...]  # those that these commits changed


def read_behind(checkout: Checkout, timeout: float) -> Behind | Unreadable | None:
    """None if it is not behind, is detached or has no upstream. The files in `.git` usually settle that."""
    branch = checkout.branch()
    upstream = _upstream_of(checkout, branch)
    if not upstream:
        return None
    git = Git(checkout.top, timeout)
    try:
        ours = _target(git, checkout, f"refs/heads/{branch}")
        theirs = _target(git, checkout, f"refs/remotes/{upstream}")
        if not ours or not theirs or ours == theirs or _only_committed_since(checkout, branch, theirs):
            return None
        commits = int(git.run("rev-list", "--count", f"{ours}..{theirs}", "--"))
        if not commits:
            return None
        shared = git.run("merge-base", ours, theirs, ok=(0, 1)).strip() or ours
        changed = git.run("diff-tree", "-r", "-z", "--name-only", "--no-renames", shared, theirs, "--")
    except GitFailed as reason:
        return Unreadable(str(reason))
    files = tuple(one_line(name) for name in changed.split("\0") if _is_instruction(name))
    return Behind(one_line(upstream), commits, files)


def _is_instruction(name: str) -> bool:
    if PurePosixPath(name).name in _INSTRUCTION_NAMES:
        return True
    return any(f"/{place}" in f"/{name}" for place in _INSTRUCTION_PLACES)


def _upstream_of(checkout: Checkout, branch: str) -> str:
    git_config = text_or_empty(checkout.common / "config")
    _, _, after_heading = git_config.partition(f'[branch "{branch}"]')
    section, _, _ = after_heading.partition("\n[")
    remote = re.search(r'^\s*remote\s*=\s*"?([^\s"]+)', section, re.MULTILINE)
    merge = re.search(r'^\s*merge\s*=\s*"?refs/heads/([^\s"]+)', section, re.MULTILINE)
    if remote is None or merge is None:
        return ""
    upstream = f"{remote[1]}/{merge[1]}"
    return "" if ".." in upstream else upstream


def _target(git: Git, checkout: Checkout, ref: str) -> str:
    """The commit's id, or empty."""
    if uses_reftable(checkout.common):
        return git.run("rev-parse", "--quiet", "--verify", ref, ok=(0, 1)).strip()
    loose = text_or_empty(checkout.common / ref).strip()
    if re.fullmatch(r"[0-9a-f]{40,64}", loose):
        return loose
    packed = text_or_empty(checkout.common / "packed-refs")
    found = re.search(rf"^([0-9a-f]+) {re.escape(ref)}$", packed, re.MULTILINE)
    return found[1] if found else ""


def _only_committed_since(checkout: Checkout, branch: str, commit: str) -> bool:
    """The reflog shows that the branch was at that commit, and has only grown."""
    reflog = text_or_empty(checkout.common / "logs" / "refs" / "heads" / branch)
    for move in reversed(reflog.splitlines()):
        if "\tcommit: " not in move:
            return False
        if move.startswith(commit):
            return True
    return False

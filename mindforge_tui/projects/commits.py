"""Commits, and which of them are the person's own."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from mindforge_tui.projects.git import Git
from mindforge_tui.projects.locate import Checkout, is_bare, linked_worktrees
from mindforge_tui.projects.reftable import uses_reftable
from mindforge_tui.system.files import text_or_empty
from mindforge_tui.text.text import one_line

_IDENTITY_VARIABLES = ("GIT_AUTHOR_EMAIL", "GIT_AUTHOR_NAME", "GIT_COMMITTER_EMAIL", "GIT_COMMITTER_NAME", "EMAIL")

_MADE_IN_REFLOG = (
    r"^\w+ (?P<commit>\w+) [^<\n]*<(?P<email>[^>\n]*)> \d+ \S+\t"
    r"(?:commit|revert|cherry-pick|rebase \((?:pick|squash|fixup))"
)
_REFLOG_TAIL = 500_000
_MOST_MOVES = 3000


class Commit(NamedTuple):
    id: str
    time: float
    subject: str
    tree: str = ""  # the worktree in which it was made, while the reflog knows


class Logged(NamedTuple):
    commit: Commit
    parents: list[str]
    own: bool  # the person made it


class Person(NamedTuple):
    names: frozenset[str]  # the names and addresses that they commit under
    made_here: dict[str, Path]  # commits that were made in this clone, and in which worktree


def reflog_of(tree: Checkout, timeout: float) -> str:
    """The moves of its HEAD, oldest first, as lines of `logs/HEAD`."""
    if not uses_reftable(tree.git_dir):
        return text_or_empty(tree.git_dir / "logs" / "HEAD")
    if is_bare(tree.top):
        return ""
    as_in_the_file = "--format=0 %H %gn <%ge> 0 +0000%x09%gs"
    arguments = ("--walk-reflogs", f"--max-count={_MOST_MOVES}", as_in_the_file, "--ignore-missing", "HEAD", "--")
    newest_first = Git(tree.top, timeout).run("log", *arguments).split("\n")
    return "\n".join(reversed(newest_first))


def the_person(main: Checkout, configured: Iterable[str], timeout: float) -> Person:
    made_here = {}
    in_reflogs = set()
    for tree in (main, *linked_worktrees(main)):
        reflog = reflog_of(tree, timeout)
        for match in re.finditer(_MADE_IN_REFLOG, reflog[-_REFLOG_TAIL:], re.MULTILINE):
            made_here[match["commit"]] = tree.top
            in_reflogs.add(match["email"])

    names = set(configured)
    names.update(os.environ.get(variable, "") for variable in _IDENTITY_VARIABLES)
    names.discard("")
    if not names:  # git made an identity up; the reflog remembers which
        names = in_reflogs
    return Person(frozenset(name.casefold() for name in names), made_here)


def log(git: Git, person: Person, *args: str) -> list[Logged]:
    """Newest first."""
    output = git.run("log", "-z", "--encoding=UTF-8", "--format=%H%n%ct%n%P%n%ae%n%an%n%ce%n%s", *args)
    return [_parse_entry(entry, person) for entry in output.split("\0") if entry]


def _parse_entry(entry: str, person: Person) -> Logged:
    commit_id, time, parents, author_email, author_name, committer_email, subject = entry.split("\n", 6)
    tree = person.made_here.get(commit_id)
    makers = [author_email, author_name]
    if tree:  # a commit made here under an assistant's name as author is the person's too
        makers.append(committer_email)
    own = any(maker.casefold() in person.names for maker in makers)
    commit = Commit(commit_id, float(time or 0), one_line(subject), tree=str(tree or ""))
    return Logged(commit, parents.split(), own)

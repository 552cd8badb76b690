"""Commits, and which of them are the person's own."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from mindforge_tui.projects.git import Git
from mindforge_tui.projects.locate import Checkout, linked_worktrees
from mindforge_tui.system.files import text_or_empty
from mindforge_tui.text.text import one_line

_IDENTITY_VARIABLES = ("GIT_AUTHOR_EMAIL", "GIT_AUTHOR_NAME", "GIT_COMMITTER_EMAIL", "GIT_COMMITTER_NAME", "EMAIL")

_MADE = re.compile(
    r"^\w+ (\w+) [^<\n]*<([^>\n]*)> \d+ \S+\t(?:commit|revert|cherry-pick|rebase \((?:pick|squash|fixup))", re.MULTILINE
)
_REFLOG_TAIL = 500_000


class Commit(NamedTuple):
    id: str
    time: float
    subject: str
    tree: str = ""  # the worktree in which it was made, while the reflog knows


class Logged(NamedTuple):
    commit: Commit
    parents: list[str]
    own: bool


class Person(NamedTuple):
    names: frozenset[str]  # the names and addresses that they commit under
    made_here: dict[str, Path]  # commits that were made in this clone, and in which worktree


def the_person(main: Checkout, configured: Iterable[str]) -> Person:
    reflogs = {tree.top: text_or_empty(tree.git_dir / "logs" / "HEAD") for tree in (main, *linked_worktrees(main))}
    made = [(top, match) for top, text in reflogs.items() for match in _MADE.finditer(text[-_REFLOG_TAIL:])]
    known = {*configured, *(os.environ.get(name, "") for name in _IDENTITY_VARIABLES)} - {""}
    known = known or {match[2] for _, match in made}  # git made an identity up; the reflog remembers which
    return Person(frozenset(name.casefold() for name in known), {match[1]: top for top, match in made})


def log(git: Git, person: Person, *args: str) -> list[Logged]:
    """Newest first. A commit made here under an assistant's name as author is the person's too."""
    output = git.run("log", "-z", "--encoding=UTF-8", "--format=%H%n%ct%n%P%n%ae%n%an%n%ce%n%s", *args)
    found = []
    for entry in filter(None, output.split("\0")):
        commit, time, parents, email, name, committer, subject = entry.split("\n", 6)
        tree = person.made_here.get(commit)
        own = not person.names.isdisjoint(who.casefold() for who in (email, name, *([committer] if tree else [])))
        found.append(Logged(Commit(commit, float(time or 0), one_line(subject), str(tree or "")), parents.split(), own))
    return found

"""Commits, and which of them are the person's own."""

import os
import re
from collections.abc import Iterable
from typing import NamedTuple

from mindforge_tui.base.files import text_or_empty
from mindforge_tui.base.text import one_line
from mindforge_tui.projects.git import Git
from mindforge_tui.projects.locate import Checkout

_IDENTITY_VARIABLES = ("GIT_AUTHOR_EMAIL", "GIT_AUTHOR_NAME", "GIT_COMMITTER_EMAIL", "GIT_COMMITTER_NAME", "EMAIL")


class Commit(NamedTuple):
    id: str
    time: float
    subject: str


class Logged(NamedTuple):
    commit: Commit
    parents: list[str]
    own: bool


def whose_commits(checkout: Checkout, configured: Iterable[str]) -> frozenset[str]:
    """The names and addresses that the person commits under."""
    known = {*configured, *(os.environ.get(name, "") for name in _IDENTITY_VARIABLES)} - {""}
    if not known:  # git made an identity up; the reflog remembers which
        known = set(re.findall(r"<([^>\n]+)> \d+ \S+\tcommit", text_or_empty(checkout.common / "logs" / "HEAD")))
    return frozenset(name.casefold() for name in known)


def log(git: Git, person: Iterable[str], *args: str) -> list[Logged]:
    """Newest first."""
    names = frozenset(person)
    output = git.run("log", "-z", "--encoding=UTF-8", "--format=%H%n%ct%n%P%n%ae%n%an%n%s", *args)
    found = []
    for entry in filter(None, output.split("\0")):
        commit, time, parents, email, name, subject = entry.split("\n", 5)
        own = email.casefold() in names or name.casefold() in names
        found.append(Logged(Commit(commit, float(time or 0), one_line(subject)), parents.split(), own))
    return found

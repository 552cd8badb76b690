"""A project's PKGBUILD beside its twin in the clone of the AUR package."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from mindforge_tui.base.problem import Unreadable
from mindforge_tui.projects.discover import ProjectIndex
from mindforge_tui.system.files import read_text

_ARRAY = re.compile(
    r"""^[ \t]*((?:source|\w+sums|validpgpkeys)(?:_\w+)?)\+?=\(((?:"[^"]*"|'[^']*'|(?<=\s)\#[^\n]*|[^)"'])*+)\)""",
    re.MULTILINE,
)
_ITEM = re.compile(r"""\#[^\n]*|((?:"[^"]*"|'[^']*'|[^\s"'])+)""")


class Twins(NamedTuple):
    repo: Path
    ours: Path
    theirs: Path
    arrays: tuple[dict[str, list[str]], dict[str, list[str]]] | Unreadable


def read_twins(project_index: ProjectIndex) -> list[Twins]:
    found = []
    for repo in sorted(project_index.in_roots):
        theirs = _first(repo.parent, f"aur-{repo.name}/PKGBUILD", f"aur-{repo.name}-remote/PKGBUILD")
        if theirs and (ours := _first(repo, "PKGBUILD", "pkg/PKGBUILD", "packaging/PKGBUILD")):
            found.append(Twins(repo, ours, theirs, _both(ours, theirs)))
    return found


def _first(folder: Path, *names: str) -> Path | None:
    return next((folder / name for name in names if os.path.lexists(f"{folder}/{name}")), None)


def _both(ours: Path, theirs: Path) -> tuple[dict[str, list[str]], dict[str, list[str]]] | Unreadable:
    parsed = []
    for path in (ours, theirs):
        text = read_text(path)
        if isinstance(text, Unreadable):
            return Unreadable(f"{path} cannot be read: {text.why}")
        parsed.append(arrays(text or ""))
    return parsed[0], parsed[1]


def arrays(text: str) -> dict[str, list[str]]:
    """Sources, checksums and keys, without the quoting, spacing and comments that do not matter."""
    found: dict[str, list[str]] = {}
    for name, body in _ARRAY.findall(text):
        items = [re.sub(r"""["']""", "", item) for item in _ITEM.findall(body) if item and item != "\\"]
        found.setdefault(name, []).extend(re.sub(r"\$\{(\w+)\}", r"$\1", item) for item in items)
    return found

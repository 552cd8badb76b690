"""A project's PKGBUILD beside its twin in the clone of the AUR package."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from mindforge_tui.base.problem import Unreadable
from mindforge_tui.projects.discover import ProjectIndex
from mindforge_tui.projects.locate import main_tree
from mindforge_tui.system.files import read_text
from mindforge_tui.system.paths import project_name

_ARRAY = r"""^[ \t]*((?:source|\w+sums|validpgpkeys)(?:_\w+)?)\+?=\(((?:"[^"]*"|'[^']*'|(?<=\s)\#[^\n]*|[^)"'])*+)\)"""
_ITEM = r"""\#[^\n]*|((?:"[^"]*"|'[^']*'|[^\s"'])+)"""


Arrays = dict[str, list[str]]


class Twins(NamedTuple):
    repo: Path
    ours: Path
    theirs: Path
    arrays: tuple[Arrays, Arrays] | Unreadable  # ours, then theirs


def read_twins(project_index: ProjectIndex) -> list[Twins]:
    twins = []
    for repo in sorted(project_index.in_roots):
        name = project_name(repo)
        theirs = _first_present(repo.parent, f"aur-{name}/PKGBUILD", f"aur-{name}-remote/PKGBUILD")
        if theirs is None:
            continue
        ours = _first_present(main_tree(repo), "PKGBUILD", "pkg/PKGBUILD", "packaging/PKGBUILD")
        if ours:
            twins.append(Twins(repo, ours, theirs, _read_both(ours, theirs)))
    return twins


def _first_present(folder: Path, *names: str) -> Path | None:
    for name in names:
        if os.path.lexists(f"{folder}/{name}"):
            return folder / name
    return None


def _read_both(ours: Path, theirs: Path) -> tuple[Arrays, Arrays] | Unreadable:
    parsed = {}
    for path in (ours, theirs):
        text = read_text(path)
        if isinstance(text, Unreadable):
            return Unreadable(f"{path} cannot be read: {text.why}")
        parsed[path] = arrays(text or "")
    return parsed[ours], parsed[theirs]


def arrays(text: str) -> Arrays:
    """Sources, checksums and keys, without the quoting, spacing and comments that do not matter."""
    by_name: Arrays = {}
    for name, body in re.findall(_ARRAY, text, re.MULTILINE):
        items = [item for item in re.findall(_ITEM, body) if item not in ("", "\\")]
        by_name.setdefault(name, []).extend(map(_plainly_spelled, items))
    return by_name


def _plainly_spelled(item: str) -> str:
    """`"${pkgname}.tar"` becomes `$pkgname.tar`."""
    unquoted = item.replace('"', "").replace("'", "")
    return re.sub(r"\$\{(\w+)\}", r"$\1", unquoted)

"""The person's own folder of notes."""

import os
from pathlib import Path
from typing import NamedTuple

from mindforge_tui.base.errors import cause
from mindforge_tui.base.problem import Unreadable
from mindforge_tui.system.files import modified


class VaultFile(NamedTuple):
    path: Path
    name: str  # inside the vault
    modified: float

    @property
    def is_note(self) -> bool:
        return self.name.lower().endswith(".md")


def read_vault(vault: Path) -> list[VaultFile] | Unreadable:
    """Every file at any depth. A subfolder that cannot be listed makes the whole answer unknown."""
    failures: list[OSError] = []
    files = []
    for folder, subfolders, names in os.walk(vault, onerror=failures.append):
        subfolders[:] = sorted(name for name in subfolders if name != ".git")
        for name in sorted(names):
            path = Path(folder, name)
            files.append(VaultFile(path, path.relative_to(vault).as_posix(), modified(path) or 0.0))
    if failures:
        return Unreadable(f"{failures[0].filename}: {cause(failures[0])}")
    return files

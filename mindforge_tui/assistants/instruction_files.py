"""Finding the instruction files that a client reads."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from mindforge_tui.system.files import text_or_empty
from mindforge_tui.system.paths import expand

# The names that a project's instruction file may have.
L2_NAMES = ("CLAUDE.md", "AGENTS.md", "GEMINI.md", "FORGE.md")

_DEEPEST_IMPORT = 4


def down_to(folder: Path, top: Path | None) -> list[Path]:
    """The folders from `top` down to this one; only this one if it is not under `top`."""
    upwards = [folder, *folder.parents]
    if top not in upwards:
        return [folder]
    return upwards[upwards.index(top) :: -1]


def existing(folders: Iterable[Path], *names: str) -> list[Path]:
    return [folder / name for folder in folders for name in names if os.path.isfile(f"{folder}/{name}")]


def with_imports(files: list[Path], home: Path) -> list[Path]:
    """And the files that they pull in with `@path`."""
    found = list(files)
    level = files
    for _ in range(_DEEPEST_IMPORT):
        named = dict.fromkeys(path for file in level for path in _imports_of(file, home))
        level = [path for path in named if path not in found and os.path.isfile(path)]
        found += level
    return found


def _imports_of(file: Path, home: Path) -> Iterator[Path]:
    text = text_or_empty(file)
    if "@" not in text:
        return
    from mindforge_tui.text.fences import prose_parts  # every hook loads this module, and few get here

    for word in " ".join(prose_parts(text)).split():
        if word.startswith("@~"):
            yield expand(word[1:], home)
        elif word.startswith("@") and len(word) > 1:
            yield Path(os.path.normpath(file.parent / word[1:]))

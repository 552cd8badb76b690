"""renamed.txt: a repository whose folder was renamed is still the same project."""

import os
from pathlib import Path

from mindforge_tui.config.config import Config
from mindforge_tui.system.files import text_or_empty
from mindforge_tui.text.text import content_lines


def _renames_file(config: Config) -> Path:
    return config.state / "renamed.txt"


def names_of(config: Config, project: Path) -> list[str]:
    """Its folder, then those that it had before. A person's files go on naming those."""
    names = [str(project)]
    for _, line in reversed(content_lines(text_or_empty(_renames_file(config)))):
        old, _, new = line.partition("\t")
        if new.strip() in names and old not in names and not os.path.exists(f"{old}/.git"):
            names.append(old)
    return names


def current_names(config: Config) -> dict[str, str]:
    """For each folder that a project has left, where that project is now."""
    current = {}
    for _, line in content_lines(text_or_empty(_renames_file(config))):
        _, _, new = line.partition("\t")
        folder, *earlier = names_of(config, Path(new.strip()))
        current.update(dict.fromkeys(earlier, folder))
        current.pop(folder, None)
    return current


def record_rename(config: Config, old: str, new: str) -> None:
    from mindforge_tui.storage.writes import append_lines  # most hooks only read

    append_lines(config.state, _renames_file(config), f"{old}\t{new}")

"""The folders that a search of every project goes through."""

from pathlib import Path

from mindforge_tui.config.config import Config
from mindforge_tui.projects.known import known_folders
from mindforge_tui.storage.journal import Journal


def every_project(config: Config) -> list[Path]:
    from mindforge_tui.projects.discover import discover
    from mindforge_tui.projects.queue import read_queue

    with Journal(config.state, create=False) as journal:
        worked_in = known_folders(journal)
    index = discover(config, read_queue(config), filter(Path.is_dir, worked_in))
    folders = [project.folder for project in index.projects if project.folder]
    return list(dict.fromkeys([*index.names, *folders]))

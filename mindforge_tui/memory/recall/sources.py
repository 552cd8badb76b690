"""Which files can come back with a prompt. Only their stats are taken here; `documents` reads those that changed."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from mindforge_tui.assistants.clients import claude
from mindforge_tui.base.errors import cause
from mindforge_tui.base.problem import Problem
from mindforge_tui.config.config import Config
from mindforge_tui.memory.brain.place import ROOTS, Brain
from mindforge_tui.memory.recall.index import Doc, Source
from mindforge_tui.system.files import fingerprint, stats_in
from mindforge_tui.text.text import clean


def _reader(name: str, *arguments: object) -> Callable[[str], list[Doc]]:
    def read(file: str) -> list[Doc]:
        return list(getattr(import_module("mindforge_tui.memory.recall.documents"), name)(*arguments, file))

    return read


def of_folder(folder: Path, problems: list[Problem], reader: str, *arguments: object) -> Source:
    def stats() -> dict[str, int]:
        try:
            with suppress(FileNotFoundError, NotADirectoryError):
                return stats_in(folder)
        except OSError as error:
            problems.append(Problem(str(folder), f"was not searched: {cause(error)}"))
        return {}

    return Source(clean(f"{reader} {folder} {arguments[-1]}"), stats, _reader(reader, folder, *arguments))


def of_files(name: str, paths: Sequence[Path | str], reader: str, *arguments: object) -> Source:
    def stats() -> dict[str, int]:
        return {str(path): sum(stat) for path in paths if (stat := fingerprint(path))}

    return Source(clean(name), stats, _reader(reader, *arguments))


def page_source(brain: Brain, project: str, problems: list[Problem]) -> Source:
    return of_folder(brain.pages, problems, "pages", brain, project)


def root_source(brain: Brain, project: str) -> Source:
    paths = [f"{brain.folder}/{slug}.md" for slug in ROOTS]
    return of_files(f"roots {brain.folder} {project}", paths, "pages", brain.folder, brain, project)


def lesson_source(config: Config, problems: list[Problem]) -> Source:
    return of_folder(config.folder / "lessons", problems, "lessons", config.home)


def personal_sources(config: Config, problems: list[Problem]) -> list[Source]:
    notes = (config.folder / "notes.md", config.home / ".isonforge" / "global-memory.md")
    memory = of_folder(claude.memory_folder(config), problems, "memory", "")
    return [of_files("notes", notes, "notes", config), memory, lesson_source(config, problems)]


def memory_sources(config: Config, names: Sequence[str], problems: list[Problem]) -> list[Source]:
    """The assistant's folders for one project, under each name that it has had."""
    folders = [claude.own_file(config, "projects", claude.slug(name), "memory") for name in names]
    present = [folder for folder in folders if os.path.isdir(folder) and folder != claude.memory_folder(config)]
    return [of_folder(folder, problems, "memory", names[0]) for folder in present]

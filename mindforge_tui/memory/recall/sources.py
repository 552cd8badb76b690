"""Which files can be recalled. Only their stats are taken here; `documents` is loaded to read those that changed."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from mindforge_tui.assistants.clients import claude
from mindforge_tui.base.errors import cause
from mindforge_tui.base.problem import Problem
from mindforge_tui.config.config import Config
from mindforge_tui.memory.brain.place import ROOTS, Brain
from mindforge_tui.memory.recall.index import Doc, Source
from mindforge_tui.system.files import fingerprint, stats_in
from mindforge_tui.text.text import clean


def page_source(brain: Brain, project: str, problems: list[Problem]) -> Source:
    def read(name: str) -> list[Doc]:
        from mindforge_tui.memory.recall.documents import page_docs

        return page_docs(brain, brain.pages / name, project)

    return _of_folder(f"pages {brain.pages} {project}", brain.pages, read, problems)


def root_source(brain: Brain, project: str) -> Source:
    def read(file: str) -> list[Doc]:
        from mindforge_tui.memory.recall.documents import page_docs

        return page_docs(brain, brain.folder / file, project)

    files = [f"{brain.folder}/{slug}.md" for slug in ROOTS]
    return _of_files(f"roots {brain.folder} {project}", files, read)


def lesson_source(config: Config, problems: list[Problem]) -> Source:
    folder = config.folder / "lessons"

    def read(name: str) -> list[Doc]:
        from mindforge_tui.memory.recall.documents import lesson_docs

        return lesson_docs(folder / name, config.home)

    return _of_folder(f"lessons {folder} {config.home}", folder, read, problems)


def hazard_source(top: Path, files: Sequence[str], project: str) -> Source:
    def read(file: str) -> list[Doc]:
        from mindforge_tui.memory.recall.documents import hazard_docs

        return hazard_docs(top, file, project)

    return _of_files(f"hazards {top}", files, read)


def log_sources(config: Config) -> list[Source]:
    def read_sessions(file: str) -> list[Doc]:
        from mindforge_tui.memory.recall.documents import session_docs

        return session_docs(config, file)

    def read_drift(file: str) -> list[Doc]:
        from mindforge_tui.memory.recall.documents import drift_docs

        return drift_docs(config, file)

    return [
        _of_files("sessions.log", [config.state / "sessions.log"], read_sessions),
        _of_files("drift.log", [config.state / "drift.log"], read_drift),
    ]


def personal_sources(config: Config, problems: list[Problem]) -> list[Source]:
    return [
        _note_source(config),
        _memory_source(claude.memory_folder(config), "", problems),
        lesson_source(config, problems),
    ]


def memory_sources(config: Config, names: Sequence[str], problems: list[Problem]) -> list[Source]:
    """The assistant's folders for one project, under each name that it has had."""
    folders = dict.fromkeys(claude.project_memory_folder(config, Path(name)) for name in names)
    present = [folder for folder in folders if os.path.isdir(folder) and folder != claude.memory_folder(config)]
    return [_memory_source(folder, names[0], problems) for folder in present]


def _note_source(config: Config) -> Source:
    def read(file: str) -> list[Doc]:
        from mindforge_tui.memory.recall.documents import note_docs

        return note_docs(file, config.home)

    files = [config.folder / "notes.md", config.home / ".isonforge" / "global-memory.md"]
    return _of_files("notes", files, read)


def _memory_source(folder: Path, project: str, problems: list[Problem]) -> Source:
    def read(name: str) -> list[Doc]:
        from mindforge_tui.memory.recall.documents import memory_docs

        return memory_docs(folder / name, project)

    return _of_folder(f"memory {folder} {project}", folder, read, problems)


def _of_folder(name: str, folder: Path, read: Callable[[str], list[Doc]], problems: list[Problem]) -> Source:
    """`read` is given a file's name."""

    def stats() -> dict[str, int]:
        try:
            return stats_in(folder)
        except (FileNotFoundError, NotADirectoryError):
            return {}
        except OSError as error:
            problems.append(Problem(str(folder), f"was not searched: {cause(error)}"))
            return {}

    return Source(clean(name), stats, read)


def _of_files(name: str, paths: Sequence[Path | str], read: Callable[[str], list[Doc]]) -> Source:
    """`read` is given a file's path."""

    def stats() -> dict[str, int]:
        fingerprints = {str(path): fingerprint(path) for path in paths}
        return {path: sum(stat) for path, stat in fingerprints.items() if stat}

    return Source(clean(name), stats, read)

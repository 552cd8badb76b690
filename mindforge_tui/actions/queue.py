"""Changing a project's queue row. `queue set`, `wrap --next`, the wrap dialog and MCP all come here."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from mindforge_tui.base.errors import BadInput, Failure
from mindforge_tui.config.config import Config
from mindforge_tui.history.last_worked import last_worked
from mindforge_tui.projects.discover import Project, ProjectIndex, discover, queue_name
from mindforge_tui.projects.locate import is_repo, project_of, real
from mindforge_tui.projects.queue import QueueRow, read_queue, remove_row, save_row
from mindforge_tui.sessions.session import read_sessions
from mindforge_tui.storage.journal import Journal
from mindforge_tui.storage.writes import locked
from mindforge_tui.system.paths import expand, short
from mindforge_tui.text.text import one_line, some

_DEPENDENCY = r"no|(?:blocks|waits):.*\S.*"
_REF = r"-|#\d+|[\w.-]+/[\w.-]+#\d+|https://\S+"


class Cells(NamedTuple):
    """What to write in a row. None leaves a cell as it is."""

    next: str | None = None
    impact: str | None = None
    dependency: str | None = None
    ref: str | None = None


def set_row(config: Config, name: str, cells: Cells, *, by_assistant: bool) -> QueueRow:
    """Adds the row if there is none, and returns it as it was written. `.` is the current folder's project."""
    _check(cells)
    with locked(config.state):
        project = _the_project(config, name)
        row = project.row or new_row(config, project)
        if cells.next is not None:
            row = row.with_next(cells.next)
        row = row._replace(
            impact=cells.impact or row.impact,
            dependency=cells.dependency or row.dependency,
            ref=cells.ref or row.ref,
        )
        return save_row(config, row, by_assistant=by_assistant)


def drop_row(config: Config, name: str) -> QueueRow:
    with locked(config.state):
        project = _the_project(config, name)
        row = project.row or project.placeholder
        if row is None:
            raise BadInput(f"{project.name} has no queue row")
        remove_row(config, row)
    return row


def new_row(config: Config, project: Project) -> QueueRow:
    """With no task yet. It takes the place of the project's placeholder."""
    if project.placeholder:
        return project.placeholder._replace(next="", impact="3")
    name = project.name
    if project.repo and project.folder == project.repo:
        name = queue_name(config, project.repo)
    return QueueRow(name, impact="3", dependency="no", ref="-")


def names_a_project(config: Config, name: str) -> bool:
    return name == "." or bool(_known_projects(config).matching(name))


def _check(cells: Cells) -> None:
    if cells.next is not None and not one_line(cells.next):
        raise BadInput("a queue row needs its next task")
    if cells.impact is not None and not re.fullmatch("[1-5]", cells.impact):
        raise BadInput("the impact is a number from 1 to 5")
    if cells.dependency is not None and not re.fullmatch(_DEPENDENCY, cells.dependency, re.IGNORECASE):
        raise BadInput("the dependency is blocks:<what>, waits:<what> or no")
    if cells.ref is not None and not re.fullmatch(_REF, cells.ref):
        raise BadInput("the reference is #12, owner/repo#12, an issue's address, or -")


def _known_projects(config: Config) -> ProjectIndex:
    queue = read_queue(config)
    if queue.why_unreadable:
        raise Failure(f"queue.md cannot be read: {queue.why_unreadable}")
    with Journal(config.state, create=False) as journal:
        sessions = read_sessions(config, journal)
    worked_in = filter(is_repo, last_worked(config, sessions))
    return discover(config, queue, filter(None, [project_of(config.cwd), *worked_in]))


def _the_project(config: Config, name: str) -> Project:
    index = _known_projects(config)
    candidates = _candidates(config, index, name)
    if not candidates and name == ".":
        raise BadInput(f"{short(config.cwd, config.home)} is in no project; nothing was written")
    if not candidates:
        known = some(sorted({project.name for project in index.projects}, key=str.casefold), 12)
        raise BadInput(f"there is no project {name}; nothing was written. Known projects: {known or 'none'}")
    if len(candidates) > 1:
        meanings = " or ".join(_described(config, project) for project in candidates)
        raise BadInput(f"{name} could mean {meanings}; nothing was written")
    return candidates[0]


def _candidates(config: Config, index: ProjectIndex, name: str) -> list[Project]:
    if name == ".":
        return _at(index, config.existing_cwd())
    by_name = index.matching(name)
    if by_name or not name.strip():
        return by_name
    if name.startswith(("~", "./", "..")) or os.path.isabs(name):
        path = expand(name, config.home) if name.startswith("~") else config.cwd / name
        folders = [path]
    else:
        folders = [root / name for root in index.roots]
    existing = dict.fromkeys(real(folder) for folder in folders if os.path.isdir(folder))
    return [project for folder in existing for project in _of_folder(config, index, folder)]


def _at(index: ProjectIndex, folder: Path) -> list[Project]:
    """Several, if the project has several rows."""
    project = index.at(folder)
    if project is None:
        return []
    return [each for each in index.projects if each.folder == project.folder] or [project]


def _of_folder(config: Config, index: ProjectIndex, folder: Path) -> list[Project]:
    """A repository, a part of one, or a plain folder."""
    known = [project for project in index.projects if project.folder == folder]
    if known:
        return known
    if is_repo(folder):
        return _at(index, folder)
    for root in map(real, index.roots):
        if root in folder.parents:
            name = folder.relative_to(root).as_posix()
            if sum(os.path.isdir(each / name) for each in index.roots) == 1:
                return [Project(name, folder, repo=None)]
    return [Project(short(folder, config.home), folder, repo=None)]


def _described(config: Config, project: Project) -> str:
    if project.row:
        return f"{project.name} (queue.md line {project.row.line})"
    return short(project.folder or project.name, config.home)

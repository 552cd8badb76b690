"""What a project's own files say. Read for one project at a time, when it is opened."""

from typing import NamedTuple

from mindforge_tui.projects.discover import Project
from mindforge_tui.projects.todo import open_steps


class Papers(NamedTuple):
    open_steps: tuple[tuple[int, str], ...] = ()


def read_papers(project: Project) -> Papers:
    return Papers(tuple(open_steps(project.folder))) if project.folder else Papers()

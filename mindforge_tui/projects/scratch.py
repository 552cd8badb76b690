"""A scratch repository: something was tried there, and left."""

from collections.abc import Mapping
from pathlib import Path

from mindforge_tui.projects.discover import ProjectIndex
from mindforge_tui.projects.repo import Repo

_MOST_COMMITS = 2


def is_scratch(repo: Repo, index: ProjectIndex, last_sessions: Mapping[Path, float], since: float) -> bool:
    """No remote, a commit or two, no queue row, and no session from `since` on.

    `last_sessions` says when a session last ran in each repository.
    """
    if repo.refs.remotes or repo.refs.commits > _MOST_COMMITS:
        return False
    if any(project.row for project in index.projects if project.repo == repo.path):
        return False
    return last_sessions.get(repo.path, 0.0) < since

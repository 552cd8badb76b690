"""Which project's banner applies, and what it says."""

import os
from pathlib import Path
from typing import NamedTuple

from mindforge_tui.config.config import Config
from mindforge_tui.projects.active import has_banner, is_trusted, named_by, read_active
from mindforge_tui.projects.discover import Project, ProjectIndex
from mindforge_tui.projects.locate import locate, real
from mindforge_tui.projects.project_files import ProjectFiles, read_project_files
from mindforge_tui.projects.queue import Queue
from mindforge_tui.sessions.log import Log


class Banner(NamedTuple):
    folder: Path
    project_files: ProjectFiles | None  # None when the folder is gone, or has nothing to show
    gone: bool = False
    last_wrap_named: Path | None = None  # when that is another project


def banner_for(
    config: Config, queue: Queue, project_index: ProjectIndex, log: Log, *, in_session: bool, seconds: float = 0
) -> Banner | None:
    """A session inside a project gets that project's banner or none. The active project is for everywhere else."""
    checkout = locate(config.cwd)
    if checkout and checkout.top != config.home:
        folder = _nearest_with_banner(real(config.cwd), checkout.top)
        if folder:
            return banner_of(config, folder, queue, project_index, seconds)
        if in_session:
            return None
    active = read_active(config)
    if active is None:
        return None
    wrap = log.last_wrap()
    named = named_by(wrap.focus, project_index) if wrap else None
    banner = banner_of(config, active, queue, project_index, seconds)
    if named == real(active):
        return banner
    return banner._replace(last_wrap_named=named)


def own_banner(config: Config, here: Project, queue: Queue, index: ProjectIndex, seconds: float) -> Banner | None:
    """Never the active project's."""
    checkout = locate(config.cwd)
    top = checkout.top if checkout else here.folder
    folder = _nearest_with_banner(real(config.cwd), top) if top else None
    if folder is None:
        return None
    return banner_of(config, folder, queue, index, seconds)


def _nearest_with_banner(start: Path, top: Path) -> Path | None:
    for folder in (start, *start.parents):
        if folder.is_relative_to(top) and has_banner(folder):
            return folder
    return None


def banner_of(config: Config, folder: Path, queue: Queue, project_index: ProjectIndex, seconds: float = 0) -> Banner:
    if not has_banner(folder):
        return Banner(folder, None, gone=not os.path.isdir(folder))
    trusted = is_trusted(config, folder, queue, project_index)
    return Banner(folder, read_project_files(config, folder, trusted=trusted, hazards=False, seconds=seconds))

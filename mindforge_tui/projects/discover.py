"""Which projects there are: the roots, their repositories, and the folder of each queue row."""

import os
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from mindforge_tui.base.errors import cause
from mindforge_tui.config.config import Config
from mindforge_tui.projects.locate import checkout_at, is_repo, locate, project_of, real
from mindforge_tui.projects.queue import Queue, QueueRow
from mindforge_tui.projects.repo import Repo
from mindforge_tui.system.paths import expand, short
from mindforge_tui.text.text import one_line

USUAL_ROOTS = (
    *("code", "Code", "src", "dev", "Dev", "projects", "Projects", "repos", "Repos", "git", "work", "workspace"),
    *("Developer", "Development", "GitHub", "Documents/GitHub", "source/repos"),
)


class Project(NamedTuple):
    """A queue row, a repository, or (usually) both."""

    name: str
    folder: Path | None  # None when a queue name leads nowhere
    repo: Path | None
    within: str = ""  # the folder's path inside a monorepo
    row: QueueRow | None = None


class ProjectIndex(NamedTuple):
    roots: tuple[Path, ...]
    bad_roots: tuple[tuple[Path, str], ...]
    names: dict[Path, str]  # every repository, sorted by path
    in_roots: frozenset[Path]
    projects: tuple[Project, ...]  # the queue in its own order, then repositories without a row

    def name_of(self, repo: Path | None) -> str:
        return self.names.get(repo, one_line(repo.name)) if repo else ""

    def is_watched(self, repo: Repo) -> bool:
        """A clone of someone else's project is nobody's rot, until it gets a queue row or a commit."""
        return repo.is_the_persons or any(project.row for project in self.projects if project.repo == repo.path)

    def is_listed(self, repo: Path, names: frozenset[str]) -> bool:
        """Does a directive such as `@local` name this repository?"""
        queued = (project.name for project in self.projects if project.repo == repo)
        return bool(names) and not names.isdisjoint((repo.name, self.name_of(repo), *queued))

    def find(self, name: str) -> Project | None:
        """In any case: a whole name wins over the last part of a name or folder."""
        wanted = name.casefold().rstrip("/")
        for matches in (
            lambda project: project.name == name,
            lambda project: project.name.casefold() == wanted,
            lambda project: project.name.casefold().rpartition("/")[2] == wanted,
            lambda project: project.folder and project.folder.name.casefold() == wanted,
        ):
            if found := next(filter(matches, self.projects), None):
                return found
        repo = next((path for path, label in self.names.items() if label.casefold() == wanted), None)
        return Project(self.names[repo], repo, repo) if repo else None

    def at(self, folder: Path) -> Project | None:
        """The project that someone in this folder is working on."""
        checkout = locate(folder)
        if checkout is None:
            inside = (p for p in self.projects if p.folder and not p.repo and real(folder).is_relative_to(p.folder))
            return next(inside, None)
        here, repo = real(folder).relative_to(checkout.top), checkout.project
        around = [project for project in self.projects if project.repo == repo and here.is_relative_to(project.within)]
        return max(around, key=lambda project: len(project.within), default=Project(self.name_of(repo), repo, repo))


def discover(config: Config, queue: Queue, also: Iterable[Path] = ()) -> ProjectIndex:
    """`also` adds repositories outside the roots, such as those of open sessions."""
    roots, guessed = find_roots(config)
    in_roots: set[Path] = set()
    bad_roots = []
    for root in roots:
        try:
            in_roots.update(checkout_at(real(folder)).project for folder in _repos_under(root))
        except OSError as error:
            missing = isinstance(error, FileNotFoundError)
            bad_roots.append((root, "does not exist" if missing else f"cannot be read: {cause(error)}"))
    others = {path for path in (*also, project_of(config.cwd) if guessed else None) if path and os.path.isdir(path)}

    queued = [_queued(config, row, roots, others) for row in queue.rows]
    with_rows = {project.repo for project in queued if project.repo}
    names = _names(sorted(in_roots | others | with_rows))
    rest = [Project(name, path, path) for path, name in names.items() if path not in with_rows]
    return ProjectIndex(tuple(roots), tuple(bad_roots), names, frozenset(in_roots), (*queued, *rest))


def find_roots(config: Config) -> tuple[list[Path], bool]:
    """The roots, and whether they are a guess."""
    if config.settings.projects:
        return list(config.settings.projects), False
    if os.path.isdir(config.home / "Programs"):
        return [config.home / "Programs"], False
    # By inode, because `code` and `Code` are one folder on macOS and Windows.
    usual = [config.home / name for name in USUAL_ROOTS if os.path.isdir(config.home / name)]
    return list({root.stat().st_ino or root: root for root in usual}.values()), True


def queue_name(config: Config, repo: Path) -> str:
    """What to write in the queue so that the row leads to this repository from anywhere."""
    leads_here = _resolve(config, repo.name, find_roots(config)[0], ()) == repo
    return repo.name if leads_here else short(repo, config.home)


def _repos_under(root: Path) -> list[Path]:
    folders = [root, *(root / name for name in os.listdir(root) if not name.startswith("."))]
    return [folder for folder in folders if is_repo(folder)]


def _resolve(config: Config, name: str, roots: list[Path], others: Iterable[Path]) -> Path | None:
    if name.startswith("~") or os.path.isabs(name):
        candidates = [expand(name, config.home)]
    else:
        candidates = [root / name for root in roots]
        candidates += [repo for repo in (*roots, *others) if repo.name == name and is_repo(repo)]
    return next((real(folder) for folder in candidates if os.path.isdir(folder)), None)


def _queued(config: Config, row: QueueRow, roots: list[Path], others: Iterable[Path]) -> Project:
    folder = _resolve(config, row.project, roots, others)
    checkout = locate(folder) if folder else None
    if folder is None or checkout is None:
        return Project(row.project, folder, None, row=row)
    within = "" if folder == checkout.top else folder.relative_to(checkout.top).as_posix()
    return Project(row.project, folder, checkout.project, within, row)


def _names(repos: list[Path]) -> dict[Path, str]:
    """The folder's name, with as many parents as it takes to tell two of one name apart."""
    depth = dict.fromkeys(repos, 1)
    while True:
        names = {repo: "/".join(repo.parts[-depth[repo] :]) for repo in repos}
        uses = Counter(names.values())
        clashing = [repo for repo in repos if uses[names[repo]] > 1 and depth[repo] < len(repo.parts)]
        if not clashing:
            return {repo: one_line(name) for repo, name in names.items()}
        for repo in clashing:
            depth[repo] += 1

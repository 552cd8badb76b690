"""Which projects there are: the roots, their repositories, and the folder of each queue row."""

import os
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from mindforge_tui.base.errors import cause
from mindforge_tui.config.config import Config
from mindforge_tui.projects.locate import checkout_at, is_repo, locate, project_of, real
from mindforge_tui.projects.placeholders import is_placeholder
from mindforge_tui.projects.queue import Queue, QueueRow
from mindforge_tui.projects.repo import Repo
from mindforge_tui.system.files import children
from mindforge_tui.system.paths import expand, project_name, short
from mindforge_tui.text.text import one_line

USUAL_ROOTS = (
    *("code", "Code", "src", "dev", "Dev", "projects", "Projects", "repos", "Repos", "git", "work", "workspace"),
    *("Developer", "Development", "GitHub", "Documents/GitHub", "source/repos", "ghq"),
)


class Project(NamedTuple):
    """A queue row, a repository, or (usually) both."""

    name: str
    folder: Path | None  # None when a queue name leads nowhere
    repo: Path | None
    within: str = ""  # the folder's path inside a monorepo
    row: QueueRow | None = None
    placeholder: QueueRow | None = None  # a row of queue.md that nobody wrote


class ProjectIndex(NamedTuple):
    roots: tuple[Path, ...]
    bad_roots: tuple[tuple[Path, str], ...]
    names: dict[Path, str]  # every repository, sorted by path
    in_roots: frozenset[Path]
    projects: tuple[Project, ...]  # the queue in its own order, then repositories without a row

    def name_of(self, repo: Path | None) -> str:
        if repo is None:
            return ""
        return self.names.get(repo, one_line(project_name(repo)))

    def is_watched(self, repo: Repo) -> bool:
        """A clone of someone else's project is nobody's rot, until it gets a queue row or a commit."""
        return repo.is_the_persons or any(project.row for project in self._in_repo(repo.path))

    def is_listed(self, repo: Path, names: frozenset[str]) -> bool:
        """Does a directive such as `@local` name this repository?"""
        if not names:
            return False
        goes_by = [repo.name, project_name(repo), self.name_of(repo)]
        goes_by += [project.name for project in self._in_repo(repo)]
        return not names.isdisjoint(goes_by)

    def find(self, name: str) -> Project | None:
        return next(iter(self.matching(name)), None)

    def matching(self, name: str) -> list[Project]:
        """Those that fit best. In any case: a whole name wins over the last part of a name or folder."""
        wanted = name.casefold().rstrip("/")
        best_first: tuple[Callable[[Project], bool], ...] = (
            lambda project: project.name == name,
            lambda project: project.name.casefold() == wanted,
            lambda project: project.name.casefold().rpartition("/")[2] == wanted,
            lambda project: project.folder is not None and _is_called(project.folder, wanted),
        )
        for matches in best_first:
            found = list(filter(matches, self.projects))
            if found:
                return found
        named = [repo for repo, label in self.names.items() if label.casefold() == wanted]
        return [Project(self.names[repo], folder=repo, repo=repo) for repo in named]

    def at(self, folder: Path) -> Project | None:
        """The project that someone in this folder is working on."""
        checkout = locate(folder)
        if checkout is None:
            return self._plain_folder_around(folder)
        repo = checkout.project
        here = real(folder).relative_to(checkout.top)
        around = [project for project in self._in_repo(repo) if here.is_relative_to(project.within)]
        if not around:
            return Project(self.name_of(repo), folder=repo, repo=repo)
        return max(around, key=lambda project: len(project.within))

    def _in_repo(self, repo: Path) -> list[Project]:
        return [project for project in self.projects if project.repo == repo]

    def _plain_folder_around(self, folder: Path) -> Project | None:
        for project in self.projects:
            if project.folder and not project.repo and real(folder).is_relative_to(project.folder):
                return project
        return None


def discover(config: Config, queue: Queue, also: Iterable[Path] = ()) -> ProjectIndex:
    """`also` adds repositories outside the roots, such as those of open sessions."""
    roots, guessed = find_roots(config)
    in_roots, bad_roots = repos_under(roots)
    wanted: list[Path | None] = list(also)
    if guessed:
        wanted.append(project_of(config.cwd))
    others = {path for path in wanted if path and os.path.isdir(path)}

    known = dict.fromkeys([*others, *sorted(in_roots)])
    queued = []
    placeholders = {}
    for row in queue.rows:
        project = _project_of_row(config, row, roots, known)
        if not is_placeholder(queue, row, project.repo, config.trust):
            queued.append(project)
        elif project.repo:
            placeholders[project.repo] = row._replace(is_placeholder=True)
    with_rows = {project.repo for project in queued if project.repo}
    names = _distinct_names(sorted(in_roots | others | with_rows | placeholders.keys()))
    without_rows = [
        Project(name, folder=path, repo=path, placeholder=placeholders.get(path))
        for path, name in names.items()
        if path not in with_rows
    ]
    return ProjectIndex(
        roots=tuple(roots),
        bad_roots=tuple(bad_roots),
        names=names,
        in_roots=frozenset(in_roots),
        projects=(*queued, *without_rows),
    )


def repos_under(roots: list[Path]) -> tuple[set[Path], list[tuple[Path, str]]]:
    """And the roots that could not be listed, each with why."""
    repos: set[Path] = set()
    bad_roots = []
    for root in roots:
        try:
            repos.update(map(_project_at, _repos_under(real(root))))
        except FileNotFoundError:
            bad_roots.append((root, "does not exist"))
        except OSError as error:
            bad_roots.append((root, f"cannot be read: {cause(error)}"))
    return repos, bad_roots


def find_roots(config: Config) -> tuple[list[Path], bool]:
    """The roots, and whether they are a guess."""
    if config.settings.projects:
        return list(config.settings.projects), False
    if os.path.isdir(config.home / "Programs"):
        return [config.home / "Programs"], False
    usual = [config.home / name for name in USUAL_ROOTS if os.path.isdir(config.home / name)]
    # `code` and `Code` are one folder on macOS and Windows.
    by_inode = {root.stat().st_ino or root: root for root in usual}
    return list(by_inode.values()), True


def queue_name(config: Config, repo: Path) -> str:
    """What to write in the queue so that the row leads to this repository from anywhere."""
    roots, _ = find_roots(config)
    if _folder_named(config, project_name(repo), roots, others=()) == repo:
        return project_name(repo)
    return short(repo, config.home)


def repos_in(folder: Path) -> list[Path]:
    """That folder if it is a repository. If it is named for a host, as `ghq` does it, those in its owners' folders."""
    if is_repo(folder):
        return [folder]
    bare = _bare_with_worktrees(folder)
    if bare:
        return [bare]
    if re.fullmatch(r"[a-z0-9-]+(\.[a-z0-9-]+)*\.[a-z]{2,}", folder.name):
        return [real(repo) for owner in children(folder) for repo in children(owner) if is_repo(repo)]
    return []


def _bare_with_worktrees(folder: Path) -> Path | None:
    for bare in (folder, folder / ".bare"):
        if os.path.isdir(f"{bare}/worktrees") and os.path.isfile(f"{bare}/HEAD"):
            return bare
    return None


def _repos_under(root: Path) -> list[Path]:
    folders = [root, *(root / name for name in os.listdir(root) if not name.startswith("."))]
    return [repo for folder in folders for repo in repos_in(folder)]


def _project_at(folder: Path) -> Path:
    is_plain = os.path.isdir(f"{folder}/.git") and not os.path.islink(folder)
    return folder if is_plain else checkout_at(real(folder)).project


def _is_called(folder: Path, wanted: str) -> bool:
    return wanted in (folder.name.casefold(), project_name(folder).casefold())


def _folder_named(config: Config, name: str, roots: list[Path], others: Iterable[Path]) -> Path | None:
    for folder in _candidates(config, name, roots, others):
        if is_repo(folder):
            return real(folder)
        if os.path.isdir(folder):
            return real(_bare_with_worktrees(folder) or folder)
    return None


def _candidates(config: Config, name: str, roots: list[Path], others: Iterable[Path]) -> Iterator[Path]:
    if name.startswith("~") or os.path.isabs(name):
        yield expand(name, config.home)
        return
    yield from (root / name for root in roots)
    yield from (root for root in roots if root.name == name and is_repo(root))
    yield from (repo for repo in others if project_name(repo) == name)


def _project_of_row(config: Config, row: QueueRow, roots: list[Path], known: Collection[Path]) -> Project:
    usual = roots[0] / row.project if roots else None
    if usual in known:  # as most rows are: this spares looking at the disk
        return Project(row.project, usual, repo=usual, row=row)
    folder = _folder_named(config, row.project, roots, known)
    project = Project(row.project, folder, repo=None, row=row)
    if folder is None:
        return project
    if _bare_with_worktrees(folder) == folder:
        return project._replace(repo=folder)
    checkout = locate(folder)
    if checkout is None:
        return project
    if folder == checkout.top:
        return project._replace(repo=checkout.project)
    return project._replace(repo=checkout.project, within=folder.relative_to(checkout.top).as_posix())


def _name_with_parents(repo: Path, depth: int) -> str:
    if depth == 1:
        return project_name(repo)
    return "/".join(repo.parts[-depth:])


def _distinct_names(repos: list[Path]) -> dict[Path, str]:
    """The folder's name, with as many parents as it takes to tell two of one name apart."""
    depth = dict.fromkeys(repos, 1)
    while True:
        names = {repo: _name_with_parents(repo, depth[repo]) for repo in repos}
        uses = Counter(names.values())
        clashing = [repo for repo in repos if uses[names[repo]] > 1 and depth[repo] < len(repo.parts)]
        if not clashing:
            return {repo: one_line(name) for repo, name in names.items()}
        for repo in clashing:
            depth[repo] += 1

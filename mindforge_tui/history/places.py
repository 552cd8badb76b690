"""Which project a past session's folder belongs to, even after its worktree is gone."""

import hashlib
import os
import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from mindforge_tui.config.config import Config
from mindforge_tui.projects.locate import checkout_at, is_repo, locate, real
from mindforge_tui.sessions.capturing import is_captured
from mindforge_tui.system.files import children, repo_top, text_or_empty
from mindforge_tui.system.paths import project_name
from mindforge_tui.text.text import one_line

# Folders that hold worktrees: `.claude/worktrees`, `shop.worktrees`, `shop__worktrees`, `workspaces`.
_HOLDS_WORKTREES = r"(?i)(?:^|[._-])(?:work_?trees?|workspaces|wt|trees)$"
_MOST_NEIGHBOURS = 500


class Place(NamedTuple):
    project: str = ""
    top: str = ""  # of its working tree, as the session spelled it
    is_certain: bool = True  # or else its folder is gone, and belongs to no project that we know so far

    def inside(self, path: str) -> str:
        """From the top of the working tree, if it is in there."""
        for top in filter(None, (self.top, self.project)):
            if path == top or path.startswith(top + os.sep):
                return path[len(top) + 1 :].replace(os.sep, "/")
        return path


class Places:
    def __init__(self, config: Config, remembered: Mapping[str, str], known: set[Path]) -> None:
        """`remembered` has the project of each folder that was seen while it was there."""
        self._config = config
        self._remembered = remembered
        self._known = known
        self._places: dict[str, Place] = {}
        self._tried: set[tuple[str, str, str, int]] = set()
        self._kept: dict[str, bool] = {}
        self._configs: dict[Path | None, Config] = {}
        self._repos: dict[Path, list[Path]] = {}

    def of(self, folder: str, branch: str = "", remote: str = "") -> Place:
        if not folder or not os.path.isabs(folder):
            return Place(one_line(folder), folder)
        if folder not in self._places or not self._places[folder].is_certain:
            clues = (folder, branch, remote, len(self._known))
            if clues not in self._tried:
                self._tried.add(clues)
                place = self._on_disk(folder) or self._of_gone(folder, branch, remote)
                self._places[folder] = place._replace(project=one_line(place.project))
        return self._places[folder]

    def may_keep(self, folder: str) -> bool:
        """By `capture` and `capture_off`, as they are set for that folder and for its project."""
        settings = self._config.settings
        if not folder:
            return settings.capture and not settings.capture_off
        if folder not in self._kept:
            folders = {Path(folder), Path(self.of(folder).project)}
            self._kept[folder] = all(is_captured(self._config_at(each), each) for each in folders)
        return self._kept[folder]

    def folder_with_hash(self, sha256: str) -> str:
        """Empty unless it is a folder that we know, or lies directly in one."""
        return self._by_hash.get(sha256, "")

    @cached_property
    def _by_hash(self) -> dict[str, str]:
        folders = {self._config.cwd, self._config.home, *self._known, *map(Path, self._remembered)}
        folders.update([inner for folder in folders for inner in children(folder)[:500]])
        return {hashlib.sha256(bytes(folder)).hexdigest(): str(folder) for folder in folders}

    def _config_at(self, folder: Path) -> Config:
        existing = next((above for above in (folder, *folder.parents) if os.path.isdir(above)), self._config.home)
        top = repo_top(existing)
        if top not in self._configs:
            self._configs[top] = self._config.at(existing)
        return self._configs[top]

    def _on_disk(self, folder: str) -> Place | None:
        if not os.path.isdir(folder):
            return None
        checkout = locate(Path(folder))
        if not checkout:
            return Place(os.path.realpath(folder), folder)
        self._known.add(checkout.project)
        depth = len(Path(os.path.realpath(folder)).relative_to(checkout.top).parts)
        return Place(str(checkout.project), str(Path(folder).parents[depth - 1]) if depth else folder)

    def _of_gone(self, folder: str, branch: str, remote: str) -> Place:
        path = Path(folder)
        gone = [above for above in (path, *path.parents) if not os.path.isdir(above)]
        if gone[-1] == gone[-1].parent:  # a drive that is not there
            return Place(folder, folder)
        around = locate(gone[-1].parent)
        if around and not self._config.home.is_relative_to(around.top):
            return Place(str(around.project), str(_worktree_in(path, around.top) or around.top))
        if folder in self._remembered:
            return Place(self._remembered[folder], str(_worktree_in(path, Path(path.anchor)) or path))
        for top in gone:
            for project in self._candidates(top):
                if _had_worktree(project, top, branch, remote):
                    return Place(str(project), str(top))
        return Place(folder, folder, is_certain=False)

    def _candidates(self, top: Path) -> Iterator[Path]:
        """Those with the longest names first, as `shop-api-fix` is rather `shop-api`'s than `shop`'s."""
        beside = {folder for above in (top.parent, top.parent.parent) for folder in self._repos_in(above)}
        yield from sorted(self._known | beside, key=lambda project: (-len(project.name), project))

    def _repos_in(self, folder: Path) -> list[Path]:
        if folder not in self._repos:
            repos = filter(is_repo, children(folder)[:_MOST_NEIGHBOURS])
            self._repos[folder] = [checkout_at(real(repo)).project for repo in repos]
        return self._repos[folder]


def _worktree_in(path: Path, top: Path) -> Path | None:
    """The folder just below one that holds worktrees."""
    for above in (path, *path.parents):
        if above.parent.is_relative_to(top) and above.parent != top and re.search(_HOLDS_WORKTREES, above.parent.name):
            return above
    return None


def _had_worktree(project: Path, top: Path, branch: str, remote: str) -> bool:
    git_dir = checkout_at(project).common
    if text_or_empty(git_dir / "worktrees" / top.name / "gitdir").strip() == str(top / ".git"):
        return True  # it was deleted, and git has not pruned it yet
    if remote and f"url = {remote}\n" in text_or_empty(git_dir / "config"):
        return True
    name = project_name(project)
    if project.name == ".bare" and top.parent == project.parent:
        return True
    holder = top.parent.name
    if re.search(_HOLDS_WORKTREES, holder):
        is_named_for_it = re.sub(_HOLDS_WORKTREES, "", holder).rstrip("._-") == name or _extends(top.name, name)
        if is_named_for_it or (branch and _knows_branch(git_dir, branch)):
            return True
    if name in (holder, top.name) and re.search(_HOLDS_WORKTREES, top.parent.parent.name):
        return True  # `worktrees/shop/fix`, and Codex's `worktrees/1a2b/shop`
    if top.parent != project.parent or not branch or branch in ("main", "master", "HEAD"):
        return False
    # A deleted repository that was only named alike would have been on its own trunk.
    return _extends(top.name, name) or _knows_branch(git_dir, branch)


def _extends(folder: str, project: str) -> bool:
    return folder.startswith((f"{project}-", f"{project}_", f"{project}."))


def _knows_branch(git_dir: Path, branch: str) -> bool:
    if branch in ("main", "master", "develop", "dev", "HEAD"):
        return False
    files = (git_dir / "refs/heads" / branch, git_dir / "refs/remotes/origin" / branch)
    return any(map(os.path.isfile, files)) or f"/{branch}\n" in text_or_empty(git_dir / "packed-refs")

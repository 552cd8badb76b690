"""Where a project's brain is."""

import json
import os
from pathlib import Path
from typing import NamedTuple

from mindforge_tui.base.errors import Failure
from mindforge_tui.config.trust import Trust, lies_inside
from mindforge_tui.system.files import read_text, repo_top

PREFERENCES = ".mindmux/preferences.json"
UNWRITTEN = "_Not written yet."
# Each root page's title and role.
ROOTS = {
    "background": ("Project background", "project background"),
    "architecture": ("System architecture", "system architecture"),
    "flow": ("Key flows", "key flows"),
    "mindmap": ("Feature mindmap", "feature mindmap"),
    "stack": ("Tech stack", "tech-stack choices"),
    "roadmap": ("Roadmap", "milestones"),
}


class Brain(NamedTuple):
    project: Path
    folder: Path
    redirected: bool = False

    @property
    def pages(self) -> Path:
        return self.folder / "pages"

    @property
    def populated(self) -> bool:
        try:
            with os.scandir(self.pages) as entries:
                if any(entry.name.endswith(".md") for entry in entries):
                    return True
        except OSError:
            pass
        return any(os.path.lexists(f"{self.folder}/{slug}.md") for slug in ROOTS)

    def holds(self, path: Path) -> bool:
        """False for a link that leads out: a clone must not get your other files read, or written."""
        return lies_inside(path, self.folder)


def find_brain(folder: Path, trust: Trust) -> Brain:
    """The nearest one within the repository, or else where one would be made.

    Raises Failure for bad preferences, and for a brain outside a project that is not trusted.
    """
    brain = _nearest(folder)
    if brain.redirected or os.path.islink(brain.folder):
        trust.must_reach(brain.folder, brain.project)
    return brain


def _nearest(folder: Path) -> Brain:
    top = repo_top(folder)
    for project in (folder, *folder.parents):
        brain = _brain_of(project)
        if project == top or _is_there(brain):
            return brain
    return _brain_of(folder)


def _is_there(brain: Brain) -> bool:
    """A folder of source code may be called brain too."""
    if brain.redirected:
        return True
    if not os.path.isdir(brain.folder):
        return False
    return os.path.isdir(brain.pages) or brain.populated


def _brain_of(project: Path) -> Brain:
    root = _preferred_root(project / PREFERENCES)
    if root:
        return Brain(project, Path(os.path.normpath(project / root)), redirected=True)
    return Brain(project, project / "brain")


def _preferred_root(path: Path) -> str:
    """The preferences' `brainRoot`. Empty if they name none."""
    text = read_text(path)
    if text is None:
        return ""
    try:
        if not isinstance(text, str):
            raise ValueError(text.why)
        preferences = json.loads(text.strip() or "{}")
    except (ValueError, RecursionError) as error:
        raise Failure(f"{path} cannot be read, so the brain's place is unknown: {error}") from None
    root = preferences.get("brainRoot") if isinstance(preferences, dict) else None
    if isinstance(root, str) and "\0" not in root:
        return root.strip()
    return ""

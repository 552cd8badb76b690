"""Whether a path that a repository names lies inside it, and whether the person trusts that repository."""

import os
from pathlib import Path
from typing import Literal

from mindforge_tui.base.errors import Failure
from mindforge_tui.base.problem import Unreadable
from mindforge_tui.system.files import holds_git, read_text, repo_top, text_or_empty
from mindforge_tui.system.paths import expand
from mindforge_tui.text.text import content_lines, one_line

Said = Literal["yes", "no", "unasked"]


def lies_inside(path: Path | str, top: Path | str) -> bool:
    """Once every link is followed. `.git` counts as outside: a remote's address may hold a password."""
    real = Path(os.path.realpath(path))
    real_top = os.path.realpath(top)
    if not real.is_relative_to(real_top):
        return False
    return ".git" not in map(str.lower, real.relative_to(real_top).parts)


class Trust:
    def __init__(self, file: Path, home: Path) -> None:
        self.file = file  # the person's answers
        self.home = home

    def may_reach(self, path: Path, project: Path) -> bool:
        """May this path, which the project names or links to, be read and written?"""
        if self.home.is_relative_to(project):
            return True
        top = repo_top(project)
        if top is None or self.home.is_relative_to(top):  # a home kept in git is no project
            top = project
        return lies_inside(path, top) or self.said_of(project, top) == "yes"

    def why_not(self, path: Path, project: Path) -> str:
        """Goes on from the path's name. Empty if it may be reached."""
        if self.may_reach(path, project):
            return ""
        import shlex

        command = f"mindforge active {shlex.quote(one_line(str(project)))}"
        return f"leads outside its project; to trust that project, run `{command}` in your own terminal"

    def must_reach(self, path: Path, project: Path) -> None:
        why = self.why_not(path, project)
        if why:
            raise Failure(f"{path} {why}")

    def said_of(self, *folders: Path) -> Said:
        """What was said of a project holds in its worktrees. A no wins, and so does a list that cannot be read."""
        text = read_text(self.file)
        if isinstance(text, Unreadable):
            return "no"
        places = {place for folder in folders for place in same_places(folder)}
        words = {word for folder, word in self._answers_in(text or "") if folder in places}
        if words - {"yes", "unasked"}:
            return "no"
        return "yes" if "yes" in words else "unasked"

    def answered(self) -> set[Path]:
        return {folder for folder, _ in self._answers_in(text_or_empty(self.file))}

    def answer_in(self, line: str) -> tuple[Path | None, str]:
        """The folder and the word. A comment, or a line without both, has no folder."""
        fields = line.split(None, 1)
        if len(fields) < 2 or fields[0].startswith("#"):
            return None, ""
        word, path = fields
        return Path(os.path.realpath(expand(path, self.home))), word.lower()

    def _answers_in(self, text: str) -> list[tuple[Path, str]]:
        answers = (self.answer_in(line) for _, line in content_lines(text))
        return [(folder, word) for folder, word in answers if folder]


def trust_in(state: Path, home: Path) -> Trust:
    return Trust(state / "trusted.txt", home)


def same_places(folder: Path) -> set[Path]:
    """The folder and, if it is in a worktree, its like in the main repository."""
    real = Path(os.path.realpath(folder))
    top = repo_top(real)
    main = _main_of(top) if top else None
    if top is None or main is None:
        return {real}
    return {real, main / real.relative_to(top)}


def _main_of(top: Path) -> Path | None:
    """An archive's `.git` file can name any repository, so that repository has to name this worktree too."""
    link = text_or_empty(top / ".git").strip()
    if not link.startswith("gitdir:"):
        return None
    git_dir = Path(os.path.realpath(top / link.removeprefix("gitdir:").strip()))
    named_back = text_or_empty(git_dir / "gitdir").strip()
    if git_dir.parent.name != "worktrees" or os.path.realpath(git_dir / named_back) != str(top / ".git"):
        return None
    common = git_dir.parent.parent
    if common.name in (".git", ".bare") and holds_git(common.parent):
        return common.parent
    return common

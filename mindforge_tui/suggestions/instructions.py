"""The instruction files that the person's assistants are given, and since when a line has stood in one."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from mindforge_tui.assistants.instruction_files import L2_NAMES, existing, with_imports
from mindforge_tui.assistants.registry import all_assistants
from mindforge_tui.config.config import Config
from mindforge_tui.config.trust import lies_inside
from mindforge_tui.history.past_sessions import PastSession
from mindforge_tui.projects.locate import locate

_UNCOMMITTED = "0" * 40


class Age(NamedTuple):
    since: float
    by_git: bool  # or else it is when the file was last saved, and the lines may be older


def global_files(config: Config) -> list[Path]:
    files = [client.global_file(config) for client in all_assistants()]
    return with_imports([file for file in files if os.path.isfile(file)], config.home)


def project_files(config: Config, project: str) -> list[Path]:
    """A repo's imports and links are followed only inside it."""
    files = existing([Path(project)], *L2_NAMES, ".claude/CLAUDE.md", "CLAUDE.local.md") if project else []
    return [file for file in with_imports(files, config.home) if lies_inside(file, project)]


def given_to(sessions: Sequence[PastSession], files: list[Path]) -> list[Path]:
    """Without a GEMINI.md that none of them loaded. Such a file is often a stale copy."""
    if any(session.assistant == "gemini" for session in sessions):
        return files
    return [file for file in files if file.name != "GEMINI.md"]


def age_of(config: Config, file: Path, lines: Sequence[int]) -> Age:
    """Of the newest of these lines."""
    from mindforge_tui.projects.git import Git, GitFailed

    real = Path(os.path.realpath(file))
    try:
        saved = Age(real.stat().st_mtime, by_git=False)
    except OSError:
        return Age(config.now(), by_git=False)
    checkout = locate(real.parent)
    if not checkout:
        return saved
    ranges = [f"-L{line},{line}" for line in lines]
    try:
        git = Git(checkout.top, config.settings.git_timeout)
        blamed = git.run("blame", "--porcelain", "--no-textconv", "-w", "-M", *ranges, "--", str(real))
    except GitFailed:
        return saved
    times = re.findall(r"(?m)^committer-time (\d+)$", blamed)
    if not times or re.search(f"(?m)^{_UNCOMMITTED}", blamed):
        return saved
    return Age(max(map(float, times)), by_git=True)

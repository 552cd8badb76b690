"""Guards that the person has told to rest for a while. Each is a line of `paused.txt`: until when, and its file."""

from pathlib import Path

from mindforge_tui.config.config import Config
from mindforge_tui.projects.locate import is_repo, linked_worktrees, locate
from mindforge_tui.system.files import text_or_empty
from mindforge_tui.text.text import content_lines


def pauses_file(config: Config) -> Path:
    return config.state / "paused.txt"


def paused_until(config: Config) -> dict[str, float]:
    """By the rule's file, in each working tree."""
    return {copy: until for file, until in paused_as_written(config).items() for copy in in_every_tree(file)}


def paused_as_written(config: Config) -> dict[str, float]:
    """A line that cannot be read pauses nothing."""
    pauses = {}
    for _, line in content_lines(text_or_empty(pauses_file(config))):
        until, _, file = line.partition("\t")
        if until.isascii() and until.isdigit() and len(until) < 12 and int(until) > config.now():
            pauses[file.strip()] = float(until)
    return pauses


def in_every_tree(file: str) -> list[str]:
    """A project's rule has a file in each working tree. The main one's comes first."""
    checkout = locate(Path(Path(file).as_posix().partition("/.mindforge/rules/")[0].partition("/.claude/rules/")[0]))
    if not checkout or not Path(file).is_relative_to(checkout.top):
        return [file]
    tops = [worktree.top for worktree in linked_worktrees(checkout)]
    if is_repo(checkout.project):
        tops.insert(0, checkout.project)
    inside = Path(file).relative_to(checkout.top)
    return list(dict.fromkeys([*(str(top / inside) for top in tops), file]))

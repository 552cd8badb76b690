"""The tasks that release 0.3.0's `init` made up. Until someone edits such a row, it is nobody's."""

import re
from pathlib import Path

from mindforge_tui.config.trust import Trust
from mindforge_tui.projects.locate import checkout_at
from mindforge_tui.projects.queue import Queue, QueueRow
from mindforge_tui.projects.todo import read_todo
from mindforge_tui.system.files import text_or_empty
from mindforge_tui.text.text import cut, one_line

_FROM_A_COMMIT = "go on from:"
_LONGEST_TASK = 100


def is_placeholder(queue: Queue, row: QueueRow, repo: Path | None, trust: Trust) -> bool:
    """It named a repo's last commit, with impact 2, or copied its first open step, with impact 3."""
    if row.project not in queue.from_init or (row.dependency, row.ref) != ("no", "-"):
        return False
    if row.impact == "2" and row.next.startswith(_FROM_A_COMMIT):
        return repo is None or not _has_words_added(row.next, repo)
    if row.impact == "3" and repo:
        return any(row.next == cut(step.text, _LONGEST_TASK) for step in read_todo(repo, trust).steps)
    return False


def _has_words_added(task: str, repo: Path) -> bool:
    """Does it go on after the subject of a commit? The reflog tells, without a git process."""
    reflog = text_or_empty(checkout_at(repo).common / "logs" / "HEAD")
    subjects = re.findall(r"\tcommit[^:\n]*: (.+)", reflog)
    as_written = {cut(f"{_FROM_A_COMMIT} {one_line(subject)}", _LONGEST_TASK) for subject in subjects}
    return task not in as_written and task.startswith(tuple(as_written))

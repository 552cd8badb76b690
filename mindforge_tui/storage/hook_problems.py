"""A hook must stay silent, so its failures wait here for the dashboard. Plain files: the journal may be what failed."""

import os
from contextlib import suppress
from pathlib import Path

from mindforge_tui.base.problem import Problem
from mindforge_tui.system import clock
from mindforge_tui.system.files import children, modified, text_or_empty
from mindforge_tui.text.text import one_line

HOOK_PREFIX = "hook "

_SHOWN_FOR = 2 * clock.DAY


def hook_problems_folder(state: Path) -> Path:
    return state / "mindforge-faults"


def note_outcome(state: Path, hook: str, problem: str) -> None:
    """The next run of the same hook that goes well takes the problem away."""
    path = hook_problems_folder(state) / hook
    with suppress(OSError):
        if problem:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(one_line(problem)[:1000], encoding="utf-8")
        else:
            os.unlink(path)


def read_hook_problems(state: Path, now: float) -> list[Problem]:
    problems = []
    for path in children(hook_problems_folder(state)):
        written = modified(path) or 0
        if now - written < _SHOWN_FOR:
            problems.append(Problem(HOOK_PREFIX + path.name, f"{text_or_empty(path)} (at {clock.stamp(written)})"))
    return problems

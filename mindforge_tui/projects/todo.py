"""A project's TODO.md: its title, and its steps in stages."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from mindforge_tui.config.trust import Trust
from mindforge_tui.system.files import text_or_empty
from mindforge_tui.text.markdown import markdown_lines
from mindforge_tui.text.text import one_line

_STEP = r"\s*(?:[-*+]|\d+[.)]) +\[([ xX])\]\s*(.*)"


class TodoStep(NamedTuple):
    line: int
    text: str
    done: bool
    stage: str


class Todo(NamedTuple):
    title: str = ""
    steps: tuple[TodoStep, ...] = ()
    not_read: str = ""  # and why

    @property
    def open_steps(self) -> list[TodoStep]:
        return [step for step in self.steps if not step.done]

    @property
    def stages(self) -> dict[str, list[TodoStep]]:
        stages: dict[str, list[TodoStep]] = {}
        for step in self.steps:
            stages.setdefault(step.stage, []).append(step)
        return stages


def read_todo(folder: Path, trust: Trust) -> Todo:
    path = folder / "TODO.md"
    why_not = trust.why_not(path, folder) if os.path.islink(path) else ""
    if why_not:
        return Todo(not_read=f"TODO.md was not read: it {why_not}")
    return _parsed(text_or_empty(path))


def _parsed(text: str) -> Todo:
    title = ""
    stage = "Now"
    steps = []
    for line in markdown_lines(text):
        if line.fence is not None:
            continue
        step = re.match(_STEP, line.text)
        if line.text.startswith("# "):
            title = title or one_line(line.text.removeprefix("# "))
        elif line.text.startswith("## "):
            stage = one_line(line.text.removeprefix("## "))
        elif step:
            tick, words = step.groups()
            steps.append(TodoStep(line.number, one_line(words), done=tick != " ", stage=stage))
    return Todo(title, tuple(steps))

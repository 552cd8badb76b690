"""A project's TODO.md: its title, and its steps in stages."""

import re
from pathlib import Path
from typing import NamedTuple

from mindforge_tui.system.files import text_or_empty
from mindforge_tui.text.markdown import markdown_lines
from mindforge_tui.text.text import one_line

_STEP = re.compile(r"\s*(?:[-*+]|\d+[.)]) +\[([ xX])\]\s*(.*)")


class TodoStep(NamedTuple):
    line: int
    text: str
    done: bool
    stage: str


class Todo(NamedTuple):
    title: str = ""
    steps: tuple[TodoStep, ...] = ()

    @property
    def open_steps(self) -> list[TodoStep]:
        return [step for step in self.steps if not step.done]

    @property
    def stages(self) -> dict[str, list[TodoStep]]:
        stages: dict[str, list[TodoStep]] = {}
        for step in self.steps:
            stages.setdefault(step.stage, []).append(step)
        return stages


def read_todo(folder: Path) -> Todo:
    title = ""
    stage = "Now"
    steps = []
    for number, line, fence, _ in markdown_lines(text_or_empty(folder / "TODO.md")):
        if fence is not None:
            continue
        if line.startswith("# "):
            title = title or one_line(line[2:])
        elif line.startswith("## "):
            stage = one_line(line[3:])
        elif match := _STEP.match(line):
            steps.append(TodoStep(number, one_line(match[2]), match[1] != " ", stage))
    return Todo(title, tuple(steps))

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
    for line in markdown_lines(text_or_empty(folder / "TODO.md")):
        if line.fence is not None:
            continue
        step = _STEP.match(line.text)
        if line.text.startswith("# "):
            title = title or one_line(line.text.removeprefix("# "))
        elif line.text.startswith("## "):
            stage = one_line(line.text.removeprefix("## "))
        elif step:
            tick, text = step.groups()
            steps.append(TodoStep(line.number, one_line(text), done=tick != " ", stage=stage))
    return Todo(title, tuple(steps))

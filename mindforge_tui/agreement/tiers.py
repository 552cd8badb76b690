"""What the person has told their assistants to hold to: L0, L1, standing orders, scope and the day's nudge."""

import time
from pathlib import Path
from typing import NamedTuple

from mindforge_tui.assistants import claude
from mindforge_tui.base.config import Config
from mindforge_tui.base.files import children, content_lines, read_text, split_lines
from mindforge_tui.base.text import one_line
from mindforge_tui.base.verdict import Problem, Unreadable

L0_BUDGET = 60
LISTS = ("always.txt", "persona.txt", "rules.txt")


class Agreement(NamedTuple):
    l0_file: Path
    l0_lines: int | Unreadable | None
    l1_files: tuple[Path, ...]
    orders: tuple[str, ...]
    scope: str
    nudge: str
    problems: tuple[Problem, ...]


def read_agreement(config: Config) -> Agreement:
    problems = []

    def lines_of(name: str) -> list[str]:
        text = read_text(config.state / name)
        if isinstance(text, Unreadable):
            problems.append(Problem(str(config.state / name), f"cannot be read: {text.why}"))
            return []
        return [one_line(line) for _, line in content_lines(text or "")]

    orders, persona, nudges = map(lines_of, LISTS)
    l0_file = claude.own_file(config, "CLAUDE.md")
    l0 = read_text(l0_file)
    return Agreement(
        l0_file=l0_file,
        l0_lines=len(split_lines(l0)) if isinstance(l0, str) else l0,
        l1_files=tuple(children(claude.own_file(config, "rules"), ".md")),
        orders=tuple(orders),
        scope=persona[0] if persona else "",
        nudge=nudges[time.localtime(config.now()).tm_yday % len(nudges)] if nudges else "",
        problems=tuple(problems),
    )

"""The agreement as a whole, for the brief and the dashboard: each tier's files, and how full they are."""

import re
import time
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from mindforge_tui.assistants.clients.claude import CLAUDE
from mindforge_tui.assistants.instruction_files import L2_NAMES, existing
from mindforge_tui.assistants.registry import assistant, assistants_in_use
from mindforge_tui.base.problem import Problem, Unreadable
from mindforge_tui.config.config import Config
from mindforge_tui.rules.pauses import paused_until
from mindforge_tui.rules.phrases import Phrases
from mindforge_tui.rules.places import places_of, unknown_projects
from mindforge_tui.rules.rule import Rule
from mindforge_tui.rules.rules import holds_in, personal_rules, project_rules
from mindforge_tui.rules.weakened import weakened_guards
from mindforge_tui.system.files import read_text
from mindforge_tui.text.text import content_lines, one_line, split_lines

L0_BUDGET = 60
L1_BUDGET = 100
L2_BUDGET = 80
LISTS = ("always.txt", "persona.txt", "rules.txt")


class InstructionFile(NamedTuple):
    path: Path
    lines: int | Unreadable | None  # None when there is no such file
    names_paths: bool = False  # so `rules split` may find something to move


class Agreement(NamedTuple):
    l0: tuple[InstructionFile, ...]  # never empty
    l2: tuple[InstructionFile, ...]
    rules: tuple[Rule, ...]
    orders: tuple[str, ...]
    orders_file: Path
    scope: str
    nudge: str
    problems: tuple[Problem, ...]
    home: Path
    paused: dict[str, float]  # until when, by the rule's file

    @property
    def always_rules(self) -> list[Rule]:
        """Each of the person's own counts as an order, where it holds."""
        return [rule for rule in self.rules if rule.always and rule.scope == "global"]

    @property
    def fullest_place(self) -> Path:
        return max(places_of(self.always_rules, self.home), key=self.order_count_in)

    @property
    def order_count(self) -> int:
        """In the project that has the most."""
        return self.order_count_in(self.fullest_place)

    def order_count_in(self, place: Path) -> int:
        return len(self.orders) + sum(holds_in(rule, place, self.home) for rule in self.always_rules)


def l0_files(config: Config) -> tuple[InstructionFile, ...]:
    """The global file of each assistant in use. One that has none is sent Claude Code's."""
    names = assistants_in_use(config) or [CLAUDE.name]
    files = [_instruction_file(assistant(name).global_file(config)) for name in names]
    if any(file.lines is None for file in files):
        files.append(_instruction_file(CLAUDE.global_file(config)))
    by_real_path: dict[Path, InstructionFile] = {}
    for file in files:
        if file.lines is not None:
            by_real_path.setdefault(file.path.resolve(), file)
    return tuple(by_real_path.values()) or (files[0],)


def read_agreement(config: Config, repos: Iterable[Path] = ()) -> Agreement:
    """With the rules and instruction files of these repositories."""
    rules, problems, _ = personal_rules(config)
    problems += weakened_guards(config)
    problems += Phrases(config).problems
    orders, persona, nudges = (_lines_of(config.state / name, problems) for name in LISTS)
    tops = list(dict.fromkeys(repos))
    problems += unknown_projects(config, rules, tops)
    for top in tops:
        of_project = project_rules(config, top)
        rules += of_project.rules
        problems += of_project.problems
    day_of_year = time.localtime(config.now()).tm_yday
    return Agreement(
        l0=l0_files(config),
        l2=tuple(map(_instruction_file, existing(tops, *L2_NAMES))),
        rules=tuple(rules),
        orders=tuple(orders),
        orders_file=config.state / "always.txt",
        scope=persona[0] if persona else "",
        nudge=nudges[day_of_year % len(nudges)] if nudges else "",
        problems=tuple(problems),
        home=config.home,
        paused=paused_until(config),
    )


def _instruction_file(path: Path) -> InstructionFile:
    text = read_text(path)
    if isinstance(text, str):
        return InstructionFile(path, len(split_lines(text)), _names_paths(text))
    return InstructionFile(path, text)


def _names_paths(text: str) -> bool:
    """In a heading, or three times. A path in the home folder is no project's."""
    lines = [line for line in split_lines(text) if re.search(r"[ `(](?:[\w.-]+/[\w*`]|[\w-]+/\s*$|\*\.\w)", line)]
    return any(line.startswith("#") for line in lines) or sum("`" in line for line in lines) >= 3


def _lines_of(path: Path, problems: list[Problem]) -> list[str]:
    text = read_text(path)
    if isinstance(text, Unreadable):
        problems.append(Problem(str(path), f"cannot be read: {text.why}"))
        return []
    return [one_line(line) for _, line in content_lines(text or "")]

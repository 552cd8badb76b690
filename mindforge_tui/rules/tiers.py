"""The agreement as a whole, for the brief and the dashboard: each tier's files, and how full they are."""

import time
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from mindforge_tui.assistants.clients.claude import CLAUDE
from mindforge_tui.assistants.instruction_files import L2_NAMES, existing
from mindforge_tui.assistants.registry import assistant, assistants_in_use
from mindforge_tui.base.problem import Problem, Unreadable
from mindforge_tui.config.config import Config
from mindforge_tui.rules.phrases import Phrases
from mindforge_tui.rules.rules import Rule, personal_rules, project_rules
from mindforge_tui.system.files import read_text
from mindforge_tui.text.text import content_lines, one_line, split_lines

L0_BUDGET = 60
L1_BUDGET = 100
L2_BUDGET = 80
LISTS = ("always.txt", "persona.txt", "rules.txt")


class InstructionFile(NamedTuple):
    path: Path
    lines: int | Unreadable | None  # None when there is no such file


class Agreement(NamedTuple):
    l0: tuple[InstructionFile, ...]  # never empty
    l2: tuple[InstructionFile, ...]
    rules: tuple[Rule, ...]
    orders: tuple[str, ...]
    orders_file: Path
    scope: str
    nudge: str
    problems: tuple[Problem, ...]

    @property
    def order_count(self) -> int:
        """An `always` rule of the person's own counts as an order."""
        return len(self.orders) + sum(rule.always and rule.scope == "global" for rule in self.rules)


def _document(path: Path) -> InstructionFile:
    text = read_text(path)
    return InstructionFile(path, len(split_lines(text)) if isinstance(text, str) else text)


def l0_files(config: Config) -> tuple[InstructionFile, ...]:
    """The global file of each assistant in use. One that has none is sent Claude Code's."""
    names = assistants_in_use(config) or [CLAUDE.name]
    own = [_document(assistant(name).global_file(config)) for name in names]
    if any(document.lines is None for document in own):
        own.append(_document(CLAUDE.global_file(config)))
    present = {document.path.resolve(): document for document in reversed(own) if document.lines is not None}
    return tuple(reversed(present.values())) or (own[0],)


def read_agreement(config: Config, repos: Iterable[Path] = ()) -> Agreement:
    """With the rules and instruction files of these repositories."""
    rules, problems = personal_rules(config)
    problems += Phrases(config).problems

    def lines_of(name: str) -> list[str]:
        text = read_text(config.state / name)
        if isinstance(text, Unreadable):
            problems.append(Problem(str(config.state / name), f"cannot be read: {text.why}"))
            return []
        return [one_line(line) for _, line in content_lines(text or "")]

    orders, persona, nudges = map(lines_of, LISTS)
    tops = list(dict.fromkeys(repos))
    for top in tops:
        found = project_rules(config, top)
        rules += found.rules
        problems += found.problems
    return Agreement(
        l0=l0_files(config),
        l2=tuple(map(_document, existing(tops, *L2_NAMES))),
        rules=tuple(rules),
        orders=tuple(orders),
        orders_file=config.state / "always.txt",
        scope=persona[0] if persona else "",
        nudge=nudges[time.localtime(config.now()).tm_yday % len(nudges)] if nudges else "",
        problems=tuple(problems),
    )

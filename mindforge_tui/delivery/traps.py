"""The first few of a project's traps, once a session."""

import os
import re
from collections.abc import Callable
from pathlib import Path

from mindforge_tui.assistants.instruction_files import L2_NAMES, existing
from mindforge_tui.config.config import Config
from mindforge_tui.projects.locate import locate
from mindforge_tui.rules.items import Item
from mindforge_tui.rules.phrases import Phrases
from mindforge_tui.system.files import text_or_empty
from mindforge_tui.text.fences import prose_parts
from mindforge_tui.text.text import cut, one_line, split_lines

_FILES = (*L2_NAMES, ".claude/CLAUDE.md", "START.md", "brain/START.md", ".argoforge/brain/START.md")
_HEADINGS = ("traps", "ловушки")
_MOST = 3


def traps_item(config: Config, phrases: Phrases, hazards_in: Callable[[Path], list[str]] = lambda _: []) -> list[Item]:
    """`hazards_in` gives the headlines of HAZARD: lines, for an event that may run git to find them."""
    if (checkout := locate(config.cwd)) is None or (top := checkout.top) == config.home:
        return []
    found: dict[str, str] = {}
    for path in existing([top], *_FILES):
        if Path(os.path.realpath(path)).is_relative_to(top):
            for headline in _headlines(text_or_empty(path)):
                found.setdefault(headline, path.relative_to(top).as_posix())
    for headline in hazards_in(top):
        found.setdefault(cut(headline, 160), "`mindforge hazards .`")
    if not found:
        return []
    listed = "\n".join(f"- {headline}" for headline in list(found)[:_MOST])
    text = phrases("traps", traps=listed, count=len(found), where=", ".join(dict.fromkeys(found.values())))
    return [Item("traps", "traps", text, "once a session")]


def _headlines(text: str) -> list[str]:
    headlines, inside = [], False
    for line in split_lines("".join(prose_parts(text))):
        if line.startswith(("# ", "## ")):
            inside = line.startswith("## ") and line[3:].strip(" :#").casefold() in _HEADINGS
        elif inside and (bullet := re.match(r" ?(?:[-*+]|\d+[.)]) +(.+)", line)):
            bold = re.match(r"\*\*(.+?)\*\*", bullet[1])
            headlines.append(cut(one_line(bold[1] if bold else re.split(r"(?<=[.!?])\s", bullet[1])[0]), 160))
    return headlines

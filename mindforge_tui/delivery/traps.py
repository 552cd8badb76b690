"""The first few of a project's traps, once a session."""

import re
from collections.abc import Callable
from pathlib import Path

from mindforge_tui.assistants.instruction_files import L2_NAMES, existing
from mindforge_tui.config.config import Config
from mindforge_tui.config.trust import lies_inside
from mindforge_tui.delivery.items import Item
from mindforge_tui.projects.locate import locate
from mindforge_tui.rules.phrases import Phrases
from mindforge_tui.system.files import text_or_empty
from mindforge_tui.text.fences import prose_parts
from mindforge_tui.text.text import cut, one_line, split_lines

_FILES = (*L2_NAMES, ".claude/CLAUDE.md", "START.md", "brain/START.md", ".argoforge/brain/START.md")
_HEADINGS = ("traps", "ловушки")
_MOST = 3
_HEADLINE_CHARS = 160


def traps_item(config: Config, phrases: Phrases, hazards_in: Callable[[Path], list[str]] = lambda _: []) -> list[Item]:
    """`hazards_in` gives the headlines of HAZARD: lines, for an event that may run git to find them."""
    checkout = locate(config.cwd)
    if checkout is None or checkout.top == config.home:
        return []
    top = checkout.top
    places: dict[str, str] = {}  # where each headline stands
    for path in existing([top], *_FILES):
        if lies_inside(path, top):
            for headline in _headlines(text_or_empty(path)):
                places.setdefault(headline, path.relative_to(top).as_posix())
    for headline in hazards_in(top):
        places.setdefault(cut(headline, _HEADLINE_CHARS), "`mindforge hazards .`")
    if not places:
        return []
    listed = "\n".join(f"- {headline}" for headline in list(places)[:_MOST])
    text = phrases("traps", traps=listed, count=len(places), where=", ".join(dict.fromkeys(places.values())))
    return [Item("traps", "traps", text, "once a session", of_repo=True)]


def _headlines(text: str) -> list[str]:
    headlines = []
    under_traps = False
    for line in split_lines("".join(prose_parts(text))):
        if line.startswith(("# ", "## ")):
            under_traps = line.startswith("## ") and line[3:].strip(" :#").casefold() in _HEADINGS
            continue
        bullet = re.match(r" ?(?:[-*+]|\d+[.)]) +(.+)", line) if under_traps else None
        if bullet:
            headlines.append(cut(one_line(_headline_of(bullet[1])), _HEADLINE_CHARS))
    return headlines


def _headline_of(bullet: str) -> str:
    """Its opening in bold, or else its first sentence."""
    bold = re.match(r"\*\*(.+?)\*\*", bullet)
    if bold:
        return bold[1]
    return re.split(r"(?<=[.!?])\s", bullet)[0]

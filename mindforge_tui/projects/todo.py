"""A project's TODO.md."""

import re
from pathlib import Path

from mindforge_tui.base.files import split_lines, text_or_empty
from mindforge_tui.base.text import one_line

_OPEN_STEP = re.compile(r"\s*[-*+] \[ \]\s*(.*)")


def open_steps(folder: Path) -> list[tuple[int, str]]:
    """Each `- [ ]` line, with its number."""
    lines = enumerate(split_lines(text_or_empty(folder / "TODO.md")), 1)
    return [(number, one_line(match[1])) for number, line in lines if (match := _OPEN_STEP.match(line))]

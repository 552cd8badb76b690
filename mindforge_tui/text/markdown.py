"""A Markdown file's lines, each known as prose or as code."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mindforge_tui.text.text import split_lines


class MarkdownLine(NamedTuple):
    number: int
    text: str
    fence: str | None  # the language of the code block that it is in; None in prose
    block: int  # the line where that block opens


def markdown_lines(text: str) -> Iterator[MarkdownLine]:
    """Without front matter, comments and the fences themselves."""
    lines = split_lines(text)
    first = lines.index("---", 1) + 1 if lines[:1] == ["---"] and "---" in lines[1:] else 0
    mark, language, opened, commented = "", "", 0, False
    for number, line in enumerate(lines[first:], first + 1):
        bare = line.strip()
        if mark:
            if bare.startswith(mark) and not bare.strip(mark[0]):
                mark = ""
            else:
                yield MarkdownLine(number, line, language, opened)
        elif not commented and (fence := re.fullmatch(r"(`{3,}|~{3,})([^`]*)", bare)):
            mark, language, opened = fence[1], "".join(fence[2].lower().split()[:1]), number
        else:
            shown, commented = _outside_comments(line, commented)
            yield MarkdownLine(number, shown, None, 0)


def _outside_comments(line: str, commented: bool) -> tuple[str, bool]:
    if "`<!--" in line:
        return line, commented
    before, *opened = (f"<!--{line}" if commented else line).split("<!--")
    return before + "".join(piece.partition("-->")[2] for piece in opened), bool(opened) and "-->" not in opened[-1]


def without_code(line: str) -> str:
    return re.sub(r"`[^`]*`", "``", line)

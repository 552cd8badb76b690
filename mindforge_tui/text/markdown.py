"""A Markdown file's lines, each known as prose or as code."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mindforge_tui.text.fences import fences_in
from mindforge_tui.text.text import split_lines


class MarkdownLine(NamedTuple):
    number: int
    text: str
    fence: str | None  # the language of the code block that it is in; None in prose
    block: int  # the line where that block opens


class _Block(NamedTuple):
    language: str
    opening_line: int
    closing_line: int


def markdown_lines(text: str) -> Iterator[MarkdownLine]:
    """Without front matter, comments and the fences themselves."""
    lines = split_lines(text)
    skipped = _front_matter_length(lines)
    blocks = _blocks_by_line(text, len(lines))
    in_comment = False
    for number, line in enumerate(lines[skipped:], skipped + 1):
        block = blocks.get(number)
        if block is None or in_comment:
            shown, in_comment = _outside_comments(line, in_comment)
            yield MarkdownLine(number, shown, None, 0)
        elif block.opening_line < number < block.closing_line:
            yield MarkdownLine(number, line, block.language, block.opening_line)


def without_code(line: str) -> str:
    return re.sub(r"`[^`]*`", "``", line)


def _front_matter_length(lines: list[str]) -> int:
    if lines[:1] == ["---"] and "---" in lines[1:]:
        return lines.index("---", 1) + 1
    return 0


def _blocks_by_line(text: str, line_count: int) -> dict[int, _Block]:
    blocks = {}
    line = 1
    counted_to = 0
    for fence in fences_in(text):
        line += text.count("\n", counted_to, fence.start)
        counted_to = fence.start
        closing_line = line + text.count("\n", fence.start, fence.end) if fence.closed else line_count + 1
        if closing_line > line:
            block = _Block(fence.language, line, closing_line)
            blocks.update(dict.fromkeys(range(line, closing_line + 1), block))
    return blocks


def _outside_comments(line: str, in_comment: bool) -> tuple[str, bool]:
    """What is shown of the line, and whether a comment is open at its end."""
    if "`<!--" in line:
        return line, in_comment
    if in_comment:
        line = f"<!--{line}"
    before, *comments = line.split("<!--")
    shown = before + "".join(comment.partition("-->")[2] for comment in comments)
    return shown, bool(comments) and "-->" not in comments[-1]

"""A Markdown file as its lines, each with its number and its kind."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

_LIST_MARK = r"(?:[-*+]|\d{1,2}[.)])\s+(?:\[.\] )?"


class Line(NamedTuple):
    number: int  # from 1
    text: str  # without the marks of a heading, a list or bold type
    kind: Literal["heading", "fence", "code", "item", "prose"]  # a fence is the mark around code
    indent: int = 0


def lines_of(markdown: str) -> list[Line]:
    """Without blank lines, tables and comments. A sentence that is wrapped is one line."""
    lines: list[Line] = []
    last_number = 0
    for line in _rows_of(markdown):
        follows_text = bool(lines) and lines[-1].kind in ("item", "prose") and line.number == last_number + 1
        if follows_text and line.kind == "prose" and re.match("[a-z`(]", line.text):
            lines[-1] = lines[-1]._replace(text=f"{lines[-1].text} {line.text}")
        else:
            lines.append(line)
        last_number = line.number
    return lines


def _rows_of(markdown: str) -> Iterator[Line]:
    markdown = re.sub(r"(?s)<!--.*?-->", lambda comment: "\n" * comment[0].count("\n"), markdown)
    fence = ""
    for number, row in enumerate(markdown.removeprefix("\ufeff").split("\n"), 1):
        text = row.strip()
        plain = text.replace("**", "")
        indent = len(row) - len(row.lstrip())
        mark = re.match(r"(`{3,}|~{3,})[^`]*$", text)
        if mark and text.startswith(fence):
            fence = "" if fence else mark[1]
            yield Line(number, "", "fence")
        elif fence and text:
            yield Line(number, text, "code")
        elif text.startswith("#"):
            yield Line(number, plain.strip("# "), "heading")
        elif re.match(_LIST_MARK, plain):
            yield Line(number, re.sub(_LIST_MARK, "", plain, count=1), "item", indent)
        elif text and not text.startswith("|"):
            yield Line(number, plain.lstrip("> "), "prose", indent)

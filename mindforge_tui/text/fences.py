"""Finding the fenced code in a Markdown file, a prompt or a reply."""

import re
from collections.abc import Iterator

_MARK = r"`{3,}|^[ \t]*~{3,}"
# People also open a fence in the middle of a line. After a space, the backticks are only talked about.
_OPENS_MID_LINE = r"[ \t\r]*$|[\w{\[<$#\"']"


class Fence:
    def __init__(self, start: int, end: int, language: str, closed: bool) -> None:
        self.start = start  # where its opening mark begins
        self.end = end  # just past its closing mark, or the end of the text
        self.language = language
        self.closed = closed


def fences_in(text: str) -> Iterator[Fence]:
    if "```" not in text and "~~~" not in text:
        return
    marks = re.compile(_MARK, re.MULTILINE)
    opens_mid_line = re.compile(_OPENS_MID_LINE, re.MULTILINE)
    position = 0
    while opening := marks.search(text, position):
        position = opening.end()
        if _starts_its_line(text, opening.start()) or opens_mid_line.match(text, position):
            fence = _fence_from(text, opening, marks)
            position = fence.end
            yield fence


def prose_parts(text: str) -> list[str]:
    """What stands before, between and after the fences. A fence that never closes takes the rest."""
    parts = []
    position = 0
    for fence in fences_in(text):
        parts.append(text[position : fence.start])
        position = fence.end
    return [*parts, text[position:]]


def outside_code(text: str) -> str:
    """Without its fences. After one that never closes, the text still counts."""
    text = text.replace("\r\n", "\n")
    prose = ""
    position = 0
    for fence in fences_in(text):
        prose += text[position : fence.start]
        if not fence.closed:
            return prose + text[fence.start :].lstrip("`~")
        position = fence.end
    return prose + text[position:]


def _fence_from(text: str, opening: re.Match[str], marks: re.Pattern[str]) -> Fence:
    mark = opening[0].strip()
    line_end = text.find("\n", opening.end())
    if line_end < 0:
        line_end = len(text)
    language = "".join(text[opening.end() : line_end][:100].lower().split()[:1])
    for closing in marks.finditer(text, opening.end()):
        if mark in closing[0] and (closing.start() < line_end or _can_close(text, closing)):
            return Fence(opening.start(), closing.end(), language, closed=True)
    return Fence(opening.start(), len(text), language, closed=False)


def _can_close(text: str, mark: re.Match[str]) -> bool:
    """It ends its line, or starts it and names no language."""
    after = text[mark.end() : mark.end() + 100].partition("\n")[0]
    if not after.strip():
        return True
    return after[0].isspace() and _starts_its_line(text, mark.start())


def _starts_its_line(text: str, position: int) -> bool:
    before = text[max(0, position - 100) : position].rpartition("\n")[2]
    return not before.strip()

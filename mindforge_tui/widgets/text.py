"""Our lines as Textual content. Nothing here is ever parsed as markup."""

from collections.abc import Iterable

from textual.content import Content

from mindforge_tui.render.lines import ASCII, UNICODE, Line, Span, TextStyle, line
from mindforge_tui.text.cells import fit, pad, width

# Below this many cells, words give way to marks; below the second, the lesser columns go.
ROOMY = 44
AMPLE = 52

_STYLES = {
    "good": "$text-success",
    "warn": "$text-warning",
    "bad": "$text-error",
    "accent": "$text-accent",
}


def look_for(term: str) -> TextStyle:
    """The Linux console's font has the middle dot and the arrows, but no dashes or ellipsis."""
    return ASCII._replace(dot=UNICODE.dot, arrow=UNICODE.arrow, more="..") if term == "linux" else UNICODE


def content(lines: Iterable[Line]) -> Content:
    def styled(spans: Line) -> Content:
        return Content.assemble(*(Content.styled(text, _STYLES.get(style, style)) for text, style in spans if text))

    return Content("\n").join(map(styled, lines))


def hint(before: str, key: str, after: str) -> Line:
    return line((f"{before} Press ", "dim"), (key, "accent"), (f" {after}", "dim"))


def cells(spans: Iterable[Span]) -> int:
    return sum(width(text) for text, _ in spans)


def spread(left: Line, middle: Span, right: Line, text_style: TextStyle) -> Line:
    """One row of `look.width`: the middle is cut or padded so that the right part ends at the edge."""
    gap = "  " if cells(right) else ""
    room = max(0, text_style.width - cells(left) - cells(right) - len(gap))
    return (*left, (pad(fit(middle[0], room, text_style.more), room) + gap, middle[1]), *right)


def wrapped(spans: Line, room: int, *, hang: bool = True) -> list[Line]:
    """Folded at spaces, with later rows under the first word, so that marks and indents stand clear."""
    text = "".join(part for part, _ in spans)
    if width(text) <= room or room < 12:
        return [spans]
    indent = min(_hang(text), room // 3) if hang else 0
    rows, start = list[Line](), 0
    while start < len(text):
        lead = indent if rows else 0
        end = min(len(text), start + room - lead)
        while width(text[start:end]) > room - lead:
            end -= 1
        space = text.rfind(" ", start + (0 if rows else indent) + 1, end + 1)
        end = space if end < len(text) and space > 0 else end
        rows.append(((" " * lead, ""), *_slice(spans, start, end)))
        start = end + len(text[end:]) - len(text[end:].lstrip(" "))
    return rows


def _hang(text: str) -> int:
    """Where the words begin: after the indent, and after a short mark such as `ok`, `R3` or a bullet."""
    indent = len(text) - len(text.lstrip(" "))
    mark, _, rest = text[indent:].partition(" ")
    is_mark = indent and (rest.startswith(" ") or (len(mark) <= 3 and not mark.isalnum()))
    return len(text) - len(rest.lstrip(" ")) if is_mark else indent or 2


def _slice(spans: Line, start: int, end: int) -> list[Span]:
    found, at = [], 0
    for text, style in spans:
        found.append((text[max(0, start - at) : max(0, end - at)], style))
        at += len(text)
    return found

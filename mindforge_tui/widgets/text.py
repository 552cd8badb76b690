"""Our lines as Textual content, and fitted to a width. Nothing here is ever parsed as markup."""

from collections.abc import Iterable

from textual.content import Content

from mindforge_tui.render.lines import ASCII, UNICODE, Line, Span, TextStyle, line
from mindforge_tui.text.cells import fit, pad, width

ROOMY = 44  # below this many cells, words give way to marks
AMPLE = 52  # below this many, the lesser columns go

LOOKING = line(("looking...", "dim"))

_TOO_NARROW_TO_FOLD = 12
_STYLES = {
    "good": "$text-success",
    "warn": "$text-warning",
    "bad": "$text-error",
    "accent": "$text-accent",
}


def text_style_for(term: str) -> TextStyle:
    if term == "linux":
        # The console's font has the middle dot and the arrows, but no dashes or ellipsis.
        return ASCII._replace(dot=UNICODE.dot, arrow=UNICODE.arrow, more="..")
    return UNICODE


def content(lines: Iterable[Line]) -> Content:
    def styled(spans: Line) -> Content:
        return Content.assemble(*(Content.styled(text, _STYLES.get(style, style)) for text, style in spans if text))

    return Content("\n").join(map(styled, lines))


def hint(before: str, key: str, after: str) -> Line:
    return line((f"{before} Press ", "dim"), (key, "accent"), (f" {after}", "dim"))


def tally(number: int) -> str:
    """For a pane's title, which shows no zero."""
    return str(number) if number else ""


def cells(spans: Iterable[Span]) -> int:
    return sum(width(text) for text, _ in spans)


def joined(separator: str | Span, parts: Iterable[Line]) -> Line:
    spans: Line = ()
    for part in parts:
        if spans:
            spans += line(separator)
        spans += part
    return spans


def column(text: str, room: int, text_style: TextStyle) -> str:
    """Cut or padded to `room` cells."""
    return pad(fit(text, room, text_style.more), room)


def name_column(name: str, room: int, text_style: TextStyle) -> str:
    """A name with folders is cut in them, since its end says which project it is."""
    folders, slash, last = name.rpartition("/")
    room_for_folders = max(len(text_style.more), room - width(slash + last))
    return column(fit(folders, room_for_folders, text_style.more) + slash + last, room, text_style)


def spread(left: Line, middle: Span, right: Line, text_style: TextStyle) -> Line:
    """One row of the style's width: the middle is cut or padded so that the right part ends at the edge."""
    text, style = middle
    gap = "  " if cells(right) else ""
    room = max(0, text_style.width - cells(left) - cells(right) - len(gap))
    return (*left, (column(text, room, text_style) + gap, style), *right)


def wrapped(spans: Line, room: int, *, hang: bool = True) -> list[Line]:
    """Folded at spaces, with later rows under the first word, so that marks and indents stand clear."""
    # What follows a label that ends in a tab hangs under itself.
    label = spans[0][0] if spans and spans[0][0].endswith("\t") else ""
    if label:
        spans = ((f"{label[:-1]} ", spans[0][1]), *spans[1:])
    text = "".join(part for part, _ in spans)
    if width(text) <= room or room < _TOO_NARROW_TO_FOLD:
        return [spans]
    indent = min(len(label) or _hanging_indent(text), room * 2 // 5) if hang else 0

    # The first row is not folded inside its own indent.
    end = _fold_at(text, 0, room, after=indent)
    rows: list[Line] = [(("", ""), *_slice(spans, 0, end))]
    start = _after_spaces(text, end)
    while start < len(text):
        end = _fold_at(text, start, room - indent, after=start)
        rows.append(((" " * indent, ""), *_slice(spans, start, end)))
        start = _after_spaces(text, end)
    return rows


def _fold_at(text: str, start: int, room: int, *, after: int) -> int:
    """Where the row from `start` ends: at its last space past `after`, or else where the room runs out."""
    end = min(len(text), start + room)
    while width(text[start:end]) > room:
        end -= 1
    space = text.rfind(" ", after + 1, end + 1)
    if end < len(text) and space > 0:
        return space
    return end


def _after_spaces(text: str, start: int) -> int:
    return len(text) - len(text[start:].lstrip(" "))


def _hanging_indent(text: str) -> int:
    """Where the words begin: after the indent, and after a short mark such as `ok`, `R3` or a bullet."""
    indent = _after_spaces(text, 0)
    if not indent:
        return 2
    first_word, _, rest = text[indent:].partition(" ")
    is_symbol = len(first_word) <= 3 and not first_word.isalnum()
    stands_apart = rest.startswith(" ")
    if is_symbol or stands_apart:
        return _after_spaces(text, indent + len(first_word))
    return indent


def _slice(spans: Line, start: int, end: int) -> list[Span]:
    sliced = []
    offset = 0
    for text, style in spans:
        sliced.append((text[max(0, start - offset) : max(0, end - offset)], style))
        offset += len(text)
    return sliced

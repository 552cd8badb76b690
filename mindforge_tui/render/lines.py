"""Lines of styled text that owe nothing to Rich or Textual, so that every face can share them."""

from typing import Literal, NamedTuple

from mindforge_tui.text.text import clean

Style = Literal["", "bold", "dim", "good", "warn", "bad", "accent"]
Span = tuple[str, Style]
Line = tuple[Span, ...]

BLANK: Line = ()


class TextStyle(NamedTuple):
    """Our own marks. A person's text is never changed to fit."""

    dot: str = "·"
    dash: str = "—"
    to: str = "–"
    arrow: str = "→"
    more: str = "…"
    width: int = 0  # 0 where nothing should be cut, as in a pipe

    def join(self, *parts: str) -> str:
        return f" {self.dot} ".join(filter(None, parts))


UNICODE = TextStyle()
ASCII = TextStyle(dot="-", dash="--", to="-", arrow="->", more="...")


def line(*parts: str | Span) -> Line:
    """Without control characters: a folder's name, for one, reaches here as it is."""
    spans: list[Span] = []
    for part in parts:
        if isinstance(part, str):
            spans.append((clean(part), ""))
        else:
            text, style = part
            spans.append((clean(text), style))
    return tuple(spans)


def title(text: str) -> Line:
    return line((text, "bold"))


def section(heading: str, lines: list[Line]) -> list[Line]:
    """Nothing at all when there are no lines to go under the heading."""
    return [title(heading), *lines] if lines else []


def plain(spans: Line) -> str:
    return "".join(text for text, _ in spans).rstrip()


def blocks(*groups: list[Line]) -> list[Line]:
    """The groups that have any lines, with a blank one between them."""
    lines: list[Line] = []
    for group in groups:
        if lines and group:
            lines.append(BLANK)
        lines += group
    return lines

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
ASCII = TextStyle("-", "--", "-", "->", "...")


def line(*parts: str | Span) -> Line:
    """Without control characters: a folder's name, for one, reaches here as it is."""
    return tuple((clean(part), "") if isinstance(part, str) else (clean(part[0]), part[1]) for part in parts)


def title(text: str) -> Line:
    return line((text, "bold"))


def plain(spans: Line) -> str:
    return "".join(text for text, _ in spans).rstrip()


def blocks(*groups: list[Line]) -> list[Line]:
    """The groups that have any lines, with a blank one between them."""
    return [each for group in groups if group for each in (BLANK, *group)][1:]

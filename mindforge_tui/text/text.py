"""Keeping text as text, and measuring it."""

import re
import unicodedata

# Patterns, not compiled ones: most text needs none of them, and a hook pays for each compilation.
# Whole escape sequences come first, so that a colour code does not leave "[31m" behind.
_CONTROL = (
    r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)"
    r"|[\x00-\x08\x0b-\x1f\x7f-\x9f\ufeff\u202a-\u202e\u2066-\u2069]"
)
_SURROGATE = r"[\ud800-\udfff]"
_BREAKS = r" *[\t\n\r\x0b\x0c\x85\u2028\u2029]\s*"


def _as_windows_text(match: re.Match[str]) -> str:
    # A byte that was not UTF-8 nearly always comes from a Windows editor.
    code = ord(match[0]) - 0xDC00
    return bytes([code]).decode("cp1252", "replace") if 0x80 <= code <= 0xFF else "\ufffd"


def clean(text: str) -> str:
    """Without escapes and control characters. Tabs and newlines stay."""
    if text.isprintable() or text.replace("\n", "").replace("\t", "").isprintable():
        return text
    return re.sub(_CONTROL, "", re.sub(_SURROGATE, _as_windows_text, text))


def one_line(text: str) -> str:
    """Safe as one field of one record."""
    return (text if text.isprintable() else clean(re.sub(_BREAKS, " ", text))).strip()


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number} {noun if number == 1 else plural or noun + 's'}"


def width(text: str) -> int:
    """Terminal cells."""
    if text.isascii():
        return len(text)
    return sum(0 if unicodedata.combining(c) else 2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text)


def pad(text: str, cells: int) -> str:
    return text + " " * (cells - width(text))


def cut(text: str, cells: int, mark: str = "...") -> str:
    """At most `cells` wide, ending at a word where that loses little, and never silently."""
    if width(text) <= cells:
        return text
    kept = text[: max(0, cells - len(mark))]
    while kept and width(kept) > cells - len(mark):
        kept = kept[:-1]
    at_word = kept.rpartition(" ")[0]
    if text[len(kept)] != " " and len(at_word) >= len(kept) * 0.8:
        kept = at_word
    return kept.rstrip() + mark[:cells]


def some(names: list[str] | tuple[str, ...], most: int = 5) -> str:
    """A list in a sentence, with the rest counted."""
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")


def split_lines(text: str) -> list[str]:
    """Only `\\n` ends a line: str.splitlines would also split a note at a form feed."""
    return text.removesuffix("\n").split("\n") if text else []


def content_lines(text: str) -> list[tuple[int, str]]:
    """Numbered lines, without blanks and `#` comments."""
    numbered = ((number, clean(line)) for number, line in enumerate(split_lines(text), 1))
    return [(number, line) for number, line in numbered if line.strip() and not line.lstrip().startswith("#")]

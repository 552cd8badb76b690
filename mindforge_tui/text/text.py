"""Keeping text as text, and putting it in sentences. `cells` measures it for a screen."""

import re

# Patterns, not compiled ones: most text needs none of them, and a hook pays for each compilation.
# Whole escape sequences come first, so that a colour code does not leave "[31m" behind.
_CONTROL = (
    r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)"
    r"|[\x00-\x08\x0b-\x1f\x7f-\x9f\ufeff\u202a-\u202e\u2066-\u2069]"
)
_SURROGATE = r"[\ud800-\udfff]"
_BREAKS = r" *[\t\n\r\x0b\x0c\x85\u2028\u2029]\s*"
_FRAMES = ("session-briefing", "system-reminder", "hook_context")


def _as_windows_text(match: re.Match[str]) -> str:
    # Reading keeps each byte that is not UTF-8, for paths and rewrites. In prose it comes from a Windows editor.
    byte = ord(match[0]) - 0xDC00
    if not 0x80 <= byte <= 0xFF:
        return "\ufffd"
    return bytes([byte]).decode("cp1252", "replace")


def clean(text: str) -> str:
    """Without escapes and control characters. Tabs and newlines stay."""
    if text.isprintable() or text.replace("\n", "").replace("\t", "").isprintable():
        return text
    text = re.sub(_SURROGATE, _as_windows_text, text)
    return re.sub(_CONTROL, "", text)


def one_line(text: str) -> str:
    """Safe as one field of one record."""
    text = text.strip()  # often its only break is at the end
    if not text.isprintable():
        text = clean(re.sub(_BREAKS, " ", text))
    return text.strip()


def storable(text: str) -> str:
    """A folder's name need not be UTF-8; SQLite's text must be."""
    return text.encode("utf-8", "replace").decode()


def composed(text: str) -> str:
    """macOS writes é as two characters."""
    if text.isascii():
        return text
    import unicodedata  # most hooks see only ASCII

    return unicodedata.normalize("NFC", text)


def without_our_tags(text: str) -> str:
    """For what an assistant is told: nothing in it can open or close our frame, or the client's."""
    if "<" not in text or not any(tag in text.lower() for tag in _FRAMES):
        return text
    return re.sub(rf"(?i)<([\s/]*(?:{'|'.join(_FRAMES)}))\s*>?", r"[\1]", text)


def count(number: int, noun: str, plural: str = "") -> str:
    if number != 1:
        noun = plural or f"{noun}s"
    return f"{number} {noun}"


def cut(text: str, most: int, mark: str = "...") -> str:
    """At most so many characters, and never silently."""
    if len(text) <= most:
        return text
    return start_of(text, max(0, most - len(mark))) + mark[:most]


def start_of(text: str, length: int) -> str:
    """The first characters of a longer text, ending at a word where that loses little."""
    start = text[:length]
    whole_words = start.rpartition(" ")[0]
    if text[length] != " " and len(whole_words) >= length * 0.8:
        start = whole_words
    return start.rstrip()


def some(names: list[str] | tuple[str, ...], most: int = 5) -> str:
    """A list in a sentence, with the rest counted."""
    listed = ", ".join(names[:most])
    if len(names) > most:
        return f"{listed} and {len(names) - most} more"
    return listed


def split_lines(text: str) -> list[str]:
    """Only `\\n` ends a line: str.splitlines would also split a note at a form feed."""
    if not text:
        return []
    return text.removesuffix("\n").split("\n")


def content_lines(text: str) -> list[tuple[int, str]]:
    """Numbered lines, without blanks and `#` comments."""
    numbered = enumerate(map(clean, split_lines(text)), 1)
    return [(number, line) for number, line in numbered if line.strip() and not line.lstrip().startswith("#")]

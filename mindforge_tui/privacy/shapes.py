"""What the commit guard looks for in added lines: shapes of private data, and the person's own word list."""

import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from mindforge_tui.privacy.secrets import TOKENS, redact
from mindforge_tui.text.text import one_line

PRIVATE_WORD = "a word from your private list"

_ENCODINGS = ("utf-8", "utf-16-le", "utf-16-be", "cp1252", "cp1251", "koi8-r", "shift_jis", "gbk")
_OCTET = r"\.\d{1,3}"
_ADDRESS = r"(?<![\w.])(?<![=<>~]=)(?:{})(?!\.?\d)"
_SHAPES: tuple[tuple[str, tuple[str, ...], str], ...] = (
    # `git@host` is a remote and `icon@2x.png` a file.
    (
        "an email address",
        ("@",),
        r"(?<![\w.%+-])(?!git@)[\w.%+-]{1,64}@(?!\dx\.)(?:[a-z0-9-]{1,63}\.){1,8}(?!service\b)[a-z]{2,24}\b",
    ),
    (
        "a private IP address",
        ("10.", "192.168.", "172."),
        _ADDRESS.format(rf"(?:10{_OCTET}|192\.168|172\.(?:1[6-9]|2\d|3[01])){_OCTET}{_OCTET}"),
    ),
    (
        "a carrier-grade NAT address",
        ("100.",),
        _ADDRESS.format(rf"100\.(?:6[4-9]|[7-9]\d|1[01]\d|12[0-7]){_OCTET}{_OCTET}"),
    ),
    ("a private key", ("private key",), r"BEGIN [A-Z ]{0,20}PRIVATE KEY"),
    ("a home folder", ("/home/",), r"(?<![\w.~}-])/home/(?!user/)\w[\w.-]{0,63}/"),
    ("an SSH public key", ("ssh-",), r"ssh-(?:rsa|ed25519) +AAAA[\w+/]{8,}"),
    *(("a token", signs, pattern) for _, signs, pattern in TOKENS),
)
SHAPE_COUNT = len({name for name, _, _ in _SHAPES})


class ShapeMatch(NamedTuple):
    what: str
    line: int
    glimpse: str  # never the whole match


def _folded(text: str) -> str:
    return _plain(text).casefold()


def _plain(text: str) -> str:
    """macOS writes é as two characters, and text from a web page has no-break spaces."""
    return unicodedata.normalize("NFC", text).replace("\xa0", " ")


def scan(lines: Iterable[tuple[int, str]], words: list[str]) -> list[ShapeMatch]:
    numbered = list(lines)
    everything = _folded("\n".join(text for _, text in numbered))
    shapes = [
        (name, re.compile(pattern, re.IGNORECASE))
        for name, signs, pattern in _SHAPES
        if any(sign in everything for sign in signs)
    ]
    present_words = [word for word in map(_folded, words) if word in everything]
    if not shapes and not present_words:
        return []
    matches = []
    for number, text in numbered:
        has_private_word = any(word in _folded(text) for word in present_words)
        for name, pattern in shapes:
            match = pattern.search(text)
            if match:
                matches.append(ShapeMatch(name, number, _glimpse(match[0], has_private_word)))
        if has_private_word:
            matches.append(ShapeMatch(PRIVATE_WORD, number, ""))
    once_a_line = {(match.what, match.line): match for match in matches}
    return list(once_a_line.values())


def _glimpse(matched: str, has_private_word: bool) -> str:
    shown = 0 if has_private_word else min(4, len(matched) // 3)
    return f"{one_line(matched[:shown])}... ({len(matched)} characters)"


def words_in_bytes(old: bytes, new: bytes, words: list[str]) -> list[ShapeMatch]:
    """For a file that is not UTF-8, whose encoding cannot be known: each word as it may have been saved."""
    spellings: set[str] = set()
    for word in {*words, *map(_plain, words)}:
        spellings.update((word, word.lower(), word.upper(), word.capitalize(), word.title()))
    for encoding in _ENCODINGS:
        for spelling in spellings:
            saved = spelling.encode(encoding, "ignore")
            # Under four bytes, any compressed file would hold it by chance.
            if len(saved) < 4 or saved.decode(encoding) != spelling:
                continue
            if new.count(saved) > old.count(saved):
                line = 1 + new.count(b"\n", 0, new.index(saved))
                return [ShapeMatch(PRIVATE_WORD, line, "")]
    return []


def masked(name: str, words: list[str]) -> str:
    """A file's name can hold a private word or a token too."""
    name = redact(_plain(name))
    for word in words:
        name = re.sub(re.escape(_plain(word)), "***", name, flags=re.IGNORECASE)
    return name


def matcher_works() -> bool:
    """A guard that has stopped matching would pass everything, so it is tried before each use."""
    words = ["codename"]
    caught = scan([(1, "ghp_" + "a1" * 18), (2, "a Codename here")], words)
    false_alarms = scan([(1, "plain words, version 1.2.3")], words)
    return {match.what for match in caught} == {"a token", PRIVATE_WORD} and not false_alarms

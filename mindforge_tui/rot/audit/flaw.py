"""Something wrong at a line of a file that an assistant is meant to read."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from mindforge_tui.base.problem import Unreadable
from mindforge_tui.system.files import fingerprint, read_text
from mindforge_tui.text.text import clean

_LARGEST = 1024 * 1024


class Flaw(NamedTuple):
    rule: str
    kind: str  # with the rule and the file, what makes it the same flaw tomorrow
    file: str
    line: int
    what: str
    advice: str
    evidence: tuple[str, ...] = ()
    unknown: bool = False


class Reader:
    """Remembers what it looked at, so that an audit holds until one of those changes."""

    def __init__(self) -> None:
        self.stats: dict[str, object] = {}
        self.present: dict[str, bool] = {}
        self.unreadable: dict[Path, str] = {}
        self._texts: dict[Path, str] = {}

    def depend_on(self, *paths: Path) -> None:
        self.stats |= {str(path): stat_of(str(path)) for path in paths}

    def exists(self, path: Path) -> bool:
        return self.present.setdefault(str(path), os.path.exists(path))

    def text(self, path: Path) -> str:
        if path not in self._texts:
            self.depend_on(path)
            text = read_text(path) or ""
            if isinstance(text, Unreadable) or len(text) > _LARGEST:
                self.unreadable[path], text = text.why if isinstance(text, Unreadable) else "it is over 1 MiB", ""
            self._texts[path] = clean(text)
        return self._texts[path]


def stat_of(path: str) -> object:
    """As it reads back from JSON."""
    return list(fingerprint(path) or ())


def secret_flaw(file: str, found: Sequence[Sequence[Any]]) -> Flaw:
    """`found` has each one's line and kind. The secret itself is never shown."""
    evidence = tuple(f"line {line}: {kind}" for line, kind in found)
    advice = "Take it out and revoke it: this file is sent to a model."
    return Flaw("R17", "secret", file, found[0][0], f"holds a secret ({found[0][1]})", advice, evidence)

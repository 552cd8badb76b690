"""A finding at a line of a file that an assistant is meant to read, and the reader of such files."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from mindforge_tui.base.problem import Unreadable
from mindforge_tui.config.trust import Trust, lies_inside
from mindforge_tui.system.files import fingerprint, read_text
from mindforge_tui.text.text import clean

_LARGEST = 1024 * 1024


class FileFinding(NamedTuple):
    rule: str
    kind: str  # with the rule and the file, what makes it the same finding tomorrow
    file: str
    line: int  # 0 for the whole file
    what: str
    advice: str
    evidence: tuple[str, ...] = ()
    unknown: bool = False


class Reader:
    """Remembers what it looked at, so that an audit holds until one of those changes."""

    def __init__(self, trust: Trust, top: Path | None) -> None:
        self._trust = trust
        self._top = top
        self.stats: dict[str, object] = {}
        self.present: dict[str, bool] = {}
        self.unreadable: dict[Path, str] = {}
        self._texts: dict[Path, str] = {}

    def depend_on(self, *paths: Path) -> None:
        self.stats |= {str(path): stat_of(str(path)) for path in paths}

    def exists(self, path: Path) -> bool:
        return self.present.setdefault(str(path), os.path.exists(path))

    def text(self, path: Path) -> str:
        """Empty if the file is missing or `unreadable`."""
        if path not in self._texts:
            self.depend_on(path)
            self._texts[path] = self._read(path)
        return self._texts[path]

    def _read(self, path: Path) -> str:
        if self._top and path.is_relative_to(self._top) and not lies_inside(path, self._top):
            self.depend_on(self._trust.file)
            why_not = self._trust.why_not(path, self._top)
            if why_not:
                self.unreadable[path] = f"it {why_not}"
                return ""
        text = read_text(path) or ""
        if isinstance(text, Unreadable):
            self.unreadable[path] = text.why
            return ""
        if len(text) > _LARGEST:
            self.unreadable[path] = "it is over 1 MiB"
            return ""
        return clean(text)


def stat_of(path: str) -> object:
    """As it reads back from JSON."""
    return list(fingerprint(path) or ())


def from_cache(rows: list[list[Any]]) -> list[FileFinding]:
    """JSON has made a list of each tuple."""
    findings = (FileFinding(*row) for row in rows)
    return [finding._replace(evidence=tuple(finding.evidence)) for finding in findings]


def secret_finding(file: Path, secrets: Sequence[tuple[int, str]]) -> FileFinding:
    """`secrets` has each one's line and kind. The secret itself is never shown."""
    first_line, first_kind = secrets[0]
    return FileFinding(
        rule="R17",
        kind="secret",
        file=str(file),
        line=first_line,
        what=f"holds a secret ({first_kind})",
        advice="Take it out and revoke it: this file is sent to a model.",
        evidence=tuple(f"line {line}: {kind}" for line, kind in secrets),
    )


def not_checked(rule: str, kind: str, file: Path, what: str, advice: str) -> FileFinding:
    """The check could not look."""
    return FileFinding(rule=rule, kind=kind, file=str(file), line=0, what=what, advice=advice, unknown=True)

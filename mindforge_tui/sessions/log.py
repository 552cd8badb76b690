"""sessions.log: one row for each session, in the bash tool's format."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from mindforge_tui.base.problem import Problem, Unreadable
from mindforge_tui.config.config import Config
from mindforge_tui.system import clock
from mindforge_tui.system.files import read_text
from mindforge_tui.text.text import clean, one_line, split_lines

NOT_WRAPPED = "(not wrapped)"
DISMISSED = "(dismissed)"
NOT_VERIFIED = "not verified: "

# The format has no escapes, so a bar inside a bullet is stored as a broken bar.
_BAR_IN_BULLET = "¦"
_TIMES = re.compile(r"(\S+)[ \t]+(\d\d?:\d\d)(?::\d\d)?[ \t]+(\d\d?:\d\d)(?::\d\d)?(?:\t| +)(.*)")
_SPACED_KIND = re.compile(r" (wrapped|auto)(?= |$)")


class LogRow(NamedTuple):
    date: str
    start: str
    end: str
    focus: str
    bullets: tuple[str, ...] = ()
    kind: str = "wrapped"
    open_items: str = ""

    @property
    def unwrapped(self) -> bool:
        return self.kind == "auto" and self.focus == NOT_WRAPPED

    @property
    def started(self) -> float | None:
        return clock.parse(f"{self.date} {self.start}")

    @property
    def minutes(self) -> int:
        """An end before the start is past midnight. Only the journal knows of sessions longer than a day."""
        start, end = (int(time[:-3]) * 60 + int(time[-2:]) for time in (self.start, self.end))
        return (end - start) % (24 * 60)

    @property
    def line(self) -> str:
        bullets = "|".join(one_line(bullet).replace("|", _BAR_IN_BULLET) for bullet in self.bullets)
        fields = [self.date, self.start, self.end, one_line(self.focus), bullets, self.kind]
        return "\t".join([*fields, one_line(self.open_items)] if self.open_items else fields)


class Log(NamedTuple):
    """Rows are parsed from the end and on demand, so years of sessions cost little."""

    path: Path
    lines: tuple[str, ...] = ()
    why_unreadable: str = ""

    def newest_first(self) -> Iterator[LogRow]:
        return filter(None, map(parse_row, reversed(self.lines)))

    def last_wrap(self) -> LogRow | None:
        return next((row for row in self.newest_first() if row.kind == "wrapped"), None)

    def problems(self, last: int) -> list[Problem]:
        """Among the last so many lines."""
        if self.why_unreadable:
            return [Problem(str(self.path), f"cannot be read: {self.why_unreadable}")]
        first = max(0, len(self.lines) - last)
        what = "cannot tell this row's fields apart; it needs date, start, end, focus, bullets and kind, between tabs"
        numbered = enumerate(self.lines[first:], first + 1)
        return [Problem(str(self.path), what, number) for number, line in numbered if _is_damaged(line)]


def log_file(config: Config) -> Path:
    return config.state / "sessions.log"


def read_log(config: Config) -> Log:
    path = log_file(config)
    text = read_text(path)
    return Log(path, (), text.why) if isinstance(text, Unreadable) else Log(path, tuple(split_lines(text or "")))


def _is_damaged(line: str) -> bool:
    text = clean(line).strip()
    return bool(text) and not text.startswith("#") and parse_row(line) is None


def parse_row(line: str) -> LogRow | None:
    """None for a comment, a blank line, or a line whose fields cannot be told apart."""
    match = _TIMES.fullmatch(clean(line).strip())
    if not match or match[1].startswith("#"):
        return None
    fields = _tab_fields(match[4]) or _space_fields(match[4].replace("\t", "  "))
    if fields is None:
        return None
    focus, bullets, kind, open_items = (field.strip() for field in fields)
    parts = tuple(part.strip().replace(_BAR_IN_BULLET, "|") for part in bullets.split("|") if part.strip())
    return LogRow(match[1], match[2].zfill(5), match[3].zfill(5), focus, parts, kind, open_items)


def _tab_fields(text: str) -> tuple[str, str, str, str] | None:
    fields = text.split("\t")
    # The bash tool let a tab in the text through, which moved the kind to the right.
    for at in (*range(2, len(fields)), 1):
        if at < len(fields) and fields[at].strip() in ("wrapped", "auto"):
            return fields[0], " ".join(fields[1:at]), fields[at], " ".join(fields[at + 1 :])
    return None


def _space_fields(text: str) -> tuple[str, str, str, str] | None:
    kinds = list(_SPACED_KIND.finditer(text))
    set_apart = [kind for kind in kinds if text[kind.start() - 1] == " " or kind.end() == len(text)]
    if len(chosen := set_apart[-1:] or kinds) != 1:
        return None
    kind = chosen[0]
    written = re.split(r" {2,}", text[: kind.start()].strip())
    # A tab that became one space hides where the focus ends and the bullets begin.
    if len(written) > 2 or (len(written) == 1 and "|" in written[0]):
        return None
    return written[0], "".join(written[1:]), kind[1], text[kind.end() :]

"""sessions.log: one row for each session, in the bash tool's format."""

import re
from collections.abc import Iterator
from functools import lru_cache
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
        return (_minute_of_day(self.end) - _minute_of_day(self.start)) % (24 * 60)

    @property
    def line(self) -> str:
        bullets = "|".join(one_line(bullet).replace("|", _BAR_IN_BULLET) for bullet in self.bullets)
        fields = [self.date, self.start, self.end, one_line(self.focus), bullets, self.kind]
        if self.open_items:
            fields.append(one_line(self.open_items))
        return "\t".join(fields)


def _minute_of_day(time: str) -> int:
    hours, minutes = time.split(":")
    return int(hours) * 60 + int(minutes)


class _Fields(NamedTuple):
    """What follows the times in a row, as it was written."""

    focus: str
    bullets: str
    kind: str
    open_items: str


class Log(NamedTuple):
    """Rows are parsed from the end and on demand, so years of sessions cost little."""

    path: Path
    lines: tuple[str, ...] = ()
    why_unreadable: str = ""

    def newest_first(self) -> Iterator[LogRow]:
        return filter(None, map(parse_row, reversed(self.lines)))

    def last_wrap(self) -> LogRow | None:
        for row in self.newest_first():
            if row.kind == "wrapped":
                return row
        return None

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
    if isinstance(text, Unreadable):
        return Log(path, why_unreadable=text.why)
    return Log(path, lines=tuple(split_lines(text or "")))


def _is_damaged(line: str) -> bool:
    text = clean(line).strip()
    return bool(text) and not text.startswith("#") and parse_row(line) is None


@lru_cache(maxsize=256)  # a snapshot goes over the newest rows several times
def parse_row(line: str) -> LogRow | None:
    """None for a comment, a blank line, or a line whose fields cannot be told apart."""
    match = _TIMES.fullmatch(clean(line).strip())
    if not match:
        return None
    date, start, end, rest = match.groups()
    if date.startswith("#"):
        return None
    fields = _tab_fields(rest) or _space_fields(rest.replace("\t", "  "))
    if fields is None:
        return None
    bullets = [bullet.strip().replace(_BAR_IN_BULLET, "|") for bullet in fields.bullets.split("|")]
    return LogRow(
        date=date,
        start=start.zfill(5),
        end=end.zfill(5),
        focus=fields.focus.strip(),
        bullets=tuple(filter(None, bullets)),
        kind=fields.kind.strip(),
        open_items=fields.open_items.strip(),
    )


def _tab_fields(text: str) -> _Fields | None:
    parts = text.split("\t")
    # The kind is third. The bash tool let a tab in the text through, which moved it to the right.
    # Only if it is in none of those places may it be second, in a row without bullets.
    for at in (*range(2, len(parts)), 1):
        if at < len(parts) and parts[at].strip() in ("wrapped", "auto"):
            return _Fields(
                focus=parts[0], bullets=" ".join(parts[1:at]), kind=parts[at], open_items=" ".join(parts[at + 1 :])
            )
    return None


def _space_fields(text: str) -> _Fields | None:
    kind = _kind_among_spaces(text)
    if kind is None:
        return None
    focus, *bullets = re.split(r" {2,}", text[: kind.start()].strip())
    if len(bullets) > 1:
        return None
    if not bullets and "|" in focus:  # a tab that became one space hides where the focus ends
        return None
    return _Fields(focus, "".join(bullets), kind=kind[1], open_items=text[kind.end() :])


def _kind_among_spaces(text: str) -> re.Match[str] | None:
    """The word may also be in the focus. It is the kind after a gap, at the end, or if it comes only once."""
    matches = list(_SPACED_KIND.finditer(text))
    set_apart = [match for match in matches if text[match.start() - 1] == " " or match.end() == len(text)]
    if set_apart:
        return set_apart[-1]
    if len(matches) == 1:
        return matches[0]
    return None

"""snoozed.txt: findings that the person has put off, each with a reason."""

import re
from pathlib import Path
from typing import NamedTuple

from mindforge_tui.base.errors import BadInput
from mindforge_tui.base.problem import Problem, Unreadable
from mindforge_tui.config.config import Config
from mindforge_tui.privacy.secrets import kept_line
from mindforge_tui.rot.finding import Finding
from mindforge_tui.storage.status_items import drop_item
from mindforge_tui.storage.writes import edit_lines
from mindforge_tui.system import clock
from mindforge_tui.system.files import read_text
from mindforge_tui.text.text import clean, content_lines, one_line

FOR_GOOD = "-"
DEFAULT_DAYS = 7

_HEADER = "# wakes on (or -)\trule\tsubject or project\treason"
_OPENING = r"(-|\d{4}-\d\d-\d\d)\s+([Rr]\d+)\s+(.+)"


class Snooze(NamedTuple):
    until: str
    rule: str
    subject: str
    reason: str

    def covers(self, finding: Finding, now: float) -> bool:
        running = self.until == FOR_GOOD or clock.day(now) < self.until
        return running and self.rule == finding.rule and self.subject in (finding.subject, finding.project)


def snoozes_file(config: Config) -> Path:
    return config.state / "snoozed.txt"


def read_snoozes(config: Config) -> tuple[list[Snooze], list[Problem]]:
    path = snoozes_file(config)
    text = read_text(path)
    if isinstance(text, Unreadable):
        return [], [Problem(str(path), f"cannot be read: {text.why}")]
    snoozes = []
    problems = []
    for number, line in content_lines(text or ""):
        parsed = _parse(line)
        if parsed:
            snoozes.append(parsed)
        else:
            what = "a snooze needs a date (or -), a rule, a subject and a reason, between tabs"
            problems.append(Problem(str(path), what, number))
    return snoozes, problems


def _parse(line: str) -> Snooze | None:
    match = re.fullmatch(_OPENING, clean(line).strip())
    if not match:
        return None
    until, rule, rest = match.groups()
    separator = r" *\t\s*" if "\t" in rest else r" {2,}"
    fields = re.split(separator, rest, maxsplit=1)
    if len(fields) < 2:
        return None
    subject, reason = fields
    return Snooze(until, rule.upper(), subject, one_line(reason))


def snooze(config: Config, finding: Finding, reason: str, days: int | None) -> Snooze:
    """For good, if `days` is None."""
    if not one_line(reason):
        raise BadInput("a snooze needs a reason")
    if days is not None and not 1 <= days <= 3650:
        raise BadInput("a snooze lasts from 1 to 3650 days")
    until = FOR_GOOD if days is None else clock.day(config.now() + days * clock.DAY)
    new = Snooze(until, finding.rule, one_line(finding.subject), kept_line(reason))

    def is_replaced(line: str) -> bool:
        old = _parse(line)
        return old is not None and old.rule == new.rule and old.subject == new.subject

    def change(lines: list[str]) -> list[str]:
        kept = [line for line in lines or [_HEADER] if not is_replaced(line)]
        return [*kept, "\t".join(new)]

    edit_lines(config.state, snoozes_file(config), change)
    drop_item(config.state, " ".join(finding.key))
    return new


def wake(config: Config, old: Snooze) -> None:
    edit_lines(config.state, snoozes_file(config), lambda lines: [line for line in lines if _parse(line) != old])

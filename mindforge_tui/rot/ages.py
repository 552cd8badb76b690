"""How long each finding has stood. The journal knows; rot.log, which the bash tool also wrote, reaches further back."""

import re
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from mindforge_tui.config.config import Config
from mindforge_tui.projects.repo import STILL_LOOKING
from mindforge_tui.rot.finding import Facts, Finding
from mindforge_tui.storage.database import Statement
from mindforge_tui.storage.journal import Journal
from mindforge_tui.storage.writes import edit_lines, locked
from mindforge_tui.system import clock
from mindforge_tui.system.files import text_or_empty
from mindforge_tui.text.text import split_lines

_ROW = re.compile(r"(\d{4}-\d\d-\d\d)\s+(R\d+)\s+(.*)")
# A count or a version changes while the finding stays. The digits of `app2` and `#7` are its identity.
_NUMBER = re.compile(r"(?<![\w#/.-])\d[\d.:-]*(?<![.:])(?![\w/])")
_MOST_ROWS = 2000
_MENDED_KEPT_FOR = 90 * clock.DAY
_LONG_MENDED = "FROM findings WHERE mended < ? AND NOT standing"
# When one of these could not look, neither could the rules that read the same files.
_STANDS_FOR = {"R4": ("R7", "R9", "R12", "R17"), "R15": ("R13", "R14", "R17")}


class _Age(NamedTuple):
    """What the journal has of a finding."""

    repo: str
    since: float
    told: float | None
    mended: float | None
    standing: bool


def rot_log(config: Config) -> Path:
    return config.state / "rot.log"


def _shape(text: str) -> str:
    """Without what changes from day to day."""
    words = _NUMBER.sub("N", text).replace("stashes", "stash").replace(",", " ").replace(":", " ")
    return f" {words} "


def _token(finding: Finding) -> str:
    return _shape(finding.token or finding.message.partition(": ")[0])


class _Logged:
    """The messages of rot.log, by day and rule."""

    def __init__(self, lines: list[str]) -> None:
        self._messages: dict[tuple[str, str], list[str]] = defaultdict(list)
        for line in lines[-_MOST_ROWS:]:
            match = _ROW.match(line)
            if match:
                day, rule, message = match.groups()
                self._messages[day, rule].append(message)
        self.days = {day for day, _ in self._messages}
        self._shapes: dict[tuple[str, str], str] = {}

    def has(self, finding: Finding, day: str) -> bool:
        key = (day, finding.rule)
        if key not in self._shapes:
            self._shapes[key] = "".join(map(_shape, self._messages[key]))
        return _token(finding) in self._shapes[key]


def with_ages(
    config: Config, journal: Journal, facts: Facts, findings: list[Finding]
) -> tuple[list[Finding], list[Statement]]:
    """Also returns, unwritten, what would tell the journal what is rotting and what has been mended."""
    now = facts.now
    today = clock.day(now)
    ages = _read_ages(journal)
    logged = _Logged(split_lines(text_or_empty(rot_log(config))) if findings else [])
    days_checked = {day for (day,) in journal.rows("SELECT day FROM rot_days")}
    # A session start ran the check too, and logged nothing if all was well.
    days_looked = sorted({*logged.days, *days_checked, *(entry.row.date for entry in facts.ended)}, reverse=True)

    aged = []
    changes: list[Statement] = []
    for finding in findings:
        age = _age_of(ages.get(finding.key), now, checked_today=today in days_checked)
        since = _first_logged(finding, min(age.since, now), age.mended, logged, days_looked)
        if not age.standing:
            values = (*finding.key, str(finding.repo or ""), since, age.mended)
            changes.append(("INSERT OR REPLACE INTO findings VALUES (?, ?, ?, ?, NULL, ?, 1)", values))
        # The desktop app opens stray sessions at launch; being told to one of those is not being told.
        new = age.told is None or now - age.told < config.settings.min_session_min * clock.MINUTE
        counted_from = min(max(since, finding.not_before), now)
        aged.append(finding._replace(since=since, day=clock.days_between(counted_from, now) + 1, new=new))
    changes += _mended(facts, findings, ages)
    if today not in days_checked and STILL_LOOKING not in facts.repos.values():
        changes.append(("INSERT OR IGNORE INTO rot_days VALUES (?)", (today,)))
    return aged, changes


def _read_ages(journal: Journal) -> dict[tuple[str, str], _Age]:
    rows = journal.rows("SELECT rule, subject, project, since, told, mended, standing FROM findings")
    return {(rule, subject): _Age(*columns) for rule, subject, *columns in rows}


def _age_of(known: _Age | None, now: float, *, checked_today: bool) -> _Age:
    """A finding that is new, or has come back, begins now."""
    if known is None:
        # If we looked earlier today it was not there, whatever rot.log remembers.
        mended = now if checked_today else None
        return _Age(repo="", since=now, told=None, mended=mended, standing=False)
    if known.standing:
        return known
    return known._replace(since=now, told=None)


def _first_logged(finding: Finding, since: float, mended: float | None, logged: _Logged, days: list[str]) -> float:
    """Goes back from `since` through `days`, newest first, for as long as rot.log has the finding on each."""
    for day in days:
        if day >= clock.day(since):
            continue
        if not logged.has(finding, day):
            break
        if mended is not None and day <= clock.day(mended):
            break
        since = clock.parse(day) or since
    return since


def _mended(facts: Facts, findings: list[Finding], ages: dict[tuple[str, str], _Age]) -> list[Statement]:
    """Only what was really looked at, and is gone."""
    present = {finding.key for finding in findings}
    blind = _could_not_look(findings)
    repos_read = {str(path) for path, repo in facts.repos.items() if repo is not STILL_LOOKING}
    sql = "UPDATE findings SET mended = ?, standing = 0 WHERE rule = ? AND subject = ?"
    changes: list[Statement] = []
    for (rule, subject), age in ages.items():
        if not age.standing or (rule, subject) in present:
            continue
        if age.repo and age.repo not in repos_read:
            continue
        # When R3 cannot read a repository, no rule can.
        looked = (rule, age.repo) not in blind and ("R3", age.repo) not in blind
        was_a_could_not_look = subject.endswith("?")
        if looked or was_a_could_not_look:
            changes.append((sql, (facts.now, rule, subject)))
    return changes


def _could_not_look(findings: list[Finding]) -> set[tuple[str, str]]:
    """Pairs of a rule and a repository."""
    blind = set()
    for finding in findings:
        if finding.unknown:
            for rule in (finding.rule, *_STANDS_FOR.get(finding.rule, ())):
                blind.add((rule, str(finding.repo or "")))
    return blind


def mark_told(journal: Journal, findings: list[Finding], now: float) -> None:
    sql = "UPDATE findings SET told = ? WHERE rule = ? AND subject = ? AND told IS NULL"
    journal.write_all([(sql, (now, *finding.key)) for finding in findings if finding.new])


def has_old_findings(journal: Journal, now: float) -> bool:
    """Whether `prune_findings` has anything to do."""
    return bool(journal.rows(f"SELECT 1 {_LONG_MENDED} LIMIT 1", now - _MENDED_KEPT_FOR))


def prune_findings(journal: Journal, now: float) -> None:
    """Forgets the findings that were mended long ago."""
    journal.write(f"DELETE {_LONG_MENDED}", now - _MENDED_KEPT_FOR)


def log_findings(config: Config, findings: list[Finding], now: float, wait: float) -> None:
    """One row for each finding and day."""
    today = clock.day(now)

    def missing(lines: list[str]) -> list[str]:
        logged = _Logged([line for line in lines if line.startswith(today)])
        rows = [f"{today}\t{finding.rule}\t{finding.message}" for finding in findings if not logged.has(finding, today)]
        return [row for row in rows if row not in lines]

    if findings and missing(split_lines(text_or_empty(rot_log(config)))):
        with locked(config.state, wait):
            edit_lines(config.state, rot_log(config), lambda lines: [*lines, *missing(lines)])

"""How long each finding has stood. The journal knows; rot.log, which the bash tool also wrote, reaches further back."""

import re
from collections import defaultdict
from pathlib import Path

from mindforge_tui.config.config import Config
from mindforge_tui.projects.repo import STILL_LOOKING
from mindforge_tui.rot.finding import Facts, Finding
from mindforge_tui.storage.journal import Journal, Statement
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


def rot_log(config: Config) -> Path:
    return config.state / "rot.log"


def _shape(text: str) -> str:
    return " " + _NUMBER.sub("N", text).replace("stashes", "stash").replace(",", " ").replace(":", " ") + " "


def _token(finding: Finding) -> str:
    return _shape(finding.token or finding.message.partition(": ")[0])


class _Logged:
    def __init__(self, lines: list[str]) -> None:
        self.days: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        for match in filter(None, map(_ROW.match, lines[-_MOST_ROWS:])):
            self.days[match[1]][match[2]].append(match[3])
        self._shapes: dict[tuple[str, str], str] = {}

    def has(self, finding: Finding, day: str) -> bool:
        if (key := (day, finding.rule)) not in self._shapes:
            messages = self.days[day][finding.rule] if day in self.days else []
            self._shapes[key] = "".join(map(_shape, messages))
        return _token(finding) in self._shapes[key]


def with_ages(config: Config, journal: Journal, facts: Facts, findings: list[Finding], keep: bool) -> list[Finding]:
    """With `keep`, the journal learns what is rotting now and what has been mended."""
    now, today = facts.now, clock.day(facts.now)
    rows = journal.rows("SELECT rule, subject, project, since, told, mended, standing FROM findings")
    known = {(rule, subject): rest for rule, subject, *rest in rows}
    logged = _Logged(split_lines(text_or_empty(rot_log(config))) if findings else [])
    checked = {day for (day,) in journal.rows("SELECT day FROM rot_days")}
    # A session start ran the check too, and logged nothing if all was well.
    looked = sorted({*logged.days, *checked, *(entry.row.date for entry in facts.past)}, reverse=True)

    aged, changes = [], list[Statement]()
    for finding in findings:
        _, since, told, mended, standing = known.get(finding.key, ("", now, None, None, False))
        if not standing:
            since, told = now, None
        if finding.key not in known and today in checked:
            mended = now  # we looked earlier today and it was not there, whatever rot.log remembers
        first = min(since, now)
        for day in looked:
            if day >= clock.day(first):
                continue
            if not logged.has(finding, day) or (mended is not None and day <= clock.day(mended)):
                break
            first = clock.parse(day) or first
        if not standing:
            values = (*finding.key, str(finding.repo or ""), first, mended)
            changes.append(("INSERT OR REPLACE INTO findings VALUES (?, ?, ?, ?, NULL, ?, 1)", values))
        # The desktop app opens stray sessions at launch; being told to one of those is not being told.
        new = told is None or now - told < config.settings.min_session_min * clock.MINUTE
        aged.append(finding._replace(since=first, day=clock.days_between(first, now) + 1, new=new))
    if keep:
        changes += _mended(facts, findings, {key: row[0] for key, row in known.items() if row[-1]})
        if today not in checked and STILL_LOOKING not in facts.repos.values():
            changes.append(("INSERT OR IGNORE INTO rot_days VALUES (?)", (today,)))
        journal.write_all(changes)
    return aged


def _mended(facts: Facts, findings: list[Finding], standing: dict[tuple[str, str], str]) -> list[Statement]:
    """Only what was really looked at, and is gone."""
    present = {finding.key for finding in findings}
    blind = {(finding.rule, str(finding.repo or "")) for finding in findings if finding.unknown}
    stands_for = {"R4": ("R7", "R9", "R12", "R17"), "R15": ("R13", "R14", "R17")}
    blind |= {(other, repo) for rule, repo in blind for other in stands_for.get(rule, ())}
    seen = {"", *(str(path) for path, repo in facts.repos.items() if repo is not STILL_LOOKING)}
    return [
        ("UPDATE findings SET mended = ?, standing = 0 WHERE rule = ? AND subject = ?", (facts.now, rule, subject))
        for (rule, subject), repo in standing.items()
        if (rule, subject) not in present
        and repo in seen
        and (subject.endswith("?") or blind.isdisjoint({(rule, repo), ("R3", repo)}))
    ]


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
        rows = (f"{today}\t{f.rule}\t{f.message}" for f in findings if not logged.has(f, today))
        return [row for row in rows if row not in lines]

    if findings and missing(split_lines(text_or_empty(rot_log(config)))):
        with locked(config.state, wait):
            edit_lines(config.state, rot_log(config), lambda lines: [*lines, *missing(lines)])

"""Every slip in one list, from the person's files and the journal, and the ways to count them."""

import zlib
from collections import Counter, defaultdict
from datetime import date, timedelta
from pathlib import Path
from typing import NamedTuple

from mindforge_tui.base.errors import BadInput
from mindforge_tui.base.problem import Problem, Unreadable
from mindforge_tui.config.config import Config
from mindforge_tui.drift.log import DriftLine, drift_file
from mindforge_tui.drift.matching_rule import subject_of
from mindforge_tui.drift.slips import IN_CONTEXT, LOST, NEVER_ARRIVED, Kind, ObservedSlips, Slip, observed_slips
from mindforge_tui.drift.tone import tone_log
from mindforge_tui.rules.rules import Rule
from mindforge_tui.sessions.timestamped_line import split_stamp
from mindforge_tui.storage.journal import Journal
from mindforge_tui.storage.writes import append_lines
from mindforge_tui.system import clock
from mindforge_tui.system.files import read_text
from mindforge_tui.text.stems import likeness
from mindforge_tui.text.text import content_lines
from mindforge_tui.text.words import fold

WEEKS = 8
_ALIKE = 0.5
_MOST_GROUPED = 2000


class SlipGroup(NamedTuple):
    """Corrections and notes that say the same, oldest first."""

    slips: tuple[Slip, ...]

    @property
    def id(self) -> str:
        return slip_id(self.slips[0])

    @property
    def last(self) -> Slip:
        return self.slips[-1]

    @property
    def rule(self) -> str:
        return next((slip.rule for slip in reversed(self.slips) if slip.rule), "")


class RuleSlips(NamedTuple):
    """One rule's lapses."""

    name: str
    slips: tuple[Slip, ...]
    promoted: float | None

    @property
    def before(self) -> int:
        return sum(slip.decision == "promoted" or slip.at < (self.promoted or 0) for slip in self.slips)

    @property
    def after(self) -> int:
        return len(self.slips) - self.before

    def advice(self, rule: Rule | None) -> str:
        since = [slip for slip in self.slips if slip.decision != "promoted" and slip.at >= (self.promoted or 0)]
        return advice_for(since, rule)


class DriftReport(NamedTuple):
    slips: tuple[Slip, ...] = ()  # oldest first, without the dismissed
    groups: tuple[SlipGroup, ...] = ()  # those that wait for a decision, repeats first
    by_rule: tuple[RuleSlips, ...] = ()
    dismissed: int = 0
    problems: tuple[Problem, ...] = ()

    def by_project(self) -> dict[str, list[Slip]]:
        found = defaultdict(list)
        for slip in self.slips:
            found[slip.project].append(slip)
        return dict(sorted(found.items(), key=lambda each: (not each[0], -len(each[1]))))

    def by_week(self, now: float) -> dict[date, list[Slip]]:
        """From each Monday, the oldest first. Weeks before the first lapse are left out."""
        weeks: dict[date, list[Slip]] = {_monday(now) - timedelta(weeks=n): [] for n in reversed(range(WEEKS))}
        for slip in self.slips:
            weeks.get(_monday(slip.at), []).append(slip)
        first = _monday(min((slip.at for slip in self.slips if slip.at), default=now))
        return {monday: its for monday, its in weeks.items() if monday >= min(first, _monday(now))}

    def slips_of_rule(self, name: str) -> RuleSlips | None:
        return next((record for record in self.by_rule if record.name == name), None)

    def group(self, id: str) -> SlipGroup:
        if found := next((group for group in self.groups if id in map(slip_id, group.slips)), None):
            return found
        raise BadInput(f"no correction {id} waits; `mindforge drift --report` lists them")


def advice_for(slips: list[Slip], rule: Rule | None) -> str:
    arrivals = Counter(slip.arrival for slip in slips if slip.kind == "correction")
    if arrivals[IN_CONTEXT] and arrivals[IN_CONTEXT] >= arrivals[NEVER_ARRIVED]:
        return f"{IN_CONTEXT}: " + ("its guard missed this" if rule and rule.guards else "give it a guard")
    if arrivals[NEVER_ARRIVED]:
        return f"{NEVER_ARRIVED}: " + ("check the hooks" if rule and rule.always else "give it a better trigger")
    return LOST if arrivals[LOST] else ""


def slip_id(slip: Slip) -> str:
    return f"{zlib.crc32(f'{clock.stamp(slip.at)} {fold(slip.text)}'.encode()):08x}"[:6]


def _monday(when: float) -> date:
    day = date.fromtimestamp(when)
    return day - timedelta(days=day.weekday())


def decisions_file(config: Config) -> Path:
    return config.state / "drift-decisions.txt"


def decision_lines(config: Config, decision: str, said: tuple[Slip, ...], rule: str = "") -> list[str]:
    """A rule that is promoted with nothing said gets a line too, which dates its before and after."""
    opening = f"{clock.stamp(config.now())}\t{decision}"
    ids = [slip_id(slip) for slip in said] or ["-"]
    return [f"{opening}\t{id}\t{rule}".rstrip() for id in ids]


def dismiss(config: Config, group: SlipGroup) -> None:
    append_lines(config.state, decisions_file(config), *decision_lines(config, "dismissed", group.slips))


def read_report(config: Config, since: float = 0) -> DriftReport:
    problems: list[Problem] = []

    def stamped(path: Path) -> list[tuple[float | None, str]]:
        text = read_text(path) or ""
        if isinstance(text, Unreadable):
            problems.append(Problem(str(path), f"cannot be read: {text.why}"))
            return []
        return [split_stamp(line) for _, line in content_lines(text)]

    with Journal(config.state, create=False, wait=0.5) as journal:
        observed = observed_slips(journal, since)
        problems += journal.problems(config.now())
    slips = [slip for slip in observed if slip.kind == "guard"]
    seen = ObservedSlips(observed)

    def add(at: float | None, kind: Kind, text: str, session: str = "", rule: str = "") -> None:
        if (at or 0) >= since:
            slip = seen.take(at or 0, kind, text) or Slip(at or 0, kind, text, session)
            slips.append(slip._replace(text=text, rule=rule or slip.rule))

    for note in (DriftLine(*row) for row in stamped(drift_file(config))):
        add(
            note.written,
            "note" if note.corrected_in is None else "correction",
            note.words,
            note.corrected_in or "",
            note.rule,
        )
    for at, kinds in stamped(tone_log(config)):
        add(at, "tone", kinds)

    decided, promoted = {}, {}
    for at, line in stamped(decisions_file(config)):
        decision, id, rule, *_ = *line.split(None, 2), "", "", ""
        decided[id] = decision, rule
        if decision == "promoted" and at:
            promoted[rule] = at
    slips = [_decided(slip, *decided.get(slip_id(slip), ("", ""))) for slip in sorted(slips, key=lambda e: e.at)]
    kept = [slip for slip in slips if slip.decision != "dismissed"]

    by_rule: dict[str, list[Slip]] = defaultdict(list)
    for slip in filter(lambda slip: slip.rule, kept):
        by_rule[slip.rule].append(slip)
    records = [RuleSlips(name, tuple(its), promoted.get(name)) for name, its in by_rule.items()]
    records.sort(key=lambda record: (-record.after, -len(record.slips)))
    waiting = [slip for slip in kept if slip.kind in ("note", "correction") and not slip.decision]
    groups = grouped(waiting[-_MOST_GROUPED:])
    return DriftReport(tuple(kept), groups, tuple(records), len(slips) - len(kept), tuple(problems))


def _decided(slip: Slip, decision: str, rule: str) -> Slip:
    return slip._replace(decision=decision, rule=rule or slip.rule) if decision in ("dismissed", "promoted") else slip


def grouped(said: list[Slip]) -> tuple[SlipGroup, ...]:
    groups: list[list[Slip]] = []
    subjects: list[frozenset[str]] = []
    with_word: dict[str, list[int]] = defaultdict(list)
    for slip in said:
        subject = subject_of(slip.text) or frozenset([slip.text.casefold()])
        of_rule = with_word[f" {slip.rule}"] if slip.rule else []
        near = sorted({at for word in subject for at in with_word[word][-50:]})
        alike = (at for at in near if likeness(subject, subjects[at]) >= _ALIKE)
        if (at := next(iter(of_rule), next(alike, None))) is None:
            at = len(groups)
            groups.append([])
            subjects.append(subject)
            for word in subject:
                with_word[word].append(at)
        groups[at].append(slip)
        of_rule.append(at)
    return tuple(sorted((SlipGroup(tuple(each)) for each in groups), key=lambda g: (-len(g.slips), -g.last.at)))

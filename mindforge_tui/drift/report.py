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
from mindforge_tui.drift.slips import IN_CONTEXT, LOST, NEVER_ARRIVED, ObservedSlips, Slip, observed_slips
from mindforge_tui.drift.tone import tone_log
from mindforge_tui.rules.rule import Rule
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
_MOST_COMPARED = 50


class _Decision(NamedTuple):
    """A line of drift-decisions.txt."""

    at: float | None
    what: str = ""
    slip_id: str = ""
    rule: str = ""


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
        for slip in reversed(self.slips):
            if slip.rule:
                return slip.rule
        return ""


class RuleSlips(NamedTuple):
    """One rule's slips, counted before and after it was promoted."""

    name: str
    slips: tuple[Slip, ...]
    promoted: float | None

    @property
    def before(self) -> int:
        return len(self.slips) - self.after

    @property
    def after(self) -> int:
        return len(self._since_promoted())

    def advice(self, rule: Rule | None) -> str:
        return advice_for(self._since_promoted(), rule)

    def _since_promoted(self) -> list[Slip]:
        return [slip for slip in self.slips if slip.decision != "promoted" and slip.at >= (self.promoted or 0)]


class DriftReport(NamedTuple):
    slips: tuple[Slip, ...] = ()  # oldest first, without the dismissed
    groups: tuple[SlipGroup, ...] = ()  # those that wait for a decision, repeats first
    by_rule: tuple[RuleSlips, ...] = ()
    dismissed: int = 0
    problems: tuple[Problem, ...] = ()

    def by_project(self) -> dict[str, list[Slip]]:
        """The most slips first, and those of no project last."""
        slips_in = defaultdict(list)
        for slip in self.slips:
            slips_in[slip.project].append(slip)
        ranked = sorted(slips_in, key=lambda project: (not project, -len(slips_in[project])))
        return {project: slips_in[project] for project in ranked}

    def by_week(self, now: float) -> dict[date, list[Slip]]:
        """From each Monday, the oldest first. Weeks before the first slip are left out."""
        times = [slip.at for slip in self.slips if slip.at]
        first_monday = clock.monday(min([now, *times]))
        mondays = [clock.monday(now) - timedelta(weeks=back) for back in reversed(range(WEEKS))]
        weeks: dict[date, list[Slip]] = {monday: [] for monday in mondays if monday >= first_monday}
        for slip in self.slips:
            monday = clock.monday(slip.at)
            if monday in weeks:
                weeks[monday].append(slip)
        return weeks

    def slips_of_rule(self, name: str) -> RuleSlips | None:
        for rule_slips in self.by_rule:
            if rule_slips.name == name:
                return rule_slips
        return None

    def group(self, id: str) -> SlipGroup:
        for group in self.groups:
            if id in map(slip_id, group.slips):
                return group
        raise BadInput(f"no correction {id} waits; `mindforge drift --report` lists them")


def advice_for(slips: list[Slip], rule: Rule | None) -> str:
    arrivals = Counter(slip.arrival for slip in slips if slip.kind in ("correction", "pushback"))
    if arrivals[IN_CONTEXT] and arrivals[IN_CONTEXT] >= arrivals[NEVER_ARRIVED]:
        if rule and rule.guards:
            return f"{IN_CONTEXT}: its guard missed this"
        return f"{IN_CONTEXT}: give it a guard"
    if arrivals[NEVER_ARRIVED]:
        if rule and rule.always:
            return f"{NEVER_ARRIVED}: check the hooks"
        return f"{NEVER_ARRIVED}: give it a better trigger"
    if arrivals[LOST]:
        return LOST
    if rule and rule.guard == "watch" and any(slip.outcome == "watched" for slip in slips):
        return "it only watches: if these catches are right, let it refuse"
    return ""


def slip_id(slip: Slip) -> str:
    checksum = zlib.crc32(f"{clock.stamp(slip.at)} {fold(slip.text)}".encode())
    return f"{checksum:08x}"[:6]


def decisions_file(config: Config) -> Path:
    return config.state / "drift-decisions.txt"


def decision_lines(config: Config, decision: str, slips: tuple[Slip, ...], rule: str = "") -> list[str]:
    """A rule that is promoted with no slips gets a line too, which dates its before and after."""
    opening = f"{clock.stamp(config.now())}\t{decision}"
    ids = [slip_id(slip) for slip in slips] or ["-"]
    return [f"{opening}\t{id}\t{rule}".rstrip() for id in ids]


def dismiss(config: Config, group: SlipGroup) -> None:
    append_lines(config.state, decisions_file(config), *decision_lines(config, "dismissed", group.slips))


def read_report(config: Config, since: float = 0) -> DriftReport:
    with Journal(config.state, create=False, wait=0.5) as journal:
        observed = observed_slips(journal, since)
        problems = journal.problems(config.now())
    written = [slip for slip in _written_slips(config, problems) if slip.at >= since]
    decisions = _read_decisions(config, problems)

    slips = _with_decisions(_merged(written, observed), decisions)
    kept = [slip for slip in slips if slip.decision != "dismissed"]
    waiting = [slip for slip in kept if slip.kind in ("note", "correction") and not slip.decision]
    return DriftReport(
        slips=tuple(kept),
        groups=grouped(waiting[-_MOST_GROUPED:]),
        by_rule=_by_rule(kept, decisions),
        dismissed=len(slips) - len(kept),
        problems=tuple(problems),
    )


def _timestamped_lines(path: Path, problems: list[Problem]) -> list[tuple[float | None, str]]:
    text = read_text(path) or ""
    if isinstance(text, Unreadable):
        problems.append(Problem(str(path), f"cannot be read: {text.why}"))
        return []
    return [split_stamp(line) for _, line in content_lines(text)]


def _written_slips(config: Config, problems: list[Problem]) -> list[Slip]:
    """Those in drift.log and tone.log."""
    slips = []
    for at, text in _timestamped_lines(drift_file(config), problems):
        line = DriftLine(at, text)
        if line.corrected_in is None:
            slips.append(Slip(at or 0, "note", line.words, rule=line.rule))
        else:
            slips.append(Slip(at or 0, "correction", line.words, session=line.corrected_in, rule=line.rule))
    for at, kinds in _timestamped_lines(tone_log(config), problems):
        slips.append(Slip(at or 0, "tone", kinds))
    return slips


def _merged(written: list[Slip], observed: list[Slip]) -> list[Slip]:
    """Oldest first. The files have the last word; only catches and pushback are in the journal alone."""
    slips = [slip for slip in observed if slip.kind in ("guard", "pushback")]
    in_journal = ObservedSlips(observed)
    for slip in written:
        known = in_journal.take(slip.at, slip.kind, slip.text) or slip
        slips.append(known._replace(text=slip.text, rule=slip.rule or known.rule))
    return sorted(slips, key=lambda slip: slip.at)


def _read_decisions(config: Config, problems: list[Problem]) -> list[_Decision]:
    decisions = []
    for at, line in _timestamped_lines(decisions_file(config), problems):
        fields = line.split(maxsplit=2)
        decisions.append(_Decision(at, *fields))
    return decisions


def _with_decisions(slips: list[Slip], decisions: list[_Decision]) -> list[Slip]:
    latest = {decision.slip_id: decision for decision in decisions}
    decided = []
    for slip in slips:
        decision = latest.get(slip_id(slip))
        if decision and decision.what in ("dismissed", "promoted"):
            slip = slip._replace(decision=decision.what, rule=decision.rule or slip.rule)
        decided.append(slip)
    return decided


def _by_rule(slips: list[Slip], decisions: list[_Decision]) -> tuple[RuleSlips, ...]:
    """The rule that has slipped most since its promotion comes first."""
    promoted_at = {decision.rule: decision.at for decision in decisions if decision.what == "promoted" and decision.at}
    slips_of = defaultdict(list)
    for slip in slips:
        if slip.rule:
            slips_of[slip.rule].append(slip)
    rules = [RuleSlips(name, tuple(slips_of[name]), promoted_at.get(name)) for name in slips_of]
    return tuple(sorted(rules, key=lambda rule: (-rule.after, -len(rule.slips))))


def grouped(slips: list[Slip]) -> tuple[SlipGroup, ...]:
    """Slips of one rule go together, and so do those with alike subjects. The largest group comes first."""
    # A group is known by its place in these two lists.
    members: list[list[Slip]] = []
    subjects: list[frozenset[str]] = []
    groups_with_word: dict[str, list[int]] = defaultdict(list)
    group_of_rule: dict[str, int] = {}
    for slip in slips:
        subject = subject_of(slip.text) or frozenset([slip.text.casefold()])
        group = group_of_rule.get(slip.rule)
        if group is None:
            group = _alike_group(subject, subjects, groups_with_word)
        if group is None:
            group = len(members)
            members.append([])
            subjects.append(subject)
            for word in subject:
                groups_with_word[word].append(group)
        members[group].append(slip)
        if slip.rule:
            group_of_rule[slip.rule] = group
    groups = [SlipGroup(tuple(together)) for together in members]
    return tuple(sorted(groups, key=lambda group: (-len(group.slips), -group.last.at)))


def _alike_group(
    subject: frozenset[str], subjects: list[frozenset[str]], groups_with_word: dict[str, list[int]]
) -> int | None:
    """The oldest that is alike. For speed, only the latest groups that share each word are compared."""
    candidates = {group for word in subject for group in groups_with_word[word][-_MOST_COMPARED:]}
    for group in sorted(candidates):
        if likeness(subject, subjects[group]) >= _ALIKE:
            return group
    return None

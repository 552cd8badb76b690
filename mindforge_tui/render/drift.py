"""Drift as lines and as JSON."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from mindforge_tui.drift.report import DriftReport, RuleSlips, SlipGroup, advice_for
from mindforge_tui.drift.slips import KINDS, Slip
from mindforge_tui.render.data import moment, problem
from mindforge_tui.render.findings import problem_line
from mindforge_tui.render.lines import ASCII, BLANK, Line, TextStyle, blocks, line, section, title
from mindforge_tui.rules.rule import Rule
from mindforge_tui.system import clock, paths
from mindforge_tui.text.text import count

NO_PROJECT = "no project"
_NOUNS = {"note": "note", "correction": "correction", "pushback": "pushback", "guard": "refusal", "tone": "tone alert"}
_GUARD_NOUNS = {"asked": "question", "watched": "watched slip", "sent back": "returned turn"}
_MOST_GROUPS = 20
_MOST_LISTED = 100


def rule_named(rules: Iterable[Rule], name: str) -> Rule | None:
    return next((rule for rule in rules if rule.name == name), None)


def project_name(folder: str) -> str:
    return paths.project_name(folder) or NO_PROJECT


def by_kind(slips: Iterable[Slip]) -> str:
    in_order = sorted(slips, key=lambda slip: KINDS.index(slip.kind))
    return ", ".join(count(number, noun) for noun, number in Counter(map(_noun, in_order)).items())


def _noun(slip: Slip) -> str:
    return _GUARD_NOUNS.get(slip.outcome, _NOUNS[slip.kind])


def _counts(slips: Iterable[Slip]) -> dict[str, int]:
    counted = Counter(slip.kind for slip in slips)
    return {kind: counted[kind] for kind in KINDS}


def before_and_after(rule_slips: RuleSlips) -> str:
    if rule_slips.promoted:
        return f"{rule_slips.before} before, {rule_slips.after} after"
    return count(rule_slips.after, "lapse")


def bar(number: int, most: int, cells: int, text_style: TextStyle) -> Line:
    filled = math.ceil(number * cells / max(most, cells))
    on, off = "#." if text_style.dot == ASCII.dot else "■·"
    return line((on * filled, "warn"), (off * (cells - filled), "dim"), f"{number:>4}")


def slip_lines(slips: Sequence[Slip], text_style: TextStyle) -> list[Line]:
    lines = []
    for slip in reversed(slips[-_MOST_LISTED:]):
        when = clock.stamp(slip.at) if slip.at else ""
        about = text_style.join(when, _noun(slip), paths.project_name(slip.project), _about_its_rule(slip))
        lines.append(line((about, "dim")))
        if slip.text:  # the words of pushback are not kept
            lines.append(line(f"  {slip.text}"))
    if len(slips) > _MOST_LISTED:
        lines.append(line((f"and {len(slips) - _MOST_LISTED} earlier", "dim")))
    return lines


def _about_its_rule(slip: Slip) -> str:
    if slip.decision == "promoted":
        return f"went into {slip.rule}"
    if slip.kind == "guard":  # it holds whether or not its text had been sent
        return slip.rule
    return f"{slip.rule} {slip.arrival}".strip()


def group_advice(group: SlipGroup, rules: Iterable[Rule]) -> str:
    if not group.rule:
        return ""
    # A standing order has no name, and is known by its words.
    name = f'"{group.rule}"' if " " in group.rule else f"rule {group.rule}"
    advice = advice_for(list(group.slips), rule_named(rules, group.rule))
    return f"{name} {advice}".strip()


def group_detail(group: SlipGroup, rules: Iterable[Rule], text_style: TextStyle) -> list[Line]:
    advice = group_advice(group, rules) or "No rule covers this."
    return [line((advice, "accent")), BLANK, *slip_lines(group.slips, text_style)]


def rule_slip_lines(rule_slips: RuleSlips, rule: Rule | None, text_style: TextStyle) -> list[Line]:
    since = f"promoted {clock.day(rule_slips.promoted)}" if rule_slips.promoted else ""
    lines = [title(text_style.join(before_and_after(rule_slips), since))]
    advice = rule_slips.advice(rule)
    if advice:
        lines.append(line((advice, "accent")))
    return lines + slip_lines(rule_slips.slips, text_style)


def report_lines(report: DriftReport, rules: Sequence[Rule], now: float, text_style: TextStyle) -> list[Line]:
    problems = list(map(problem_line, report.problems))
    if not report.slips:
        return problems or [line("No drift yet. Corrections in your prompts will show here.")]
    by_rule = [_rule_line(rule_slips, rules, text_style) for rule_slips in report.by_rule]
    by_project = [line(f"  {project_name(folder)}  {by_kind(slips)}") for folder, slips in report.by_project().items()]
    return blocks(
        section("Corrections and notes, repeats first", _group_lines(report.groups, rules, now, text_style)),
        section("By rule", by_rule),
        section("By project", by_project),
        section("By week", _week_lines(report, now, text_style)),
        problems,
    )


def _group_lines(groups: Sequence[SlipGroup], rules: Sequence[Rule], now: float, text_style: TextStyle) -> list[Line]:
    if not groups:
        return []
    lines = []
    for group in groups[:_MOST_GROUPS]:
        summary = f"{len(group.slips):>3}x  {group.last.text}"
        about = text_style.join(clock.days_ago(group.last.at or None, now), group_advice(group, rules))
        lines.append(line((f"  {group.id}", "accent"), summary, (f"  ({about})", "dim")))
    if len(groups) > _MOST_GROUPS:
        lines.append(line((f"  and {len(groups) - _MOST_GROUPS} more, in --json and the dashboard", "dim")))
    lines.append(line(("  `mindforge rules promote ID` makes a rule; `mindforge drift --dismiss ID` drops it", "dim")))
    return lines


def _rule_line(rule_slips: RuleSlips, rules: Sequence[Rule], text_style: TextStyle) -> Line:
    advice = rule_slips.advice(rule_named(rules, rule_slips.name))
    about = text_style.join(before_and_after(rule_slips), by_kind(rule_slips.slips), advice)
    return line(f"  {rule_slips.name}  ", about)


def _week_lines(report: DriftReport, now: float, text_style: TextStyle) -> list[Line]:
    weeks = report.by_week(now)
    most = max(map(len, weeks.values()))
    return [
        line(f"  {monday}  ", *bar(len(slips), most, 16, text_style), (f"  {by_kind(slips)}", "dim"))
        for monday, slips in weeks.items()
    ]


def report_data(report: DriftReport, rules: Sequence[Rule], now: float) -> dict[str, Any]:
    return {
        "candidates": list(map(_group_data, report.groups)),
        "rules": [_rule_data(rule_slips, rules) for rule_slips in report.by_rule],
        "projects": [{"project": folder or None, **_counts(slips)} for folder, slips in report.by_project().items()],
        "weeks": [{"monday": monday, **_counts(slips)} for monday, slips in report.by_week(now).items()],
        "lapses": list(map(_slip_data, report.slips)),
        "dismissed": report.dismissed,
        "problems": list(map(problem, report.problems)),
    }


def _group_data(group: SlipGroup) -> dict[str, Any]:
    return {"id": group.id, "count": len(group.slips), "text": group.last.text, "rule": group.rule or None}


def _rule_data(rule_slips: RuleSlips, rules: Sequence[Rule]) -> dict[str, Any]:
    return {
        "name": rule_slips.name,
        "promoted": moment(rule_slips.promoted),
        "before": rule_slips.before,
        "after": rule_slips.after,
        "advice": rule_slips.advice(rule_named(rules, rule_slips.name)) or None,
        **_counts(rule_slips.slips),
        "outcomes": dict(Counter(slip.outcome or "refused" for slip in rule_slips.slips if slip.kind == "guard")),
    }


def _slip_data(slip: Slip) -> dict[str, Any]:
    return {
        "at": moment(slip.at or None),
        "kind": slip.kind,
        "text": slip.text or None,
        "session": slip.session or None,
        "project": slip.project or None,
        "rule": slip.rule or None,
        "arrival": slip.arrival or None,
        "outcome": slip.outcome or None,
        "decision": slip.decision or None,
    }

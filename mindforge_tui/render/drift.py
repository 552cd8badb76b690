"""Drift as lines and as JSON."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from mindforge_tui.drift.report import DriftReport, RuleSlips, SlipGroup, advice_for
from mindforge_tui.drift.slips import KINDS, Slip
from mindforge_tui.render.data import moment, problem
from mindforge_tui.render.findings import problem_line
from mindforge_tui.render.lines import ASCII, BLANK, Line, TextStyle, blocks, line, title
from mindforge_tui.rules.rules import Rule
from mindforge_tui.system import clock
from mindforge_tui.text.text import count

NO_PROJECT = "no project"
_NOUNS = {"note": "note", "correction": "correction", "guard": "refusal", "tone": "tone alert"}
_MOST_GROUPS = 20
_MOST_LISTED = 100


def rule_named(rules: Iterable[Rule], name: str) -> Rule | None:
    return next((rule for rule in rules if rule.name == name), None)


def named(rule: str) -> str:
    """A standing order is known by its words."""
    return f'"{rule}"' if " " in rule else f"rule {rule}"


def project_name(folder: str) -> str:
    return Path(folder).name or NO_PROJECT


def by_kind(slips: Iterable[Slip]) -> str:
    counts = Counter(slip.kind for slip in slips)
    return ", ".join(count(counts[kind], _NOUNS[kind]) for kind in KINDS if counts[kind])


def before_and_after(record: RuleSlips) -> str:
    return f"{record.before} before, {record.after} after" if record.promoted else count(record.after, "lapse")


def bar(number: int, most: int, cells: int, text_style: TextStyle) -> Line:
    full = -(-number * cells // max(most, cells))
    on, off = "#." if text_style.dot == ASCII.dot else "■·"
    return line((on * full, "warn"), (off * (cells - full), "dim"), f"{number:>4}")


def slip_lines(slips: Sequence[Slip], text_style: TextStyle) -> list[Line]:
    lines = []
    for slip in reversed(slips[-_MOST_LISTED:]):
        when = clock.stamp(slip.at) if slip.at else ""
        rule = f"{slip.rule} {slip.arrival}".strip() if slip.decision != "promoted" else f"went into {slip.rule}"
        about = text_style.join(when, _NOUNS[slip.kind], Path(slip.project).name, rule)
        lines += [line((about, "dim")), line(f"  {slip.text}")]
    more = len(slips) - _MOST_LISTED
    return [*lines, *([line((f"and {more} earlier", "dim"))] if more > 0 else [])]


def group_advice(group: SlipGroup, rules: Iterable[Rule]) -> str:
    advice = advice_for(list(group.slips), rule_named(rules, group.rule))
    return f"{named(group.rule)} {advice}".strip() if group.rule else ""


def group_detail(group: SlipGroup, rules: Iterable[Rule], text_style: TextStyle) -> list[Line]:
    advice = group_advice(group, rules) or "No rule covers this."
    return [line((advice, "accent")), BLANK, *slip_lines(group.slips, text_style)]


def rule_slip_lines(record: RuleSlips, rule: Rule | None, text_style: TextStyle) -> list[Line]:
    since = f"promoted {clock.day(record.promoted)}" if record.promoted else ""
    advice = [line((advice, "accent"))] if (advice := record.advice(rule)) else []
    return [title(text_style.join(before_and_after(record), since)), *advice, *slip_lines(record.slips, text_style)]


def report_lines(report: DriftReport, rules: Sequence[Rule], now: float, text_style: TextStyle) -> list[Line]:
    problems = list(map(problem_line, report.problems))
    if not report.slips:
        return [*problems, *([] if problems else [line("No drift yet. Corrections in your prompts will show here.")])]
    groups = []
    for group in report.groups[:_MOST_GROUPS]:
        about = text_style.join(clock.days_ago(group.last.at or None, now), group_advice(group, rules))
        groups.append(
            line((f"  {group.id}", "accent"), f"{len(group.slips):>3}x  {group.last.text}", (f"  ({about})", "dim"))
        )
    if (more := len(report.groups) - _MOST_GROUPS) > 0:
        groups.append(line((f"  and {more} more, in --json and the dashboard", "dim")))
    next_step = line(("  `mindforge rules promote ID` makes a rule; `mindforge drift --dismiss ID` drops it", "dim"))
    records = [
        line(f"  {each.name}  ", text_style.join(before_and_after(each), by_kind(each.slips), each.advice(rule)))
        for each in report.by_rule
        for rule in [rule_named(rules, each.name)]
    ]
    weeks = report.by_week(now)
    most = max(map(len, weeks.values()))
    return blocks(
        [title("Corrections and notes, repeats first"), *groups, next_step] if groups else [],
        [title("By rule"), *records] if records else [],
        [
            title("By project"),
            *(line(f"  {project_name(at)}  {by_kind(its)}") for at, its in report.by_project().items()),
        ],
        [
            title("By week"),
            *(
                line(f"  {day}  ", *bar(len(its), most, 16, text_style), (f"  {by_kind(its)}", "dim"))
                for day, its in weeks.items()
            ),
        ],
        problems,
    )


def report_data(report: DriftReport, rules: Sequence[Rule], now: float) -> dict[str, Any]:
    def counts(slips: Sequence[Slip]) -> dict[str, int]:
        return {kind: sum(slip.kind == kind for slip in slips) for kind in KINDS}

    def one(slip: Slip) -> dict[str, Any]:
        return {key: value or None for key, value in slip._asdict().items() if key != "quiet"} | {
            "at": moment(slip.at or None)
        }

    return {
        "candidates": [
            {"id": group.id, "count": len(group.slips), "text": group.last.text, "rule": group.rule or None}
            for group in report.groups
        ],
        "rules": [
            {
                "name": record.name,
                "promoted": moment(record.promoted),
                "before": record.before,
                "after": record.after,
                "advice": record.advice(rule_named(rules, record.name)) or None,
                **counts(record.slips),
            }
            for record in report.by_rule
        ],
        "projects": [{"project": folder or None, **counts(its)} for folder, its in report.by_project().items()],
        "weeks": [{"monday": day, **counts(its)} for day, its in report.by_week(now).items()],
        "lapses": list(map(one, report.slips)),
        "dismissed": report.dismissed,
        "problems": list(map(problem, report.problems)),
    }

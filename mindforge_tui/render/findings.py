"""Rot findings as lines."""

from collections.abc import Iterable

from mindforge_tui.base.problem import Problem
from mindforge_tui.projects.discover import Project
from mindforge_tui.render.lines import BLANK, Line, Style, line, title
from mindforge_tui.rot.checks import TITLES
from mindforge_tui.rot.finding import Finding
from mindforge_tui.rot.snoozes import FOR_GOOD, Snooze
from mindforge_tui.snapshot import Snapshot
from mindforge_tui.system import clock


def style_of(finding: Finding) -> Style:
    return "dim" if finding.unknown else "bad" if finding.escalated else "warn"


def finding_line(finding: Finding) -> Line:
    note = "  (could not look)" if finding.unknown else f"  ({finding.day} days -- fix it)" if finding.escalated else ""
    style = style_of(finding)
    return line("  ", (finding.rule, style), "  ", (finding.message, "bad" if finding.escalated else ""), (note, style))


def problem_line(problem: Problem) -> Line:
    return line("  ", ("?", "warn"), f"   {problem}")


def rot_lines(snapshot: Snapshot) -> list[Line]:
    lines = [*map(finding_line, snapshot.findings), *map(problem_line, snapshot.problems)]
    return (lines or [line(("  nothing rotting", "good"))]) + snoozed_count(snapshot)


def snoozed_count(snapshot: Snapshot) -> list[Line]:
    return [line((f"  {len(snapshot.snoozed)} snoozed: mindforge rot --snoozed", "dim"))] if snapshot.snoozed else []


def until(snooze: Snooze) -> str:
    return "for good" if snooze.until == FOR_GOOD else f"until {snooze.until}"


def snoozed_lines(snoozed: Iterable[tuple[Finding, Snooze]]) -> list[Line]:
    return [
        line(f"  {finding.rule}  {finding.message}", (f"  (snoozed {until(snooze)}: {snooze.reason})", "dim"))
        for finding, snooze in snoozed
    ]


def concerns(finding: Finding, project: Project) -> bool:
    """Its own findings and its repository's, but not those of another row in the same monorepo."""
    of_a_row = finding.mend.action in ("queue", "ask")
    same_repo = finding.repo is not None and finding.repo == project.repo
    return finding.project == project.name or (same_repo and not (of_a_row and project.within))


def finding_detail(finding: Finding) -> list[Line]:
    since = f"since {clock.day(finding.since)}, day {finding.day}" if finding.day > 1 else "since today"
    standing = "could not look" if finding.unknown else "escalated" if finding.escalated else "open"
    lines = [line((finding.message, "bold")), line((f"{standing}, {since}", style_of(finding)))]
    if finding.evidence:
        lines += [BLANK, title("Evidence"), *(line(f"  {fact}") for fact in finding.evidence)]
    lines += [BLANK, title("To mend it"), line(f"  {finding.mend.advice}")]
    if finding.mend.action in ("command", "edit"):
        lines.append(line((f"  {finding.mend.target}", "accent")))
    return lines


def rule_title(finding: Finding) -> str:
    return f"{finding.rule} {TITLES[finding.rule]}"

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
    if finding.unknown:
        return "dim"
    if finding.escalated:
        return "bad"
    return "warn"


def finding_line(finding: Finding) -> Line:
    note = ""
    if finding.unknown:
        note = "  (could not look)"
    elif finding.escalated:
        note = f"  ({finding.day} days -- fix it)"
    style = style_of(finding)
    message_style: Style = "bad" if finding.escalated else ""
    return line("  ", (finding.rule, style), "  ", (finding.message, message_style), (note, style))


def problem_line(problem: Problem) -> Line:
    return line("  ", ("?", "warn"), f"   {problem}")


def rot_lines(snapshot: Snapshot) -> list[Line]:
    listed: list[Finding | Problem] = [*snapshot.findings, *snapshot.problems]
    if not snapshot.recites:
        listed.sort(key=lambda entry: entry.weight != "urgent")
    lines = [finding_line(entry) if isinstance(entry, Finding) else problem_line(entry) for entry in listed]
    if not lines:
        lines.append(line(("  nothing rotting", "good")))
    return lines + snoozed_count(snapshot)


def snoozed_count(snapshot: Snapshot) -> list[Line]:
    if not snapshot.snoozed:
        return []
    return [line((f"  {len(snapshot.snoozed)} snoozed: mindforge rot --snoozed", "dim"))]


def until(snooze: Snooze) -> str:
    if snooze.until == FOR_GOOD:
        return "for good"
    return f"until {snooze.until}"


def snoozed_lines(snoozed: Iterable[tuple[Finding, Snooze]]) -> list[Line]:
    return [
        line(f"  {finding.rule}  {finding.message}", (f"  (snoozed {until(snooze)}: {snooze.reason})", "dim"))
        for finding, snooze in snoozed
    ]


def concerns(finding: Finding, project: Project) -> bool:
    """Its own findings and its repository's, but not those of another row in the same monorepo."""
    if finding.project == project.name:
        return True
    about_a_queue_row = finding.mend.action in ("queue", "ask")
    if about_a_queue_row and project.within:
        return False
    return finding.repo is not None and finding.repo == project.repo


def finding_detail(finding: Finding) -> list[Line]:
    since = "since today"
    if finding.day > 1:
        since = f"since {clock.day(finding.since)}, day {finding.day}"
    lines = [line((finding.message, "bold")), line((f"{_status(finding)}, {since}", style_of(finding)))]
    if finding.evidence:
        lines += [BLANK, title("Evidence"), *(line(f"  {fact}") for fact in finding.evidence)]
    lines += [BLANK, title("To mend it"), line(f"  {finding.mend.advice}")]
    if finding.mend.action in ("command", "edit"):
        lines.append(line((f"  {finding.mend.target}", "accent")))
    return lines


def _status(finding: Finding) -> str:
    if finding.unknown:
        return "could not look"
    if finding.escalated:
        return "escalated"
    return "open"


def rule_title(finding: Finding) -> str:
    return f"{finding.rule} {TITLES[finding.rule]}"

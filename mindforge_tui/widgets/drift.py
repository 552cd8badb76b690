"""What the Drift tab lists."""

from typing import NamedTuple

from mindforge_tui.drift.report import WEEKS, SlipGroup
from mindforge_tui.drift.slips import Slip
from mindforge_tui.render.drift import bar, before_and_after, by_kind, group_advice, project_name, rule_named
from mindforge_tui.render.lines import Style, TextStyle, line
from mindforge_tui.snapshot import Snapshot
from mindforge_tui.system import clock
from mindforge_tui.text.cells import width
from mindforge_tui.widgets.pane import Listing, PaneEntry
from mindforge_tui.widgets.text import ROOMY, column, hint, spread, tally


class TitledSlips(NamedTuple):
    """The slips of one week or project."""

    title: str
    slips: list[Slip]


def corrections(snapshot: Snapshot, text_style: TextStyle) -> Listing:
    report = snapshot.dashboard.report
    entries = [_correction_entry(snapshot, group, text_style) for group in report.groups]
    if report.problems:
        when_empty = line((f"could not look: {report.problems[0].what}", "warn"))
    else:
        when_empty = hint("No corrections wait.", "d", "to log a slip.")
    footnote = f"{report.dismissed} dismissed" if report.dismissed else ""
    return Listing(entries, when_empty, tally(len(entries)), footnote)


def _correction_entry(snapshot: Snapshot, group: SlipGroup, text_style: TextStyle) -> PaneEntry:
    times = len(group.slips)
    times_style: Style = "warn" if times > 1 else "dim"
    when = ""
    if text_style.width >= ROOMY:
        when = clock.days_ago(group.last.at or None, snapshot.now)
    left = line((f"{times}x".ljust(4), times_style))
    rows = [spread(left, (group.last.text, ""), line((when, "dim")), text_style)]

    advice = group_advice(group, snapshot.agreement.rules)
    if advice:
        rows.append(spread(line("    "), (advice, "dim"), (), text_style))
    words = " ".join([advice, *(slip.text for slip in group.slips)])
    return PaneEntry(group.slips[0], group, rows, words)


def weeks(snapshot: Snapshot, text_style: TextStyle) -> Listing:
    when_empty = line((f"Nothing in {WEEKS} weeks.", "dim"))
    by_week = snapshot.dashboard.report.by_week(snapshot.now)
    most = max(len(slips) for slips in by_week.values())
    if not most:
        return Listing([], when_empty)

    bar_length = 12 if text_style.width >= ROOMY else 8
    entries = []
    for monday, slips in reversed(by_week.items()):
        left = line(f"{monday:%b %d}  ", *bar(len(slips), most, bar_length, text_style), "  ")
        row = spread(left, (by_kind(slips), "dim"), (), text_style)
        week = TitledSlips(f"Week of {monday}", slips)
        entries.append(PaneEntry(monday, week, [row], f"{monday:%b %d} {by_kind(slips)}"))
    return Listing(entries, when_empty)


def projects(snapshot: Snapshot, text_style: TextStyle) -> Listing:
    by_project = snapshot.dashboard.report.by_project()
    longest_name = max((width(project_name(folder)) for folder in by_project), default=0)
    name_width = min(longest_name, text_style.width // 3)
    entries = []
    for folder, slips in by_project.items():
        name = project_name(folder)
        name_style: Style = "bold" if folder else "dim"
        left = line((column(name, name_width, text_style) + "  ", name_style))
        row = spread(left, (by_kind(slips), ""), (), text_style)
        entries.append(PaneEntry(folder, TitledSlips(name, slips), [row], name))
    return Listing(entries, line(("Nothing yet.", "dim")))


def rules(snapshot: Snapshot, text_style: TextStyle) -> Listing:
    entries = []
    for rule_slips in snapshot.dashboard.report.by_rule:
        name = rule_slips.name
        counts_style: Style = "warn" if rule_slips.after else "good"
        rows = [spread((), (name, "bold"), line((before_and_after(rule_slips), counts_style)), text_style)]
        advice = rule_slips.advice(rule_named(snapshot.agreement.rules, name))
        if advice:
            rows.append(spread(line("  "), (advice, "dim"), (), text_style))
        entries.append(PaneEntry(name, rule_slips, rows, f"{name} {advice}"))
    return Listing(entries, line(("No rule has slipped.", "dim")))

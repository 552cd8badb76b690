"""What the Drift tab lists."""

from typing import NamedTuple

from mindforge_tui.drift.report import WEEKS
from mindforge_tui.drift.slips import Slip
from mindforge_tui.render.drift import bar, before_and_after, by_kind, group_advice, project_name, rule_named
from mindforge_tui.render.lines import TextStyle, line
from mindforge_tui.snapshot import Snapshot
from mindforge_tui.system import clock
from mindforge_tui.text.cells import fit, pad, width
from mindforge_tui.widgets.pane import Listing, PaneEntry
from mindforge_tui.widgets.text import ROOMY, hint, spread


class Slice(NamedTuple):
    """The lapses of one week or project."""

    title: str
    slips: list[Slip]


def corrections(snapshot: Snapshot, text_style: TextStyle) -> Listing:
    report, entries = snapshot.dashboard.report, []
    for group in report.groups:
        times, advice = len(group.slips), group_advice(group, snapshot.agreement.rules)
        when = clock.days_ago(group.last.at or None, snapshot.now) if text_style.width >= ROOMY else ""
        left = line((f"{times}x".ljust(4), "warn" if times > 1 else "dim"))
        rows = [spread(left, (group.last.text, ""), line((when, "dim")), text_style)]
        rows += [spread(line("    "), (advice, "dim"), (), text_style)] if advice else []
        entries.append(PaneEntry(group.slips[0], group, rows, " ".join([advice, *(each.text for each in group.slips)])))
    empty = hint("No corrections wait.", "d", "to log a slip.")
    if report.problems:
        empty = line((f"could not look: {report.problems[0].what}", "warn"))
    return Listing(entries, empty, str(len(entries) or ""), f"{report.dismissed} dismissed" * bool(report.dismissed))


def weeks(snapshot: Snapshot, text_style: TextStyle) -> Listing:
    found, entries = snapshot.dashboard.report.by_week(snapshot.now), []
    most, cells = max(map(len, found.values())), 12 if text_style.width >= ROOMY else 8
    for monday, its in reversed(found.items()) if most else ():
        left = line(f"{monday:%b %d}  ", *bar(len(its), most, cells, text_style), "  ")
        row = spread(left, (by_kind(its), "dim"), (), text_style)
        entries.append(PaneEntry(monday, Slice(f"Week of {monday}", its), [row], f"{monday:%b %d} {by_kind(its)}"))
    return Listing(entries, line((f"Nothing in {WEEKS} weeks.", "dim")))


def projects(snapshot: Snapshot, text_style: TextStyle) -> Listing:
    found, entries = snapshot.dashboard.report.by_project(), []
    names = min(max((width(project_name(folder)) for folder in found), default=0), text_style.width // 3)
    for folder, its in found.items():
        name = project_name(folder)
        left = line((pad(fit(name, names, text_style.more), names) + "  ", "bold" if folder else "dim"))
        entries.append(PaneEntry(folder, Slice(name, its), [spread(left, (by_kind(its), ""), (), text_style)], name))
    return Listing(entries, line(("Nothing yet.", "dim")))


def rules(snapshot: Snapshot, text_style: TextStyle) -> Listing:
    entries = []
    for record in snapshot.dashboard.report.by_rule:
        advice = record.advice(rule_named(snapshot.agreement.rules, record.name))
        counted = line((before_and_after(record), "warn" if record.after else "good"))
        rows = [spread((), (record.name, "bold"), counted, text_style)]
        rows += [spread(line("  "), (advice, "dim"), (), text_style)] if advice else []
        entries.append(PaneEntry(record.name, record, rows, f"{record.name} {advice}"))
    return Listing(entries, line(("No rule has slipped.", "dim")))

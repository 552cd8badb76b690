"""What the Agreement tab lists."""

from pathlib import Path

from mindforge_tui.render.lines import Line, Style, TextStyle, line
from mindforge_tui.render.rules import Gauge, gauges, last_fired, owner
from mindforge_tui.rules.rules import Rule
from mindforge_tui.snapshot import Snapshot
from mindforge_tui.text.cells import fit, pad, width
from mindforge_tui.text.text import count
from mindforge_tui.widgets.pane import Listing, PaneEntry
from mindforge_tui.widgets.text import AMPLE, ROOMY, hint, spread


def tiers(snapshot: Snapshot, text_style: TextStyle) -> Listing:
    entries = []
    for gauge in gauges(snapshot):
        row = spread(line((f"{gauge.tier}  ", "accent")), (gauge.name, ""), _bar(gauge, text_style), text_style)
        entries.append(PaneEntry((gauge.tier, gauge.name), gauge, [row], f"{gauge.tier} {gauge.name}"))
    return Listing(entries, ())


def _bar(gauge: Gauge, text_style: TextStyle) -> Line:
    if gauge.used is None:
        return line(("could not look", "warn"))
    if not gauge.budget:
        return line((count(gauge.used, "note"), "dim"))
    cells = 10 if text_style.width >= ROOMY else 5
    full = min(cells, -(-gauge.used * cells // gauge.budget))
    over = gauge.used > gauge.budget
    # Only L0's budget is hard.
    style: Style = "good" if not over else "bad" if gauge.tier == "L0" else "warn"
    figure = f"{'!' * over}{gauge.used}/{gauge.budget}"
    return line(("■" * full, style), ("·" * (cells - full), "dim"), (f"{figure:>8}", style if over else ""))


def rules(snapshot: Snapshot, text_style: TextStyle) -> Listing:
    listed = sorted(snapshot.agreement.rules, key=lambda rule: (not rule.always, _name(rule).casefold()))
    names = min(max(map(width, map(_name, listed)), default=0), text_style.width // 3)
    entries = []
    for rule in listed:
        fired = last_fired(rule, snapshot.dashboard.fired, snapshot.now)
        name = line((pad(fit(_name(rule), names, text_style.more), names) + "  ", "bold"))
        when = line((fired if text_style.width >= AMPLE else fired.removesuffix(" ago"), "dim"))
        row = spread(name, (rule.when, "accent" if rule.always else ""), when, text_style)
        entries.append(PaneEntry(rule.file, rule, [row], f"{_name(rule)} {rule.when} {rule.text[:2000]}"))
    for problem in (problem for problem in snapshot.problems if "rules" in Path(problem.where).parts[:-1]):
        row = spread(line(("?  ", "warn")), (f"{Path(problem.where).name}: {problem.what}", "warn"), (), text_style)
        entries.insert(0, PaneEntry(problem, problem, [row], str(problem)))
    return Listing(entries, hint("No rules yet.", "a", "to add one."), str(len(listed) or ""))


def _name(rule: Rule) -> str:
    return rule.name if rule.scope == "global" else f"{owner(rule)}/{rule.name}"

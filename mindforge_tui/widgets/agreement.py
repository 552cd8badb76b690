"""What the Agreement tab lists."""

import math
from pathlib import Path

from mindforge_tui.base.problem import Problem
from mindforge_tui.render.lines import Line, Style, TextStyle, line
from mindforge_tui.render.rules import Gauge, gauges, last_fired, owner, rule_notes
from mindforge_tui.rules.rule import Rule
from mindforge_tui.snapshot import Snapshot
from mindforge_tui.text.cells import width
from mindforge_tui.text.text import count
from mindforge_tui.widgets.pane import Listing, PaneEntry
from mindforge_tui.widgets.text import AMPLE, ROOMY, column, hint, spread, tally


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

    length = 10 if text_style.width >= ROOMY else 5
    figure = f"{gauge.used}/{gauge.budget}"
    if gauge.used > gauge.budget:
        style: Style = "bad" if gauge.tier == "L0" else "warn"  # only L0's budget is hard
        return line(("■" * length, style), (f"!{figure}".rjust(8), style))
    filled = math.ceil(gauge.used * length / gauge.budget)
    return line(("■" * filled, "good"), ("·" * (length - filled), "dim"), figure.rjust(8))


def rules(snapshot: Snapshot, text_style: TextStyle) -> Listing:
    listed = sorted(snapshot.agreement.rules, key=lambda rule: (not rule.always, _name(rule).casefold()))
    longest_name = max((width(_name(rule)) for rule in listed), default=0)
    name_width = min(longest_name, text_style.width // 3)
    problems = [problem for problem in snapshot.problems if "rules" in Path(problem.where).parent.parts]

    entries = [_problem_entry(problem, text_style) for problem in reversed(problems)]
    entries += [_rule_entry(snapshot, rule, name_width, text_style) for rule in listed]
    return Listing(entries, hint("No rules yet.", "a", "to add one."), tally(len(listed)))


def _rule_entry(snapshot: Snapshot, rule: Rule, name_width: int, text_style: TextStyle) -> PaneEntry:
    name = line((column(_name(rule), name_width, text_style) + "  ", "bold"))
    when_style: Style = "accent" if rule.always else ""
    fired = last_fired(rule, snapshot.dashboard.fired, snapshot.now)
    if text_style.width < AMPLE:
        fired = fired.removesuffix(" ago")
    notes = rule_notes(rule, snapshot.agreement.paused, snapshot.now)
    when = "; ".join([*notes, rule.when])
    if notes:
        when_style = "warn"
    row = spread(name, (when, when_style), line((fired, "dim")), text_style)
    return PaneEntry(rule.file, rule, [row], f"{_name(rule)} {when} {rule.text[:2000]}")


def _problem_entry(problem: Problem, text_style: TextStyle) -> PaneEntry:
    text = f"{Path(problem.where).name}: {problem.what}"
    row = spread(line(("?  ", "warn")), (text, "warn"), (), text_style)
    return PaneEntry(problem, problem, [row], str(problem))


def _name(rule: Rule) -> str:
    if rule.scope == "global":
        return rule.name
    return f"{owner(rule)}/{rule.name}"

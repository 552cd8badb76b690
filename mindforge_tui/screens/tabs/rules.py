"""The Rules tab: each rule with what it has done, the slips that wait, the weeks, and how much is always loaded."""

import math
from dataclasses import dataclass
from pathlib import Path

from mindforge_tui.base.problem import Unreadable
from mindforge_tui.drift.report import WEEKS, SlipGroup, dismiss
from mindforge_tui.drift.slips import Slip
from mindforge_tui.render import drift
from mindforge_tui.render.lines import Line, Span, Style, TextStyle, blocks, line, section
from mindforge_tui.render.rules import Gauge, gauges, last_fired, owner, rule_notes
from mindforge_tui.render.suggestions import NO_HISTORY, replay_lines, said_since_notes
from mindforge_tui.rules.rule import Rule
from mindforge_tui.screens import rule_actions
from mindforge_tui.screens.detail import Choice
from mindforge_tui.screens.rows import Row, fact, problem_entry
from mindforge_tui.screens.tabs.tab import Tab
from mindforge_tui.screens.ui_context import UiContext
from mindforge_tui.snapshot import Snapshot
from mindforge_tui.suggestions.trying import replay_of_draft
from mindforge_tui.system import clock
from mindforge_tui.system.files import read_text
from mindforge_tui.system.paths import short
from mindforge_tui.text.cells import width
from mindforge_tui.text.text import clean, count, split_lines
from mindforge_tui.widgets.pane import Listing, Need, PaneEntry, PaneKind
from mindforge_tui.widgets.text import AMPLE, ROOMY, column, hint, spread, tally

_WEEKS_IN_VIEW = 3
_TIERS = {"L0": "always loaded", "L1": "when needed", "L2": "in its project", "L3": "on request"}


@dataclass(frozen=True)
class RuleRow(Row):
    rule: Rule

    def title(self, ui: UiContext) -> str:
        return self.rule.name

    def preview(self, ui: UiContext) -> list[Line]:
        rule = self.rule
        snapshot = ui.snapshot
        dashboard = snapshot.dashboard
        notes = rule_notes(rule, snapshot.agreement.paused, snapshot.now)
        facts = fact("Now", ("; ".join(notes), "warn")) + fact("When", rule.when)
        arrivals = dashboard.arrivals.get(rule.file, 0)
        if arrivals:
            last = last_fired(rule, dashboard.fired, snapshot.now)
            facts += fact("Arrived", f"{count(arrivals, 'time')} in 30 days, last {last}")
        elif rule.always or rule.has_trigger:
            facts += fact("Arrived", "not in 30 days")
        if rule.guards:
            facts += fact("So far", _stopped_words(snapshot, rule) or "nothing to stop")
        facts += fact("Said again", ", ".join(said_since_notes(dashboard.said_since.get(rule.name))))
        facts += fact("File", short(rule.file, snapshot.home))
        if rule.scope == "claude":
            facts += fact("Note", "Claude Code loads it by itself; we send it only where it would not")
        slips = dashboard.report.slips_of_rule(rule.name)
        text = [line(row) for row in rule.text[:5000].expandtabs(4).split("\n")]
        return blocks(text, facts, drift.rule_slip_lines(slips, rule, ui.text_style) if slips else [])

    def choices(self, ui: UiContext) -> list[Choice]:
        rule = self.rule
        choices = [
            Choice("n", "Change", lambda: rule_actions.edit_rule(ui, rule)),
            Choice("p", "Promote", lambda: rule_actions.promote_rule(ui, rule)),
        ]
        if ui.snapshot.agreement.paused.get(rule.file, 0) > ui.snapshot.now:
            choices.insert(0, Choice("z", "Resume", lambda: rule_actions.resume_guard(ui, rule)))
        elif rule.guards:
            choices.append(Choice("z", "Pause", lambda: rule_actions.offer_pause(ui, rule)))
        if rule.always and not rule.repo:
            choices.append(Choice("m", "Move down", lambda: rule_actions.offer_demotion(ui, rule)))
        choices.append(Choice("v", "Replay", lambda: self._show_replay(ui)))
        return [*choices, ui.editor_choice(Path(rule.file))]

    def _show_replay(self, ui: UiContext) -> None:
        def replayed() -> list[Line]:
            replay = replay_of_draft(ui.config, self.rule)
            return replay_lines(replay, with_examples=True) if replay else [line(NO_HISTORY)]

        ui.in_background(replayed, lambda lines: ui.show("In your past sessions", lambda: lines))


@dataclass(frozen=True)
class CorrectionRow(Row):
    group: SlipGroup

    def title(self, ui: UiContext) -> str:
        return "Correction"

    def preview(self, ui: UiContext) -> list[Line]:
        return drift.group_detail(self.group, ui.snapshot.agreement.rules, ui.text_style)

    def choices(self, ui: UiContext) -> list[Choice]:
        group = self.group

        def dismiss_it() -> str:
            dismiss(ui.config, group)
            return "Dismissed."

        dismiss_choice = Choice("x", "Dismiss", lambda: ui.change(dismiss_it))
        rule = drift.rule_named(ui.snapshot.agreement.rules, group.rule)
        if rule is None:
            return [Choice("p", "Promote", lambda: rule_actions.promote_correction(ui, None, group)), dismiss_choice]
        return [
            Choice("p", "Strengthen its rule", lambda: rule_actions.promote_correction(ui, rule, group)),
            dismiss_choice,
            Choice("n", "New rule", lambda: rule_actions.promote_correction(ui, None, group)),
        ]


@dataclass(frozen=True)
class WeekRow(Row):
    heading: str
    slips: list[Slip]

    def title(self, ui: UiContext) -> str:
        return self.heading

    def preview(self, ui: UiContext) -> list[Line]:
        by_project: dict[str, list[Slip]] = {}
        for slip in self.slips:
            by_project.setdefault(drift.project_name(slip.project), []).append(slip)
        counts = [row for name, slips in by_project.items() for row in fact(name, drift.by_kind(slips))]
        listed = section("Each of them", drift.slip_lines(self.slips, ui.text_style))
        return blocks(counts, listed) or [line(("Nothing slipped.", "dim"))]


@dataclass(frozen=True)
class BudgetRow(Row):
    gauge: Gauge

    def title(self, ui: UiContext) -> str:
        return self.gauge.name

    def preview(self, ui: UiContext) -> list[Line]:
        return fact("Loaded", f"{_TIERS[self.gauge.tier]} ({self.gauge.tier})")

    def looked_up(self, ui: UiContext) -> list[Line]:
        text = read_text(self.gauge.path) if self.gauge.path else None
        if text is None:
            return [line(("There is no such file yet.", "dim"))]
        if isinstance(text, Unreadable):
            return [line((f"It cannot be read: {text.why}", "dim"))]
        return [line(row) for row in split_lines(clean(text).expandtabs(4))]

    def choices(self, ui: UiContext) -> list[Choice]:
        return [ui.editor_choice(self.gauge.path)] if self.gauge.path else []


def _rules(snapshot: Snapshot, text_style: TextStyle) -> Listing:
    listed = sorted(snapshot.agreement.rules, key=lambda rule: (not rule.always, _name(rule).casefold()))
    longest_name = max((width(_name(rule)) for rule in listed), default=0)
    name_width = min(longest_name, text_style.width // 3)
    problems = [problem for problem in snapshot.problems if "rules" in Path(problem.where).parent.parts]
    entries = [problem_entry(problem, text_style) for problem in reversed(problems)]
    for rule in listed:
        name = line((column(_name(rule), name_width, text_style) + "  ", "bold"))
        notes = rule_notes(rule, snapshot.agreement.paused, snapshot.now)
        when = "; ".join([*notes, rule.when])
        record = line(_record(snapshot, rule)) if text_style.width >= ROOMY else ()
        row = spread(name, (when, "warn" if notes else ""), record, text_style)
        entries.append(PaneEntry(rule.file, RuleRow(rule), [row], f"{_name(rule)} {when} {rule.text[:2000]}"))
    return Listing(entries, hint("No rules yet. The Inbox offers some.", "a", "to write one."), tally(len(listed)))


def _name(rule: Rule) -> str:
    return rule.name if rule.scope == "global" else f"{owner(rule)}/{rule.name}"


def _record(snapshot: Snapshot, rule: Rule) -> Span:
    """The one fact of it that matters most."""
    stopped = _stopped_words(snapshot, rule)
    if stopped:
        return (stopped, "good")
    slips = snapshot.dashboard.report.slips_of_rule(rule.name)
    if slips:
        return (drift.before_and_after(slips), "warn" if slips.after else "good")
    if rule.file in snapshot.dashboard.fired:
        return (f"sent {last_fired(rule, snapshot.dashboard.fired, snapshot.now)}", "dim")
    return ("never sent" if rule.always or rule.has_trigger else "", "dim")


def _stopped_words(snapshot: Snapshot, rule: Rule) -> str:
    slips = snapshot.dashboard.report.slips_of_rule(rule.name)
    caught = [slip for slip in slips.slips if slip.kind == "guard"] if slips else []
    stopped = sum(slip.outcome != "watched" for slip in caught)
    if stopped:
        return f"stopped {stopped}"
    return f"would stop {len(caught)}" if caught else ""


def _corrections(snapshot: Snapshot, text_style: TextStyle) -> Listing:
    report = snapshot.dashboard.report
    entries = []
    for group in report.groups:
        times = len(group.slips)
        when = clock.days_ago(group.last.at or None, snapshot.now) if text_style.width >= AMPLE else ""
        left = line((f"{times}x".ljust(4), "warn" if times > 1 else "dim"))
        rows = [spread(left, (group.last.text, ""), line((when, "dim")), text_style)]
        advice = drift.group_advice(group, snapshot.agreement.rules)
        if advice:
            rows.append(spread(line("    "), (advice, "dim"), (), text_style))
        words = " ".join([advice, *(slip.text for slip in group.slips)])
        entries.append(PaneEntry(group.slips[0], CorrectionRow(group), rows, words))
    if report.problems:
        when_empty = line((f"could not look: {report.problems[0].what}", "warn"))
    else:
        when_empty = hint("No corrections wait.", "d", "to log a slip.")
    return Listing(
        entries, when_empty, tally(len(entries)), f"{report.dismissed} dismissed" if report.dismissed else ""
    )


def _weeks(snapshot: Snapshot, text_style: TextStyle) -> Listing:
    when_empty = line((f"Nothing slipped in {WEEKS} weeks.", "dim"))
    by_week = snapshot.dashboard.report.by_week(snapshot.now)
    most = max(len(slips) for slips in by_week.values())
    if not most:
        return Listing([], when_empty)
    bar_length = 12 if text_style.width >= ROOMY else 8
    entries = []
    for number, (monday, slips) in enumerate(reversed(by_week.items())):
        left = line(f"{monday:%b %d}  ", *drift.bar(len(slips), most, bar_length, text_style), "  ")
        row = spread(left, (drift.by_kind(slips), "dim"), (), text_style)
        words = f"{monday:%b %d} {drift.by_kind(slips)}"
        need: Need = "usual" if number < _WEEKS_IN_VIEW else "spare"
        entries.append(PaneEntry(monday, WeekRow(f"Week of {monday}", slips), [row], words, need))
    return Listing(entries, when_empty)


def _budgets(snapshot: Snapshot, text_style: TextStyle) -> Listing:
    entries = []
    for gauge in gauges(snapshot):
        tier = line((_TIERS[gauge.tier].ljust(16), "dim")) if text_style.width >= AMPLE else ()
        row = spread(tier, (gauge.name, ""), _bar(gauge, text_style), text_style)
        words = f"{gauge.tier} {_TIERS[gauge.tier]} {gauge.name}"
        need: Need = "usual" if gauge.tier == "L0" else "spare"
        entries.append(PaneEntry((gauge.tier, gauge.name), BudgetRow(gauge), [row], words, need))
    return Listing(entries, ())


def _bar(gauge: Gauge, text_style: TextStyle) -> Line:
    if gauge.used is None:
        return line(("could not look", "warn"))
    if not gauge.budget:
        return line((count(gauge.used, "note"), "dim"))
    length = 10 if text_style.width >= ROOMY else 5
    figure = f"{gauge.used}/{gauge.budget}"
    if gauge.used > gauge.budget:
        style: Style = "bad" if gauge.tier == "L0" else "warn"  # only that budget is hard
        return line(("■" * length, style), (f"!{figure}".rjust(8), style))
    filled = math.ceil(gauge.used * length / gauge.budget)
    return line(("■" * filled, "good"), ("·" * (length - filled), "dim"), figure.rjust(8))


RULES = Tab(
    panes=(
        PaneKind("rules", "Rules", _rules),
        PaneKind("corrections", "Corrections", _corrections),
        PaneKind("weeks", "Slips by week", _weeks),
        PaneKind("tiers", "What is loaded", _budgets),
    ),
    main="rules",
    add=lambda ui, _: rule_actions.edit_rule(ui, None),
    adds_in=("rules",),
)

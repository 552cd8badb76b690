"""The Rot pane: what is urgent, and under one fold what is only to be tidied."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

from mindforge_tui.projects.queue import add_directive, queue_file
from mindforge_tui.projects.repo import STILL_LOOKING
from mindforge_tui.render.findings import finding_detail, rule_title, style_of, until
from mindforge_tui.render.lines import Line, Style, TextStyle, line
from mindforge_tui.rot.finding import Finding
from mindforge_tui.rot.snoozes import Snooze, snoozes_file, wake
from mindforge_tui.screens import quick_forms
from mindforge_tui.screens.detail import Choice
from mindforge_tui.screens.rows import Row, problem_entry
from mindforge_tui.screens.setup import offer_hooks
from mindforge_tui.screens.tabs.now_panes.queue import edit_row
from mindforge_tui.screens.ui_context import UiContext
from mindforge_tui.snapshot import Snapshot
from mindforge_tui.text.cells import width
from mindforge_tui.text.text import count
from mindforge_tui.widgets.pane import Listing, PaneEntry
from mindforge_tui.widgets.text import LOOKING, ROOMY, spread, tally, wrapped

_MOST_KEPT_IN_VIEW = 2


@dataclass(frozen=True)
class FindingRow(Row):
    finding: Finding

    def title(self, ui: UiContext) -> str:
        return rule_title(self.finding)

    def preview(self, ui: UiContext) -> list[Line]:
        return finding_detail(self.finding)

    def choices(self, ui: UiContext) -> list[Choice]:
        choices = [Choice("s", "Snooze", lambda: ui.ask(quick_forms.snooze_form(ui.config, self.finding)))]
        mend = self.finding.mend
        if mend.action == "edit":
            choices.append(ui.editor_choice(Path(mend.target), mend.line))
        elif mend.action in ("queue", "local", "ask"):
            choices.append(ui.editor_choice(queue_file(ui.config), mend.line))
        elif mend.action == "command":
            choices.insert(0, Choice("c", "Copy command", lambda: ui.copy(mend.target)))
        return choices

    def open(self, ui: UiContext) -> None:
        """There, Enter again mends it."""
        others = [choice for choice in self.choices(ui) if choice.key != "c"]
        ui.show(self.title(ui), lambda: self.preview(ui), *self._mend_choices(ui), *others)

    def _mend_choices(self, ui: UiContext) -> list[Choice]:
        mend = self.finding.mend
        target = mend.target

        def keep_local() -> str:
            add_directive(ui.config, "@local", target)
            return f"{target} is @local now."

        def change_row() -> None:
            named = [project for project in ui.snapshot.project_index.projects if project.name == target]
            edit_row(ui, named[0] if named else None)

        match mend.action:
            case "edit":
                return [Choice("enter", "Edit it", lambda: ui.edit(Path(target), mend.line))]
            case "command":
                return [Choice("enter", "Copy command", lambda: ui.copy(target))]
            case "queue":
                return [Choice("enter", "Queue row", change_row)]
            case "local":
                return [Choice("enter", "Keep local", lambda: ui.change(keep_local))]
            case "hooks":
                return [Choice("enter", "Install", lambda: offer_hooks(ui, [target]))]
            case "ask":
                return [Choice("enter", "Ask again", lambda: ui.watcher.refresh(everything=True))]
            case "":
                return []


class SnoozedRow(Row):
    """It stands for every snoozed finding."""

    def title(self, ui: UiContext) -> str:
        return "Snoozed"

    def preview(self, ui: UiContext) -> list[Line]:
        lines = []
        for number, (finding, snooze) in enumerate(ui.snapshot.snoozed, 1):
            lines.append(line((f"  {number}  ", "accent"), finding.message))
            lines.append(line((f"     {until(snooze)}: {snooze.reason}", "dim")))
        return lines

    def choices(self, ui: UiContext) -> list[Choice]:
        return [ui.editor_choice(snoozes_file(ui.config))]

    def open(self, ui: UiContext) -> None:
        snoozes = [snooze for _, snooze in ui.snapshot.snoozed][:9]
        waking = [Choice(str(number), "Wake", partial(_wake, ui, snooze)) for number, snooze in enumerate(snoozes, 1)]
        lines = self.preview(ui)
        ui.show(self.title(ui), lambda: lines, *self.choices(ui), *waking)


def listing(snapshot: Snapshot, text_style: TextStyle) -> Listing:
    findings = sorted(snapshot.findings, key=lambda finding: (finding.unknown, not finding.escalated))
    if snapshot.first_run:  # the banner offers the hooks
        findings = [finding for finding in findings if finding.mend.action != "hooks"]
    tidy = [finding for finding in findings if finding.weight == "tidy" and not finding.escalated]
    entries = [_entry(finding, text_style) for finding in findings if finding not in tidy]
    problems = [*snapshot.problems, *snapshot.dashboard.history_problems]
    entries += [problem_entry(problem, text_style) for problem in problems]
    urgent = len(entries)
    entries[:_MOST_KEPT_IN_VIEW] = [entry._replace(need="in view") for entry in entries[:_MOST_KEPT_IN_VIEW]]

    footnotes = []
    when_empty = line(("Nothing rotting. ", "good"), ("Unpushed work would show here.", "dim"))
    unread = [repo for repo in snapshot.repos.values() if repo is STILL_LOOKING]
    if unread:
        footnotes.append(f"looking at {len(unread)}")
        when_empty = LOOKING
    entries += [_entry(finding, text_style)._replace(need="folded") for finding in tidy]
    if snapshot.snoozed:
        footnotes.append(f"{len(snapshot.snoozed)} snoozed")
        text = "what you snoozed" if entries or unread else "nothing but what you snoozed"
        row = spread(line(("z  ", "dim")), (text, "dim"), (), text_style)
        entries.append(PaneEntry("snoozed", SnoozedRow(), [row], "snoozed"))
    fold = f"{count(len(tidy), 'thing')} to tidy"
    not_checked = sum(finding.unknown for finding in tidy)
    if not_checked:
        fold += f", {not_checked} not checked"
    return Listing(entries, when_empty, tally(urgent), text_style.join(*footnotes), fold)


def _entry(finding: Finding, text_style: TextStyle) -> PaneEntry:
    """One that is too long takes a second row, and not a cut."""
    style = style_of(finding)
    mark = line((_mark(finding).ljust(3), style))
    age = f"{finding.day} days" if finding.day > 1 and not finding.unknown and text_style.width >= ROOMY else ""
    room = text_style.width - width(age) - 5
    text = finding.headline if finding.headline and width(finding.message) > room else finding.message
    first, *rest = ("".join(part for part, _ in row) for row in wrapped(line(text), room, hang=False))
    message_style: Style = "dim" if finding.unknown else ""
    rows = [spread(mark, (first, message_style), line((age, style)), text_style)]
    if rest:
        rows.append(spread(line("   "), (" ".join(rest), message_style), (), text_style))
    return PaneEntry(finding.key, FindingRow(finding), rows, f"{finding.rule} {finding.message} {finding.headline}")


def _mark(finding: Finding) -> str:
    if finding.unknown:
        return "?"
    if finding.escalated:
        return "!!"
    return "!" if finding.weight == "urgent" else " "


def _wake(ui: UiContext, snooze: Snooze) -> None:
    def change() -> str:
        wake(ui.config, snooze)
        return f"{snooze.subject} is awake."

    ui.change(change)

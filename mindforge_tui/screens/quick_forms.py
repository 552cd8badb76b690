"""The small forms: drift, an in-flight note, a queue row, a snooze."""

from mindforge_tui.base.errors import BadInput
from mindforge_tui.config.config import Config
from mindforge_tui.drift.log import log_drift
from mindforge_tui.projects.queue import QueueRow, save_row
from mindforge_tui.render.findings import until
from mindforge_tui.render.lines import line
from mindforge_tui.rot.finding import Finding
from mindforge_tui.rot.snoozes import DEFAULT_DAYS, snooze
from mindforge_tui.screens.form_dialog import FormDialog, Question
from mindforge_tui.sessions.wip import leave_note
from mindforge_tui.snapshot import Snapshot
from mindforge_tui.system import clock
from mindforge_tui.text.text import count, some

_RECENT_DRIFT = 3


def drift_form(config: Config, snapshot: Snapshot) -> FormDialog:
    def change(answers: list[str]) -> str:
        if not answers[0].strip():
            raise BadInput("say what drifted")
        typed = answers[1].strip() if names else ""
        meant = [name for name in names if name == typed] or [name for name in names if name.startswith(typed)]
        if typed and len(meant) != 1:
            raise BadInput(f"which rule? There are {some(meant or names, 12)}")
        return f"Logged. {count(log_drift(config, answers[0], meant[0] if typed else ''), 'drift note')} so far."

    recent = [
        line((f"{clock.days_ago(note.written, snapshot.now)}: {note.words}", "dim"))
        for note in snapshot.drift[-_RECENT_DRIFT:]
    ]
    names = sorted({rule.name for rule in snapshot.agreement.rules})
    which = [Question("The rule that slipped, if any", "", f"e.g. {names[0]}")] if names else []
    return FormDialog(
        "Drift", [Question("What did it do that you had agreed it would not?"), *which], change, about=recent
    )


def note_form(config: Config, snapshot: Snapshot, session: str = "") -> FormDialog:
    def change(answers: list[str]) -> str:
        return f"In flight: {leave_note(config, session, answers[0]).text}"

    present = next((note.text for note in snapshot.notes if note.session == session), "")
    label = "Typing replaces this note; arrows edit it" if present else "What is half done?"
    return FormDialog("In flight", [Question(label, present)], change)


def row_form(config: Config, row: QueueRow) -> FormDialog:
    def change(answers: list[str]) -> str:
        project, task, impact, dependency, ref = (answer.strip() for answer in answers)
        if impact != row.impact and impact not in ("", "-", *"12345"):
            raise BadInput("the impact is a number from 1 to 5")
        ref = row.with_next(task).ref if ref == row.ref else ref
        save_row(config, row._replace(project=project, next=task, impact=impact, dependency=dependency, ref=ref))
        return f"Queued for {project}: {task}"

    questions = [
        Question("Project", row.project, "a folder in your roots, or a path"),
        Question("Next task", row.next, "the one next thing"),
        Question("Impact, 1 to 5", row.impact),
        Question("blocks:<what>, waits:<what> or no", row.dependency),
        Question("GitHub issue: #12, or -", row.ref),
    ]
    return FormDialog("Queue row" if row.raw else "New queue row", questions, change, first=1 if row.project else 0)


def snooze_form(config: Config, finding: Finding) -> FormDialog:
    def change(answers: list[str]) -> str:
        reason, days = answers
        if not days.strip().isdecimal():
            raise BadInput("the days are a whole number; 0 is for good")
        return f"Snoozed {until(snooze(config, finding, reason, int(days) or None))}."

    questions = [Question("Why can it wait?"), Question("Days, or 0 for good", str(DEFAULT_DAYS))]
    return FormDialog("Snooze", questions, change, about=[line(finding.message)])

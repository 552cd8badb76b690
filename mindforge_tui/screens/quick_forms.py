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
_IMPACTS = ("", "-", "1", "2", "3", "4", "5")


def drift_form(config: Config, snapshot: Snapshot) -> FormDialog:
    rule_names = sorted({rule.name for rule in snapshot.agreement.rules})

    def change(answers: list[str]) -> str:
        what_drifted = answers[0]
        if not what_drifted.strip():
            raise BadInput("say what drifted")
        rule = _rule_meant(answers[1].strip(), rule_names) if rule_names else ""
        total = log_drift(config, what_drifted, rule)
        return f"Logged. {count(total, 'drift note')} so far."

    questions = [Question("What did it do that you had agreed it would not?")]
    if rule_names:
        questions.append(Question("The rule that slipped, if any", example=f"e.g. {rule_names[0]}"))
    recent = [
        line((f"{clock.days_ago(note.written, snapshot.now)}: {note.words}", "dim"))
        for note in snapshot.drift[-_RECENT_DRIFT:]
    ]
    return FormDialog("Drift", questions, change, about=recent)


def _rule_meant(typed: str, names: list[str]) -> str:
    """The start of a name will do, if only one starts so."""
    if not typed or typed in names:
        return typed
    matches = [name for name in names if name.startswith(typed)]
    if len(matches) != 1:
        raise BadInput(f"which rule? There are {some(matches or names, 12)}")
    return matches[0]


def note_form(config: Config, snapshot: Snapshot, session: str = "") -> FormDialog:
    def change(answers: list[str]) -> str:
        (text,) = answers
        return f"In flight: {leave_note(config, session, text).text}"

    present = next((note.text for note in snapshot.notes if note.session == session), "")
    label = "Typing replaces this note; arrows edit it" if present else "What is half done?"
    return FormDialog("In flight", [Question(label, present)], change)


def row_form(config: Config, row: QueueRow) -> FormDialog:
    def change(answers: list[str]) -> str:
        project, task, impact, dependency, ref = (answer.strip() for answer in answers)
        if impact != row.impact and impact not in _IMPACTS:
            raise BadInput("the impact is a number from 1 to 5")
        if ref == row.ref:  # left alone, it follows the task
            ref = row.with_next(task).ref
        saved = save_row(
            config, row._replace(project=project, next=task, impact=impact, dependency=dependency, ref=ref)
        )
        return f"Queued for {saved.project}: {saved.next}"

    questions = [
        Question("Project", row.project, "a folder in your roots, or a path"),
        Question("Next task", row.next, "the one next thing"),
        Question("Impact, 1 to 5", row.impact),
        Question("blocks:<what>, waits:<what> or no", row.dependency),
        Question("GitHub issue: #12, or -", row.ref),
    ]
    title = "Queue row" if row.raw else "New queue row"
    first_question = 1 if row.project else 0
    return FormDialog(title, questions, change, first=first_question)


def snooze_form(config: Config, finding: Finding) -> FormDialog:
    def change(answers: list[str]) -> str:
        reason, days = answers
        if not days.strip().isdecimal():
            raise BadInput("the days are a whole number; 0 is for good")
        snoozed = snooze(config, finding, reason, int(days) or None)
        return f"Snoozed {until(snoozed)}."

    questions = [Question("Why can it wait?"), Question("Days, or 0 for good", str(DEFAULT_DAYS))]
    return FormDialog("Snooze", questions, change, about=[line(finding.message)])

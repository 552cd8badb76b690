"""The keys of each kind of row, and what they do. They work in the row's pane and in its detail alike.

The rows of the Drift and Memory tabs have theirs in drift_keys.py, lesson_keys.py and memory_keys.py.
"""

from pathlib import Path

from textual.widget import AwaitMount

from mindforge_tui.actions.pause import USUAL_DURATION, pause, resume
from mindforge_tui.actions.queue import new_row
from mindforge_tui.base.errors import Failure
from mindforge_tui.base.problem import Problem
from mindforge_tui.drift.report import RuleSlips, SlipGroup
from mindforge_tui.memory.lessons.store import Lesson
from mindforge_tui.memory.recall.index import Doc
from mindforge_tui.projects.discover import Project
from mindforge_tui.projects.queue import queue_file
from mindforge_tui.render.lines import BLANK, line
from mindforge_tui.render.rules import Gauge, pause_words
from mindforge_tui.render.sessions import resume_command
from mindforge_tui.rot.finding import Finding
from mindforge_tui.rot.snoozes import snoozes_file
from mindforge_tui.rules.rule import Rule
from mindforge_tui.screens import quick_forms
from mindforge_tui.screens.detail import Choice
from mindforge_tui.screens.drift_keys import correction_choices, offer_demotion, promote_rule, rule_slips_choices
from mindforge_tui.screens.form_dialog import FormDialog, Question
from mindforge_tui.screens.lesson_keys import lesson_choices
from mindforge_tui.screens.memory_keys import doc_choices
from mindforge_tui.screens.ui_context import UiContext
from mindforge_tui.sessions.ended import EndedSession
from mindforge_tui.sessions.log import log_file
from mindforge_tui.sessions.rows import dismiss
from mindforge_tui.sessions.session import Session
from mindforge_tui.sessions.wip import WipNote, clear_note, note_file
from mindforge_tui.system import clock
from mindforge_tui.system.paths import expand
from mindforge_tui.widgets.listings import SNOOZED


def choices_for(ui: UiContext, item: object) -> list[Choice]:
    match item:
        case Project():
            return _project_choices(ui, item)
        case Finding():
            return _finding_choices(ui, item)
        case Problem():
            return _problem_choices(ui, item)
        case WipNote():
            return _note_choices(ui, item)
        case Session():
            return [Choice("w", "Wrap", lambda: ui.wrap(item)), _resume_choice(ui, item)]
        case EndedSession():
            return _ended_choices(ui, item)
        case Rule():
            return _rule_choices(ui, item)
        case Gauge(path=Path() as file):
            return [ui.editor_choice(file)]
        case SlipGroup():
            return correction_choices(ui, item)
        case RuleSlips():
            return rule_slips_choices(ui, item)
        case Lesson():
            return lesson_choices(ui, item)
        case Doc():
            return doc_choices(ui, item)
        case _ if item == SNOOZED:
            return [ui.editor_choice(snoozes_file(ui.config))]
    return []


def _project_choices(ui: UiContext, project: Project) -> list[Choice]:
    line_number = project.row.line if project.row else 0
    return [
        Choice("n", "Next task", lambda: edit_row(ui, project)),
        ui.editor_choice(queue_file(ui.config), line_number),
    ]


def _finding_choices(ui: UiContext, finding: Finding) -> list[Choice]:
    choices = [Choice("s", "Snooze", lambda: ui.ask(quick_forms.snooze_form(ui.config, finding)))]
    mend = finding.mend
    if mend.action == "edit":
        choices.append(ui.editor_choice(Path(mend.target), mend.line))
    elif mend.action in ("queue", "local", "ask"):
        choices.append(ui.editor_choice(queue_file(ui.config), mend.line))
    return choices


def _problem_choices(ui: UiContext, problem: Problem) -> list[Choice]:
    file = expand(problem.where, ui.config.home)
    if not file.is_file():
        return []
    return [ui.editor_choice(file, problem.line)]


def _note_choices(ui: UiContext, note: WipNote) -> list[Choice]:
    return [
        Choice("x", "Clear", lambda: _confirm_clear(ui, note)),
        ui.editor_choice(note_file(ui.config, note.session)),
    ]


def _ended_choices(ui: UiContext, ended: EndedSession) -> list[Choice]:
    choices = []
    if ended.row.unwrapped:
        choices.append(Choice("w", "Wrap", lambda: ui.wrap(ended)))
        choices.append(Choice("x", "Dismiss", lambda: _confirm_dismiss(ui, ended)))
    elif ended.session:
        choices.append(_resume_choice(ui, ended.session))
    choices.append(ui.editor_choice(log_file(ui.config)))
    return choices


def _resume_choice(ui: UiContext, session: Session) -> Choice:
    return Choice("c", "Copy resume", lambda: ui.copy(resume_command(session)))


def _rule_choices(ui: UiContext, rule: Rule) -> list[Choice]:
    choices = [
        Choice("n", "Change", lambda: edit_rule(ui, rule)),
        Choice("p", "Promote", lambda: promote_rule(ui, rule)),
    ]
    if ui.snapshot.agreement.paused.get(rule.file, 0) > ui.snapshot.now:
        choices.insert(0, Choice("z", "Resume", lambda: _resume_guard(ui, rule)))
    elif rule.guards:
        choices.append(Choice("z", "Pause", lambda: _offer_pause(ui, rule)))
    if rule.always and not rule.repo:
        choices.append(Choice("m", "Move down", lambda: offer_demotion(ui, rule)))
    choices.append(ui.editor_choice(Path(rule.file)))
    return choices


def _offer_pause(ui: UiContext, rule: Rule) -> AwaitMount:
    def change(answers: list[str]) -> str:
        until = pause(ui.config, rule, answers[0])
        return f"{rule.name} is {pause_words(until, ui.config.now())}."

    question = Question("For how long? (30m, 2h, 1d)", USUAL_DURATION)
    return ui.ask(FormDialog(f"Pause {rule.name}", [question], change))


def _resume_guard(ui: UiContext, rule: Rule) -> None:
    def change() -> str:
        resume(ui.config, rule)
        return f"{rule.name} is on again."

    ui.change(change)


def edit_row(ui: UiContext, project: Project | None) -> AwaitMount:
    """Opens the project's queue row, or a new one."""
    if project and project.row:
        return ui.ask(quick_forms.row_form(ui.config, project.row))
    row = new_row(ui.config, project or Project("", folder=None, repo=None))
    return ui.ask(quick_forms.row_form(ui.config, row))


def edit_rule(ui: UiContext, rule: Rule | None) -> AwaitMount:
    from mindforge_tui.screens.rule import RuleDialog  # YAML would slow the first frame

    return ui.ask(RuleDialog(ui.config, ui.snapshot, rule))


def _confirm_clear(ui: UiContext, note: WipNote) -> None:
    def clear() -> str:
        if not clear_note(ui.config, note):
            raise Failure("the note has changed since; it was kept")
        return "Note cleared."

    confirm = Choice("enter", "Clear", lambda: ui.change(clear))
    ui.show("Clear this note?", lambda: [line(note.text)], confirm)


def _confirm_dismiss(ui: UiContext, ended: EndedSession) -> None:
    def dismiss_it() -> str:
        dismiss(ui.config, ended.row, ended.session)
        return "Dismissed."

    lines = [
        line(ui.text_style.join(f"{ended.row.date} {ended.row.start}", clock.span(ended.seconds))),
        BLANK,
        line(("Its row stays in the log, and nobody asks what it was for.", "dim")),
    ]
    confirm = Choice("enter", "Dismiss", lambda: ui.change(dismiss_it))
    ui.show("Dismiss this session?", lambda: lines, confirm)

"""What can be done with each kind of row: open it, and act on it."""

from functools import cache, partial
from pathlib import Path

from textual.widget import AwaitMount

from mindforge_tui.actions.lessons import evidence
from mindforge_tui.base.errors import Failure
from mindforge_tui.base.problem import Problem
from mindforge_tui.delivery.receipts import read_receipts
from mindforge_tui.drift.report import RuleSlips, SlipGroup
from mindforge_tui.memory.lessons.events import of_session
from mindforge_tui.memory.lessons.store import Lesson
from mindforge_tui.memory.recall.index import Doc
from mindforge_tui.projects.discover import Project, queue_name
from mindforge_tui.projects.project_files import ProjectFiles
from mindforge_tui.projects.queue import QueueRow, add_directive, queue_file
from mindforge_tui.render.findings import finding_detail, rule_title, until
from mindforge_tui.render.lessons import activity_lines, lesson_detail
from mindforge_tui.render.lines import BLANK, Line, blocks, line
from mindforge_tui.render.project import project_body
from mindforge_tui.render.receipts import holdings_lines, holdings_of
from mindforge_tui.render.rules import Gauge, rule_detail
from mindforge_tui.render.sessions import note_origin, resume_command, session_detail
from mindforge_tui.rot.finding import Finding
from mindforge_tui.rot.snoozes import Snooze, snoozes_file, wake
from mindforge_tui.rules.phrases import Phrases
from mindforge_tui.rules.rules import Rule, rules_here
from mindforge_tui.screens import quick_forms
from mindforge_tui.screens.detail import Choice
from mindforge_tui.screens.drift import drift_choices, offer_demotion, open_drift, promote_rule
from mindforge_tui.screens.lessons import lesson_choices
from mindforge_tui.screens.memory import memory_choices, open_doc
from mindforge_tui.screens.setup import offer_hooks
from mindforge_tui.screens.ui_context import UiContext
from mindforge_tui.sessions.activity import read_activity
from mindforge_tui.sessions.ended import EndedSession, measure_work
from mindforge_tui.sessions.log import log_file, parse_row
from mindforge_tui.sessions.rows import dismiss
from mindforge_tui.sessions.session import Session
from mindforge_tui.sessions.wip import WipNote, clear_note, note_file
from mindforge_tui.snapshot.read import project_files_of
from mindforge_tui.storage.journal import Journal
from mindforge_tui.system import clock
from mindforge_tui.system.files import read_text
from mindforge_tui.system.paths import expand
from mindforge_tui.text.text import clean, split_lines
from mindforge_tui.widgets.drift import Slice
from mindforge_tui.widgets.listings import SNOOZED


def choices_for(ui: UiContext, item: object) -> list[Choice]:
    """The keys that work on a row, in its pane and in its detail alike."""
    config = ui.config

    def edit(path: Path, number: int = 0) -> Choice:
        return Choice("e", "Editor", lambda: ui.edit(path, number))

    match item:
        case Project(row=row):
            task = Choice("n", "Next task", lambda: edit_row(ui, item))
            return [task, edit(queue_file(config), row.line if row else 0)]
        case Finding(mend=mend):
            snooze = Choice("s", "Snooze", lambda: ui.ask(quick_forms.snooze_form(config, item)))
            about_queue = mend.action in ("queue", "local", "ask")
            file = Path(mend.target) if mend.action == "edit" else queue_file(config) if about_queue else None
            return [snooze, *([edit(file, mend.line)] if file else [])]
        case Problem(where, _, number):
            return [edit(path, number)] if (path := expand(where, config.home)).is_file() else []
        case WipNote(session):
            return [Choice("x", "Clear", lambda: _confirm_clear(ui, item)), edit(note_file(config, session))]
        case Session():
            return [
                Choice("w", "Wrap", lambda: ui.wrap(item)),
                Choice("c", "Copy resume", lambda: ui.copy(resume_command(item))),
            ]
        case Rule(_, path_text):
            up = Choice("p", "Promote", lambda: promote_rule(ui, item))
            down = [Choice("m", "Move down", lambda: offer_demotion(ui, item))] * (item.always and not item.repo)
            return [Choice("n", "Change", lambda: edit_rule(ui, item)), up, *down, edit(Path(path_text))]
        case Lesson():
            return lesson_choices(ui, item)
        case Doc():
            return memory_choices(ui, item)
        case SlipGroup() | RuleSlips():
            return drift_choices(ui, item)
        case Gauge(path=Path() as document):
            return [edit(document)]
        case EndedSession(row) if row.unwrapped:
            put_away = Choice("x", "Dismiss", lambda: _confirm_dismiss(ui, item))
            return [Choice("w", "Wrap", lambda: ui.wrap(item)), put_away, edit(log_file(config))]
        case EndedSession(_, ended):
            resume = [Choice("c", "Copy resume", lambda: ui.copy(resume_command(ended)))] if ended else []
            return [*resume, edit(log_file(config))]
    return [edit(snoozes_file(config))] if item == SNOOZED else []


def open_item(ui: UiContext, item: object) -> None:
    choices = choices_for(ui, item)
    match item:
        case Project(name):
            project_files = cache(
                lambda: project_files_of(ui.config, ui.snapshot, item)
            )  # once: a refresh runs no script
            ui.show(name, lambda: _project_lines(ui, item, project_files()), *choices)
        case Finding():
            ui.show(rule_title(item), lambda: finding_detail(item), *_mend(ui, item), *choices)
        case Problem():
            ui.show("Could not be read", lambda: [line(str(item))], *choices)
        case WipNote(owner):
            lines = [line((note_origin(ui.snapshot, item, ui.text_style), "accent")), line(item.text)]
            change = Choice("i", "Change", lambda: ui.ask(quick_forms.note_form(ui.config, ui.snapshot, owner)))
            ui.show("In flight", lambda: lines, change, *choices)
        case Session():
            note = Choice("i", "Its note", lambda: ui.ask(quick_forms.note_form(ui.config, ui.snapshot, item.id)))
            ui.show("Live session", lambda: _session_lines(ui, item, None), *choices, note)
        case EndedSession(_, session):
            ui.show("Session", lambda: _session_lines(ui, session, item), *choices)
        case Rule(name):
            ui.show(name, lambda: rule_detail(ui.snapshot, item, ui.text_style), *choices)
        case Gauge(path=Path() as document):
            ui.show(item.name, lambda: _file_lines(document), *choices)
        case Lesson():
            ui.show("Lesson", lambda: lesson_detail(item, evidence(ui.config, item), ui.text_style), *choices)
        case Doc():
            open_doc(ui, item)
        case SlipGroup() | RuleSlips() | Slice():
            open_drift(ui, item, choices)
        case _ if item == SNOOZED:
            _open_snoozed(ui, choices)


def edit_row(ui: UiContext, project: Project | None) -> AwaitMount:
    name = queue_name(ui.config, project.repo) if project and project.repo else ""
    return ui.ask(quick_forms.row_form(ui.config, (project and project.row) or QueueRow(name, "", "3", "no", "-")))


def edit_rule(ui: UiContext, rule: Rule | None) -> AwaitMount:
    from mindforge_tui.screens.rule import RuleDialog  # YAML would slow the first frame

    return ui.ask(RuleDialog(ui.config, ui.snapshot, rule))


def _file_lines(path: Path) -> list[Line]:
    text = read_text(path)
    if isinstance(text, str):
        return [line(each) for each in split_lines(clean(text).expandtabs(4))]
    return [line((f"It cannot be read: {text.why}" if text else "There is no such file yet.", "dim"))]


def _project_lines(ui: UiContext, opened: Project, project_files: ProjectFiles) -> list[Line]:
    snapshot = ui.snapshot
    project = (
        opened if opened in snapshot.project_index.projects else snapshot.project_index.find(opened.name) or opened
    )
    return project_body(snapshot, project, project_files, ui.text_style)


def _session_lines(ui: UiContext, session: Session | None, past: EndedSession | None) -> list[Line]:
    snapshot = ui.snapshot
    session = next((newer for newer in snapshot.sessions if session and newer.id == session.id), session)
    window = past.window if past else (session.started, snapshot.now) if session else None
    work = measure_work(ui.config, session, window, snapshot.repos, list(snapshot.sessions))
    if session and not past and session.wrapped and (row := parse_row(session.row)):
        past = EndedSession(row, session)
    lines = session_detail(snapshot, session, past, work, ui.text_style)
    if session is None:
        return lines
    with Journal(ui.config.state, create=False) as journal:
        receipts, activity = read_receipts(journal, session.id), read_activity(journal, session.id)
        events = of_session(ui.config, journal, session.id)
    rules = rules_here(ui.config.at(Path(session.folder or ui.config.cwd)))
    return blocks(
        lines,
        activity_lines(events),
        holdings_lines(receipts, holdings_of(receipts, activity.compactions, rules, Phrases(ui.config)), ui.text_style),
    )


def _mend(ui: UiContext, finding: Finding) -> list[Choice]:
    _, action, target, number = finding.mend

    def keep_local() -> str:
        add_directive(ui.config, "@local", target)
        return f"{target} is @local now."

    def change_row() -> None:
        same_name = (project for project in ui.snapshot.project_index.projects if project.name == target)
        edit_row(ui, next(same_name, None))

    mends = {
        "edit": Choice("enter", "Edit it", lambda: ui.edit(Path(target), number)),
        "command": Choice("enter", "Copy command", lambda: ui.copy(target)),
        "queue": Choice("enter", "Queue row", change_row),
        "local": Choice("enter", "Keep local", lambda: ui.change(keep_local)),
        "hooks": Choice("enter", "Install", lambda: offer_hooks(ui, [target])),
        "ask": Choice("enter", "Ask again", lambda: ui.watcher.refresh(everything=True)),
    }
    return [mends[action]] if action else []


def _open_snoozed(ui: UiContext, choices: list[Choice]) -> None:
    def waker(snooze: Snooze) -> str:
        wake(ui.config, snooze)
        return f"{snooze.rule} {snooze.subject} is awake."

    lines, wakes = list[Line](), []
    for number, (finding, snooze) in enumerate(ui.snapshot.snoozed, 1):
        lines.append(line((f"  {number}  ", "accent"), f"{finding.rule} {finding.message}"))
        lines.append(line((f"     {until(snooze)}: {snooze.reason}", "dim")))
        if number < 10:
            wakes.append(Choice(str(number), "Wake", partial(ui.change, partial(waker, snooze))))
    ui.show("Snoozed", lambda: lines, *choices, *wakes)


def _confirm_clear(ui: UiContext, note: WipNote) -> None:
    def clear() -> str:
        if not clear_note(ui.config, note):
            raise Failure("the note has changed since; it was kept")
        return "Note cleared."

    ui.show("Clear this note?", lambda: [line(note.text)], Choice("enter", "Clear", lambda: ui.change(clear)))


def _confirm_dismiss(ui: UiContext, past: EndedSession) -> None:
    def put_away() -> str:
        dismiss(ui.config, past.row, past.session)
        return "Dismissed."

    lines = [
        line(ui.text_style.join(f"{past.row.date} {past.row.start}", clock.span(past.seconds))),
        BLANK,
        line(("Its row stays in the log, and nobody asks what it was for.", "dim")),
    ]
    ui.show("Dismiss this session?", lambda: lines, Choice("enter", "Dismiss", lambda: ui.change(put_away)))

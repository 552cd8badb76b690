"""What Enter opens for each kind of row, and the keys that work only there: Enter again mends a finding."""

from functools import cache, partial
from pathlib import Path

from mindforge_tui.actions.lessons import evidence
from mindforge_tui.base.problem import Problem
from mindforge_tui.delivery.receipts import read_receipts
from mindforge_tui.drift.report import RuleSlips, SlipGroup
from mindforge_tui.memory.lessons.events import of_session
from mindforge_tui.memory.lessons.store import Lesson
from mindforge_tui.memory.recall.chat import Passage
from mindforge_tui.memory.recall.index import Doc
from mindforge_tui.projects.discover import Project
from mindforge_tui.projects.project_files import ProjectFiles
from mindforge_tui.projects.queue import add_directive
from mindforge_tui.render.drift import group_detail, rule_named, rule_slip_lines, slip_lines
from mindforge_tui.render.findings import finding_detail, rule_title, until
from mindforge_tui.render.lessons import activity_lines, lesson_detail
from mindforge_tui.render.lines import Line, blocks, line
from mindforge_tui.render.project import project_body
from mindforge_tui.render.receipts import holdings_lines, holdings_of
from mindforge_tui.render.rules import Gauge, rule_detail
from mindforge_tui.render.session_detail import session_detail
from mindforge_tui.render.sessions import note_origin
from mindforge_tui.rot.finding import Finding, Mend
from mindforge_tui.rot.snoozes import Snooze, wake
from mindforge_tui.rules.phrases import Phrases
from mindforge_tui.rules.rule import Rule
from mindforge_tui.rules.rules import rules_here
from mindforge_tui.screens import quick_forms
from mindforge_tui.screens.detail import Choice
from mindforge_tui.screens.memory_keys import open_doc, open_passage
from mindforge_tui.screens.row_keys import choices_for, edit_row
from mindforge_tui.screens.setup import offer_hooks
from mindforge_tui.screens.ui_context import UiContext
from mindforge_tui.sessions.activity import read_activity
from mindforge_tui.sessions.ended import EndedSession, measure_work
from mindforge_tui.sessions.log import parse_row
from mindforge_tui.sessions.session import Session
from mindforge_tui.sessions.wip import WipNote
from mindforge_tui.snapshot import Snapshot
from mindforge_tui.snapshot.read import project_files_of
from mindforge_tui.storage.journal import Journal
from mindforge_tui.system.files import read_text
from mindforge_tui.text.text import clean, split_lines
from mindforge_tui.widgets.drift import TitledSlips
from mindforge_tui.widgets.listings import SNOOZED


def open_item(ui: UiContext, item: object) -> None:
    choices = choices_for(ui, item)
    text_style = ui.text_style
    rules = ui.snapshot.agreement.rules
    match item:
        case Project():
            _open_project(ui, item, choices)
        case Finding():
            ui.show(rule_title(item), lambda: finding_detail(item), *_mend_choices(ui, item.mend), *choices)
        case Problem():
            ui.show("Could not be read", lambda: [line(str(item))], *choices)
        case WipNote():
            lines = [line((note_origin(ui.snapshot, item, text_style), "accent")), line(item.text)]
            ui.show("In flight", lambda: lines, _note_choice(ui, "Change", item.session), *choices)
        case Session():
            ui.show("Live session", lambda: _live_lines(ui, item), *choices, _note_choice(ui, "Its note", item.id))
        case EndedSession():
            ui.show("Session", lambda: _ended_lines(ui, item), *choices)
        case Rule():
            ui.show(item.name, lambda: rule_detail(ui.snapshot, item, text_style), *choices)
        case Gauge(path=Path() as file):
            ui.show(item.name, lambda: _file_lines(file), *choices)
        case SlipGroup():
            ui.show("Correction", lambda: group_detail(item, rules, text_style), *choices)
        case RuleSlips():
            ui.show(item.name, lambda: rule_slip_lines(item, rule_named(rules, item.name), text_style), *choices)
        case TitledSlips():
            ui.show(item.title, lambda: slip_lines(item.slips, text_style) or [line(("Nothing.", "dim"))])
        case Lesson():
            ui.show("Lesson", lambda: lesson_detail(item, evidence(ui.config, item), text_style), *choices)
        case Passage():
            open_passage(ui, item)
        case Doc():
            open_doc(ui, item)
        case _ if item == SNOOZED:
            _open_snoozed(ui, choices)


def _open_project(ui: UiContext, opened: Project, choices: list[Choice]) -> None:
    @cache  # a refresh does not run the status script again
    def project_files() -> ProjectFiles:
        return project_files_of(ui.config, ui.snapshot, opened)

    def lines() -> list[Line]:
        files = project_files()
        snapshot = ui.snapshot
        project = opened
        if opened not in snapshot.project_index.projects:  # its row has changed
            project = snapshot.project_index.find(opened.name) or opened
        return project_body(snapshot, project, files, ui.text_style)

    ui.show(opened.name, lines, *choices)


def _mend_choices(ui: UiContext, mend: Mend) -> list[Choice]:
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


def _note_choice(ui: UiContext, label: str, session_id: str) -> Choice:
    return Choice("i", label, lambda: ui.ask(quick_forms.note_form(ui.config, ui.snapshot, session_id)))


def _file_lines(path: Path) -> list[Line]:
    text = read_text(path)
    if text is None:
        return [line(("There is no such file yet.", "dim"))]
    if not isinstance(text, str):
        return [line((f"It cannot be read: {text.why}", "dim"))]
    return [line(row) for row in split_lines(clean(text).expandtabs(4))]


def _live_lines(ui: UiContext, opened: Session) -> list[Line]:
    snapshot = ui.snapshot
    session = _as_it_is_now(snapshot, opened)
    window = (session.started, snapshot.now)
    work = measure_work(ui.config, session, window, snapshot.repos, list(snapshot.sessions))
    row = parse_row(session.row) if session.wrapped else None
    its_wrap = EndedSession(row, session) if row else None
    return _with_receipts(ui, session, session_detail(snapshot, session, its_wrap, work, ui.text_style))


def _ended_lines(ui: UiContext, ended: EndedSession) -> list[Line]:
    snapshot = ui.snapshot
    session = _as_it_is_now(snapshot, ended.session) if ended.session else None
    work = measure_work(ui.config, session, ended.window, snapshot.repos, list(snapshot.sessions))
    lines = session_detail(snapshot, session, ended, work, ui.text_style)
    if session is None:
        return lines
    return _with_receipts(ui, session, lines)


def _as_it_is_now(snapshot: Snapshot, opened: Session) -> Session:
    for session in snapshot.sessions:
        if session.id == opened.id:
            return session
    return opened


def _with_receipts(ui: UiContext, session: Session, lines: list[Line]) -> list[Line]:
    """Adds what the session did, and what it was told."""
    config = ui.config
    with Journal(config.state, create=False) as journal:
        receipts = read_receipts(journal, session.id)
        activity = read_activity(journal, session.id)
        events = of_session(config, journal, session.id)
    rules = rules_here(config.at(Path(session.folder or config.cwd)))
    holdings = holdings_of(receipts, activity.compactions, rules, Phrases(config))
    return blocks(lines, activity_lines(events), holdings_lines(receipts, holdings, ui.text_style))


def _open_snoozed(ui: UiContext, choices: list[Choice]) -> None:
    lines = []
    wake_choices = []
    for number, (finding, snooze) in enumerate(ui.snapshot.snoozed, 1):
        lines.append(line((f"  {number}  ", "accent"), f"{finding.rule} {finding.message}"))
        lines.append(line((f"     {until(snooze)}: {snooze.reason}", "dim")))
        if number < 10:
            wake_choices.append(Choice(str(number), "Wake", partial(_wake, ui, snooze)))
    ui.show("Snoozed", lambda: lines, *choices, *wake_choices)


def _wake(ui: UiContext, snooze: Snooze) -> None:
    def change() -> str:
        wake(ui.config, snooze)
        return f"{snooze.rule} {snooze.subject} is awake."

    ui.change(change)

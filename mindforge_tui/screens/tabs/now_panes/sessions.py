"""The Sessions pane: the live ones, those that wait first; then the log and the history as one list."""

import re
import time
from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass
from pathlib import Path

from mindforge_tui.assistants.registry import assistant
from mindforge_tui.delivery.receipt_log import ARRIVED
from mindforge_tui.delivery.receipts import read_receipts
from mindforge_tui.desktop.tmux import go_to_pane
from mindforge_tui.history.past_sessions import PastSession
from mindforge_tui.memory.failing import left_failing
from mindforge_tui.memory.left_off import LeftOff, left_off_by
from mindforge_tui.memory.lessons.events import of_session
from mindforge_tui.render.lines import Line, Span, Style, TextStyle, blocks, line
from mindforge_tui.render.sessions import bullet_lines, resume_command, session_place, state_word, times
from mindforge_tui.screens import quick_forms, whole_sessions
from mindforge_tui.screens.detail import Choice
from mindforge_tui.screens.rows import Row, fact
from mindforge_tui.screens.ui_context import UiContext
from mindforge_tui.screens.wrap import Target
from mindforge_tui.sessions.ended import EndedSession
from mindforge_tui.sessions.log import DISMISSED, log_file
from mindforge_tui.sessions.rows import dismiss
from mindforge_tui.sessions.session import Session
from mindforge_tui.snapshot import Snapshot
from mindforge_tui.storage.journal import LOOKING_WAIT_S, Journal
from mindforge_tui.system import clock
from mindforge_tui.text.cells import fit, width
from mindforge_tui.text.text import count, some
from mindforge_tui.text.words import has_word
from mindforge_tui.widgets.pane import Listing, PaneEntry
from mindforge_tui.widgets.text import AMPLE, ROOMY, name_column, spread

_STATE_CELLS = 8
_ROOM_FOR_ASSISTANT = 70
_RECENT = 3
# With more live sessions than this, each has one row, so that all stay in view.
_FEW = 4
_MARKDOWN_MARKS = re.compile(r"\*\*|```\w*|^#+ ", re.MULTILINE)


@dataclass(frozen=True)
class LiveRow(Row):
    session: Session

    def title(self, ui: UiContext) -> str:
        return ui.text_style.join(session_place(ui.snapshot, self.session), live_title(self.session))

    def preview(self, ui: UiContext) -> list[Line]:
        session = self.session
        now = ui.snapshot.now
        about = ui.text_style.join(
            assistant(session.assistant).title, session.branch, clock.span(now - session.started)
        )
        lines = [line((about, "dim"))]
        if session.activity.state == "waiting":
            waited = clock.span(now - session.activity.since)
            lines.append(line((f"Has waited {waited}: {session.activity.asks or 'for you'}", "warn")))
        if session.id in ui.snapshot.sharing_a_tree:
            lines.append(line(("Another live session works in the same folder.", "warn")))
        notes = [note for note in ui.snapshot.notes if note.session == session.id]
        return blocks(lines, [row for note in notes for row in fact("In flight", note.text)])

    def looked_up(self, ui: UiContext) -> list[Line]:
        return _what_happened(ui, self.session.id)

    def choices(self, ui: UiContext) -> list[Choice]:
        return [
            Choice("o", "Go to it", lambda: self._go_to_it(ui)),
            Choice("w", "Wrap", lambda: ui.wrap(self.session)),
            _copy_resume(ui, self.session, "c"),
        ]

    def open(self, ui: UiContext) -> None:
        its_note = Choice(
            "i", "Its note", lambda: ui.ask(quick_forms.note_form(ui.config, ui.snapshot, self.session.id))
        )

        def lines() -> list[Line]:
            return blocks(_last_said(ui, self.session.id), whole_sessions.live_lines(ui, self.session))

        ui.show(f"Live session: {live_title(self.session)}", lines, *self.choices(ui), its_note)

    def to_wrap(self, ui: UiContext) -> Target:
        return self.session

    def _go_to_it(self, ui: UiContext) -> None:
        session = self.session

        def done(has_gone_there: bool) -> None:
            if not has_gone_there:
                ui.copy(resume_command(session))

        ui.in_background(lambda: go_to_pane(ui.config, session.process, session.assistant, session.folder), done)


@dataclass(frozen=True)
class EndedRow(Row):
    """A row of the log."""

    ended: EndedSession

    def title(self, ui: UiContext) -> str:
        return ui.text_style.join(session_place(ui.snapshot, self.ended.session), _summary(self.ended)[0])

    def preview(self, ui: UiContext) -> list[Line]:
        row = self.ended.row
        session = self.ended.session
        who = [assistant(session.assistant).title, session.branch] if session else []
        when = ui.text_style.join(*who, f"{row.date} {times(row, ui.text_style)}", clock.span(self.ended.seconds))
        wrap = [] if row.unwrapped else [line((row.focus, "bold")), *bullet_lines(row, ui.text_style, "  ")]
        return blocks([line((when, "dim"))], wrap, fact("Left open", (row.open_items, "warn")))

    def looked_up(self, ui: UiContext) -> list[Line]:
        return _what_happened(ui, self.ended.session.id) if self.ended.session else []

    def choices(self, ui: UiContext) -> list[Choice]:
        session = self.ended.session
        choices = _resume_choices(ui, session) if session else []
        if self.ended.row.unwrapped:
            choices.append(Choice("w", "Wrap", lambda: ui.wrap(self.ended)))
            choices.append(Choice("x", "Dismiss", lambda: self._confirm_dismiss(ui)))
        return [*choices, ui.editor_choice(log_file(ui.config))]

    def open(self, ui: UiContext) -> None:
        def lines() -> list[Line]:
            said = _last_said(ui, self.ended.session.id) if self.ended.session else []
            return blocks(said, whole_sessions.ended_lines(ui, self.ended))

        ui.show("Session", lines, *self.choices(ui))

    def to_wrap(self, ui: UiContext) -> Target:
        return self.ended if self.ended.row.unwrapped else None

    def _confirm_dismiss(self, ui: UiContext) -> None:
        ended = self.ended

        def dismiss_it() -> str:
            dismiss(ui.config, ended.row, ended.session)
            return "Dismissed."

        lines = blocks(self.preview(ui), [line(("Its row stays in the log, and nobody asks what it was for.", "dim"))])
        ui.show("Dismiss this session?", lambda: lines, Choice("enter", "Dismiss", lambda: ui.change(dismiss_it)))


@dataclass(frozen=True)
class PastRow(Row):
    """A session that only the history has."""

    past: PastSession

    def title(self, ui: UiContext) -> str:
        return ui.text_style.join(Path(self.past.project).name, self.past.title)

    def preview(self, ui: UiContext) -> list[Line]:
        past = self.past
        facts = (assistant(past.assistant).title, past.branch, clock.stamp(past.ended), count(past.prompts, "prompt"))
        return [line((ui.text_style.join(*facts), "dim"))]

    def looked_up(self, ui: UiContext) -> list[Line]:
        return _last_said(ui, self.past.id)

    def choices(self, ui: UiContext) -> list[Choice]:
        past = self.past
        return _resume_choices(ui, Session(past.id, past.started, past.ended, past.assistant, folder=past.folder))

    def open(self, ui: UiContext) -> None:
        whole_sessions.open_past(ui, self.past, [], self.choices(ui))


def live_title(session: Session) -> str:
    """Without history, the time at which it began tells it from the others."""
    return session.title or f"{session.branch or 'started'}, {clock.minute(session.started)}"


def last_said_lines(left_off: LeftOff) -> list[Line]:
    lines = fact("You asked", left_off.request) + fact("You last said", left_off.last_words)
    reply = _MARKDOWN_MARKS.sub("", left_off.reply)
    lines += fact("Reply" if left_off.is_answered else "Earlier reply", (reply, "dim"))
    lines += fact("Edited", some([Path(path).name for path in left_off.edited], 8))
    return lines + fact("Failing", (some([failing.command for failing in left_off.failing], 2), "bad"))


def listing(snapshot: Snapshot, text_style: TextStyle) -> Listing:
    live = snapshot.live
    past = _past_entries(snapshot)
    places = [session_place(snapshot, session) for session in live] + [each.place for each in past[:20]]
    place_width = min(max(map(width, places), default=0), max(8, text_style.width // 5))
    entries = [_live_entry(snapshot, session, place_width, text_style) for session in live]
    for number, each in enumerate(past):
        day = _day(each.at, snapshot.now)
        left = line((day.ljust(_STATE_CELLS), "dim"), _place_cell(each.place, place_width, text_style))
        row = spread(left, each.summary, line(each.outcome) if text_style.width >= ROOMY else (), text_style)
        words = f"{clock.day(each.at)} {day} {each.place} {each.summary[0]} {each.outcome[0]} {each.words}"
        entries.append(PaneEntry(each.key, each.row, [row], words, "usual" if number < _RECENT else "spare"))

    if snapshot.log.why_unreadable:
        when_empty = line((f"sessions.log cannot be read: {snapshot.log.why_unreadable}", "warn"))
    else:
        when_empty = line(("No sessions yet. Start an assistant, and it shows here.", "dim"))
    return Listing(entries, when_empty, f"{len(live)} live" if live else "")


@dataclass(frozen=True)
class _Past:
    key: Hashable
    row: Row
    at: float
    place: str
    summary: Span
    outcome: Span = ("", "")
    words: str = ""


def _past_entries(snapshot: Snapshot) -> list[_Past]:
    entries = []
    seen = Counter[tuple[str, str]]()  # several sessions may start in one minute
    asked_about = {id(ended) for ended, _ in snapshot.unwrapped if snapshot.recites}
    for ended in snapshot.ended:
        if ended.session and ended.session.live:
            continue
        start = (ended.row.date, ended.row.start)
        seen[start] += 1
        place = session_place(snapshot, ended.session) or _project_named(snapshot, ended.row.focus)
        outcome = _outcome(ended, is_asked_about=id(ended) in asked_about)
        at = (ended.row.started or 0) + ended.seconds
        words = " ".join((ended.title, *ended.row.bullets))
        entries.append(_Past((start, seen[start]), EndedRow(ended), at, place, _summary(ended), outcome, words))
    listed = {session.id for session in snapshot.live} | {each.session.id for each in snapshot.ended if each.session}
    for past in snapshot.dashboard.past:
        if past.id not in listed:
            place = snapshot.project_index.name_of(Path(past.project))
            entries.append(_Past(past.id, PastRow(past), past.ended, place, (past.title, "")))
    return sorted(entries, key=lambda each: -each.at) if snapshot.dashboard.past else entries


def _project_named(snapshot: Snapshot, focus: str) -> str:
    """An old row of the log has no session to say where it ran."""
    folded = focus.casefold()
    names = [project.repo.name for project in snapshot.project_index.projects if project.repo]
    return next((name for name in names if name.casefold() in folded and has_word(focus, name)), "")


def _live_entry(snapshot: Snapshot, session: Session, place_width: int, text_style: TextStyle) -> PaneEntry:
    activity = session.activity
    is_waiting = activity.state == "waiting"
    state, state_style = state_word(session)
    place = session_place(snapshot, session)
    left = line((state.ljust(_STATE_CELLS), state_style), _place_cell(place, place_width, text_style))
    right = line((f"{session.assistant}  ", "dim")) if text_style.width >= _ROOM_FOR_ASSISTANT else ()
    if session.id in snapshot.sharing_a_tree and text_style.width >= AMPLE:
        right = line(("same folder  ", "warn"), *right)
    if text_style.width >= AMPLE or (is_waiting and text_style.width >= ROOMY):
        length = clock.span(snapshot.now - (activity.since if is_waiting else session.started))
        right += line((length, "warn" if is_waiting else "dim"))
    rows = [spread(left, (live_title(session), "bold"), right, text_style)]
    if is_waiting and activity.asks and len(snapshot.live) <= _FEW:
        question = fit(activity.asks, text_style.width - _STATE_CELLS, text_style.more)
        rows.append(line(" " * _STATE_CELLS, (question, "warn")))
    words = f"{state} {place} {session.title} {session.branch} {session.assistant} {session.id} {activity.asks}"
    return PaneEntry(session.id, LiveRow(session), rows, words, "in view")


def _place_cell(place: str, cells: int, text_style: TextStyle) -> str:
    return name_column(place, cells, text_style) + "  " if cells else ""


def _day(at: float, now: float) -> str:
    days = clock.days_between(at, now)
    if days == 0:
        return "today"
    return time.strftime("%a" if days < 7 else "%b %d", time.localtime(at))


def _summary(ended: EndedSession) -> Span:
    if ended.row.unwrapped:
        return (ended.title, "") if ended.title else (clock.span(ended.seconds), "dim")
    return (ended.row.focus, "dim" if ended.row.focus == DISMISSED else "")


def _outcome(ended: EndedSession, *, is_asked_about: bool) -> Span:
    if ended.row.unwrapped:
        style: Style = "warn" if is_asked_about else "dim"
        return ("not wrapped" if is_asked_about or not ended.title else "", style)
    if ended.row.kind != "wrapped" or (ended.session and ended.session.wrapped_late):
        return ("", "")
    return ("NOT clean", "warn") if ended.row.open_items else ("clean", "good")


def _copy_resume(ui: UiContext, session: Session, key: str) -> Choice:
    return Choice(key, "Copy resume", lambda: ui.copy(resume_command(session)))


def _resume_choices(ui: UiContext, session: Session) -> list[Choice]:
    """For one that has ended, going to it is resuming it."""
    return [_copy_resume(ui, session, "o"), _copy_resume(ui, session, "c")._replace(label="")]


def _last_said(ui: UiContext, session: str) -> list[Line]:
    left_off = left_off_by(ui.config, session)
    return last_said_lines(left_off) if left_off else []


def _what_happened(ui: UiContext, session: str) -> list[Line]:
    """Without history, the hooks still know what was edited and what fails."""
    lines = _last_said(ui, session)
    with Journal(ui.config.state, create=False, wait=LOOKING_WAIT_S) as journal:
        events = [] if lines else of_session(ui.config, journal, session)
        receipts = read_receipts(journal, session)
    edited = dict.fromkeys(Path(event.text).name for event in reversed(events) if event.kind == "edit")
    lines += fact("Edited", some(list(edited), 8))
    lines += fact("Failing", (some([failing.command for failing in left_failing(events)], 2), "bad"))
    rules = dict.fromkeys(each.name for each in receipts if each.kind == "rule" and each.outcome in ARRIVED)
    stopped = [each.name for each in receipts if each.outcome in ("refused", "asked", "sent back")]
    by_rule = [f"{count(times, 'time')} by {name}" for name, times in Counter(stopped).items()]
    return blocks(lines, fact("Rules sent", some(list(rules), 8)) + fact("Stopped", some(by_rule)))

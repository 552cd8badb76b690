"""A session as Enter opens it: with its commits, commands and receipts, or with all that history has of it."""

from collections.abc import Sequence
from pathlib import Path

from mindforge_tui.delivery.receipts import read_receipts
from mindforge_tui.history.database import open_history
from mindforge_tui.history.done import done_in
from mindforge_tui.history.past_sessions import PastSession
from mindforge_tui.history.said import said_in
from mindforge_tui.memory.lessons.events import of_session
from mindforge_tui.render.history import session_lines
from mindforge_tui.render.lessons import activity_lines
from mindforge_tui.render.lines import Line, blocks
from mindforge_tui.render.receipts import holdings_lines, holdings_of
from mindforge_tui.render.session_detail import session_detail
from mindforge_tui.rules.phrases import Phrases
from mindforge_tui.rules.rules import rules_here
from mindforge_tui.screens.detail import Choice
from mindforge_tui.screens.ui_context import UiContext
from mindforge_tui.sessions.activity import read_activity
from mindforge_tui.sessions.ended import EndedSession, measure_work
from mindforge_tui.sessions.log import parse_row
from mindforge_tui.sessions.session import Session
from mindforge_tui.snapshot import Snapshot
from mindforge_tui.storage.journal import Journal


def open_past(ui: UiContext, past: PastSession, first: list[Line], choices: Sequence[Choice]) -> None:
    def read() -> list[Line]:
        with open_history(ui.config) as history:
            said = said_in(history, past.number)
            done = done_in(history, past.number)
        return blocks(first, session_lines(past, said, done, ui.text_style))

    ui.in_background(read, lambda lines: ui.show("Past session", lambda: lines, *choices))


def live_lines(ui: UiContext, opened: Session) -> list[Line]:
    snapshot = ui.snapshot
    session = _as_it_is_now(snapshot, opened)
    window = (session.started, snapshot.now)
    work = measure_work(ui.config, session, window, snapshot.repos, list(snapshot.sessions))
    row = parse_row(session.row) if session.wrapped else None
    its_wrap = EndedSession(row, session) if row else None
    return _with_receipts(ui, session, session_detail(snapshot, session, its_wrap, work, ui.text_style))


def ended_lines(ui: UiContext, ended: EndedSession) -> list[Line]:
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

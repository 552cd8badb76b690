"""What the Now tab's Sessions pane lists: live sessions, then the log."""

import time
from collections import Counter
from collections.abc import Hashable

from mindforge_tui.render.lines import Line, Span, Style, TextStyle, line
from mindforge_tui.render.sessions import session_place, state_word, times
from mindforge_tui.sessions.ended import EndedSession, Work
from mindforge_tui.sessions.log import DISMISSED, LogRow
from mindforge_tui.sessions.session import Session
from mindforge_tui.snapshot import Snapshot
from mindforge_tui.system import clock
from mindforge_tui.text.cells import fit
from mindforge_tui.text.text import count
from mindforge_tui.widgets.pane import Listing, PaneEntry
from mindforge_tui.widgets.text import AMPLE, ROOMY, hint, spread

_STATE_CELLS = 8


def sessions(snapshot: Snapshot, text_style: TextStyle) -> Listing:
    entries = [_live_entry(snapshot, session, text_style) for session in snapshot.live]

    work_by_id = {id(ended): work for ended, work in snapshot.unwrapped}
    seen = Counter[tuple[str, str]]()  # several sessions may start in one minute
    for ended in snapshot.ended:
        if ended.session and ended.session.live:
            continue
        start = (ended.row.date, ended.row.start)
        seen[start] += 1
        key = (start, seen[start])
        entries.append(_ended_entry(snapshot, key, ended, work_by_id.get(id(ended)), text_style))

    if snapshot.log.why_unreadable:
        when_empty = line((f"sessions.log cannot be read: {snapshot.log.why_unreadable}", "warn"))
    else:
        when_empty = hint("No sessions yet.", "w", "to wrap one.")
    tally = f"{len(snapshot.live)} live" if snapshot.live else ""
    return Listing(entries, when_empty, tally)


def _live_entry(snapshot: Snapshot, session: Session, text_style: TextStyle) -> PaneEntry:
    activity = session.activity
    place = session_place(snapshot, session)
    if session.title:
        about = text_style.join(place, session.title, session.branch)
    else:
        about = text_style.join(place or session.short_id, session.branch)
    right = _live_facts(session, snapshot.now, text_style)
    if session.id in snapshot.sharing_a_tree:
        if not session.title:
            about = text_style.join(about, _tag(snapshot, session))
        right = line(("& ", "warn"), *right)

    state, state_style = state_word(session)
    rows = [spread(line((state.ljust(_STATE_CELLS), state_style)), (about, "bold"), right, text_style)]
    if activity.state == "waiting" and activity.asks:
        question = fit(activity.asks, text_style.width - _STATE_CELLS, text_style.more)
        rows.append(line(" " * _STATE_CELLS, (question, "warn")))
    words = f"{state} {about} {session.assistant} {session.id} {activity.asks}"
    return PaneEntry(session.id, session, rows, words)


def _tag(snapshot: Snapshot, session: Session) -> str:
    """Four characters of its id, where those tell it from the others."""
    alike = [other for other in snapshot.live if other.id[:4] == session.id[:4]]
    return session.short_id if len(alike) > 1 else session.id[:4]


def _live_facts(session: Session, now: float, text_style: TextStyle) -> Line:
    """Its compactions, its assistant, and how long it has waited or run."""
    activity = session.activity
    facts = ""
    if activity.compactions:
        facts += f"c{activity.compactions} "
    if text_style.width >= ROOMY:
        facts += f"{session.assistant}  "
    if activity.state == "waiting":
        return line((facts, "dim"), (clock.span(now - activity.since), "warn"))
    return line((facts, "dim"), (clock.span(now - session.started), "dim"))


def _ended_entry(
    snapshot: Snapshot, key: Hashable, ended: EndedSession, work: Work | None, text_style: TextStyle
) -> PaneEntry:
    log_row = ended.row
    day = _day(log_row, snapshot.now)
    when = day.ljust(8)
    if text_style.width >= AMPLE:
        when = f"{day:<7}{times(log_row, text_style)}  "
    place = session_place(snapshot, ended.session)
    summary = _summary(ended, place, work, text_style)
    asked_about = work is not None and snapshot.recites
    outcome, outcome_style = _outcome(ended, asked_about=asked_about, roomy=text_style.width >= ROOMY)

    row = spread(line((when, "dim")), summary, line((outcome, outcome_style)), text_style)
    words = " ".join((log_row.date, day, place, ended.title, log_row.focus, *log_row.bullets, outcome))
    return PaneEntry(key, ended, [row], words)


def _day(row: LogRow, now: float) -> str:
    started = row.started
    if started is None:
        return row.date
    if clock.days_between(started, now) < 7:
        return time.strftime("%a", time.localtime(started))
    return time.strftime("%b %d", time.localtime(started))


def _summary(ended: EndedSession, place: str, work: Work | None, text_style: TextStyle) -> Span:
    if ended.row.unwrapped:
        commits = count(len(work.commits), "commit") if work and work.commits else ""
        return (text_style.join(place, ended.title, commits) or clock.span(ended.seconds), "dim")
    if ended.row.focus == DISMISSED:
        return (DISMISSED, "dim")
    return (ended.row.focus, "")


def _outcome(ended: EndedSession, *, asked_about: bool, roomy: bool) -> Span:
    if ended.row.unwrapped:
        style: Style = "warn" if asked_about else "dim"
        return ("not wrapped" if roomy else "no wrap", style)
    if ended.row.kind != "wrapped" or (ended.session and ended.session.wrapped_late):
        return ("", "")
    if ended.row.open_items:
        return ("NOT clean" if roomy else "!", "warn")
    return ("clean" if roomy else "", "good")

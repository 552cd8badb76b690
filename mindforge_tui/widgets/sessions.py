"""What the Sessions pane lists: live sessions, then the log."""

import time
from collections import Counter

from mindforge_tui.render.lines import Span, TextStyle, line
from mindforge_tui.render.sessions import session_place, state_word, times
from mindforge_tui.sessions.ended import EndedSession, Work
from mindforge_tui.sessions.log import DISMISSED
from mindforge_tui.sessions.session import Session
from mindforge_tui.snapshot import Snapshot
from mindforge_tui.system import clock
from mindforge_tui.text.cells import fit
from mindforge_tui.text.text import count
from mindforge_tui.widgets.pane import Listing, PaneEntry
from mindforge_tui.widgets.text import AMPLE, ROOMY, cells, hint, spread

_STATE_CELLS = 8


def sessions(snapshot: Snapshot, text_style: TextStyle) -> Listing:
    entries = [_open(snapshot, session, text_style) for session in snapshot.live]
    measured = {id(past): work for past, work in snapshot.unwrapped}
    seen = Counter[tuple[str, ...]]()
    for past in snapshot.ended:
        if not (past.session and past.session.live):
            when = past.row[:2]
            seen[when] += 1
            entries.append(_past(snapshot, past, measured.get(id(past)), text_style)._replace(key=(when, seen[when])))
    tally = f"{len(snapshot.live)} live" if snapshot.live else ""
    unreadable = line((f"sessions.log cannot be read: {snapshot.log.why_unreadable}", "warn"))
    empty = unreadable if snapshot.log.why_unreadable else hint("No sessions yet.", "w", "to wrap one.")
    return Listing(entries, empty, tally)


def _open(snapshot: Snapshot, session: Session, text_style: TextStyle) -> PaneEntry:
    activity, state, roomy = session.activity, state_word(session), text_style.width >= ROOMY
    shared = session.id in snapshot.sharing_a_tree
    about = text_style.join(
        session_place(snapshot, session) or session.short_id, session.branch, session.id[:4] * shared
    )
    began = activity.since if activity.state == "waiting" else session.started
    compacted = f"c{activity.compactions} " if activity.compactions else ""
    right = line(
        ("& " * shared, "warn"),
        (compacted + (f"{session.assistant}  " if roomy else ""), "dim"),
        (clock.span(snapshot.now - began), "warn" if activity.state == "waiting" else "dim"),
    )
    rows = [spread(line((f"{state[0]:<{_STATE_CELLS}}", state[1])), (about, "bold"), right, text_style)]
    if activity.state == "waiting" and activity.asks:
        rows.append(
            line(" " * _STATE_CELLS, (fit(activity.asks, text_style.width - _STATE_CELLS, text_style.more), "warn"))
        )
    return PaneEntry(session.id, session, rows, f"{state[0]} {about} {session.assistant} {session.id} {activity.asks}")


def _past(snapshot: Snapshot, past: EndedSession, work: Work | None, text_style: TextStyle) -> PaneEntry:
    row, started, roomy = past.row, past.row.started, text_style.width >= ROOMY
    this_week = started is not None and clock.days_between(started, snapshot.now) < 7
    day = row.date if started is None else time.strftime("%a" if this_week else "%b %d", time.localtime(started))
    when = f"{day:<7}{times(row, text_style)}  " if text_style.width >= AMPLE else f"{day:<8}"
    place = session_place(snapshot, past.session)
    text: Span = (row.focus, "dim" if row.focus == DISMISSED else "")
    result: Span = ("", "")
    if row.unwrapped:
        made = count(len(work.commits), "commit") if work and work.commits else ""
        text = (text_style.join(place, made) or clock.span(past.seconds), "dim")
        result = ("not wrapped" if roomy else "no wrap", "warn" if work else "dim")
    elif row.kind == "wrapped" and not (past.session and past.session.wrapped_late):
        result = ("NOT clean" if roomy else "!", "warn") if row.open_items else ("clean" if roomy else "", "good")
    words = " ".join((row.date, day, place, row.focus, *row.bullets, result[0]))
    return PaneEntry(
        None, past, [spread(line((when, "dim")), text, line(result) if cells([result]) else (), text_style)], words
    )

"""One session, whole, as the dashboard opens it."""

from mindforge_tui.render.lines import BLANK, Line, TextStyle, line, title
from mindforge_tui.render.sessions import bullet_lines, times
from mindforge_tui.sessions.ended import EndedSession, Work
from mindforge_tui.sessions.session import Session
from mindforge_tui.snapshot import Snapshot
from mindforge_tui.system import clock
from mindforge_tui.system.paths import short
from mindforge_tui.text.text import count, one_line


def session_detail(
    snapshot: Snapshot, session: Session | None, ended: EndedSession | None, work: Work, text_style: TextStyle
) -> list[Line]:
    lines = []
    if ended:
        row = ended.row
        lines += [line((row.focus, "bold")), *bullet_lines(row, text_style, "  "), BLANK]
        lines.append(_fact("when", text_style.join(f"{row.date} {times(row, text_style)}", clock.span(ended.seconds))))
    elif session:
        since = f"since {clock.stamp(session.started)}"
        lines.append(_fact("open", text_style.join(since, clock.span(snapshot.now - session.started))))
    if session:
        lines += _session_facts(snapshot, session, text_style)
    if ended and ended.row.open_items:
        lines += [BLANK, title("Open at the wrap"), line((f"  {ended.row.open_items}", "warn"))]
    for note in snapshot.notes:
        if session and note.session == session.id:
            heading = text_style.join("In flight", clock.ago(note.written, snapshot.now))
            lines += [BLANK, title(heading), line(f"  {note.text}")]
    return [*lines, BLANK, title("Commits"), *_commit_lines(snapshot, work)]


def _fact(name: str, text: str) -> Line:
    return line((f"{name:<9}", "dim"), text)


def _session_facts(snapshot: Snapshot, session: Session, text_style: TextStyle) -> list[Line]:
    activity = session.activity
    facts = {}
    if activity.state == "waiting":
        facts["waiting"] = f"for {clock.span(snapshot.now - activity.since)}: {activity.asks or 'for you'}"
    if activity.state:
        facts["so far"] = text_style.join(count(activity.prompts, "prompt"), count(activity.compactions, "compaction"))
    facts["folder"] = one_line(short(session.folder, snapshot.home)) if session.folder else ""
    if session.id in snapshot.sharing_a_tree:
        facts["folder"] += ", shared with another live session"
    facts["branch"] = session.branch
    facts["session"] = text_style.join(session.assistant, session.id)
    return [_fact(name, text) for name, text in facts.items() if text]


def _commit_lines(snapshot: Snapshot, work: Work) -> list[Line]:
    name_of = snapshot.project_index.name_of
    lines = []
    for repo, commit in work.commits:
        lines.append(line((f"  {clock.minute(commit.time)} {name_of(repo)}  ", "dim"), commit.subject))
    for repo in work.not_counted:
        lines.append(line((f"  {name_of(repo)} could not be checked", "warn")))
    return lines or [line(("  none", "dim"))]

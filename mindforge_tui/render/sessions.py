"""Sessions, their notes and their wraps as lines."""

import shlex
from collections.abc import Iterable

from mindforge_tui.actions.wrap import Wrapped
from mindforge_tui.actions.wrap_checks import WrapCheck
from mindforge_tui.assistants.registry import assistant
from mindforge_tui.render.lines import BLANK, Line, Span, TextStyle, line, title
from mindforge_tui.sessions.ended import EndedSession, Work
from mindforge_tui.sessions.log import LogRow
from mindforge_tui.sessions.session import Session
from mindforge_tui.sessions.wip import WipNote
from mindforge_tui.snapshot import Snapshot
from mindforge_tui.system import clock
from mindforge_tui.system.paths import short
from mindforge_tui.text.text import count, cut, one_line, some

HEADLINE_NOTE_CHARS = 900


def times(row: LogRow, text_style: TextStyle) -> str:
    return f"{row.start}{text_style.to}{row.end}"


def true_length(past: EndedSession) -> str:
    """What a row's two times leave out."""
    if past.end_unknown:
        return " (end unknown)"
    return f" (ran {clock.span(past.seconds)})" if past.seconds >= clock.DAY else ""


def place(session: Session) -> str:
    """The project's name, for where no snapshot is at hand."""
    folder = session.project or session.folder
    return one_line(str(folder).replace("\\", "/").rpartition("/")[2]) if folder else ""


def session_place(snapshot: Snapshot, session: Session | None) -> str:
    if session is None or not session.folder:
        return ""
    return snapshot.project_index.name_of(session.project) or one_line(short(session.folder, snapshot.home))


def log_line(past: EndedSession, text_style: TextStyle) -> Line:
    row = past.row
    kind: Span = (f"{row.kind:<7}", "good" if row.kind == "wrapped" else "dim")
    return line(f"{row.date} {times(row, text_style)}  ", kind, f" {row.focus}", (true_length(past), "dim"))


def state_word(session: Session) -> Span:
    words: dict[str, Span] = {"waiting": ("waiting", "warn"), "working": ("working", "good"), "idle": ("idle", "dim")}
    if session.wrapped and session.activity.state in ("", "idle"):
        return ("wrapped", "dim")
    return words.get(session.activity.state, ("open", "good"))


def open_line(session: Session, now: float, text_style: TextStyle) -> Line:
    activity = session.activity
    since = f"since {clock.stamp(session.started)} ({clock.span((session.ended or now) - session.started)})"
    state = state_word(session)[0] if session.live else ""
    if state == "waiting":
        state = f"waiting on you for {clock.span(now - activity.since)}" + (activity.asks and f": {activity.asks}")
    compactions = count(activity.compactions, "compaction") if activity.compactions else ""
    about = text_style.join(place(session), session.branch, session.assistant, since, compactions, state)
    return line("  ", (session.short_id, "accent"), f"  {about}")


def resume_command(session: Session) -> str:
    resume = f"{assistant(session.assistant).resume_command} {shlex.quote(session.id)}"
    return f"cd {shlex.quote(session.folder)} && {resume}" if session.folder else resume


def earlier_line(past: EndedSession, text_style: TextStyle) -> Line:
    row, session = past
    about = text_style.join(
        clock.span(past.seconds), *((place(session), f"--session {session.short_id}") if session else ())
    )
    return line("  ", (f"--row {row.date} {row.start}", "accent"), f"  {about}")


def bullet_lines(row: LogRow, text_style: TextStyle, indent: str = "    ") -> list[Line]:
    return [line((f"{indent}{text_style.dot} ", "dim"), bullet) for bullet in row.bullets]


def work_summary(snapshot: Snapshot, work: Work) -> str:
    names = list(dict.fromkeys(snapshot.project_index.name_of(repo) for repo, _ in work.commits))
    subjects = "; ".join(cut(commit.subject, 60) for _, commit in work.commits[-3:])
    made = f"{count(len(work.commits), 'commit')} in {some(names, 3)}: {subjects}" if work.commits else "no commits"
    made += f" (and {len(work.commits) - 3} earlier)" if len(work.commits) > 3 else ""
    blind = [snapshot.project_index.name_of(repo) for repo in work.not_counted]
    return made + (f" ({some(blind, 3)} could not be checked)" if blind else "")


def unwrapped_line(snapshot: Snapshot, past: EndedSession, work: Work, text_style: TextStyle) -> Line:
    when = f"{past.row.date} {times(past.row, text_style)}{true_length(past)}"
    about = text_style.join(when, session_place(snapshot, past.session), work_summary(snapshot, work))
    return line(("  not wrapped: ", "warn"), about)


def ask_about_unwrapped(text_style: TextStyle) -> Line:
    how = '`mindforge wrap --previous --row DATE START "<focus>"`'
    return line(
        (f"  {text_style.arrow} ask the person what it was for, then run {how} (or --dismiss for the focus)", "dim")
    )


def note_origin(snapshot: Snapshot, note: WipNote, text_style: TextStyle) -> str:
    """Whose note it is and how old."""
    live = any(session.id == note.session for session in snapshot.live)
    project = snapshot.project_index.name_of(note.project)
    return text_style.join(project, note.branch, clock.ago(note.written, snapshot.now), "session open" if live else "")


def note_line(snapshot: Snapshot, note: WipNote, text_style: TextStyle) -> Line:
    text = note.text[:HEADLINE_NOTE_CHARS]
    if len(note.text) > HEADLINE_NOTE_CHARS:
        text += f" [TRUNCATED at {HEADLINE_NOTE_CHARS} of {len(note.text)} chars; `mindforge brief` has all of it]"
    origin = f" [{note_origin(snapshot, note, text_style)}]" if note.session else ""
    return line((f"in flight ({clock.stamp(note.written)}): ", "accent"), text, (origin, "dim"))


def check_line(check: WrapCheck, text_style: TextStyle) -> Line:
    match check.result:
        case "ok":
            return line(("  ok  ", "good"), check.text)
        case "open":
            return line(("  !   ", "bad"), check.text)
        case "unverified":
            return line(("  ?   ", "warn"), check.text, (" -- NOT verified", "warn"))
    return line((f"  {text_style.dot}   {check.text}", "dim"))


def verdict_line(checks: Iterable[WrapCheck]) -> Line:
    results = [check.result for check in checks]
    if "open" in results or "unverified" in results:
        counts = f"{results.count('open')} open, {results.count('unverified')} not verified"
        return line((f"wrap NOT clean -- {counts}", "bad"))
    return line(("wrap clean", "good"))


def wrapped_lines(wrapped: Wrapped, text_style: TextStyle) -> list[Line]:
    row = wrapped.row
    if wrapped.earlier:
        which = text_style.join(f"{row.date} {times(row, text_style)}", row.focus)
        return [line(("wrapped earlier session: ", "bold"), which), *bullet_lines(row, text_style, "  ")]
    replaces = f'  (replaces the earlier wrap, "{wrapped.replaced.focus}")' if wrapped.replaced else ""
    cleared = (WrapCheck("info", f"in-flight note cleared by this wrap: {note.text}") for note in wrapped.cleared)
    return [
        line(("wrapped: ", "bold"), row.focus, (replaces, "dim")),
        *bullet_lines(row, text_style, "  "),
        *([line(f"active project: {one_line(wrapped.active.name)}")] if wrapped.active else []),
        *(check_line(check, text_style) for check in (*wrapped.checks, *cleared)),
        verdict_line(wrapped.checks),
    ]


def session_detail(
    snapshot: Snapshot, session: Session | None, past: EndedSession | None, work: Work, text_style: TextStyle
) -> list[Line]:
    lines = []
    if past:
        row = past.row
        lines += [line((row.focus, "bold")), *bullet_lines(row, text_style, "  "), BLANK]
        lines.append(
            line(
                ("when     ", "dim"), text_style.join(f"{row.date} {times(row, text_style)}", clock.span(past.seconds))
            )
        )
    elif session:
        since = f"since {clock.stamp(session.started)}"
        lines.append(line(("open     ", "dim"), text_style.join(since, clock.span(snapshot.now - session.started))))
    if session:
        folder = one_line(short(session.folder, snapshot.home)) if session.folder else ""
        activity = session.activity
        waits = f"for {clock.span(snapshot.now - activity.since)}: {activity.asks or 'for you'}"
        so_far = text_style.join(count(activity.prompts, "prompt"), count(activity.compactions, "compaction"))
        facts = (
            ("waiting", waits if activity.state == "waiting" else ""),
            ("so far", so_far if activity.state else ""),
            ("folder", folder + ", shared with another live session" * (session.id in snapshot.sharing_a_tree)),
            ("branch", session.branch),
            ("session", text_style.join(session.assistant, session.id)),
        )
        lines += [line((f"{name:<9}", "dim"), value) for name, value in facts if value]
    if past and past.row.open_items:
        lines += [BLANK, title("Open at the wrap"), line((f"  {past.row.open_items}", "warn"))]
    for note in snapshot.notes:
        if session and note.session == session.id:
            lines += [
                BLANK,
                title(text_style.join("In flight", clock.ago(note.written, snapshot.now))),
                line(f"  {note.text}"),
            ]
    lines += [BLANK, title("Commits")]
    for repo, commit in work.commits:
        lines.append(
            line((f"  {clock.minute(commit.time)} {snapshot.project_index.name_of(repo)}  ", "dim"), commit.subject)
        )
    lines += [
        line((f"  {snapshot.project_index.name_of(repo)} could not be checked", "warn")) for repo in work.not_counted
    ]
    return lines if work.commits or work.not_counted else [*lines, line(("  none", "dim"))]

"""Sessions, their notes and their wraps as lines."""

import shlex
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from mindforge_tui.assistants.registry import assistant
from mindforge_tui.render.lines import Line, Span, Style, TextStyle, line
from mindforge_tui.sessions.ended import EndedSession, Work
from mindforge_tui.sessions.log import NOT_WRAPPED, LogRow
from mindforge_tui.sessions.session import Session
from mindforge_tui.sessions.wip import WipNote
from mindforge_tui.snapshot import Snapshot
from mindforge_tui.system import clock
from mindforge_tui.system.paths import short
from mindforge_tui.text.text import count, cut, one_line, some

if TYPE_CHECKING:  # a brief would pay for all that a wrap imports
    from mindforge_tui.actions.wrap import Wrapped
    from mindforge_tui.actions.wrap_checks import WrapCheck

HEADLINE_NOTE_CHARS = 900
_MOST_SUBJECTS = 3
_WRAP_LATER = '`mindforge wrap --previous --row DATE START "<focus>"`'


def times(row: LogRow, text_style: TextStyle) -> str:
    return f"{row.start}{text_style.to}{row.end}"


def true_length(ended: EndedSession) -> str:
    """What a row's two times leave out."""
    if ended.end_unknown:
        return " (end unknown)"
    if ended.seconds >= clock.DAY:
        return f" (ran {clock.span(ended.seconds)})"
    return ""


def _folder_name(session: Session) -> str:
    """Stands for the project's name, where no snapshot is at hand."""
    folder = str(session.project or session.folder)
    _, _, name = folder.replace("\\", "/").rpartition("/")
    return one_line(name)


def session_place(snapshot: Snapshot, session: Session | None) -> str:
    if session is None or not session.folder:
        return ""
    return snapshot.project_index.name_of(session.project) or one_line(short(session.folder, snapshot.home))


def log_line(ended: EndedSession, text_style: TextStyle) -> Line:
    row = ended.row
    kind_style: Style = "good" if row.kind == "wrapped" else "dim"
    when = f"{row.date} {times(row, text_style)}  "
    focus = row.focus
    if focus == NOT_WRAPPED and ended.title:
        focus = text_style.join(focus, ended.title)
    return line(when, (f"{row.kind:<7}", kind_style), f" {focus}", (true_length(ended), "dim"))


def state_word(session: Session) -> Span:
    match session.activity.state:
        case "waiting":
            return ("waiting", "warn")
        case "working":
            return ("working", "good")
        case "" | "idle" if session.wrapped:
            return ("wrapped", "dim")
        case "idle":
            return ("idle", "dim")
    return ("open", "good")


def open_line(session: Session, now: float, text_style: TextStyle) -> Line:
    length = clock.span((session.ended or now) - session.started)
    parts = [
        session.title,
        _folder_name(session),
        session.branch,
        session.assistant,
        f"since {clock.stamp(session.started)} ({length})",
    ]
    if session.activity.compactions:
        parts.append(count(session.activity.compactions, "compaction"))
    if session.live:
        parts.append(_state_in_full(session, now))
    return line("  ", (session.short_id, "accent"), f"  {text_style.join(*parts)}")


def _state_in_full(session: Session, now: float) -> str:
    activity = session.activity
    if activity.state != "waiting":
        word, _ = state_word(session)
        return word
    waiting = f"waiting on you for {clock.span(now - activity.since)}"
    if activity.asks:
        return f"{waiting}: {activity.asks}"
    return waiting


def resume_command(session: Session) -> str:
    resume = f"{assistant(session.assistant).resume_command} {shlex.quote(session.id)}"
    if session.folder:
        return f"cd {shlex.quote(session.folder)} && {resume}"
    return resume


def earlier_line(ended: EndedSession, text_style: TextStyle) -> Line:
    parts = [clock.span(ended.seconds)]
    if ended.session:
        parts += [_folder_name(ended.session), f"--session {ended.session.short_id}"]
    return line("  ", (f"--row {ended.row.date} {ended.row.start}", "accent"), f"  {text_style.join(*parts)}")


def bullet_lines(row: LogRow, text_style: TextStyle, indent: str = "    ") -> list[Line]:
    return [line((f"{indent}{text_style.dot} ", "dim"), bullet) for bullet in row.bullets]


def work_summary(snapshot: Snapshot, work: Work) -> str:
    name_of = snapshot.project_index.name_of
    summary = "no commits"
    if work.commits:
        projects = list(dict.fromkeys(name_of(repo) for repo, _ in work.commits))
        subjects = "; ".join(cut(commit.subject, 60) for _, commit in work.commits[-_MOST_SUBJECTS:])
        summary = f"{count(len(work.commits), 'commit')} in {some(projects, 3)}: {subjects}"
    if len(work.commits) > _MOST_SUBJECTS:
        summary += f" (and {len(work.commits) - _MOST_SUBJECTS} earlier)"
    if work.not_counted:
        unchecked = [name_of(repo) for repo in work.not_counted]
        summary += f" ({some(unchecked, 3)} could not be checked)"
    return summary


def unwrapped_line(
    snapshot: Snapshot, ended: EndedSession, work: Work, text_style: TextStyle, *, with_title: bool = True
) -> Line:
    title = ended.title if with_title else ""
    when = f"{ended.row.date} {times(ended.row, text_style)}{true_length(ended)}"
    about = text_style.join(when, session_place(snapshot, ended.session), title, work_summary(snapshot, work))
    return line(("  not wrapped: ", "warn" if snapshot.recites else "dim"), about)


def left_off_block(snapshot: Snapshot, text_style: TextStyle) -> list[Line]:
    left_off = snapshot.left_off
    if left_off is None:
        return []
    from mindforge_tui.render.left_off import left_off_lines  # only those with history pay for it

    place = snapshot.project_index.name_of(Path(left_off.project)) if left_off.project else ""
    return left_off_lines(left_off, snapshot.now, text_style, place)


def how_to_wrap_later(text_style: TextStyle) -> Line:
    return line((f"  {text_style.arrow} to wrap one, run {_WRAP_LATER}", "dim"))


def ask_about_unwrapped(text_style: TextStyle) -> Line:
    advice = f"ask the person what it was for, then run {_WRAP_LATER} (or --dismiss for the focus)"
    return line((f"  {text_style.arrow} {advice}", "dim"))


def note_origin(snapshot: Snapshot, note: WipNote, text_style: TextStyle) -> str:
    """Whose note it is and how old."""
    parts = [snapshot.project_index.name_of(note.project), note.branch, clock.ago(note.written, snapshot.now)]
    if any(session.id == note.session for session in snapshot.live):
        parts.append("session open")
    return text_style.join(*parts)


def note_line(snapshot: Snapshot, note: WipNote, text_style: TextStyle) -> Line:
    text = note.text[:HEADLINE_NOTE_CHARS]
    if len(note.text) > HEADLINE_NOTE_CHARS:
        text += f" [TRUNCATED at {HEADLINE_NOTE_CHARS} of {len(note.text)} chars; `mindforge brief` has all of it]"
    origin = f" [{note_origin(snapshot, note, text_style)}]" if note.session else ""
    return line((f"in flight ({clock.stamp(note.written)}): ", "accent"), text, (origin, "dim"))


def check_line(check: "WrapCheck", text_style: TextStyle) -> Line:
    match check.result:
        case "ok":
            return line(("  ok  ", "good"), check.text)
        case "open":
            return line(("  !   ", "bad"), check.text)
        case "unverified":
            return line(("  ?   ", "warn"), check.text, (" -- NOT verified", "warn"))
    return _info_line(check.text, text_style)


def _info_line(text: str, text_style: TextStyle) -> Line:
    return line((f"  {text_style.dot}   {text}", "dim"))


def verdict_line(checks: Iterable["WrapCheck"]) -> Line:
    results = [check.result for check in checks]
    if "open" in results or "unverified" in results:
        counts = f"{results.count('open')} open, {results.count('unverified')} not verified"
        return line((f"wrap NOT clean -- {counts}", "bad"))
    return line(("wrap clean", "good"))


def wrapped_lines(wrapped: "Wrapped", text_style: TextStyle) -> list[Line]:
    row = wrapped.row
    if wrapped.earlier:
        which = text_style.join(f"{row.date} {times(row, text_style)}", row.focus)
        return [line(("wrapped earlier session: ", "bold"), which), *bullet_lines(row, text_style, "  ")]

    replaces = ""
    if wrapped.replaced:
        replaces = f'  (replaces the earlier wrap, "{wrapped.replaced.focus}")'
    lines = [line(("wrapped: ", "bold"), row.focus, (replaces, "dim"))]
    lines += bullet_lines(row, text_style, "  ")
    if wrapped.queued:
        lines.append(line(f"queued: {wrapped.queued.project} {text_style.dash} {wrapped.queued.next}"))
    if wrapped.active:
        lines.append(line(f"active project: {one_line(wrapped.active.name)}"))
    lines += [check_line(check, text_style) for check in wrapped.checks]
    for note in wrapped.cleared:
        lines.append(_info_line(f"in-flight note cleared by this wrap: {note.text}", text_style))
    lines.append(verdict_line(wrapped.checks))
    return lines

"""`wip`: a line that must not be lost."""

from mindforge_tui.base.errors import BadInput, Failure
from mindforge_tui.commands.invocation import Caller, Invocation
from mindforge_tui.config.config import Config
from mindforge_tui.render import data
from mindforge_tui.render.lines import Line, TextStyle, line
from mindforge_tui.sessions.current import current_session_id
from mindforge_tui.sessions.marks import NO_SESSION
from mindforge_tui.sessions.session import by_id
from mindforge_tui.sessions.short_ids import short_ids
from mindforge_tui.sessions.wip import WipNote, clear_note, leave_note, read_notes
from mindforge_tui.snapshot.read import read_sessions_with_log
from mindforge_tui.system import clock
from mindforge_tui.system.paths import project_name
from mindforge_tui.text.text import count, one_line


def wip(invocation: Invocation) -> None:
    invocation.parser.usage = "%(prog)s [options] [WORDS ...]"
    add = invocation.parser.add_argument
    add("--show", action="store_true", help="print every note (the default without WORDS)")
    add("--clear", action="store_true", help="remove this session's note")
    add("--session", metavar="ID", help="another session's note; `none` is the note of no session")
    options, words = invocation.parse_with_words(options_are_words=True)
    session = _which_session(invocation.config, options.session)
    leave_show_or_clear(invocation, session, words, show=options.show, clear=options.clear)


def leave_show_or_clear(caller: Caller, session: str, words: list[str], *, show: bool = False, clear: bool) -> None:
    if words and (show or clear):
        raise BadInput("--show and --clear take no words; put -- before a note that starts with one")
    text = " ".join(words)
    if clear:
        _clear(caller, session)
    elif one_line(text):
        _leave(caller, session, text)
    else:
        _show(caller, session)


def _which_session(config: Config, named: str | None) -> str:
    if named is None:
        return current_session_id(config)
    if named in ("none", NO_SESSION):
        return ""
    notes, _ = read_notes(config)
    owners = [note.session for note in notes if named and note.session.startswith(named)]
    if len(owners) == 1:
        return owners[0]
    sessions = read_sessions_with_log(config).sessions
    return by_id(sessions, named).id


def _leave(caller: Caller, session: str, text: str) -> None:
    try:
        note = leave_note(caller.config, session, text)
    except Failure as failure:
        raise Failure(f"note NOT stored: {failure}") from failure
    caller.console.report([line(("in flight: ", "accent"), note.text)], data.note(note))


def _clear(caller: Caller, session: str) -> None:
    notes, _ = read_notes(caller.config)
    cleared = []
    for note in notes:
        if note.session == session and clear_note(caller.config, note):
            cleared.append(note)
    others = len(notes) - len(cleared)
    heading = "this session has no in-flight note" if others and not cleared else "in-flight note cleared"
    lines = [line(heading)]
    lines += [line((f"  it said: {note.text}", "dim")) for note in cleared]
    if others:
        hint = f"  {count(others, 'other note')} kept: see wip --show, and wip --clear --session ID"
        lines.append(line((hint, "dim")))
    caller.console.report(lines, {"cleared": list(map(data.note, cleared))})


def _show(caller: Caller, session: str) -> None:
    """That session's note first."""
    notes, problems = read_notes(caller.config)
    notes.sort(key=lambda note: note.session != session)
    short = short_ids(note.session for note in notes)
    lines = [_note_line(note, short[note.session], caller.console.text_style) for note in notes]
    if not notes and not problems:
        lines.append(line("nothing in flight"))
    caller.console.report(lines, list(map(data.note, notes)))
    for problem in problems:
        caller.warn(str(problem))


def _note_line(note: WipNote, short_id: str, text_style: TextStyle) -> Line:
    as_stored = f"{clock.stamp(note.written)}\t{note.text}"
    if not note.session:
        return line(as_stored)
    project = project_name(note.project) if note.project else ""
    whose = text_style.join(project, note.branch, f"session {short_id}")
    return line(as_stored, (f"\t[{whose}]", "dim"))

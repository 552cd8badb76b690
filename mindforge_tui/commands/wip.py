"""`wip`: a line that must not be lost."""

from mindforge_tui.base.errors import BadInput, Failure
from mindforge_tui.commands.invocation import Invocation
from mindforge_tui.render import data
from mindforge_tui.render.lines import Line, TextStyle, line
from mindforge_tui.sessions.current import current_session_id
from mindforge_tui.sessions.marks import NO_SESSION
from mindforge_tui.sessions.session import by_id
from mindforge_tui.sessions.wip import WipNote, clear_note, leave_note, read_notes
from mindforge_tui.snapshot.read import read_sessions_with_log
from mindforge_tui.system import clock
from mindforge_tui.text.text import count, one_line


def wip(invocation: Invocation) -> None:
    invocation.parser.usage = "%(prog)s [options] [WORDS ...]"
    add = invocation.parser.add_argument
    add("--show", action="store_true", help="print every note (the default without WORDS)")
    add("--clear", action="store_true", help="remove this session's note")
    add("--session", metavar="ID", help="another session's note; `none` is the note of no session")
    options, words = invocation.parse_with_words(options_are_words=True)
    config, console = invocation.config, invocation.console
    notes, problems = read_notes(config)
    session = (
        current_session_id(config) if options.session is None else _named_session(invocation, options.session, notes)
    )
    if words and (options.show or options.clear):
        raise BadInput("--show and --clear take no words; put -- before a note that starts with one")

    if options.clear:
        cleared = [note for note in notes if note.session == session and clear_note(config, note)]
        lines = [line("in-flight note cleared"), *(line((f"  it said: {note.text}", "dim")) for note in cleared)]
        if others := len(notes) - len(cleared):
            lines = lines if cleared else [line("this session has no in-flight note")]
            lines.append(
                line((f"  {count(others, 'other note')} kept: see wip --show, and wip --clear --session ID", "dim"))
            )
        console.report(lines, {"cleared": list(map(data.note, cleared))})
    elif one_line(text := " ".join(words)):
        try:
            note = leave_note(config, session, text)
        except Failure as failure:
            raise Failure(f"note NOT stored: {failure}") from failure
        console.report([line(("in flight: ", "accent"), note.text)], data.note(note))
    else:
        notes.sort(key=lambda note: note.session != session)
        lines = [_raw(note, console.text_style) for note in notes] or ([] if problems else [line("nothing in flight")])
        console.report(lines, list(map(data.note, notes)))
        for problem in problems:
            invocation.warn(str(problem))


def _named_session(invocation: Invocation, named: str, notes: list[WipNote]) -> str:
    if named in ("none", NO_SESSION):
        return ""
    owners = [note.session for note in notes if named and note.session.startswith(named)]
    return owners[0] if len(owners) == 1 else by_id(read_sessions_with_log(invocation.config).sessions, named).id


def _raw(note: WipNote, text_style: TextStyle) -> Line:
    whose = text_style.join(note.project.name if note.project else "", note.branch, f"session {note.session[:8]}")
    return line(f"{clock.stamp(note.written)}\t{note.text}", (f"\t[{whose}]" if note.session else "", "dim"))

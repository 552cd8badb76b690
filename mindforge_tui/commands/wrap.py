"""`wrap`: for this session, or an earlier one."""

import argparse
import re

from mindforge_tui.actions.wrap import wrap as record_wrap
from mindforge_tui.actions.wrap import wrap_earlier
from mindforge_tui.assistants.event import Event
from mindforge_tui.base.errors import BadInput
from mindforge_tui.commands.invocation import Invocation, ask, is_interactive
from mindforge_tui.render import data
from mindforge_tui.render.lines import line, plain
from mindforge_tui.render.sessions import earlier_line, open_line, times, wrapped_lines
from mindforge_tui.sessions.choose import SeveralOpen, SeveralUnwrapped, earlier_row, for_persons_shell
from mindforge_tui.sessions.current import current_session, current_session_id
from mindforge_tui.sessions.ended import ended_sessions, unwrapped
from mindforge_tui.sessions.lifecycle import new_session
from mindforge_tui.sessions.log import Log
from mindforge_tui.sessions.marks import NO_SESSION
from mindforge_tui.sessions.rows import dismiss
from mindforge_tui.sessions.session import Session, by_id
from mindforge_tui.snapshot.settle import settled_sessions_with_log


def wrap(invocation: Invocation) -> int:
    invocation.parser.usage = "%(prog)s [options] FOCUS [BULLETS]"
    invocation.parser.epilog = "FOCUS is one line. BULLETS are joined by |; write \\| for a bar inside one."
    add = invocation.parser.add_argument
    add("--session", metavar="ID", help="the session to wrap; the start of its id is enough, or `none`")
    add("--keep-wip", action="store_true", help="keep the in-flight notes")
    add("--still-true", metavar="PROJECT", action="append", default=[], help="its queue row needs no change")
    add("--previous", action="store_true", help="wrap the last session that ended without a wrap")
    add("--row", nargs=2, metavar=("DATE", "START"), help="the earlier session, by its row in the log")
    add("--dismiss", action="store_true", help="stop asking about the earlier session; takes no FOCUS")
    options, words = invocation.parse_with_words(options_are_words=False)
    focus, *rest = words or [""]
    bullets = [part.replace("\\|", "|") for word in rest for part in re.split(r"(?<!\\)\|", word)]
    if bool(focus.strip()) == options.dismiss:
        raise BadInput("--dismiss takes no focus" if options.dismiss else 'say what the session was for: wrap "FOCUS"')

    sessions, log, _ = settled_sessions_with_log(invocation.config)
    text_style = invocation.console.text_style
    try:
        if options.previous or options.row or options.dismiss:
            _earlier(invocation, options, sessions, log, focus, bullets)
            return 0
        session = _which_session(invocation, options.session, sessions)
    except SeveralUnwrapped as several:
        invocation.warn(
            f"{several}; nothing was recorded. Name one:", [earlier_line(row, text_style) for row in several.rows]
        )
        return 1
    except SeveralOpen as several:
        lines = [open_line(each, invocation.config.now(), text_style) for each in several.sessions]
        invocation.warn(f"closeout NOT recorded: {several}. Name it with --session ID, or --session none:", lines)
        return 1
    wrapped = record_wrap(
        invocation.config,
        session,
        focus,
        bullets,
        still_true=options.still_true,
        keep_wip=options.keep_wip,
        shell_note=not current_session_id(invocation.config) and not options.session,
    )
    lines = wrapped_lines(wrapped, text_style)
    if session and session.id not in (current_session_id(invocation.config), NO_SESSION):
        lines.insert(
            1 + len(wrapped.row.bullets), line("session:", *open_line(session, invocation.config.now(), text_style))
        )
    invocation.console.report(lines, data.wrapped(wrapped))
    return 0


def _which_session(invocation: Invocation, named: str | None, sessions: list[Session]) -> Session | None:
    config = invocation.config
    if named is not None:
        return None if named == "none" else by_id(sessions, named)
    name, own = current_session(config)
    if own:
        return next((s for s in sessions if s.id == own), None) or new_session(config, Event(name, own, config.cwd))
    try:
        return for_persons_shell(sessions, config.cwd)
    except SeveralOpen as several:
        if not is_interactive() or invocation.console.as_json:
            raise
        choices = {str(number): session for number, session in enumerate(several.sessions, 1)}
        for number, session in choices.items():
            print(f"{number:>3}{plain(open_line(session, config.now(), invocation.console.text_style))}")
        if (answer := ask("Which session is this wrap for? (0 for none) ")) not in ("0", *choices):
            raise
        return choices.get(answer)


def _earlier(
    invocation: Invocation,
    options: argparse.Namespace,
    sessions: list[Session],
    log: Log,
    focus: str,
    bullets: list[str],
) -> None:
    config, text_style = invocation.config, invocation.console.text_style
    past = list(ended_sessions(log, sessions))
    rows = [entry for entry in past if entry.row.unwrapped and not (entry.session and entry.session.live)]
    if options.session is not None:
        named = by_id(sessions, options.session)
        rows = [entry for entry in rows if entry.session and entry.session.id == named.id]
    recent = unwrapped(past, config.now())
    chosen = earlier_row(config, rows, rows if options.session else recent, options.row)
    if options.dismiss:
        dismiss(config, chosen.row, chosen.session)
        lines = [line(f"dismissed: {chosen.row.date} {times(chosen.row, text_style)}")]
        result = {"dismissed": data.ended_session(chosen)}
    else:
        wrapped = wrap_earlier(config, chosen, focus, bullets)
        lines, result = wrapped_lines(wrapped, text_style), data.wrapped(wrapped)
    if left := [earlier_line(entry, text_style) for entry in recent if entry is not chosen]:
        lines += [line(("still not wrapped:", "dim")), *left]
    invocation.console.report(lines, result)

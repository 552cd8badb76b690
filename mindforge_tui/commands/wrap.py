"""`wrap`: for this session, or an earlier one."""

import argparse
import re

from mindforge_tui.actions.wrap import wrap as record_wrap
from mindforge_tui.actions.wrap import wrap_earlier
from mindforge_tui.assistants.event import Event
from mindforge_tui.base.errors import BadInput
from mindforge_tui.commands.invocation import Caller, Invocation, ask, is_interactive
from mindforge_tui.config.config import Config
from mindforge_tui.render import data
from mindforge_tui.render.lines import line, plain
from mindforge_tui.render.sessions import earlier_line, open_line, times, wrapped_lines
from mindforge_tui.sessions.choose import SeveralOpen, SeveralUnwrapped, earlier_row, for_persons_shell
from mindforge_tui.sessions.current import current_session, current_session_id, is_assistants_shell
from mindforge_tui.sessions.ended import EndedSession, ended_sessions, unwrapped
from mindforge_tui.sessions.lifecycle import new_session
from mindforge_tui.sessions.marks import NO_SESSION
from mindforge_tui.sessions.rows import dismiss
from mindforge_tui.sessions.session import Session, by_id
from mindforge_tui.snapshot.settle import settled_sessions_with_log


def wrap(invocation: Invocation) -> int:
    invocation.parser.usage = "%(prog)s [options] FOCUS [BULLETS]"
    invocation.parser.epilog = "FOCUS is one line. BULLETS are joined by |; write \\| for a bar inside one."
    add = invocation.parser.add_argument
    add("--session", metavar="ID", help="the session to wrap; the start of its id is enough, or `none`")
    add("--next", metavar="TEXT", help="this project's next task; adds its queue row if there is none")
    add("--keep-wip", action="store_true", help="keep the in-flight notes")
    add("--still-true", metavar="PROJECT", action="append", default=[], help="its queue row needs no change")
    add("--previous", action="store_true", help="wrap the last session that ended without a wrap")
    add("--row", nargs=2, metavar=("DATE", "START"), help="the earlier session, by its row in the log")
    add("--dismiss", action="store_true", help="stop asking about the earlier session; takes no FOCUS")
    options, words = invocation.parse_with_words(options_are_words=False)
    focus, *rest = words or [""]
    bullets = _split_bullets(rest)
    if options.previous or options.row or options.dismiss:
        if options.next is not None:
            raise BadInput("--next goes with this session's wrap; for an earlier one, use `mindforge queue set`")
        return _wrap_earlier(invocation, options, focus, bullets)
    return wrap_session(
        invocation,
        focus,
        bullets,
        named=options.session,
        still_true=options.still_true,
        keep_wip=options.keep_wip,
        next_task=options.next,
    )


def _split_bullets(words: list[str]) -> list[str]:
    bullets = []
    for word in words:
        bullets += [part.replace("\\|", "|") for part in re.split(r"(?<!\\)\|", word)]
    return bullets


def _must_have(focus: str) -> None:
    if not focus.strip():
        raise BadInput('say what the session was for: wrap "FOCUS"')


def wrap_session(
    caller: Caller,
    focus: str,
    bullets: list[str],
    *,
    named: str | None,
    still_true: list[str],
    keep_wip: bool = False,
    next_task: str | None = None,
    over_mcp: bool = False,
) -> int:
    """The session that is named, or else the caller's."""
    _must_have(focus)
    config = caller.config
    text_style = caller.console.text_style
    try:
        session = _which_session(caller, named)
    except SeveralOpen as several:
        lines = [open_line(candidate, config.now(), text_style) for candidate in several.sessions]
        caller.warn(f"closeout NOT recorded: {several}. Name it with --session ID, or --session none:", lines)
        return 1
    shell_note = not current_session_id(config) and not named
    wrapped = record_wrap(
        config,
        session,
        focus,
        bullets,
        still_true=still_true,
        keep_wip=keep_wip,
        shell_note=shell_note,
        next_task=next_task,
        by_assistant=over_mcp or is_assistants_shell(config),
    )
    lines = wrapped_lines(wrapped, text_style)
    if session and session.id not in (current_session_id(config), NO_SESSION):
        after_bullets = 1 + len(wrapped.row.bullets)
        lines.insert(after_bullets, line("session:", *open_line(session, config.now(), text_style)))
    caller.console.report(lines, data.wrapped(wrapped))
    return 0


def _which_session(caller: Caller, named: str | None) -> Session | None:
    config = caller.config
    sessions = settled_sessions_with_log(config).sessions
    if named == "none":
        return None
    if named is not None:
        return by_id(sessions, named)
    assistant, current_id = current_session(config)
    if current_id:
        for session in sessions:
            if session.id == current_id:
                return session
        return new_session(config, Event(assistant, current_id, config.cwd))
    try:
        return for_persons_shell(sessions, config.cwd)
    except SeveralOpen as several:
        if not is_interactive() or caller.console.as_json:
            raise
        return _ask_which(caller, several)


def _ask_which(caller: Caller, several: SeveralOpen) -> Session | None:
    choices = {str(number): session for number, session in enumerate(several.sessions, 1)}
    for number, session in choices.items():
        print(f"{number:>3}{plain(open_line(session, caller.config.now(), caller.console.text_style))}")
    answer = ask("Which session is this wrap for? (0 for none) ")
    if answer == "0":
        return None
    if answer not in choices:
        raise several
    return choices[answer]


def _wrap_earlier(caller: Caller, options: argparse.Namespace, focus: str, bullets: list[str]) -> int:
    if not options.dismiss:
        _must_have(focus)
    elif focus.strip():
        raise BadInput("--dismiss takes no focus")
    config = caller.config
    text_style = caller.console.text_style
    try:
        chosen, others = _which_earlier(config, options)
    except SeveralUnwrapped as several:
        lines = [earlier_line(entry, text_style) for entry in several.rows]
        caller.warn(f"{several}; nothing was recorded. Name one:", lines)
        return 1
    if options.dismiss:
        dismiss(config, chosen.row, chosen.session)
        lines = [line(f"dismissed: {chosen.row.date} {times(chosen.row, text_style)}")]
        result = {"dismissed": data.ended_session(chosen)}
    else:
        wrapped = wrap_earlier(config, chosen, focus, bullets)
        lines = wrapped_lines(wrapped, text_style)
        result = data.wrapped(wrapped)
    if others:
        lines.append(line(("still not wrapped:", "dim")))
        lines += [earlier_line(entry, text_style) for entry in others]
    caller.console.report(lines, result)
    return 0


def _which_earlier(config: Config, options: argparse.Namespace) -> tuple[EndedSession, list[EndedSession]]:
    """The one that is meant, and the other recent ones that wait for a wrap."""
    sessions, log, _ = settled_sessions_with_log(config)
    ended = list(ended_sessions(log, sessions))
    candidates = [entry for entry in ended if entry.row.unwrapped and not (entry.session and entry.session.live)]
    if options.session is not None:
        named = by_id(sessions, options.session)
        candidates = [entry for entry in candidates if entry.session and entry.session.id == named.id]
    recent = unwrapped(ended, config.now())
    offered = candidates if options.session else recent
    chosen = earlier_row(config, candidates, offered, options.row)
    return chosen, [entry for entry in recent if entry is not chosen]

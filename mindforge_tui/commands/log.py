"""`log`: the last sessions."""

from itertools import islice

from mindforge_tui.base.errors import Failure
from mindforge_tui.commands.invocation import Caller, Invocation
from mindforge_tui.render import data
from mindforge_tui.render.lines import line
from mindforge_tui.render.sessions import log_line, open_line
from mindforge_tui.sessions.ended import EndedSession, ended_sessions
from mindforge_tui.sessions.rows import drop_last
from mindforge_tui.snapshot import tidy_problems
from mindforge_tui.snapshot.settle import settled_sessions_with_log


def log(invocation: Invocation) -> None:
    invocation.parser.add_argument("--drop-last", action="store_true", help="remove the last row, keeping a backup")
    invocation.parser.add_argument("--open", action="store_true", help="list the open sessions instead, with their ids")
    options = invocation.parse()
    if options.drop_last:
        _drop_last(invocation)
    elif options.open:
        _show_open(invocation)
    else:
        _show_ended(invocation)


def _drop_last(caller: Caller) -> None:
    row, backup = drop_last(caller.config)
    lines = [line("dropped: ", *log_line(EndedSession(row), caller.console.text_style)), line(f"backup:  {backup}")]
    caller.console.report(lines, {"dropped": data.row(row), "backup": backup})


def _show_open(caller: Caller) -> None:
    sessions = settled_sessions_with_log(caller.config).sessions
    live = [session for session in sessions if session.live]
    lines = [open_line(session, caller.config.now(), caller.console.text_style) for session in live]
    caller.console.report(lines or [line("no open sessions")], list(map(data.session, live)))


def _show_ended(caller: Caller) -> None:
    config = caller.config
    sessions, session_log, problems = settled_sessions_with_log(config)
    if session_log.why_unreadable:
        raise Failure(f"cannot read {session_log.path}: {session_log.why_unreadable}")
    latest = list(islice(ended_sessions(session_log, sessions), config.settings.log_rows))
    latest.reverse()
    lines = [log_line(entry, caller.console.text_style) for entry in latest]
    caller.console.report(lines or [line("no sessions recorded yet")], list(map(data.ended_session, latest)))
    row_problems = session_log.problems(len(session_log.lines))
    for problem in tidy_problems(config, [*row_problems, *problems]):
        caller.warn(str(problem))

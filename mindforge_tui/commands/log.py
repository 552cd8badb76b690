"""`log`: the last sessions."""

from itertools import islice

from mindforge_tui.base.errors import Failure
from mindforge_tui.commands.invocation import Invocation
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
    config, console = invocation.config, invocation.console
    if options.drop_last:
        row, backup = drop_last(config)
        lines = [line("dropped: ", *log_line(EndedSession(row), console.text_style)), line(f"backup:  {backup}")]
        console.report(lines, {"dropped": data.row(row), "backup": backup})
        return
    sessions, rows, problems = settled_sessions_with_log(config)
    if options.open:
        live = [session for session in sessions if session.live]
        lines = [open_line(session, config.now(), console.text_style) for session in live]
        console.report(lines or [line("no open sessions")], list(map(data.session, live)))
        return
    if rows.why_unreadable:
        raise Failure(f"cannot read {rows.path}: {rows.why_unreadable}")
    last = list(islice(ended_sessions(rows, sessions), config.settings.log_rows))[::-1]
    lines = [log_line(entry, console.text_style) for entry in last]
    console.report(lines or [line("no sessions recorded yet")], list(map(data.ended_session, last)))
    for problem in tidy_problems(config, [*rows.problems(len(rows.lines)), *problems]):
        invocation.warn(str(problem))

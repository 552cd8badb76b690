"""`context`: what was a session told?"""

from pathlib import Path

from mindforge_tui.base.errors import Failure
from mindforge_tui.commands.invocation import Invocation
from mindforge_tui.config.config import Config
from mindforge_tui.delivery.receipts import read_receipts
from mindforge_tui.projects.locate import project_of
from mindforge_tui.render import data
from mindforge_tui.render.lines import blocks, line
from mindforge_tui.render.receipts import holdings_lines, holdings_of, text_lines
from mindforge_tui.render.sessions import open_line
from mindforge_tui.rules.phrases import Phrases
from mindforge_tui.rules.rules import rules_here
from mindforge_tui.sessions.activity import read_activity
from mindforge_tui.sessions.current import current_session_id
from mindforge_tui.sessions.session import Session, by_id
from mindforge_tui.snapshot.read import read_sessions_with_log
from mindforge_tui.storage.journal import Journal


def context(invocation: Invocation) -> None:
    add = invocation.parser.add_argument
    add("--session", metavar="ID", help="default: this shell's, or the latest in this project")
    options = invocation.parse()
    config = invocation.config
    session = _which_session(config, options.session)
    with Journal(config.state, create=False) as journal:
        receipts = read_receipts(journal, session.id)
        session = session._replace(activity=read_activity(journal, session.id))
    if journal.failure:
        raise Failure(f"the receipts cannot be read: {journal.failure}")
    rules = rules_here(config.at(Path(session.folder or config.cwd)))
    holdings = holdings_of(receipts, session.activity.compactions, rules, Phrases(config))

    text_style = invocation.console.text_style
    heading = line("session" if session.live else "ended session", *open_line(session, config.now(), text_style))
    lines = blocks([heading], holdings_lines(receipts, holdings, text_style), text_lines(receipts, text_style))
    report = {
        "session": data.session(session),
        "characters": holdings.chars,
        "holds": [receipt.name for receipt in holdings.holds],
        "did_not_get": [receipt.name for receipt in holdings.missed],
        "not_triggered": holdings.untriggered,
        "guards": [
            {"name": receipt.name, "outcome": receipt.outcome, "what": receipt.trigger}
            for receipt in receipts
            if receipt.kind == "guard"
        ],
        "receipts": list(map(data.receipt, receipts)),
    }
    invocation.console.report(lines, report)


def _which_session(config: Config, named: str | None) -> Session:
    sessions = read_sessions_with_log(config).sessions
    if not sessions:
        raise Failure("no session has been recorded yet; `mindforge status` says whether the hooks run")
    if named is not None:
        return by_id(sessions, named)
    current_id = current_session_id(config)
    project = project_of(config.cwd)

    def likelihood(session: Session) -> tuple[bool, bool, bool, float]:
        return session.id == current_id, session.live, session.project == project, session.seen

    return max(sessions, key=likelihood)

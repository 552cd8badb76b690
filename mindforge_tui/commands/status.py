"""`status` and `context`: is it working, and what was each session told?"""

from pathlib import Path

from mindforge_tui.assistants.registry import assistant, assistants_in_use, setting_problems
from mindforge_tui.base.errors import Failure
from mindforge_tui.commands.invocation import Invocation
from mindforge_tui.delivery.receipts import read_receipts
from mindforge_tui.memory.lessons.health import read_learning
from mindforge_tui.projects.issues import read_issue_states
from mindforge_tui.projects.locate import project_of
from mindforge_tui.render import data
from mindforge_tui.render.findings import problem_line
from mindforge_tui.render.lines import blocks, line, title
from mindforge_tui.render.receipts import holdings_lines, holdings_of, text_lines
from mindforge_tui.render.sessions import open_line
from mindforge_tui.render.status import assistant_lines, learning_lines
from mindforge_tui.rules.phrases import Phrases
from mindforge_tui.rules.rules import rules_here
from mindforge_tui.sessions.activity import last_hook_runs, read_activity
from mindforge_tui.sessions.current import current_session_id
from mindforge_tui.sessions.session import by_id, in_order_of_need
from mindforge_tui.snapshot import tidy_problems
from mindforge_tui.snapshot.read import read_sessions_with_log
from mindforge_tui.snapshot.settle import settled_sessions_with_log
from mindforge_tui.storage.hook_problems import read_hook_problems
from mindforge_tui.storage.journal import Journal
from mindforge_tui.storage.schema import MIGRATIONS
from mindforge_tui.system.files import fingerprint
from mindforge_tui.system.paths import short


def status(invocation: Invocation) -> None:
    invocation.parse()
    config, text_style, now = invocation.config, invocation.console.text_style, invocation.config.now()
    sessions, _, problems = settled_sessions_with_log(config)
    live = in_order_of_need(sessions)
    with Journal(config.state, create=False) as journal:
        ran, learning = last_hook_runs(journal), read_learning(config, journal)
    rejected = next((each.failure for each in read_issue_states(config).values() if "rejected" in each.failure), "")
    healths = {
        name: assistant(name).setup(config).health() for name in dict.fromkeys([*assistants_in_use(config), *ran])
    }
    found = tidy_problems(
        config,
        [
            *setting_problems(config),
            *problems,
            *read_hook_problems(config.state, now),
            *rules_here(config).problems,
            *Phrases(config).problems,
        ],
    )
    size = (fingerprint(journal.path) or (0, 0, 0))[1]
    kept = f"{size // 1024} KiB, schema {len(MIGRATIONS)}" if size else "not made yet"
    lines = blocks(
        *(assistant_lines(name, health, ran.get(name), now) for name, health in healths.items()),
        [] if healths else [line("No assistant is in use yet.")],
        [title("Live sessions"), *([open_line(session, now, text_style) for session in live] or [line("  none")])],
        [
            title("Journal"),
            line(f"  {short(journal.path, config.home)}: ", (journal.failure, "bad") if journal.failure else kept),
        ],
        learning_lines(learning, now),
        [title("GitHub"), line((f"  {rejected}", "bad"))] if rejected else [],
        [title("Problems"), *map(problem_line, found)] if found else [],
    )
    report = {
        "assistants": {
            name: {**data.hooks(health), "last_ran": data.moment(ran.get(name)), "limits": assistant(name).limits}
            for name, health in healths.items()
        },
        "sessions": list(map(data.session, live)),
        "journal": {"path": journal.path, "bytes": size, "schema": len(MIGRATIONS), "fault": journal.failure or None},
        "distillation": {**learning._asdict(), "usage": learning.usage._asdict()},
        "github_token_rejected": bool(rejected),
        "problems": list(map(data.problem, found)),
    }
    invocation.console.report(lines, report)


def context(invocation: Invocation) -> None:
    invocation.parser.add_argument(
        "--session", metavar="ID", help="default: this shell's, or the latest in this project"
    )
    named, config, text_style = invocation.parse().session, invocation.config, invocation.console.text_style
    sessions = read_sessions_with_log(config).sessions
    if not sessions:
        raise Failure("no session has been recorded yet; `mindforge status` says whether the hooks run")
    project, own = project_of(config.cwd), current_session_id(config)
    likeliest = max(sessions, key=lambda each: (each.id == own, each.live, each.project == project, each.seen))
    session = likeliest if named is None else by_id(sessions, named)
    with Journal(config.state, create=False) as journal:
        receipts, activity = read_receipts(journal, session.id), read_activity(journal, session.id)
    if journal.failure:
        raise Failure(f"the receipts cannot be read: {journal.failure}")
    session = session._replace(activity=activity)
    state = holdings_of(
        receipts, activity.compactions, rules_here(config.at(Path(session.folder or config.cwd))), Phrases(config)
    )
    heading = line("session" if session.live else "ended session", *open_line(session, config.now(), text_style))
    report = {
        "session": data.session(session),
        "characters": state.chars,
        "holds": [row.name for row in state.holds],
        "did_not_get": [row.name for row in state.missed],
        "not_triggered": state.untriggered,
        "receipts": list(map(data.receipt, receipts)),
    }
    invocation.console.report(
        blocks([heading], holdings_lines(receipts, state, text_style), text_lines(receipts, text_style)), report
    )

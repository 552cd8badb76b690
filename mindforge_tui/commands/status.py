"""`status`: is it working?"""

from pathlib import Path
from typing import NamedTuple

from mindforge_tui.assistants.health import HookHealth, held_to_guards
from mindforge_tui.assistants.registry import assistant, assistants_in_use, setting_problems
from mindforge_tui.base.problem import Problem
from mindforge_tui.commands.invocation import Invocation
from mindforge_tui.config.config import Config
from mindforge_tui.history.health import HistoryHealth, read_history_health
from mindforge_tui.memory.lessons.health import Learning, read_learning
from mindforge_tui.projects.issues import read_issue_states
from mindforge_tui.render import data
from mindforge_tui.render.findings import problem_line
from mindforge_tui.render.lines import Line, TextStyle, blocks, line, section
from mindforge_tui.render.rules import pause_words
from mindforge_tui.render.sessions import open_line
from mindforge_tui.render.status import assistant_lines, learning_lines
from mindforge_tui.rules.pauses import paused_as_written
from mindforge_tui.rules.phrases import Phrases
from mindforge_tui.rules.places import unknown_projects
from mindforge_tui.rules.rules import needing_the_tool_hook, rules_in_reach
from mindforge_tui.rules.weakened import weakened_guards
from mindforge_tui.sessions.activity import last_hook_runs
from mindforge_tui.sessions.session import Session, in_order_of_need
from mindforge_tui.snapshot import tidy_problems
from mindforge_tui.snapshot.settle import settled_sessions_with_log
from mindforge_tui.storage.hook_problems import read_hook_problems
from mindforge_tui.storage.journal import Journal
from mindforge_tui.storage.schema import MIGRATIONS
from mindforge_tui.system.paths import short
from mindforge_tui.text.text import count


class _Status(NamedTuple):
    hooks: dict[str, HookHealth]  # by assistant
    last_ran: dict[str, float]
    live: list[Session]
    journal_path: Path
    journal_bytes: int
    journal_failure: str
    history: HistoryHealth
    learning: Learning
    token_rejected: str  # GitHub's refusal, if there was one
    paused: dict[str, float]  # until when, by the rule's file
    problems: tuple[Problem, ...]


def status(invocation: Invocation) -> None:
    invocation.parse()
    state = _read_status(invocation.config)
    invocation.console.report(_lines(invocation.config, state, invocation.console.text_style), _data(state))


def _read_status(config: Config) -> _Status:
    sessions, _, session_problems = settled_sessions_with_log(config)
    with Journal(config.state, create=False) as journal:
        last_ran = last_hook_runs(journal)
        learning = read_learning(config, journal)
    history = read_history_health(config)
    names = dict.fromkeys([*assistants_in_use(config), *last_ran])
    rules = rules_in_reach(config)
    guards = needing_the_tool_hook(rules.rules)
    problems = [
        *setting_problems(config),
        *session_problems,
        *history.problems,
        *read_hook_problems(config.state, config.now()),
        *rules.problems,
        *unknown_projects(config, rules.rules),
        *weakened_guards(config),
        *Phrases(config).problems,
    ]
    return _Status(
        hooks={name: held_to_guards(assistant(name).setup(config).health(), guards) for name in names},
        last_ran=last_ran,
        live=in_order_of_need(sessions),
        journal_path=journal.path,
        journal_bytes=_size(journal.path),
        journal_failure=journal.failure,
        history=history,
        learning=learning,
        token_rejected=_token_rejection(config),
        paused=paused_as_written(config),
        problems=tidy_problems(config, problems),
    )


def _size(path: Path) -> int:
    try:
        return path.stat().st_size
    except (OSError, ValueError):
        return 0


def _token_rejection(config: Config) -> str:
    for issue_state in read_issue_states(config).values():
        if issue_state.token_rejected:
            return issue_state.failure
    return ""


def _lines(config: Config, state: _Status, text_style: TextStyle) -> list[Line]:
    now = config.now()
    groups = [assistant_lines(name, health, state.last_ran.get(name), now) for name, health in state.hooks.items()]
    if not groups:
        groups.append([line("No assistant is in use yet.")])
    live = [open_line(session, now, text_style) for session in state.live]
    groups.append(section("Live sessions", live or [line("  none")]))
    paused = [_pause_line(config, file, until) for file, until in state.paused.items()]
    groups.append(section("Paused guards", paused))
    groups.append(section("Journal", [_journal_line(config, state)]))
    groups.append(section("History", _history_lines(config, state.history)))
    groups.append(learning_lines(state.learning, now))
    if state.token_rejected:
        groups.append(section("GitHub", [line((f"  {state.token_rejected}", "bad"))]))
    groups.append(section("Problems", list(map(problem_line, state.problems))))
    return blocks(*groups)


def _pause_line(config: Config, file: str, until: float) -> Line:
    where = f"  ({short(file, config.home)})"
    return line(f"  {Path(file).stem}: ", (pause_words(until, config.now()), "warn"), (where, "dim"))


def _journal_line(config: Config, state: _Status) -> Line:
    where = f"  {short(state.journal_path, config.home)}: "
    if state.journal_failure:
        return line(where, (state.journal_failure, "bad"))
    if not state.journal_bytes:
        return line(where, "not made yet")
    return line(where, f"{state.journal_bytes // 1024} KiB, schema {len(MIGRATIONS)}")


def _history_lines(config: Config, history: HistoryHealth) -> list[Line]:
    switch = "on" if history.is_on else "off (`mindforge history import` switches it on)"
    where = short(history.path, config.home)
    if history.failure:
        summary = line(f"  {switch}; {where}: ", (history.failure, "bad"))
    elif history.is_on or history.sessions:
        summary = line(f"  {switch}; {count(history.sessions, 'session')} in {where}")
    else:
        summary = line(f"  {switch}")
    return [summary, *(line(("  could not look: ", "warn"), why) for why in history.could_not_look)]


def _data(state: _Status) -> data.Data:
    assistants = {}
    for name, health in state.hooks.items():
        last_ran = data.moment(state.last_ran.get(name))
        assistants[name] = {**data.hooks(health), "last_ran": last_ran, "limits": assistant(name).limits}
    return {
        "assistants": assistants,
        "sessions": list(map(data.session, state.live)),
        "journal": {
            "path": state.journal_path,
            "bytes": state.journal_bytes,
            "schema": len(MIGRATIONS),
            "fault": state.journal_failure or None,
        },
        "history": {
            "on": state.history.is_on,
            "path": state.history.path,
            "sessions": None if state.history.failure else state.history.sessions,
            "could_not_look": state.history.could_not_look,
            "fault": state.history.failure or None,
        },
        "distillation": {**state.learning._asdict(), "usage": state.learning.usage._asdict()},
        "github_token_rejected": bool(state.token_rejected),
        "paused": [
            {"name": Path(file).stem, "file": file, "until": data.moment(until)} for file, until in state.paused.items()
        ],
        "problems": list(map(data.problem, state.problems)),
    }

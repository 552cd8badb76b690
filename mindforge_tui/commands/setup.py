"""`init`, `hooks` and `mcp --install`: the commands that change an assistant's settings."""

import sys
from collections.abc import Callable
from functools import partial
from typing import Any

from mindforge_tui.actions import install_hooks
from mindforge_tui.actions.person import NotAPerson
from mindforge_tui.actions.setup import Starter, l0_starter, plan_setup, template, write_starters
from mindforge_tui.assistants.clients.claude import CLAUDE
from mindforge_tui.assistants.registry import NAMES, assistant, assistants_in_use, sign_of_assistant_shell
from mindforge_tui.assistants.setup import SettingsChange
from mindforge_tui.base.errors import BadInput, Failure
from mindforge_tui.base.verdict import Answer
from mindforge_tui.commands.history import import_and_say
from mindforge_tui.commands.invocation import Caller, Invocation, ask, is_interactive
from mindforge_tui.history.database import kept_since
from mindforge_tui.history.importing import find_transcripts
from mindforge_tui.render import data
from mindforge_tui.render.history import offer_lines
from mindforge_tui.render.lines import BLANK, Line, line, title
from mindforge_tui.render.setup import diff_lines, installed_lines, purpose_line, starter_lines
from mindforge_tui.render.status import health_lines
from mindforge_tui.system.paths import WINDOWS, short

# What became of one assistant's settings, as `--json` shows it. It always has a "result".
Outcome = dict[str, Any]


def init(invocation: Invocation) -> int:
    add = invocation.parser.add_argument
    add(
        "--yes",
        action="store_true",
        help="install the hooks and the MCP server without asking; refused in an assistant's shell",
    )
    add("--history", action="store_true", help="also keep your past sessions; refused in an assistant's shell")
    add("--l0", action="store_true", help="also write a starter L0, if you have none")
    add("--template", metavar="NAME", help="only print one starter file, such as L2 or handoff")
    options = invocation.parse()
    if options.template:
        print(template(options.template), end="")
        return 0
    return _set_up(invocation, yes=options.yes, with_l0=options.l0, with_history=options.history)


def _set_up(caller: Caller, *, yes: bool, with_l0: bool, with_history: bool) -> int:
    config = caller.config
    starters = plan_setup(config)
    l0 = l0_starter(config)
    names = install_hooks.assistants_found(config)
    wanted = [*starters, l0] if with_l0 else starters
    written = write_starters(config, wanted)
    _tell(caller, *starter_lines(wanted, written, config.home), BLANK)

    if not names:
        _tell(caller, line("No assistant was found. Once you have one, run `mindforge hooks --install`."))
    hook_outcomes = _for_each(caller, names, partial(_change_hooks, caller, yes=yes, project=False, install=True))
    mcp_heading = [BLANK, title("MCP: recall, notes, brain pages and wraps as tools")] if names else []
    _tell(caller, *mcp_heading)
    mcp_outcomes = _for_each(caller, names, partial(_change_mcp, caller, yes=yes, install=True))
    history = _set_up_history(caller, wanted=with_history, may_ask=not yes)
    if names and not yes:
        _offer_l0(caller, l0)
    _tell(caller, BLANK, line("Next: run ", ("mindforge", "accent"), " beside your chat, and start a new session."))

    if caller.console.as_json:
        wrote = [starter.path for starter in written]
        kept = [starter.path for starter in starters if starter not in written]
        outcomes = {"hooks": hook_outcomes, "mcp": mcp_outcomes, "history": history}
        caller.console.json({"wrote": wrote, "kept": kept, **outcomes})
    failed = any(outcome["result"] == "failed" for outcome in hook_outcomes.values())
    return 1 if failed or history["result"] in ("refused", "failed") else 0


def _set_up_history(caller: Caller, *, wanted: bool, may_ask: bool) -> Outcome:
    config = caller.config.reload()  # with the roots that were just written
    if config.settings.history and not wanted:
        return {"result": "unchanged"}
    _tell(caller, BLANK)
    if not wanted and not (may_ask and _agrees_to_history(caller)):
        _tell(caller, line("History is off. `mindforge history import` reads your past sessions, and switches it on."))
        return {"result": "off"}
    try:
        lines, imported = import_and_say(config)
    except Failure as failure:
        caller.warn(f"history was NOT imported: {failure}")
        return {"result": "refused" if isinstance(failure, NotAPerson) else "failed", "reason": str(failure)}
    _tell(caller, *lines)
    return {"result": "imported", **imported}


def _agrees_to_history(caller: Caller) -> bool:
    """No transcript is read before the answer."""
    config = caller.config
    if caller.console.as_json or not is_interactive() or sign_of_assistant_shell(config) or not config.settings.capture:
        return False
    found, could_not_look = find_transcripts(config)
    since = kept_since(config)
    sessions = [each.assistant for each in found if each.source.is_session and each.source.modified >= since]
    _tell(caller, *offer_lines(sessions, could_not_look, config.settings.history_days))
    return _agrees("Keep this history?")


def _offer_l0(caller: Caller, l0: Starter) -> None:
    if l0.exists or caller.console.as_json or not is_interactive():
        return
    home = caller.config.home
    if _agrees(f"Write a starter L0 with placeholders to {short(l0.path, home)}? Every session reads it."):
        written = write_starters(caller.config, [l0])
        _tell(caller, *starter_lines([l0], written, home))


def hooks(invocation: Invocation) -> int:
    one_of = invocation.parser.add_mutually_exclusive_group().add_argument
    one_of("--check", action="store_true", help="will they run? (the default)")
    one_of("--print", action="store_true", help="print the entries as JSON")
    one_of("--install", action="store_true", help="show the change to the settings, ask, and make it")
    one_of("--uninstall", action="store_true", help="the same, to remove them")
    add = invocation.parser.add_argument
    add("--yes", action="store_true", help="do not ask; refused in an assistant's shell")
    add("--agent", metavar="NAME", choices=NAMES, help="%(choices)s (default: each one in use)")
    add("--project", action="store_true", help="for the current project only")
    add("--windows", action="store_true", default=WINDOWS, help="with --print: for Git Bash on Windows")
    add("--linux", action="store_false", dest="windows", help="with --print: for Linux and macOS")
    options = invocation.parse()
    config = invocation.config
    if options.print:
        setup = assistant(options.agent or CLAUDE.name).setup(config)
        print(setup.printed(windows=options.windows), end="")
        where = short(setup.settings_files()[0], config.home)
        print(f"This belongs in {where}; `mindforge hooks --install` puts it there.", file=sys.stderr)
        return 0
    present = install_hooks.assistants_found(config) if options.install else assistants_in_use(config)
    names = _chosen(options.agent, present)
    if not (options.install or options.uninstall):
        return _check(invocation, names)
    change = partial(_change_hooks, invocation, yes=options.yes, project=options.project, install=options.install)
    return _change_each(invocation, names, change, yes=options.yes)


def mcp(invocation: Invocation) -> int:
    """Without options, `__main__` starts the server."""
    invocation.parser.usage = "%(prog)s [--install | --uninstall] [--agent NAME] [--yes]"
    one_of = invocation.parser.add_mutually_exclusive_group(required=True).add_argument
    one_of("--install", action="store_true", help="show the change to the assistant's settings, ask, and make it")
    one_of("--uninstall", action="store_true", help="the same, to remove it")
    add = invocation.parser.add_argument
    add("--yes", action="store_true", help="do not ask; refused in an assistant's shell")
    add("--agent", metavar="NAME", choices=NAMES, help="%(choices)s (default: each one in use)")
    options = invocation.parse()
    names = _chosen(options.agent, install_hooks.assistants_found(invocation.config))
    change = partial(_change_mcp, invocation, yes=options.yes, install=options.install)
    return _change_each(invocation, names, change, yes=options.yes)


def _chosen(named: str | None, present: list[str]) -> list[str]:
    if named:
        return [named]
    return present or [CLAUDE.name]


def _check(caller: Caller, names: list[str]) -> int:
    healths = {name: assistant(name).setup(caller.config).health() for name in names}
    lines = []
    for name, health in healths.items():
        if names != [CLAUDE.name]:
            lines.append(title(assistant(name).title))
        lines += health_lines(health)
    caller.console.report(lines, {name: data.hooks(health) for name, health in healths.items()})
    answers = {health.verdict.answer for health in healths.values()}
    if Answer.UNKNOWN in answers or any(health.broken for health in healths.values()):
        return 2
    if Answer.NO in answers:
        return 1
    return 0


def _change_each(caller: Caller, names: list[str], change: Callable[[str], Outcome], *, yes: bool) -> int:
    if caller.console.as_json and not yes:
        raise BadInput("--json cannot ask; add --yes")
    outcomes = _for_each(caller, names, change)
    if caller.console.as_json:
        caller.console.json(outcomes)
    not_done = any(outcome["result"] in ("declined", "refused", "failed") for outcome in outcomes.values())
    return 1 if not_done else 0


def _for_each(caller: Caller, names: list[str], change: Callable[[str], Outcome]) -> dict[str, Outcome]:
    """A failure with one assistant's settings does not keep the others from theirs."""
    outcomes = {}
    for name in names:
        heading = [title(assistant(name).title)] if len(names) > 1 else []
        _tell(caller, *heading)
        try:
            outcomes[name] = change(name)
        except BadInput:
            raise
        except Failure as failure:
            result = "refused" if isinstance(failure, NotAPerson) else "failed"
            outcomes[name] = {"result": result, "reason": str(failure)}
            caller.warn(f"{assistant(name).title}'s settings were NOT changed: {failure}")
    return outcomes


def _change_mcp(caller: Caller, name: str, *, yes: bool, install: bool) -> Outcome:
    changes = install_hooks.plan_mcp(caller.config, name, install=install)
    return _apply(caller, "MCP server", changes, yes=yes, install=install)


def _change_hooks(caller: Caller, name: str, *, yes: bool, project: bool, install: bool) -> Outcome:
    changes = install_hooks.plan(caller.config, name, project=project, install=install)
    outcome = _apply(caller, "hooks", changes, yes=yes, install=install)
    if outcome["result"] in ("installed", "removed"):
        health = assistant(name).setup(caller.config).health()
        notes = [line((f"  {note}", "warn")) for note in health.notes]
        _tell(caller, *notes)
        if install and health.verdict.answer is not Answer.YES:
            caller.warn(f"they will not run yet: {health.verdict.reason}")
    return outcome


def _apply(caller: Caller, what: str, changes: list[SettingsChange], *, yes: bool, install: bool) -> Outcome:
    config = caller.config
    if not changes:
        why = "already installed" if install else "none of ours to remove"
        _tell(caller, line(f"{what}: {why}"))
        return {"result": "unchanged"}
    install_hooks.must_be_a_person(config)
    _tell(caller, *diff_lines(changes))
    if install:
        _tell(caller, purpose_line(what))
    verb = "installed" if install else "removed"
    if not yes and (caller.console.as_json or not _agrees("Make this change?")):
        _tell(caller, line(f"{what} NOT {verb}; nothing was written"))
        return {"result": "declined"}
    done = install_hooks.apply(config, changes, install=install)
    _tell(caller, *installed_lines(done, config.home, verb, what))
    return {"result": verb, **done._asdict()}


def _agrees(question: str) -> bool:
    return ask(f"{question} [y/N] ").lower() in ("y", "yes")


def _tell(caller: Caller, *lines: Line) -> None:
    """Progress, which `--json` leaves out."""
    if not caller.console.as_json:
        caller.console.lines(lines)

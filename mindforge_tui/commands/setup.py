"""`hooks`, `mcp --install` and `statusline --install`: the commands that change an assistant's settings."""

import sys
from collections.abc import Callable
from functools import partial
from typing import Any

from mindforge_tui.actions import install_hooks
from mindforge_tui.actions.person import NotAPerson
from mindforge_tui.assistants.clients.claude import CLAUDE
from mindforge_tui.assistants.health import held_to_guards
from mindforge_tui.assistants.registry import NAMES, assistant, assistants_in_use
from mindforge_tui.assistants.setup import SettingsChange
from mindforge_tui.base.errors import BadInput, Failure
from mindforge_tui.base.verdict import Answer
from mindforge_tui.commands.invocation import Caller, Invocation, agrees
from mindforge_tui.commands.skills import remove_skills
from mindforge_tui.render import data
from mindforge_tui.render.lines import line, title
from mindforge_tui.render.setup import (
    diff_lines,
    installed_lines,
    purpose_line,
)
from mindforge_tui.render.status import health_lines
from mindforge_tui.rules.rules import needing_the_tool_hook, rules_in_reach
from mindforge_tui.system.paths import WINDOWS, short

# What became of one assistant's settings, as `--json` shows it. It always has a "result".
Outcome = dict[str, Any]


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
    add("--windows", action="store_true", default=WINDOWS, help="with --print: for Windows")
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


def change_status_lines(caller: Caller, names: list[str], *, yes: bool, install: bool) -> int:
    def change(name: str) -> Outcome:
        changes = install_hooks.plan_status_line(caller.config, name, install=install)
        return _apply(caller, "status line", changes, yes=yes, install=install)

    return _change_each(caller, names, change, yes=yes)


def _chosen(named: str | None, present: list[str]) -> list[str]:
    if named:
        return [named]
    return present or [CLAUDE.name]


def _check(caller: Caller, names: list[str]) -> int:
    guards = needing_the_tool_hook(rules_in_reach(caller.config).rules)
    healths = {name: held_to_guards(assistant(name).setup(caller.config).health(), guards) for name in names}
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
        caller.tell(*heading)
        try:
            outcomes[name] = change(name)
        except BadInput:
            raise
        except Failure as failure:
            outcomes[name] = not_changed(caller, name, failure)
    return outcomes


def not_changed(caller: Caller, name: str, failure: Failure) -> Outcome:
    caller.warn(f"{assistant(name).title}'s settings were NOT changed: {failure}")
    result = "refused" if isinstance(failure, NotAPerson) else "failed"
    return {"result": result, "reason": str(failure)}


def _change_mcp(caller: Caller, name: str, *, yes: bool, install: bool) -> Outcome:
    changes = install_hooks.plan_mcp(caller.config, name, install=install)
    return _apply(caller, "MCP server", changes, yes=yes, install=install)


def _change_hooks(caller: Caller, name: str, *, yes: bool, project: bool, install: bool) -> Outcome:
    changes = install_hooks.plan(caller.config, name, project=project, install=install)
    outcome = _apply(caller, "hooks", changes, yes=yes, install=install)
    if not install and not project and outcome["result"] != "declined":
        outcome["skills"] = remove_skills(caller, [name], yes=yes or outcome["result"] == "removed")
    if outcome["result"] in ("installed", "removed"):
        tell_health(caller, name, install=install)
    return outcome


def tell_health(caller: Caller, name: str, *, install: bool, whose: str = "") -> None:
    health = assistant(name).setup(caller.config).health()
    caller.tell(*(line((f"  {whose}{note}", "warn")) for note in health.notes))
    if install and health.verdict.answer is not Answer.YES:
        caller.warn(f"{whose}they will not run yet: {health.verdict.reason}")


def _apply(caller: Caller, what: str, changes: list[SettingsChange], *, yes: bool, install: bool) -> Outcome:
    config = caller.config
    if not changes:
        why = "already installed" if install else "none of ours to remove"
        caller.tell(line(f"{what}: {why}"))
        return {"result": "unchanged"}
    install_hooks.must_be_a_person(config)
    caller.tell(*diff_lines(changes))
    if install:
        caller.tell(purpose_line(what))
    verb = "installed" if install else "removed"
    if not yes and (caller.console.as_json or not agrees("Make this change?")):
        caller.tell(line(f"{what} NOT {verb}; nothing was written"))
        return {"result": "declined"}
    done = install_hooks.apply(config, changes, install=install)
    caller.tell(*installed_lines(done, config.home, verb, what))
    return {"result": verb, **done._asdict()}

"""`init`, `hooks` and `mcp --install`: the commands that change an assistant's settings."""

import sys
from argparse import Namespace
from collections.abc import Callable
from functools import partial
from typing import Any

from mindforge_tui.actions import install_hooks
from mindforge_tui.actions.install_hooks import NotAPerson
from mindforge_tui.actions.setup import l0_starter, plan_setup, template, write_starters
from mindforge_tui.assistants.clients.claude import CLAUDE
from mindforge_tui.assistants.registry import NAMES, assistant, assistants_in_use
from mindforge_tui.assistants.setup import SettingsChange
from mindforge_tui.base.errors import BadInput, Failure
from mindforge_tui.base.verdict import Answer
from mindforge_tui.commands.invocation import Invocation, ask, is_interactive
from mindforge_tui.render import data
from mindforge_tui.render.lines import BLANK, Line, line, title
from mindforge_tui.render.setup import diff_lines, installed_lines, purpose_line, starter_lines
from mindforge_tui.render.status import health_lines
from mindforge_tui.system.paths import WINDOWS, short


def _agrees(question: str) -> bool:
    return ask(f"{question} [y/N] ").lower() in ("y", "yes")


def _say(invocation: Invocation, lines: list[Line]) -> None:
    if not invocation.console.as_json:
        invocation.console.lines(lines)


def init(invocation: Invocation) -> int:
    add = invocation.parser.add_argument
    add(
        "--yes",
        action="store_true",
        help="install the hooks and the MCP server without asking; refused in an assistant's shell",
    )
    add("--l0", action="store_true", help="also write a starter L0, if you have none")
    add("--template", metavar="NAME", help="only print one starter file, such as L2 or handoff")
    options = invocation.parse()
    if options.template:
        print(template(options.template), end="")
        return 0
    config = invocation.config
    starters, l0 = plan_setup(config), l0_starter(config)
    found = install_hooks.assistants_found(config)
    written = write_starters(config, [*starters, l0] if options.l0 else starters)
    _say(invocation, [*starter_lines([*starters, l0] if options.l0 else starters, written, config.home), BLANK])
    if not found:
        _say(invocation, [line("No assistant was found. Once you have one, run `mindforge hooks --install`.")])
    hooks = _for_each(
        invocation, found, partial(_change_hooks, invocation, yes=options.yes, project=False, install=True)
    )
    _say(invocation, [BLANK, title("MCP: recall, notes, brain pages and wraps as tools")] if found else [])
    servers = _for_each(invocation, found, partial(_change_mcp, invocation, yes=options.yes, install=True))
    if found and not l0.exists and not options.yes and not options.json and is_interactive():
        question = f"Write a starter L0 with placeholders to {short(l0.path, config.home)}? Every session reads it."
        if _agrees(question):
            _say(invocation, starter_lines([l0], write_starters(config, [l0]), config.home))
    _say(
        invocation, [BLANK, line("Next: run ", ("mindforge", "accent"), " beside your chat, and start a new session.")]
    )
    if options.json:
        kept = [starter.path for starter in starters if starter not in written]
        invocation.console.json(
            {"wrote": [starter.path for starter in written], "kept": kept, "hooks": hooks, "mcp": servers}
        )
    return int(any(each["result"] == "failed" for each in hooks.values()))


def hooks(invocation: Invocation) -> int:
    one_of, add = invocation.parser.add_mutually_exclusive_group().add_argument, invocation.parser.add_argument
    one_of("--check", action="store_true", help="will they run? (the default)")
    one_of("--print", action="store_true", help="print the entries as JSON")
    one_of("--install", action="store_true", help="show the change to the settings, ask, and make it")
    one_of("--uninstall", action="store_true", help="the same, to remove them")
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
    found = install_hooks.assistants_found(config) if options.install else assistants_in_use(config)
    names = [options.agent] if options.agent else found or [CLAUDE.name]
    if not (options.install or options.uninstall):
        return _check(invocation, names)
    return _change_each(invocation, options, names, partial(_change_hooks, invocation, project=options.project))


def mcp(invocation: Invocation) -> int:
    """Without options, `__main__` starts the server."""
    one_of, add = (
        invocation.parser.add_mutually_exclusive_group(required=True).add_argument,
        invocation.parser.add_argument,
    )
    invocation.parser.usage = "%(prog)s [--install | --uninstall] [--agent NAME] [--yes]"
    one_of("--install", action="store_true", help="show the change to the assistant's settings, ask, and make it")
    one_of("--uninstall", action="store_true", help="the same, to remove it")
    add("--yes", action="store_true", help="do not ask; refused in an assistant's shell")
    add("--agent", metavar="NAME", choices=NAMES, help="%(choices)s (default: each one in use)")
    options = invocation.parse()
    names = [options.agent] if options.agent else install_hooks.assistants_found(invocation.config) or [CLAUDE.name]
    return _change_each(invocation, options, names, partial(_change_mcp, invocation))


def _change_each(
    invocation: Invocation, options: Namespace, names: list[str], change: Callable[..., dict[str, Any]]
) -> int:
    if options.json and not options.yes:
        raise BadInput("--json cannot ask; add --yes")
    results = _for_each(invocation, names, partial(change, yes=options.yes, install=options.install))
    if options.json:
        invocation.console.json(results)
    return int(any(each["result"] in ("declined", "refused", "failed") for each in results.values()))


def _for_each(
    invocation: Invocation, names: list[str], change: Callable[[str], dict[str, Any]]
) -> dict[str, dict[str, Any]]:
    """One assistant's broken settings do not keep the others from theirs."""
    results = {}
    for name in names:
        _say(invocation, [title(assistant(name).title)] if len(names) > 1 else [])
        try:
            results[name] = change(name)
        except BadInput:
            raise
        except Failure as failure:
            results[name] = {
                "result": "refused" if isinstance(failure, NotAPerson) else "failed",
                "reason": str(failure),
            }
            invocation.warn(f"{assistant(name).title}'s settings were NOT changed: {failure}")
    return results


def _apply(
    invocation: Invocation, what: str, changes: list[SettingsChange], *, yes: bool, install: bool
) -> dict[str, Any]:
    config, verb = invocation.config, "installed" if install else "removed"
    if not changes:
        _say(invocation, [line(f"{what}: already installed" if install else f"{what}: none of ours to remove")])
        return {"result": "unchanged"}
    install_hooks.must_be_a_person(config)
    _say(invocation, [*diff_lines(changes), *([purpose_line(what)] if install else [])])
    if not yes and (invocation.console.as_json or not _agrees("Make this change?")):
        _say(invocation, [line(f"{what} NOT {verb}; nothing was written")])
        return {"result": "declined"}
    done = install_hooks.apply(config, changes, install=install)
    _say(invocation, installed_lines(done, config.home, verb, what))
    return {"result": verb, **done._asdict()}


def _change_mcp(invocation: Invocation, name: str, *, yes: bool, install: bool) -> dict[str, Any]:
    return _apply(
        invocation,
        "MCP server",
        install_hooks.plan_mcp(invocation.config, name, install=install),
        yes=yes,
        install=install,
    )


def _change_hooks(invocation: Invocation, name: str, *, yes: bool, project: bool, install: bool) -> dict[str, Any]:
    changes = install_hooks.plan(invocation.config, name, project=project, install=install)
    result = _apply(invocation, "hooks", changes, yes=yes, install=install)
    if result["result"] in ("installed", "removed"):
        health = assistant(name).setup(invocation.config).health()
        _say(invocation, [line((f"  {note}", "warn")) for note in health.notes])
        if install and health.verdict.answer is not Answer.YES:
            invocation.warn(f"they will not run yet: {health.verdict.reason}")
    return result


def _check(invocation: Invocation, names: list[str]) -> int:
    healths = {name: assistant(name).setup(invocation.config).health() for name in names}
    lines = []
    for name, health in healths.items():
        lines += [*([title(assistant(name).title)] if names != [CLAUDE.name] else []), *health_lines(health)]
    invocation.console.report(lines, {name: data.hooks(health) for name, health in healths.items()})
    answers = {health.verdict.answer for health in healths.values()}
    return (
        2 if Answer.UNKNOWN in answers or any(each.broken for each in healths.values()) else int(Answer.NO in answers)
    )

"""The way from a command line to one of the commands that `overview` lists."""

import io
import sys
from collections.abc import Callable
from contextlib import redirect_stdout, suppress

from mindforge_tui import __version__
from mindforge_tui.assistants.registry import all_assistants, setting_problems
from mindforge_tui.base.errors import Failure, is_failed_write
from mindforge_tui.commands.invocation import Caller, Invocation, Parser, nearest
from mindforge_tui.commands.overview import COMMANDS, DEMO_SUMMARY, usage
from mindforge_tui.config.config import Config

HELP_FLAGS = ("-h", "--help")
FORM_FLAGS = ("--plain", "--json")
_DEMO = """usage: mindforge demo [<command> [options]]

The dashboard, or one command, on a throwaway home with real git repos and a few weeks of history.
It touches nothing else, and is removed when you quit."""


def wants_help(arguments: list[str]) -> bool:
    if "--" in arguments:
        arguments = arguments[: arguments.index("--")]
    return any(flag in arguments for flag in HELP_FLAGS)


def run_command(arguments: list[str], config: Config) -> int:
    name, rest = _name_and_rest(arguments)
    if name == "help" and rest and rest[0] in COMMANDS:
        return _run(rest[0], ["--help"], config)
    if name == "help" or wants_help(arguments):
        if name in COMMANDS:
            return _run(name, ["--help"], config)
        print(_DEMO if name == "demo" else usage())
        return 0
    if name in ("-V", "--version", "version"):
        print(f"mindforge {__version__}")
        return 0
    if name.startswith("-"):
        print(f"mindforge: unknown option {name}\n{_hint(name)}", file=sys.stderr)
        return 2
    if name in COMMANDS:
        return _run(name, rest, config)
    return _run_as_project(name, rest, config)


def _name_and_rest(arguments: list[str]) -> tuple[str, list[str]]:
    """`--plain` and `--json` may stand before the name."""
    for at, word in enumerate(arguments):
        if word not in FORM_FLAGS:
            return word, arguments[:at] + arguments[at + 1 :]
    return "brief", arguments


def _run_as_project(name: str, rest: list[str], config: Config) -> int:
    code = _run("brief", [name, *rest], config)
    if code == 2:
        print(_hint(name), file=sys.stderr)
    return code


def _hint(mistyped: str) -> str:
    meant = nearest(mistyped, [*COMMANDS, "demo", "help", "--help", "--version", *FORM_FLAGS])
    if meant:
        return f"Did you mean `mindforge {meant}`?"
    return "`mindforge --help` lists the commands."


def parsers(config: Config) -> dict[str, Parser]:
    """Each command's own. A handler builds it and parses before it does anything else, so `--help` stops it there."""
    built = {}
    for name, command in COMMANDS.items():
        invocation = Invocation(name, command.summary, ["--help"], config)
        with suppress(SystemExit), redirect_stdout(io.StringIO()):
            _handler(name)(invocation)
        built[name] = invocation.parser
    return {**built, "demo": Parser("mindforge demo", DEMO_SUMMARY)}


def _run(name: str, arguments: list[str], config: Config) -> int:
    invocation = Invocation(name, COMMANDS[name].summary, arguments, config)
    handler = _handler(name)
    try:
        return run_for(invocation, lambda: handler(invocation))
    except SystemExit as done:  # argparse, after printing the help
        return int(done.code or 0)


def run_for(caller: Caller, work: Callable[[], int | None]) -> int:
    """Does a command's work and returns its exit code. A failure is told to the caller."""
    if COMMANDS[caller.command].warns:
        for problem in setting_problems(caller.config):
            caller.warn(str(problem))
    try:
        return work() or 0
    except Failure as failure:
        advice = _sandbox_advice(caller.config) if is_failed_write(failure) else ""
        if advice:
            caller.warn(f"{failure}. {advice}")
        else:
            caller.warn(str(failure))
        return failure.exit_code


def _sandbox_advice(config: Config) -> str:
    for client in all_assistants():
        if client.sandbox_advice and client.session_in_shell(config):
            return client.sandbox_advice
    return ""


def _handler(name: str) -> Callable[[Invocation], int | None]:
    """Imports only the module that it needs."""
    match name:
        case "brief":
            from mindforge_tui.commands.brief import brief

            return brief
        case "rot":
            from mindforge_tui.commands.rot import rot

            return rot
        case "queue":
            from mindforge_tui.commands.queue import queue

            return queue
        case "wrap":
            from mindforge_tui.commands.wrap import wrap

            return wrap
        case "wip":
            from mindforge_tui.commands.wip import wip

            return wip
        case "drift":
            from mindforge_tui.commands.drift import drift

            return drift
        case "history":
            from mindforge_tui.commands.history import history

            return history
        case "log":
            from mindforge_tui.commands.log import log

            return log
        case "init":
            from mindforge_tui.commands.init import init

            return init
        case "hooks":
            from mindforge_tui.commands.setup import hooks

            return hooks
        case "statusline":
            from mindforge_tui.commands.status_line import statusline

            return statusline
        case "completion":
            from mindforge_tui.commands.completion import completion

            return lambda invocation: completion(invocation, lambda: parsers(invocation.config))
        case "status":
            from mindforge_tui.commands.status import status

            return status
        case "context":
            from mindforge_tui.commands.context import context

            return context
        case "rules":
            from mindforge_tui.commands.rules import rules

            return rules
        case "suggestions":
            from mindforge_tui.commands.suggestions import suggestions

            return suggestions
        case "note":
            from mindforge_tui.commands.recall import note

            return note
        case "recall":
            from mindforge_tui.commands.recall import recall

            return recall
        case "brain":
            from mindforge_tui.commands.brain import brain

            return brain
        case "lessons":
            from mindforge_tui.commands.lessons import lessons

            return lessons
        case "mcp":
            from mindforge_tui.commands.setup import mcp

            return mcp
        case "active":
            from mindforge_tui.commands.projects import active

            return active
        case "hazards":
            from mindforge_tui.commands.projects import hazards

            return hazards
        case "scrub":
            from mindforge_tui.commands.scrub import scrub

            return scrub
        case "hook":
            from mindforge_tui.commands.legacy_hooks import hook

            return hook
        case "tone":
            from mindforge_tui.commands.legacy_hooks import tone

            return tone
        case "heard":
            from mindforge_tui.commands.legacy_hooks import heard

            return heard
        case "chime":
            from mindforge_tui.commands.legacy_hooks import chime

            return chime
        case "memcheck":
            from mindforge_tui.commands.legacy_hooks import memcheck

            return memcheck
        case "session-start":
            from mindforge_tui.commands.legacy_hooks import session_start

            return session_start
        case "session-end":
            from mindforge_tui.commands.legacy_hooks import session_end

            return session_end
        case _:
            raise LookupError(f"the command {name} has no handler")

"""Every command, and the way from a command line to one of them."""

import sys
from collections.abc import Callable
from typing import NamedTuple

from mindforge_tui import __version__
from mindforge_tui.assistants.registry import ASSISTANTS, setting_problems
from mindforge_tui.base.errors import Failure, is_failed_write
from mindforge_tui.commands.invocation import Caller, Invocation
from mindforge_tui.config.config import Config


class Command(NamedTuple):
    summary: str
    warns: bool = False  # of mistakes in the settings, which it would otherwise obey or ignore in silence


# Each one also has a case in `_handler`.
COMMANDS = {
    "brief": Command("What is true now, for everything or for one project."),
    "rot": Command("What has gone stale in silence. Also snoozes a finding."),
    "queue": Command("What is next in each project. Also sets or removes a row.", warns=True),
    "wrap": Command("Close the session with what it was for, and check for loose ends.", warns=True),
    "wip": Command("Leave, show or clear an in-flight note.", warns=True),
    "drift": Command("Log that the assistant strayed, or report by rule, project and week.", warns=True),
    "history": Command("Past sessions, from your assistants' own transcripts.", warns=True),
    "log": Command("The last sessions.", warns=True),
    "init": Command("Find your repos, write the starter files and offer the hooks.", warns=True),
    "hooks": Command("Check, print, install or remove the hook entries."),
    "status": Command("Health: each assistant's hooks, live sessions, the journal."),
    "context": Command("Receipts: what a session was told, why, and what it did not get."),
    "rules": Command("List, add, edit, try, promote and demote rules.", warns=True),
    "suggestions": Command("Rules that your past sessions suggest: accept or reject them.", warns=True),
    "note": Command("Keep a line that is worth finding again.", warns=True),
    "recall": Command("Search the brain, notes, memory, hazards, sessions and drift.", warns=True),
    "brain": Command("The project's decisions and their reasons, as Markdown in the repo."),
    "lessons": Command("What was learned from the work: distil, decide, forget.", warns=True),
    "mcp": Command("The MCP server, on stdio; or register it with your assistants."),
    "active": Command("Show the active project's banner, or choose the project.", warns=True),
    "hazards": Command("The HAZARD: lines in a project's Markdown.", warns=True),
    "scrub": Command("Look for scoped names in notes, or for private data in a commit.", warns=True),
    "hook": Command("For a hook: answer one event, read from stdin."),
    "tone": Command("For a hook: catch a reply that reads like a form."),
    "heard": Command("For a hook: catch a correction in the person's prompt."),
    "chime": Command("For a hook: play a sound."),
    "memcheck": Command("Retired."),
    "session-start": Command("For a hook: open the session and print its briefing."),
    "session-end": Command("For a hook: close the session, with a row if it was not wrapped."),
}
HELP_FLAGS = ("-h", "--help")
FORM_FLAGS = ("--plain", "--json")
_DEMO = """usage: mindforge demo [<command> [options]]

The dashboard, or one command, on a throwaway home with real git repos and a few weeks of history.
It touches nothing else, and is removed when you quit."""


def usage() -> str:
    rows = [
        ("(none)", "The dashboard. With --plain, --json or no terminal: the brief."),
        ("demo", "The dashboard on a throwaway home, full of examples."),
        ("<project>", "The same as `brief <project>`."),
        *((name, command.summary) for name, command in COMMANDS.items()),
    ]
    table = "\n".join(f"  {name:<15}{summary}" for name, summary in rows)
    more = "`mindforge <command> --help` lists a command's options. Those that report take --json and --plain."
    return f"usage: mindforge [<command> | <project>] [options]\n\n{table}\n\n{more}"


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
        print(f"mindforge: unknown option {name}\n{usage()}", file=sys.stderr)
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
        from difflib import get_close_matches

        print(f"\n{usage()}", file=sys.stderr)
        for meant in get_close_matches(name, COMMANDS, n=1, cutoff=0.75):
            print(f"\nDid you mean `mindforge {meant}`?", file=sys.stderr)
    return code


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
    for client in ASSISTANTS:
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
            from mindforge_tui.commands.setup import init

            return init
        case "hooks":
            from mindforge_tui.commands.setup import hooks

            return hooks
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

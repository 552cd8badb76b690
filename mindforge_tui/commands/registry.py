"""Every command, and the way from a command line to one of them."""

import sys
from importlib import import_module
from typing import NamedTuple, TextIO

from mindforge_tui import __version__
from mindforge_tui.assistants.registry import ASSISTANTS, setting_problems
from mindforge_tui.base.errors import Failure, is_failed_write
from mindforge_tui.commands.invocation import Invocation
from mindforge_tui.config.config import Config


class Command(NamedTuple):
    function: str  # `module.name` in this package, imported only when it runs
    summary: str
    warns: bool = False  # of mistakes in the settings, which it would otherwise obey or ignore in silence


COMMANDS = {
    "brief": Command("brief.brief", "What is true now, for everything or for one project."),
    "rot": Command("rot.rot", "What has gone stale in silence. Also snoozes a finding."),
    "wrap": Command("wrap.wrap", "Close the session with what it was for, and check for loose ends.", warns=True),
    "wip": Command("wip.wip", "Leave, show or clear an in-flight note.", warns=True),
    "drift": Command("drift.drift", "Log that the assistant strayed, or report by rule, project and week.", warns=True),
    "log": Command("log.log", "The last sessions.", warns=True),
    "init": Command("setup.init", "Find your repos, write the starter files and offer the hooks.", warns=True),
    "hooks": Command("setup.hooks", "Check, print, install or remove the hook entries."),
    "status": Command("status.status", "Health: each assistant's hooks, live sessions, the journal."),
    "context": Command("status.context", "Receipts: what a session was told, why, and what it did not get."),
    "rules": Command("rules.rules", "List, add, edit, try, promote and demote rules.", warns=True),
    "note": Command("recall.note", "Keep a line that is worth finding again.", warns=True),
    "recall": Command("recall.recall", "Search the brain, notes, memory, hazards, sessions and drift.", warns=True),
    "brain": Command("brain.brain", "The project's decisions and their reasons, as Markdown in the repo."),
    "lessons": Command("lessons.lessons", "What was learned from the work: distil, decide, forget.", warns=True),
    "mcp": Command("setup.mcp", "The MCP server, on stdio; or register it with your assistants."),
    "active": Command("projects.active", "Show the active project's banner, or choose the project.", warns=True),
    "hazards": Command("projects.hazards", "The HAZARD: lines in a project's Markdown.", warns=True),
    "scrub": Command("scrub.scrub", "Look for scoped names in notes, or for private data in a commit.", warns=True),
    "hook": Command("legacy_hooks.hook", "For a hook: answer one event, read from stdin."),
    "tone": Command("legacy_hooks.tone", "For a hook: catch a reply that reads like a form."),
    "heard": Command("legacy_hooks.heard", "For a hook: catch a correction in the person's prompt."),
    "chime": Command("legacy_hooks.chime", "For a hook: play a sound."),
    "memcheck": Command("legacy_hooks.memcheck", "Retired."),
    "session-start": Command("legacy_hooks.session_start", "For a hook: open the session and print its briefing."),
    "session-end": Command(
        "legacy_hooks.session_end", "For a hook: close the session, with a row if it was not wrapped."
    ),
}
HELP_FLAGS = ("-h", "--help")
_DEMO = """usage: mindforge demo [<command> [options]]

The dashboard, or one command, on a throwaway home with real git repos and a few weeks of history.
It touches nothing else, and is removed when you quit."""
FORM_FLAGS = ("--plain", "--json")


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
    before_text = arguments[: arguments.index("--")] if "--" in arguments else arguments
    return any(flag in before_text for flag in HELP_FLAGS)


def run_command(arguments: list[str], config: Config, out: TextIO | None = None) -> int:
    start = next((at for at, word in enumerate(arguments) if word not in FORM_FLAGS), len(arguments))
    name, *rest = arguments[start:] or ["brief"]
    rest = [*arguments[:start], *rest]
    if name == "help" and rest[:1] and rest[0] in COMMANDS:
        name, rest = rest[0], ["--help"]
    if wants_help(arguments) or name == "help":
        if name not in COMMANDS:
            print(_DEMO if name == "demo" else usage())
            return 0
        rest = ["--help"]
    if name in ("-V", "--version", "version"):
        print(f"mindforge {__version__}")
        return 0
    if name.startswith("-"):
        print(f"mindforge: unknown option {name}\n{usage()}", file=sys.stderr)
        return 2
    typed, is_project = name, name not in COMMANDS
    if is_project:
        name, rest = "brief", [name, *rest]
    code = _run(Invocation(name, COMMANDS[name].summary, rest, config, out))
    if is_project and code == 2:
        from difflib import get_close_matches

        guesses = [f"Did you mean `mindforge {meant}`?" for meant in get_close_matches(typed, COMMANDS, 1, 0.75)]
        print(f"\n{usage()}", *guesses, sep="\n\n", file=sys.stderr)
    return code


def _run(invocation: Invocation) -> int:
    module, _, function = COMMANDS[invocation.name].function.partition(".")
    for problem in setting_problems(invocation.config) if COMMANDS[invocation.name].warns else ():
        invocation.warn(str(problem))
    try:
        return int(getattr(import_module(f"mindforge_tui.commands.{module}"), function)(invocation) or 0)
    except Failure as failure:
        advice = _sandbox_advice(invocation.config) if is_failed_write(failure) else ""
        invocation.warn(f"{failure}. {advice}" if advice else str(failure))
        return failure.exit_code
    except SystemExit as done:  # argparse, after printing the help
        return int(done.code or 0)


def _sandbox_advice(config: Config) -> str:
    for client in ASSISTANTS:
        if client.sandbox_advice and client.session_in_shell(config):
            return client.sandbox_advice
    return ""

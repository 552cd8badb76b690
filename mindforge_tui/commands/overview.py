"""Every command, under what a person wants to do with it, and the text of `mindforge --help`."""

from typing import NamedTuple


class Command(NamedTuple):
    summary: str
    warns: bool = False  # of mistakes in the settings, which it would otherwise obey or ignore in silence


# Each command also has a case in `registry._handler`. A summary fits 80 columns beside its name.
_DAILY = {
    "brief": Command("What is true now, for everything or for one project."),
    "suggestions": Command("The inbox: rules that your past sessions suggest.", warns=True),
    "recall": Command("Search past sessions, notes and decisions.", warns=True),
    "queue": Command("What is next in each project; set or remove a task.", warns=True),
    "rot": Command("What needs mending, such as unpushed work."),
    "wip": Command("Leave, show or clear a note on unfinished work.", warns=True),
    "wrap": Command("Close a session: say what it did, and check for loose ends.", warns=True),
}
_TEACHING = {
    "rules": Command("List, add, edit, try or pause your rules and guards.", warns=True),
    "drift": Command("Note that the assistant strayed, or see how often it does.", warns=True),
    "lessons": Command("Fixes that worked before: list, accept or forget them.", warns=True),
    "context": Command("What a session was told and why, and what it did not get."),
}
_REMEMBERING = {
    "history": Command("Import, list, show or forget past sessions.", warns=True),
    "log": Command("The last sessions, one line each.", warns=True),
    "note": Command("Keep a line that is worth finding again.", warns=True),
    "brain": Command("A project's decisions and reasons, as Markdown in its repo."),
    "hazards": Command("The HAZARD: lines in a project's Markdown.", warns=True),
    "active": Command("Show or choose the project that sessions open with.", warns=True),
}
_SETTING_UP = {
    "init": Command("Start here: find your repos, and connect your assistants.", warns=True),
    "status": Command("Is it all working? Hooks, live sessions and history."),
    "hooks": Command("Check, install or remove the hooks in your assistants."),
    "statusline": Command("A line for the assistant's status bar; install or remove it."),
    "mcp": Command("Give assistants these commands as tools (an MCP server)."),
    "scrub": Command("Look for private names or data in notes and commits.", warns=True),
    "completion": Command("Print tab completion for bash, zsh or fish."),
}
_FOR_HOOKS = {
    "hook": Command("For a hook: answer one event, read from stdin."),
    "session-start": Command("For a hook: open the session and print its briefing."),
    "session-end": Command("For a hook: close the session, and log it if it was not wrapped."),
    "tone": Command("For a hook: catch a reply that reads like a form."),
    "heard": Command("For a hook: catch a correction in the person's prompt."),
    "chime": Command("For a hook: play a sound."),
    "memcheck": Command("Retired."),
}
COMMANDS = {**_DAILY, **_TEACHING, **_REMEMBERING, **_SETTING_UP, **_FOR_HOOKS}
DEMO_SUMMARY = "Try it all on a throwaway home, full of examples."


def usage() -> str:
    paragraphs = [
        "usage: mindforge [<command> | <project>] [options]",
        "With no command it opens the dashboard; with a project's name, its brief.",
        _group("Every day", _DAILY),
        _group("Teach your assistant", _TEACHING),
        _group("Remember and look back", _REMEMBERING),
        _group("Set up and check", {"demo": Command(DEMO_SUMMARY), **_SETTING_UP}),
        f"Called by hooks, not by you\n  {', '.join(_FOR_HOOKS)}",
        "`mindforge <command> --help` lists a command's options.\nThose that report take --json and --plain.",
    ]
    return "\n\n".join(paragraphs)


def _group(heading: str, commands: dict[str, Command]) -> str:
    rows = [f"  {name:<13}{command.summary}" for name, command in commands.items()]
    return "\n".join([heading, *rows])

"""`history`: past sessions, from the assistants' own transcripts."""

import argparse
from collections.abc import Callable
from pathlib import Path

from mindforge_tui.actions import forgetting
from mindforge_tui.actions import history as changes
from mindforge_tui.base.errors import BadInput
from mindforge_tui.commands.invocation import Caller, Invocation
from mindforge_tui.commands.progress import progress_bar
from mindforge_tui.config.config import Config
from mindforge_tui.history.database import History, open_history
from mindforge_tui.history.done import done_in
from mindforge_tui.history.forgotten import forgotten_file
from mindforge_tui.history.importing import import_history
from mindforge_tui.history.past_sessions import PastSession, every_session, past_sessions
from mindforge_tui.history.said import said_in
from mindforge_tui.history.wraps import with_wraps
from mindforge_tui.memory.lessons.events import known_projects
from mindforge_tui.projects.discover import discover
from mindforge_tui.projects.locate import project_of, real
from mindforge_tui.projects.queue import read_queue
from mindforge_tui.render import history as render
from mindforge_tui.render.lines import Line, line
from mindforge_tui.rules.rules import names_project
from mindforge_tui.storage.journal import Journal
from mindforge_tui.system.paths import short
from mindforge_tui.text.text import count, some

_USAGE = """%(prog)s import                  read what is new, and switch history on
       %(prog)s [list] [--all]          this project's past sessions, or every one
       %(prog)s show ID
       %(prog)s forget --session ID | --project NAME | --all
       %(prog)s off                     keep nothing more; what is there stays"""
_IS_OFF = "History is off. `mindforge history import` reads your assistants' transcripts, and switches it on."
_MOST_LISTED = 30


def history(invocation: Invocation) -> int:
    invocation.parser.usage = _USAGE
    add = invocation.parser.add_argument
    add("--all", action="store_true", help="every project's sessions")
    add("--session", metavar="ID", help="with forget: one session")
    add("--project", metavar="NAME", help="with list or forget: a project's name or folder")
    verbs: dict[str, Callable[[Caller, argparse.Namespace, list[str]], None]] = {
        "import": _import,
        "list": _list,
        "show": _show,
        "forget": _forget,
        "off": _off,
    }
    invocation.parser.verbs = tuple(verbs)
    options, words = invocation.parse_with_words(options_are_words=False)
    verb, words = invocation.verb_and_rest(words)
    if len(words) > (1 if verb == "show" else 0):
        raise BadInput(f"unexpected word {words[-1]}")
    verbs[verb](invocation, options, words)
    return 0


def import_and_say(config: Config, *, in_short: bool = False) -> tuple[list[Line], dict[str, object]]:
    """Switches history on."""
    was_on = config.settings.history
    config = changes.switch_history_on(config)
    with progress_bar("Reading transcripts") as progress:
        imported = import_history(config, progress)
    with open_history(config) as kept:
        sessions = _titled(config, past_sessions(config, kept))
        problems = [str(problem) for problem in kept.problems(config.now())]
    lines = [line(f"Read {count(imported.read, 'transcript')}.") if imported.read else line("Nothing is new.")]
    found = render.found_lines(sessions, config.now())
    unread = [*imported.could_not_look, *problems]
    if in_short:
        lines = found[:1] + render.first_unread_lines(unread)
    else:
        lines += found + [line(("could not look: ", "warn"), why) for why in unread]
    if not was_on:
        lines.append(line(("History is on, and keeps itself current. `mindforge history forget` erases it.", "dim")))
    data = {
        "read": imported.read,
        "unchanged": imported.unchanged,
        "sessions": len(sessions),
        "prompts": sum(session.prompts for session in sessions),
        "could_not_look": [*imported.could_not_look, *problems],
    }
    return lines, data


def _import(caller: Caller, _options: argparse.Namespace, _words: list[str]) -> None:
    caller.console.report(*import_and_say(caller.config))


def _list(caller: Caller, options: argparse.Namespace, _words: list[str]) -> None:
    config = caller.config
    with open_history(config) as kept:
        everything = past_sessions(config, kept)
        project = _project_to_list(config, kept, options, everything)
        sessions = _titled(config, past_sessions(config, kept, project) if project else everything)
        for problem in kept.problems(config.now()):
            caller.warn(str(problem))
    shown = sessions if options.all else sessions[:_MOST_LISTED]
    lines = render.list_lines(shown, [session.id for session in everything], with_projects=project is None)
    if len(shown) < len(sessions):
        lines.append(line((f"and {len(sessions) - len(shown)} earlier; --all lists every one", "dim")))
    if not sessions and config.settings.history:
        others = f"; --all lists the other {len(everything)}" if everything else ""
        lines.append(line(f"No past sessions here{others}."))
    if not config.settings.history:
        lines.append(line((_IS_OFF, "dim")))
    caller.console.report(lines, [render.session_data(session) for session in sessions])


def _project_to_list(
    config: Config, kept: History, options: argparse.Namespace, everything: list[PastSession]
) -> Path | None:
    """None for every project, as when the command is run outside any."""
    if options.project:
        return _project_named(config, kept, options.project)
    if options.all:
        return None
    folder = real(config.cwd)
    is_worked_in = folder != real(config.home) and any(session.project == str(folder) for session in everything)
    return project_of(config.cwd) or (folder if is_worked_in else None)


def _show(caller: Caller, options: argparse.Namespace, words: list[str]) -> None:
    config = caller.config
    named = words[0] if words else options.session
    if not named:
        raise BadInput("give a session's id, from `mindforge history list`")
    with open_history(config) as kept:
        (session,) = _titled(config, [changes.session_named(past_sessions(config, kept), named)])
        said = said_in(kept, session.number)
        done = done_in(kept, session.number)
    lines = render.session_lines(session, said, done, caller.console.text_style)
    caller.console.report(lines, render.whole_session_data(session, said, done))


def _forget(caller: Caller, options: argparse.Namespace, _words: list[str]) -> None:
    config = caller.config
    if sum(map(bool, (options.session, options.project, options.all))) != 1:
        raise BadInput("say what to forget, with one of --session ID, --project NAME and --all")
    if options.session:
        erased = forgetting.forget_session(config, options.session)
        never_again = "It is never read again."
    elif options.project:
        with open_history(config) as kept:
            project = _project_named(config, kept, options.project)
        erased = forgetting.forget_project(config, project)
        listed_in = short(forgotten_file(config), config.home)
        never_again = f"No session of {project.name} is read again, later ones included, while {listed_in} lists it."
    else:
        erased = forgetting.forget_everything(config)
        never_again = "Nothing from before now is read again."
        if config.settings.history:
            never_again += " New sessions are still kept; `mindforge history off` stops that."
    lines = [line(f"Forgot {count(erased.sessions, 'session')}. {never_again}")]
    if erased.corrections:
        lines.append(
            line(f"Took {count(erased.corrections, 'correction')} that the hooks had quoted out of drift.log.")
        )
    if erased.damaged_copies:
        lines.append(line(f"Deleted {count(erased.damaged_copies, 'damaged database')} that had been moved aside."))
    lines.append(line("Your own wraps, notes and rules stay, and so do the assistants' own transcripts."))
    data = {
        "forgotten": erased.sessions,
        "corrections": erased.corrections,
        "damaged_copies": erased.damaged_copies,
        "kept": "your own wraps, notes and rules stay",
    }
    caller.console.report(lines, data)


def _off(caller: Caller, _options: argparse.Namespace, _words: list[str]) -> None:
    changes.switch_history_off(caller.config)
    said = "History is off. What was kept stays until it expires; `mindforge history forget --all` erases it."
    caller.console.report([line(said)], {"history": False})


def _project_named(config: Config, kept: History, name: str) -> Path:
    """Also one whose folder is gone, or that has no session yet."""
    if name.startswith("."):
        name = str(project_of(config.cwd / name) or real(config.cwd / name))
    known = {Path(session.project) for session in every_session(kept) if session.project}
    with Journal(config.state, create=False) as journal:
        known |= {Path(folder) for folder in known_projects(journal) if folder}
    known |= discover(config, read_queue(config)).names.keys()
    matches = sorted(project for project in known if names_project(name, project, config.home))
    if not matches:
        raise BadInput(f"no project is called {name}; there are {some(sorted({each.name for each in known}), 12)}")
    if len(matches) > 1:
        raise BadInput(f"{name} could be {some([short(each, config.home) for each in matches])}; give its folder")
    return matches[0]


def _titled(config: Config, sessions: list[PastSession]) -> list[PastSession]:
    with Journal(config.state, create=False) as journal:
        return with_wraps(journal, sessions)

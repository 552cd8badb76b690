"""`lessons`: what was learned from the work, and the events that it was learned from."""

import argparse
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from mindforge_tui.actions.lessons import evidence, promote_to_page, promote_to_rule
from mindforge_tui.base.errors import BadInput, Failure
from mindforge_tui.commands.invocation import Caller, Invocation
from mindforge_tui.config.config import Config
from mindforge_tui.desktop.editor import editor_command, run_editor
from mindforge_tui.memory.lessons import store
from mindforge_tui.memory.lessons.commands import still_failing
from mindforge_tui.memory.lessons.events import ToolEvent, known_projects, of_project, sessions_with_events
from mindforge_tui.memory.lessons.forget import forget
from mindforge_tui.memory.lessons.store import Lesson
from mindforge_tui.projects.locate import project_of
from mindforge_tui.projects.renames import names_of
from mindforge_tui.render import lessons as render
from mindforge_tui.render.lines import line
from mindforge_tui.sessions.marks import safe_id
from mindforge_tui.storage.journal import Journal
from mindforge_tui.system.paths import expand, project_name
from mindforge_tui.text.text import clean, count, one_line

_USAGE = """%(prog)s [list] [--all]
       %(prog)s distill [--dry-run]
       %(prog)s accept ID ... | reject ID ... | edit ID [TEXT] | promote ID --to rule|page
       %(prog)s events [--limit N] [--all] | failures [--all]
       %(prog)s forget --project NAME | --session ID"""
_EVENTS_SHOWN = 30


def lessons(invocation: Invocation) -> None:
    invocation.parser.usage = _USAGE
    add = invocation.parser.add_argument
    add("--all", action="store_true", help="every project (the default outside one)")
    add("--dry-run", action="store_true", help="print what would be sent to the model, and change nothing")
    add("--to", choices=("rule", "page"), help="what a promoted lesson becomes")
    add("--limit", metavar="N", type=int, default=_EVENTS_SHOWN, help="so many events (%(default)s)")
    add("--project", metavar="NAME", help="its name or folder; . for this one")
    add("--session", metavar="ID", help="the start of its id is enough")
    invocation.parser.verbs = tuple(_VERBS)
    options, words = invocation.parse_with_words(options_are_words=False)
    verb, words = invocation.verb_and_rest(words)
    if options.dry_run and _VERBS[verb] is not _distil:
        raise BadInput("--dry-run is for distill")
    _VERBS[verb](invocation, options, words)


def _chosen_project(config: Config, options: argparse.Namespace) -> str | None:
    """None for every one."""
    if options.project not in (None, "."):
        return _project_called(config, options.project)
    here = None if options.all else project_here(config)
    if options.project and here is None:
        raise BadInput("this folder is in no project")
    return here


def project_here(config: Config) -> str | None:
    project = project_of(config.cwd)
    return clean(str(project)) if project else None


def _project_called(config: Config, name: str) -> str:
    """By its name, or else by its folder."""
    with Journal(config.state, create=False) as journal:
        known = known_projects(journal)
    matching = [path for path in known if project_name(path) == name]
    if not matching:
        folder = expand(name, config.home) if name.startswith("~") else config.cwd / name
        matching = [path for path in known if path == str(project_of(folder) or folder)]
    if not matching:
        raise BadInput(f"no projects are called {name}")
    if len(matching) > 1:
        raise BadInput(f"{len(matching)} projects are called {name}, {', '.join(matching)}")
    return matching[0]


def _session_called(config: Config, start: str) -> str:
    with Journal(config.state, create=False) as journal:
        known = sessions_with_events(journal)
    if safe_id(start) in known:
        return safe_id(start)
    matching = [id for id in known if id.startswith(start)]
    if len(matching) != 1:
        raise BadInput(f"{len(matching) or 'no'} sessions with events have the id {start}")
    return matching[0]


def _all_lessons(caller: Caller, *, needs_proposals: bool = False) -> list[Lesson]:
    with Journal(caller.config.state, create=False) as journal:
        known = store.read_lessons(caller.config, journal)
    if journal.failure:
        message = f"the proposals cannot be read: {journal.failure}"
        if needs_proposals:
            raise Failure(message)
        caller.warn(message)
    return known


def _with_ids(invocation: Invocation, ids: list[str]) -> list[Lesson]:
    if not ids:
        raise BadInput("give a lesson's id; `mindforge lessons list` shows them")
    known = _all_lessons(invocation, needs_proposals=True)
    return [store.by_id(known, id) for id in ids]


def _list(invocation: Invocation, options: argparse.Namespace, _: list[str]) -> None:
    from mindforge_tui.suggestions.inbox import caught_up

    caught_up(invocation.config)
    show_lessons(invocation, _chosen_project(invocation.config, options))


def show_lessons(caller: Caller, project: str | None) -> None:
    config = caller.config
    listed = _all_lessons(caller)
    if project:
        names = ["", *names_of(config, Path(project))]
        listed = [lesson for lesson in listed if lesson.project in names]
    lines = []
    data = []
    for lesson in listed:
        events = evidence(config, lesson)
        data.append(render.lesson_data(lesson, events))
        if lesson.status != "rejected":
            lines.append(render.lesson_line(lesson, caller.console.text_style))
        if lesson.status == "proposed":
            lines += render.evidence_lines(events)
    rejected = [lesson for lesson in listed if lesson.status == "rejected"]
    if rejected:
        lines.append(line((f"{len(rejected)} rejected; --json lists them", "dim")))
    caller.console.report(lines or [line("no lessons yet")], data)


def _distil(invocation: Invocation, options: argparse.Namespace, _: list[str]) -> None:
    from mindforge_tui.commands.distil import distil_and_report

    distil_and_report(invocation, dry=options.dry_run)


def _report_decision(invocation: Invocation, decision: str, decided: list[Lesson]) -> None:
    """The lessons are read again, to show them as they were stored."""
    by_id = {lesson.id: lesson for lesson in _all_lessons(invocation)}
    stored = [by_id[lesson.id] for lesson in decided if lesson.id in by_id]
    lines = [line((f"{decision}: ", "good"), one_line(lesson.text)) for lesson in stored]
    invocation.console.report(lines, [render.lesson_data(lesson) for lesson in stored])


def _accept(invocation: Invocation, _: argparse.Namespace, words: list[str]) -> None:
    chosen = _with_ids(invocation, words)
    for lesson in chosen:
        store.accept(invocation.config, lesson)
    _report_decision(invocation, "accepted", chosen)


def _reject(invocation: Invocation, _: argparse.Namespace, words: list[str]) -> None:
    chosen = _with_ids(invocation, words)
    for lesson in chosen:
        store.put_away(invocation.config, lesson)
    _report_decision(invocation, "rejected", chosen)


def _edit(invocation: Invocation, _: argparse.Namespace, words: list[str]) -> None:
    (lesson,) = _with_ids(invocation, words[:1])
    new_words = words[1:]
    text = " ".join(new_words)
    if new_words and not text.strip():
        raise BadInput("a lesson needs its text")
    path = store.accept(invocation.config, lesson, text)
    if not new_words:
        run_editor(invocation.config, editor_command(invocation.config, path))
    _report_decision(invocation, "accepted", [lesson])


def _promote(invocation: Invocation, options: argparse.Namespace, words: list[str]) -> None:
    (lesson,) = _with_ids(invocation, words[:1])
    if options.to is None:
        raise BadInput("say what it becomes: --to rule, or --to page")
    if options.to == "page":
        moved = promote_to_page(invocation.config, lesson)
    else:
        moved = promote_to_rule(invocation.config, lesson)
    invocation.console.report([line(one_line(moved))], {"moved": moved})


def _events(invocation: Invocation, options: argparse.Namespace, _: list[str]) -> None:
    show_events(invocation, _chosen_project(invocation.config, options), options.limit)


def show_events(caller: Caller, project: str | None, limit: int) -> None:
    with _journal_of_events(caller.config) as journal:
        events = of_project(caller.config, journal, project, newest=max(1, limit))
    _report_events(caller, events, if_none="nothing was captured")


def _failures(invocation: Invocation, options: argparse.Namespace, _: list[str]) -> None:
    show_failures(invocation, _chosen_project(invocation.config, options), options.limit)


def show_failures(caller: Caller, project: str | None, limit: int = _EVENTS_SHOWN) -> None:
    with _journal_of_events(caller.config) as journal:
        events = of_project(caller.config, journal, project)
    failing = still_failing(events)[: max(1, limit)]
    _report_events(caller, failing, if_none="no captured command is still failing")


@contextmanager
def _journal_of_events(config: Config) -> Iterator[Journal]:
    """Fails afterwards if it could not be read, which must not pass for having no events."""
    with Journal(config.state, create=False) as journal:
        yield journal
    if journal.failure:
        raise Failure(f"the events cannot be read: {journal.failure}")


def _report_events(caller: Caller, events: list[ToolEvent], if_none: str) -> None:
    lines = [render.event_line(event) for event in events]
    caller.console.report(lines or [line(if_none)], [render.event_data(event) for event in events])


def _forget(invocation: Invocation, options: argparse.Namespace, words: list[str]) -> None:
    config = invocation.config
    if words or bool(options.project) == bool(options.session):
        raise BadInput("name what to forget: --project NAME (. for this one), or --session ID")
    if options.session:
        erased = forget(config, "session", _session_called(config, options.session))
    else:
        erased = forget(config, "project", str(_chosen_project(config, options)))
    message = f"erased {count(erased, 'event')}, and the proposals that cited them"
    invocation.console.report([line(message)], {"erased": erased})


_VERBS: dict[str, Callable[[Invocation, argparse.Namespace, list[str]], None]] = {
    "list": _list,
    "distill": _distil,
    "distil": _distil,
    "accept": _accept,
    "reject": _reject,
    "edit": _edit,
    "promote": _promote,
    "events": _events,
    "failures": _failures,
    "forget": _forget,
}

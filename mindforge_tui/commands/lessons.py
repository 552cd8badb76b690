"""`lessons`: what was learned from the work, and the events that it was learned from."""

import argparse
import json
import sys
from collections.abc import Callable
from pathlib import Path

from mindforge_tui.actions.lessons import evidence, promote_to_page, rule_for
from mindforge_tui.base.errors import BadInput, Failure
from mindforge_tui.commands.invocation import Invocation
from mindforge_tui.desktop.editor import editor_command, run_editor
from mindforge_tui.memory.lessons import store
from mindforge_tui.memory.lessons.commands import still_failing
from mindforge_tui.memory.lessons.events import of_project
from mindforge_tui.memory.lessons.forget import forget
from mindforge_tui.memory.lessons.store import Lesson
from mindforge_tui.projects.locate import project_of
from mindforge_tui.projects.renames import names_of
from mindforge_tui.render import lessons as render
from mindforge_tui.render.lines import line
from mindforge_tui.sessions.marks import safe_id
from mindforge_tui.storage.journal import Journal
from mindforge_tui.system.paths import expand
from mindforge_tui.text.text import clean, count, one_line

_USAGE = """%(prog)s [list] [--all]
       %(prog)s distill [--dry-run]
       %(prog)s accept ID ... | reject ID ... | edit ID [TEXT] | promote ID --to rule|page
       %(prog)s events [--limit N] [--all] | failures [--all]
       %(prog)s forget --project NAME | --session ID"""


def lessons(invocation: Invocation) -> None:
    invocation.parser.usage, add = _USAGE, invocation.parser.add_argument
    add("--all", action="store_true", help="every project (the default outside one)")
    add("--dry-run", action="store_true", help="print what would be sent to the model, and change nothing")
    add("--to", choices=("rule", "page"), help="what a promoted lesson becomes")
    add("--limit", metavar="N", type=int, default=30, help="so many events (%(default)s)")
    add("--project", metavar="NAME", help="its name or folder; . for this one")
    add("--session", metavar="ID", help="the start of its id is enough")
    options, words = invocation.parse_with_words(options_are_words=False)
    verb, *words = words or ["list"]
    verbs: dict[str, Callable[[Invocation, argparse.Namespace, list[str]], None]]
    verbs = {"list": _list, "distill": _distil, "distil": _distil, "accept": _accept, "reject": _reject, "edit": _edit}
    verbs |= {"promote": _promote, "events": _events, "failures": _failures, "forget": _forget}
    if verb not in verbs:
        raise BadInput(f"{verb} is not one of {', '.join(verbs)}")
    if options.dry_run and verbs[verb] is not _distil:
        raise BadInput("--dry-run is for distill")
    verbs[verb](invocation, options, words)


def _project(invocation: Invocation, options: argparse.Namespace) -> str | None:
    """None for every one."""
    if options.project in (None, "."):
        here = None if options.all else project_of(invocation.config.cwd)
        if options.project and here is None:
            raise BadInput("this folder is in no project")
        return clean(str(here)) if here else None
    with Journal(invocation.config.state, create=False) as journal:
        known = [path for (path,) in journal.rows("SELECT project FROM events UNION SELECT path FROM projects")]
    folder = (
        expand(options.project, invocation.config.home)
        if options.project[:1] == "~"
        else invocation.config.cwd / options.project
    )
    named = [path for path in known if Path(path).name == options.project]
    if len(found := named or [path for path in known if path == str(project_of(folder) or folder)]) != 1:
        raise BadInput(f"{len(found) or 'no'} projects are called {options.project}" + ", ".join(["", *found]))
    return str(found[0])


def _all(invocation: Invocation, *, needed: bool = False) -> list[Lesson]:
    with Journal(invocation.config.state, create=False) as journal:
        found = store.read_lessons(invocation.config, journal)
    if journal.failure and needed:
        raise Failure(f"the proposals cannot be read: {journal.failure}")
    if journal.failure:
        invocation.warn(f"the proposals cannot be read: {journal.failure}")
    return found


def _named(invocation: Invocation, words: list[str]) -> list[Lesson]:
    if not words:
        raise BadInput("give a lesson's id; `mindforge lessons list` shows them")
    return [store.by_id(_all(invocation, needed=True), word) for word in words]


def _list(invocation: Invocation, options: argparse.Namespace, _: list[str]) -> None:
    config, project = invocation.config, _project(invocation, options)
    names = ["", *names_of(config, Path(project))] if project else None
    found = [(each, evidence(config, each)) for each in _all(invocation) if names is None or each.project in names]
    lines = []
    for lesson, events in found:
        lines += [render.lesson_line(lesson, invocation.console.text_style)] if lesson.status != "rejected" else []
        lines += render.evidence_lines(events) if lesson.status == "proposed" else []
    if rejected := sum(lesson.status == "rejected" for lesson, _ in found):
        lines.append(line((f"{rejected} rejected; --json lists them", "dim")))
    invocation.console.report(lines or [line("no lessons yet")], [render.lesson_data(*each) for each in found])


def _distil(invocation: Invocation, options: argparse.Namespace, _: list[str]) -> None:
    from mindforge_tui.actions.distil import distil

    config, text_style = invocation.config, invocation.console.text_style
    done = distil(config, lambda step: print(step, file=sys.stderr), dry=options.dry_run)
    requests = [_as_sent(invocation, prompt) for prompt in done.prompts]
    lines = [line(text) for each in requests for text in (*_request_lines(each), "")]
    lines += [
        line(("would propose " if options.dry_run else "new  ", "good"), *render.lesson_line(e, text_style))
        for e in done.new
    ]
    lines += [line(("again  ", "dim"), *render.lesson_line(each, text_style)) for each in done.strengthened]
    if done.too_few:
        lines.append(
            line(
                f"too little to distil in {count(done.too_few, 'event')}: "
                "it takes three related events or a finished session"
            )
        )
    dropped = f", {done.dropped} dropped for citing no event" * bool(done.dropped)
    if options.dry_run:
        lines.append(line(f"dry run: {count(len(requests), 'request')} would be sent; nothing was changed"))
    elif done.events or done.new or done.strengthened or done.dropped:
        lines.append(line(f"{count(done.events, 'new event')}, {count(len(done.new), 'new lesson')}{dropped}"))
    result = {key: getattr(done, key) for key in ("events", "too_few", "dropped", "waiting")}
    result |= {key: list(map(render.lesson_data, getattr(done, key))) for key in ("new", "strengthened")}
    nothing = [] if done.trouble else [line("too little to distil: there are no new events")]
    invocation.console.report(lines or nothing, {**result, "trouble": done.trouble or None, "requests": requests})
    if done.trouble:
        raise Failure(f"{config.settings.provider}: {done.trouble}; {count(done.waiting, 'event')} will be tried again")


def _as_sent(invocation: Invocation, prompt: str) -> dict[str, object]:
    from mindforge_tui.memory.lessons.providers.registry import key_for, request_for

    if invocation.config.settings.provider == "command":
        return {"command": invocation.config.settings.provider_command, "stdin": prompt}
    return request_for(invocation.config, prompt, "[your key]" * bool(key_for(invocation.config)))._asdict()


def _request_lines(request: dict[str, object]) -> list[str]:
    if "command" in request:
        return [f"$ {request['command']}", *str(request["stdin"]).split("\n")]
    return [f"POST {request['url']}", json.dumps(request["headers"]), json.dumps(request["body"], ensure_ascii=False)]


def _said(invocation: Invocation, what: str, changed: list[Lesson]) -> None:
    now = {lesson.id: lesson for lesson in _all(invocation)}
    lines = [line((f"{what}: ", "good"), one_line(now[lesson.id].text)) for lesson in changed if lesson.id in now]
    invocation.console.report(lines, [render.lesson_data(now[lesson.id]) for lesson in changed if lesson.id in now])


def _accept(invocation: Invocation, _: argparse.Namespace, words: list[str]) -> None:
    for lesson in (named := _named(invocation, words)):
        store.accept(invocation.config, lesson)
    _said(invocation, "accepted", named)


def _reject(invocation: Invocation, _: argparse.Namespace, words: list[str]) -> None:
    for lesson in (named := _named(invocation, words)):
        store.put_away(invocation.config, lesson)
    _said(invocation, "rejected", named)


def _edit(invocation: Invocation, _: argparse.Namespace, words: list[str]) -> None:
    (lesson,) = _named(invocation, words[:1])
    if words[1:] and not "".join(words[1:]).strip():
        raise BadInput("a lesson needs its text")
    path = store.accept(invocation.config, lesson, " ".join(words[1:]))
    if not words[1:]:
        run_editor(invocation.config, editor_command(invocation.config, path))
    _said(invocation, "accepted", [lesson])


def _promote(invocation: Invocation, options: argparse.Namespace, words: list[str]) -> None:
    from mindforge_tui.actions.promote import promote

    (lesson,) = _named(invocation, words[:1])
    if options.to is None:
        raise BadInput("say what it becomes: --to rule, or --to page")
    if options.to == "page":
        what = promote_to_page(invocation.config, lesson)
    else:
        what = promote(invocation.config, None, rule_for(invocation.config, lesson))
        store.put_away(invocation.config, lesson, "promoted")
    invocation.console.report([line(one_line(what))], {"moved": what})


def _events(invocation: Invocation, options: argparse.Namespace, _: list[str], *, failing: bool = False) -> None:
    project, most = _project(invocation, options), max(1, options.limit)
    with Journal(invocation.config.state, create=False) as journal:
        events = of_project(invocation.config, journal, project, *([] if failing else [most]))
    if journal.failure:
        raise Failure(f"the events cannot be read: {journal.failure}")
    events = still_failing(events)[:most] if failing else events
    none = line("no captured command is still failing" if failing else "nothing was captured")
    invocation.console.report(list(map(render.event_line, events)) or [none], list(map(render.event_data, events)))


def _failures(invocation: Invocation, options: argparse.Namespace, words: list[str]) -> None:
    _events(invocation, options, words, failing=True)


def _forget(invocation: Invocation, options: argparse.Namespace, words: list[str]) -> None:
    if words or bool(options.project) == bool(options.session):
        raise BadInput("name what to forget: --project NAME (. for this one), or --session ID")
    if options.session:
        with Journal(invocation.config.state, create=False) as journal:
            known = [id for (id,) in journal.rows("SELECT DISTINCT session FROM events")]
        exact = [id for id in known if id == safe_id(options.session)]
        if len(found := exact or [id for id in known if id.startswith(options.session)]) != 1:
            raise BadInput(f"{len(found) or 'no'} sessions with events have the id {options.session}")
        number = forget(invocation.config, "session", found[0])
    else:
        number = forget(invocation.config, "project", str(_project(invocation, options)))
    invocation.console.report(
        [line(f"erased {count(number, 'event')}, and the proposals that cited them")], {"erased": number}
    )

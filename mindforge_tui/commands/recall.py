"""`note` and `recall`."""

from pathlib import Path

from mindforge_tui.base.errors import BadInput, Failure
from mindforge_tui.commands.invocation import Invocation
from mindforge_tui.memory.recall import search
from mindforge_tui.projects.locate import project_of
from mindforge_tui.projects.renames import follow_renames
from mindforge_tui.render.hits import found_lines, hit_data
from mindforge_tui.render.lines import line
from mindforge_tui.storage.journal import Journal


def note(invocation: Invocation) -> None:
    from mindforge_tui.memory.notes import keep_note

    invocation.parser.usage = "%(prog)s [options] WORDS ..."
    _, words = invocation.parse_with_words(options_are_words=True)
    try:
        kept = keep_note(invocation.config, " ".join(words))
    except BadInput:
        raise
    except Failure as failure:
        raise Failure(f"note NOT kept: {failure}") from failure
    invocation.console.report([line(("noted: ", "accent"), kept.text)], {"text": kept.text, "project": kept.project})


def recall(invocation: Invocation) -> None:
    invocation.parser.usage = "%(prog)s [options] WORDS ..."
    invocation.parser.add_argument("--all", action="store_true", help="every project (the default outside one)")
    invocation.parser.add_argument(
        "--limit", metavar="N", type=int, default=10, help="at most so many hits (%(default)s)"
    )
    invocation.parser.add_argument("--events", action="store_true", help="also the captured commands, errors and edits")
    options, words = invocation.parse_with_words(options_are_words=True)
    config, query = invocation.config, " ".join(words)
    if not query.strip() or options.limit < 1:
        raise BadInput("--limit is at least 1" if query.strip() else "say what to look for: recall why sqlite")
    project = project_of(config.cwd)
    everywhere = options.all or project is None
    folders = [config.cwd, *(each for each in (_every_project(invocation) if everywhere else ()) if each != project)]
    with Journal(config.state, create=False) as journal:
        follow_renames(config, journal, filter(None, [project, *folders[1:]]))
    found = search.recall(config, query, folders, everywhere=everywhere, limit=options.limit)
    if options.events:
        events = search.recall_events(config, query, None if everywhere else str(project), options.limit)
        kept = found.hits[: max(options.limit // 2, options.limit - len(events))]
        found = found._replace(hits=(*kept, *events)[: options.limit], total=found.total + len(events))
    lines = found_lines(found, config.now(), invocation.console.text_style, everywhere=everywhere)
    invocation.console.report(lines, list(map(hit_data, found.hits)))
    for problem in found.problems:
        invocation.warn(str(problem))


def _every_project(invocation: Invocation) -> list[Path]:
    from mindforge_tui.projects.discover import discover
    from mindforge_tui.projects.queue import read_queue

    with Journal(invocation.config.state, create=False) as journal:
        worked_in = [Path(path) for (path,) in journal.rows("SELECT path FROM projects")]
    project_index = discover(invocation.config, read_queue(invocation.config), filter(Path.is_dir, worked_in))
    return list(
        dict.fromkeys([*project_index.names, *(project.folder for project in project_index.projects if project.folder)])
    )

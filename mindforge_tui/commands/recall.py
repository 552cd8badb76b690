"""`note` and `recall`."""

from mindforge_tui.base.errors import BadInput, Failure
from mindforge_tui.commands.invocation import Caller, Invocation
from mindforge_tui.memory.follow_renames import follow_renames
from mindforge_tui.memory.recall import search
from mindforge_tui.projects.everywhere import every_project
from mindforge_tui.projects.locate import project_of
from mindforge_tui.render.hits import found_lines, hit_data
from mindforge_tui.render.lines import line
from mindforge_tui.sessions.current import current_session_id
from mindforge_tui.storage.journal import Journal


def note(invocation: Invocation) -> None:
    invocation.parser.usage = "%(prog)s [options] WORDS ..."
    _, words = invocation.parse_with_words(options_are_words=True)
    add_note(invocation, " ".join(words))


def add_note(caller: Caller, text: str) -> None:
    from mindforge_tui.memory.notes import keep_note

    try:
        kept = keep_note(caller.config, text)
    except BadInput:
        raise
    except Failure as failure:
        raise Failure(f"note NOT kept: {failure}") from failure
    caller.console.report([line(("noted: ", "accent"), kept.text)], {"text": kept.text, "project": kept.project})


def recall(invocation: Invocation) -> None:
    invocation.parser.usage = "%(prog)s [options] WORDS ...\n       %(prog)s --index"
    add = invocation.parser.add_argument
    add("--all", action="store_true", help="every project (the default outside one)")
    add("--limit", metavar="N", type=int, default=10, help="at most so many hits (%(default)s)")
    add("--events", action="store_true", help="also the captured commands, errors and edits")
    add("--index", action="store_true", help="search by meaning too from now on: fetches a small model, and indexes")
    options, words = invocation.parse_with_words(options_are_words=True)
    if options.index:
        if words:
            raise BadInput("--index takes no words; to search for that word, write recall -- --index")
        from mindforge_tui.commands.meaning import index_by_meaning

        index_by_meaning(invocation)
        return
    show_hits(invocation, " ".join(words), all_projects=options.all, with_events=options.events, limit=options.limit)


def show_hits(caller: Caller, query: str, *, all_projects: bool, with_events: bool, limit: int) -> None:
    if not query.strip():
        raise BadInput("say what to look for: recall why sqlite")
    if limit < 1:
        raise BadInput("--limit is at least 1")

    config = caller.config
    project = project_of(config.cwd)
    everywhere = all_projects or project is None
    others = []
    if everywhere:
        others = [folder for folder in every_project(config) if folder != project]
    with Journal(config.state, create=False) as journal:
        follow_renames(config, journal, filter(None, [project, *others]))
    asker = current_session_id(config)
    found = search.recall(config, query, [config.cwd, *others], everywhere=everywhere, limit=limit, asker=asker)
    if with_events:
        events = search.recall_events(config, query, None if everywhere else str(project), limit)
        found = _with_events(found, events, limit)

    lines = found_lines(found, config.now(), caller.console.text_style, everywhere=everywhere)
    caller.console.report(lines, [hit_data(hit) for hit in found.hits])
    for problem in found.problems:
        caller.warn(str(problem))


def _with_events(found: search.Found, events: tuple[search.RecallHit, ...], limit: int) -> search.Found:
    """The other hits come first, and keep at least half of the room."""
    room = max(limit // 2, limit - len(events))
    hits = found.hits[:room] + events
    return found._replace(hits=hits[:limit], total=found.total + len(events))

"""`suggestions`: the inbox."""

import argparse

from mindforge_tui.base.errors import BadInput
from mindforge_tui.base.problem import Problem
from mindforge_tui.commands.invocation import Caller, Invocation
from mindforge_tui.projects.locate import project_of
from mindforge_tui.render import suggestions as render
from mindforge_tui.render.lines import Line, blocks, line
from mindforge_tui.storage.undoable import take_back_unfinished
from mindforge_tui.suggestions.inbox import (
    MOST_SHOWN,
    caught_up,
    could_not_look,
    in_project,
    listed,
    suggestion_named,
    with_their_files,
)
from mindforge_tui.suggestions.said_before import with_said_before
from mindforge_tui.suggestions.suggestion import Suggestion
from mindforge_tui.system.paths import short

_USAGE = """%(prog)s [--all]
       %(prog)s show ID                          with all its evidence, and the file that it would write
       %(prog)s accept ID [--text TEXT] [--watch]
       %(prog)s reject ID
       %(prog)s digest [--all] [--page N]        what you have typed, for your assistant to read
       %(prog)s propose TEXT --prompt ID ... [--name NAME] [--keys JSON]"""
_WHEN_EMPTY = 'What you type in three sessions is offered here. To find more, ask your assistant to "review my habits".'
_HOW = (
    '`mindforge suggestions accept ID` writes one as a plain file; add --text "..." to reword it. '
    "There are also `show ID` and `reject ID`."
)


def suggestions(invocation: Invocation) -> int:
    invocation.parser.usage = _USAGE
    add = invocation.parser.add_argument
    add("--all", action="store_true", help=f"every project's, past the limit of {MOST_SHOWN}")
    add("--text", metavar="TEXT", default="", help="with accept: in these words instead")
    add("--watch", action="store_true", help="with accept: its guard only counts, so that you can try it first")
    add("--page", metavar="N", type=int, default=1, help="with digest: which page")
    add("--prompt", metavar="ID", action="append", default=[], help="with propose: by its id, or quoted word for word")
    add("--name", metavar="NAME", default="", help="with propose: the rule's name")
    add("--keys", metavar="JSON", default="{}", help="with propose: keys of a rule file, such as paths")
    invocation.parser.verbs = ("list", "show", "accept", "reject", "digest", "propose")
    options, words = invocation.parse_with_words(options_are_words=False)
    verb, words = invocation.verb_and_rest(words)
    take_back_unfinished(invocation.config.state)  # an accept that was killed would hide its suggestion
    if verb != "accept" and (options.text or options.watch):
        raise BadInput("--text and --watch go with `accept ID`")
    match [verb, *words]:
        case ["list"]:
            list_suggestions(invocation, everything=options.all)
        case ["show", id]:
            (suggestion,) = _with_pointers(invocation, [suggestion_named(invocation.config, id)])
            lines = render.whole_lines(suggestion, invocation.config.home)
            invocation.console.report(lines, render.suggestion_data(suggestion))
        case ["accept", id]:
            _accept(invocation, id, options)
        case ["reject", id]:
            _reject(invocation, id)
        case ["show" | "accept" | "reject", *_]:
            raise BadInput(f"{verb} takes one suggestion's id; `mindforge suggestions` lists them")
        case ["digest"]:
            from mindforge_tui.commands.proposing import show_digest

            show_digest(invocation, all_projects=options.all, page=options.page)
        case ["propose", *text]:
            from mindforge_tui.commands.proposing import keys_from, propose_rule

            keys = keys_from(options.keys)
            propose_rule(invocation, text=" ".join(text), prompts=options.prompt, name=options.name, keys=keys)
        case _:
            raise BadInput("give nothing, digest, propose, or one of show, accept and reject with a suggestion's id")
    return 0


def list_suggestions(caller: Caller, *, everything: bool) -> None:
    config = caller.config
    everywhere = listed(config, caught_up(config))
    for why in could_not_look(config):
        caller.warn(f"could not look: {why}")
    shown = everywhere if everything else in_project(config, everywhere, project_of(config.cwd))[:MOST_SHOWN]
    shown = _with_pointers(caller, shown)
    if caller.console.as_json:
        caller.console.json(list(map(render.suggestion_data, with_their_files(config, shown))))
        return
    closing: list[Line] = [line((_HOW, "dim"))] if shown else [line("Nothing to suggest.")]
    if len(shown) < len(everywhere):
        closing.append(line((f"--all lists the other {len(everywhere) - len(shown)}.", "dim")))
    if not config.settings.history:
        closing.append(line(("Most suggestions come from your past sessions: `mindforge history import`.", "dim")))
    elif not everywhere:
        closing.append(line((_WHEN_EMPTY, "dim")))
    caller.console.lines(blocks(*map(render.brief_lines, shown), closing))


def _with_pointers(caller: Caller, suggestions: list[Suggestion]) -> list[Suggestion]:
    problems: list[Problem] = []
    pointed = with_said_before(caller.config, suggestions, problems)
    for problem in dict.fromkeys(problems):
        caller.warn(str(problem))
    return pointed


def _accept(caller: Caller, id: str, options: argparse.Namespace) -> None:
    from mindforge_tui.actions.suggestions import accept

    config = caller.config
    suggestion = suggestion_named(config, id)
    files = accept(config, suggestion, text=options.text, watch=options.watch)
    lines = [line(("wrote ", "good"), short(file, config.home)) for file in files]
    lines.append(line("It only counts for now." if options.watch else suggestion.does))
    if suggestion.warning and suggestion.kind == "split":  # the others bear only on whether to accept
        lines.append(line((suggestion.warning, "warn")))
    lines.append(line(("`mindforge rules undo` takes it back.", "dim")))
    caller.console.report(lines, {"accepted": suggestion.id, "files": files})


def _reject(caller: Caller, id: str) -> None:
    from mindforge_tui.actions.suggestions import reject

    suggestion = suggestion_named(caller.config, id)
    reject(caller.config, suggestion)
    caller.console.report([line("Rejected. It will not be offered again.")], {"rejected": suggestion.id})

"""`queue`: what is next in each project, and changing a row without an editor."""

import argparse

from mindforge_tui.actions.queue import Cells, drop_row, names_a_project, set_row
from mindforge_tui.base.errors import BadInput, Failure
from mindforge_tui.commands.invocation import Caller, Invocation
from mindforge_tui.render import data
from mindforge_tui.render.brief import queue_lines
from mindforge_tui.render.lines import line
from mindforge_tui.sessions.current import is_assistants_shell
from mindforge_tui.snapshot.read import read_headline


def queue(invocation: Invocation) -> None:
    invocation.parser.usage = "%(prog)s [set [PROJECT] TEXT | remove PROJECT] [options]"
    invocation.parser.epilog = "PROJECT is a name, a path, or . for this one. Without it, put TEXT in quotes."
    add = invocation.parser.add_argument
    add("--impact", metavar="1-5", help="how much the task matters; 3 in a new row")
    add("--dependency", metavar="WHAT", help="blocks:<what>, waits:<what> or no")
    add("--ref", metavar="ISSUE", help="#12, owner/repo#12, an issue's address, or -")
    invocation.parser.verbs = ("list", "set", "remove")
    options, words = invocation.parse_with_words(options_are_words=False)
    action, rest = invocation.verb_and_rest(words)
    if action == "set":
        _set(invocation, options, rest)
    elif _cells(options) != Cells():
        raise BadInput("--impact, --dependency and --ref go with `queue set`")
    elif action == "remove":
        _remove(invocation, rest)
    elif rest:
        raise BadInput(f"unexpected word {rest[0]}")
    else:
        _list(invocation)


def _cells(options: argparse.Namespace) -> Cells:
    return Cells(impact=options.impact, dependency=options.dependency, ref=options.ref)


def _list(caller: Caller) -> None:
    snapshot = read_headline(caller.config)
    if snapshot.queue.why_unreadable:
        raise Failure(f"queue.md cannot be read: {snapshot.queue.why_unreadable}")
    for problem in snapshot.queue.problems:
        caller.warn(str(problem))
    caller.console.report(queue_lines(snapshot, caller.console.text_style), data.queue(snapshot))


def _set(caller: Caller, options: argparse.Namespace, words: list[str]) -> None:
    config = caller.config
    cells = _cells(options)
    name, *text = words or ["."]
    if text:
        cells = cells._replace(next=" ".join(text))
    elif not names_a_project(config, name):
        cells = cells._replace(next=name)
        name = "."
    if cells == Cells():
        raise BadInput(f'say what is next: queue set {name} "TEXT"')
    row = set_row(config, name, cells, by_assistant=is_assistants_shell(config))
    said = f"queued: {row.project} {caller.console.text_style.dash} {row.next}"
    caller.console.report([line(said)], data.named_row(row))


def _remove(caller: Caller, words: list[str]) -> None:
    if len(words) != 1:
        raise BadInput("name one project: queue remove PROJECT")
    row = drop_row(caller.config, words[0])
    said = f"removed: {row.project} {caller.console.text_style.dash} {row.next}"
    caller.console.report([line(said)], {"removed": data.named_row(row)})

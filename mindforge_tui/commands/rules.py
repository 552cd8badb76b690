"""`rules`: the agreement's rule files."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import get_args

from mindforge_tui.actions.rules import keep_rule
from mindforge_tui.actions.starter_l2 import NAME, l2_file, write_starter_l2
from mindforge_tui.base.errors import BadInput
from mindforge_tui.commands import pause, promote
from mindforge_tui.commands.invocation import Caller, Invocation
from mindforge_tui.commands.replay import replay_rules
from mindforge_tui.commands.split import split
from mindforge_tui.commands.try_rules import try_rules
from mindforge_tui.delivery.receipt_log import last_fired
from mindforge_tui.desktop.editor import editor_command, run_editor
from mindforge_tui.render import data
from mindforge_tui.render.findings import problem_line
from mindforge_tui.render.lines import Line, blocks, line, section
from mindforge_tui.render.rules import rule_line, rule_notes
from mindforge_tui.render.suggestions import NO_HISTORY, replay_data, replay_lines, said_since_notes
from mindforge_tui.rules.mistakes import without_mistakes
from mindforge_tui.rules.pauses import paused_until
from mindforge_tui.rules.places import unknown_projects
from mindforge_tui.rules.rule import Mode, Rule
from mindforge_tui.rules.rule_files import read_rule
from mindforge_tui.rules.rule_folder import Rules
from mindforge_tui.rules.rules import holding_here, rules_in_reach
from mindforge_tui.rules.weakened import weakened_guards
from mindforge_tui.snapshot import tidy_problems
from mindforge_tui.storage.journal import Journal
from mindforge_tui.storage.undoable import take_back_unfinished
from mindforge_tui.suggestions.decisions import has_accepted
from mindforge_tui.suggestions.inbox import caught_up
from mindforge_tui.suggestions.trying import replay_of_draft, times_said_since
from mindforge_tui.system.paths import short
from mindforge_tui.text.cells import width
from mindforge_tui.text.text import some

_USAGE = """%(prog)s [list]
       %(prog)s add NAME TEXT [WHEN] [--project]
       %(prog)s edit [NAME]        without a name, the project's instruction file
       %(prog)s test [PROMPT] [--path FILE] [--command COMMAND] [--reply TEXT]
       %(prog)s replay [NAME] [--all]                      what it would have done in past sessions
       %(prog)s pause NAME [DURATION]                      rest its guard: 30m, 2h, 1d; an hour by default
       %(prog)s resume NAME
       %(prog)s promote RULE [WHEN] [--demote ORDER]       without WHEN, always loaded (L0)
       %(prog)s promote ID [NAME [TEXT]] [WHEN] [--project] [--demote ORDER]
       %(prog)s demote [ORDER] [--trigger WORD]            without ORDER, list them
       %(prog)s split [FILE]       offer to move sections of a long instruction file into rules for their paths
       %(prog)s undo               the last promotion, demotion or accepted suggestion
       %(prog)s init               write a project's first instruction file

WHEN is any of --trigger, --path, --command, --always, the --deny and --require options,
--after, --before, --guard, --projects and --everywhere.
ID is a correction's, from `mindforge drift --report`."""
_NO_RULES = 'no rules yet; try: mindforge rules add migrations "Never edit one that shipped." --trigger migrat'
_MOST_NAME_CELLS = 24


def rules(invocation: Invocation) -> int:
    verbs: dict[str, Callable[[Caller, argparse.Namespace, list[str]], int]] = {
        "list": _list,
        "add": _add,
        "edit": _edit,
        "test": try_rules,
        "replay": replay_rules,
        "pause": pause.pause,
        "resume": pause.resume,
        "init": _init,
        "split": split,
        "promote": promote.promote,
        "demote": promote.demote,
        "undo": promote.undo,
    }
    invocation.parser.verbs = tuple(verbs)
    options, words = _parse(invocation)
    verb, words = invocation.verb_and_rest(words)
    take_back_unfinished(invocation.config.state)
    return verbs[verb](invocation, options, words)


def _parse(invocation: Invocation) -> tuple[argparse.Namespace, list[str]]:
    invocation.parser.usage = _USAGE
    add = invocation.parser.add_argument
    for flag, metavar, help in (
        ("--trigger", "WORD", "the start of a word in a prompt"),
        ("--path", "GLOB", "a file that a tool reads or writes"),
        ("--command", "COMMAND", "a command that the shell tool runs"),
        ("--deny-command", "COMMAND", "refuse this command"),
        ("--deny-path", "GLOB", "refuse writing this file"),
        ("--deny-reply", "REGEX", "send back a reply that has this"),
        ("--require", "COMMAND", 'this must have passed since the last edit; "pytest or tox" takes either'),
        ("--require-edit", "GLOB", "such a file must be edited along with the code"),
        ("--after", "GLOB", "the edits that make a requirement due; default: any code"),
        ("--before", "COMMAND", "when it must be met: a command, or stop for a turn's end; default: git commit"),
        ("--projects", "NAME", "your own rule holds only in this project"),
    ):
        add(flag, metavar=metavar, action="append", default=[], help=help)
    add("--guard", choices=get_args(Mode), help="what the guard does with a catch; default: refuse")
    add("--everywhere", action="store_true", help="with promote: it holds in every project")
    add("--for", dest="duration", metavar="DURATION", help="with pause: for how long")
    add("--all", action="store_true", help="with replay: in every project")
    add("--always", action="store_true", help="send it to every session and subagent")
    add("--project", action="store_true", help="keep it in this repo's .mindforge/rules")
    add(
        "--demote",
        metavar="ORDER",
        help="the standing order that makes room: its name, number or some of its words",
    )
    add("--reply", metavar="TEXT", default="", help="with test: an assistant's reply")
    return invocation.parse_with_words(options_are_words=False)


def _list(caller: Caller, _options: argparse.Namespace, _words: list[str]) -> int:
    config = caller.config
    in_reach = rules_in_reach(config)
    here = holding_here(config, in_reach.rules)
    elsewhere = [rule for rule in in_reach.rules if rule.projects and rule not in here]
    paused = paused_until(config)
    now = config.now()
    with Journal(config.state, create=False) as journal:
        fired = last_fired(journal)
    said_since = times_said_since(config, caught_up(config)) if has_accepted(config) else {}
    widest_name = max((width(rule.name) for rule in in_reach.rules), default=0)
    name_cells = min(widest_name, _MOST_NAME_CELLS)

    def row(rule: Rule) -> Line:
        notes = [*rule_notes(rule, paused, now), *said_since_notes(said_since.get(rule.name))]
        return rule_line(rule, fired, now, caller.console.text_style, name_cells, notes)

    def fields(rule: Rule) -> data.Data:
        more = {"paused_until": data.moment(paused.get(rule.file)), "said_since": said_since.get(rule.name)}
        return {**data.rule(rule, fired.get(rule.file)), **more}

    lines = blocks(list(map(row, here)), section("Only in other projects", list(map(row, elsewhere))))
    if not lines:
        lines.append(line(_NO_RULES))
    unknown = unknown_projects(config, in_reach.rules)
    problems = tidy_problems(config, [*in_reach.problems, *unknown, *weakened_guards(config)])
    lines += map(problem_line, problems)
    listed = {
        "rules": list(map(fields, here)),
        "elsewhere": list(map(fields, elsewhere)),
        "problems": list(map(data.problem, problems)),
    }
    caller.console.report(lines, listed)
    return 0


def _add(caller: Caller, options: argparse.Namespace, words: list[str]) -> int:
    if len(words) < 2:
        raise BadInput('give a name and the text: rules add NAME "TEXT" --trigger WORD')
    name, *text = words
    rule = promote.rule_from_options(caller, options, name)._replace(text=" ".join(text))
    replayed = replay_of_draft(caller.config, without_mistakes(rule)[0])
    keep_rule(caller.config, None, rule)
    message = f"added {short(rule.file, caller.config.home)}: {rule.when}"
    tried = replay_lines(replayed, with_examples=replayed.stops) if replayed else [line((NO_HISTORY, "dim"))]
    added = {**data.rule(rule, fired=None), "replay": replay_data(replayed) if replayed else None}
    caller.console.report([*tried, line(message)], added)
    promote.warn_of_unknown_projects(caller, rule)
    return 0


def _edit(caller: Caller, _options: argparse.Namespace, words: list[str]) -> int:
    config = caller.config
    if not words:
        top = caller.repo_top()
        run_editor(config, editor_command(config, l2_file(top) or top / NAME))
        return 0
    here = rules_in_reach(config)
    path = _file_named(here, " ".join(words).removesuffix(".md"))
    run_editor(config, editor_command(config, path))
    scopes = [rule.scope for rule in here.rules if rule.file == str(path)]
    edited, problems = read_rule(path, scopes[0] if scopes else "global")
    if edited:
        problems += unknown_projects(config, [edited])
    for problem in tidy_problems(config, problems):
        caller.warn(str(problem))
    return 0 if edited else 1


def _file_named(here: Rules, name: str) -> Path:
    files = [Path(rule.file) for rule in here.rules]
    # A malformed rule is the one most in need of editing.
    files += [Path(problem.where) for problem in here.problems]
    for file in files:
        if file.stem == name:
            return file
    message = f"there is no rule {name}"
    if files:
        message += f"; there are {some([file.stem for file in files], 20)}"
    raise BadInput(message)


def _init(caller: Caller, _options: argparse.Namespace, _words: list[str]) -> int:
    path, text = write_starter_l2(caller.config, caller.repo_top())
    lines = [line(("wrote ", "good"), str(path))]
    lines += [line((f"  {row}", "dim")) for row in text.splitlines()]
    caller.console.report(lines, {"wrote": path, "text": text})
    return 0

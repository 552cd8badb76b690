"""`rules`: the agreement's rule files."""

import argparse
from pathlib import Path

from mindforge_tui.actions.rules import keep_rule
from mindforge_tui.actions.starter_l2 import NAME, l2_file, write_starter_l2
from mindforge_tui.base.errors import BadInput
from mindforge_tui.commands import promote
from mindforge_tui.commands.invocation import Invocation
from mindforge_tui.commands.try_rules import try_rules
from mindforge_tui.delivery.receipt_log import last_fired
from mindforge_tui.desktop.editor import editor_command, run_editor
from mindforge_tui.render import data
from mindforge_tui.render.findings import problem_line
from mindforge_tui.render.lines import line
from mindforge_tui.render.rules import rule_line
from mindforge_tui.rules.rule_files import read_rule
from mindforge_tui.rules.rules import rules_here
from mindforge_tui.snapshot import tidy_problems
from mindforge_tui.storage.journal import Journal
from mindforge_tui.storage.undoable import take_back_unfinished
from mindforge_tui.system.paths import short
from mindforge_tui.text.cells import width
from mindforge_tui.text.text import some

_USAGE = """%(prog)s [list]
       %(prog)s add NAME TEXT [WHEN] [--project]
       %(prog)s edit [NAME]        without a name, the project's instruction file
       %(prog)s test [PROMPT] [--path FILE] [--command COMMAND] [--reply TEXT]
       %(prog)s promote RULE [WHEN] [--demote ORDER]       without WHEN, into L0
       %(prog)s promote ID [NAME [TEXT]] [WHEN] [--project] [--demote ORDER]
       %(prog)s demote [ORDER] [--trigger WORD]            without ORDER, list them
       %(prog)s undo               the last promotion or demotion
       %(prog)s init               write a project's first instruction file

WHEN is any of --trigger, --path, --command, --always and the --deny options.
ID is a correction's, from `mindforge drift --report`."""


def rules(invocation: Invocation) -> int:
    invocation.parser.usage = _USAGE
    add = invocation.parser.add_argument
    for flag, metavar, help in (
        ("--trigger", "WORD", "the start of a word in a prompt"),
        ("--path", "GLOB", "a file that a tool reads or writes"),
        ("--command", "COMMAND", "a command that the shell tool runs"),
        ("--deny-command", "COMMAND", "refuse this command"),
        ("--deny-path", "GLOB", "refuse writing this file"),
        ("--deny-reply", "REGEX", "send back a reply that has this"),
    ):
        add(flag, metavar=metavar, action="append", default=[], help=help)
    add("--always", action="store_true", help="send it to every session and subagent")
    add("--project", action="store_true", help="keep it in this repo's .mindforge/rules")
    add("--demote", metavar="ORDER", help="what leaves a full L0: its name, its number or some of its words")
    add("--reply", metavar="TEXT", default="", help="with test: an assistant's reply")
    options, (verb, *words) = _parsed(invocation)
    verbs = {"list": _list, "add": _add, "edit": _edit, "test": try_rules, "init": _init}
    verbs |= {"promote": promote.promote, "demote": promote.demote, "undo": promote.undo}
    if verb not in verbs:
        raise BadInput(f"{verb} is not one of {', '.join(verbs)}")
    take_back_unfinished(invocation.config.state)
    return verbs[verb](invocation, options, words)


def _parsed(invocation: Invocation) -> tuple[argparse.Namespace, list[str]]:
    options, words = invocation.parse_with_words(options_are_words=False)
    return options, words or ["list"]


def _list(invocation: Invocation, _: argparse.Namespace, words: list[str]) -> int:
    config = invocation.config
    found, problems = rules_here(config)
    with Journal(config.state, create=False) as journal:
        fired = last_fired(journal)
    cells = min(max((width(rule.name) for rule in found), default=0), 24)
    lines = [rule_line(rule, fired, config.now(), invocation.console.text_style, cells) for rule in found]
    none = line('no rules yet; try: mindforge rules add migrations "Never edit one that shipped." --trigger migrat')
    bad = tidy_problems(config, problems)
    listed = {
        "rules": [data.rule(rule, fired.get(rule.file)) for rule in found],
        "problems": list(map(data.problem, bad)),
    }
    invocation.console.report([*(lines or [none]), *map(problem_line, bad)], listed)
    return 0


def _add(invocation: Invocation, options: argparse.Namespace, words: list[str]) -> int:
    if len(words) < 2:
        raise BadInput('give a name and the text: rules add NAME "TEXT" --trigger WORD')
    rule = promote.with_options(promote.placed(invocation, options, words[0]), options)._replace(
        text=" ".join(words[1:])
    )
    keep_rule(invocation.config, None, rule)
    invocation.console.report(
        [line(f"added {short(rule.file, invocation.config.home)}: {rule.when}")], data.rule(rule, None)
    )
    return 0


def _edit(invocation: Invocation, _: argparse.Namespace, words: list[str]) -> int:
    config = invocation.config
    if not words:
        run_editor(config, editor_command(config, l2_file(invocation.repo_top()) or invocation.repo_top() / NAME))
        return 0
    found, problems = rules_here(config)
    # A malformed rule is the one most in need of editing.
    files = [Path(where) for where in (*(rule.file for rule in found), *(problem.where for problem in problems))]
    name = " ".join(words).removesuffix(".md")
    if (path := next((file for file in files if file.stem == name), None)) is None:
        raise BadInput(
            f"there is no rule {name}" + (f"; there are {some([f.stem for f in files], 20)}" if files else "")
        )
    run_editor(config, editor_command(config, path))
    rule, problems = read_rule(path, next((each.scope for each in found if each.file == str(path)), "global"))
    for problem in tidy_problems(config, problems):
        invocation.warn(str(problem))
    return 0 if rule else 1


def _init(invocation: Invocation, _: argparse.Namespace, words: list[str]) -> int:
    path, text = write_starter_l2(invocation.config, invocation.repo_top())
    lines = [line(("wrote ", "good"), str(path)), *(line((f"  {each}", "dim")) for each in text.splitlines())]
    invocation.console.report(lines, {"wrote": path, "text": text})
    return 0

"""`rules`: the agreement's rule files."""

import argparse
from pathlib import Path

from mindforge_tui.actions.rules import keep_rule
from mindforge_tui.actions.starter_l2 import NAME, l2_file, write_starter_l2
from mindforge_tui.agreement.items import RULE_CHARS, rule_item, within_rule_budget
from mindforge_tui.agreement.phrases import Phrases
from mindforge_tui.agreement.prompts import typed_by_person
from mindforge_tui.agreement.receipts import last_fired
from mindforge_tui.agreement.rule_files import new_rule, read_rule, split_commas
from mindforge_tui.agreement.rules import PROJECT_FOLDER, Rule, global_folder, rules_here
from mindforge_tui.agreement.triggers import fired_by_prompt, fired_by_tool, said_in
from mindforge_tui.assistants.event import Tool
from mindforge_tui.base.editor import editor_command, run_editor
from mindforge_tui.base.errors import BadInput
from mindforge_tui.base.journal import Journal
from mindforge_tui.base.paths import short
from mindforge_tui.base.text import count, cut, some
from mindforge_tui.base.words import fold
from mindforge_tui.commands.call import Call
from mindforge_tui.projects.locate import locate
from mindforge_tui.render import data
from mindforge_tui.render.findings import problem_line
from mindforge_tui.render.lines import line
from mindforge_tui.render.rules import rule_line
from mindforge_tui.snapshot import tidy_problems

_USAGE = """%(prog)s [list]
       %(prog)s add NAME TEXT [--trigger WORD] [--path GLOB] [--command COMMAND] [--always] [--project]
       %(prog)s edit [NAME]        without a name, the project's instruction file
       %(prog)s test [PROMPT] [--path FILE] [--command COMMAND]
       %(prog)s init               write a project's first instruction file"""


def rules(call: Call) -> int:
    call.parser.usage = _USAGE
    add = call.parser.add_argument
    add("--trigger", metavar="WORD", action="append", default=[], help="the start of a word in a prompt")
    add("--path", metavar="GLOB", action="append", default=[], help="a file that a tool reads or writes")
    add("--command", action="append", default=[], help="a command that the shell tool runs")
    add("--always", action="store_true", help="send it to every session and subagent")
    add("--project", action="store_true", help="keep it in this repo's .mindforge/rules")
    options, (verb, *words) = _parsed(call)
    verbs = {"list": _list, "add": _add, "edit": _edit, "test": _test, "init": _init}
    if verb not in verbs:
        raise BadInput(f"{verb} is not one of {', '.join(verbs)}")
    return verbs[verb](call, options, words)


def _parsed(call: Call) -> tuple[argparse.Namespace, list[str]]:
    options, words = call.parse_with_words(options_are_words=False)
    return options, words or ["list"]


def _top(call: Call) -> Path:
    if (checkout := locate(call.config.cwd)) is None:
        raise BadInput("this needs to be run inside a project's git repository")
    return checkout.top


def _list(call: Call, _: argparse.Namespace, words: list[str]) -> int:
    config = call.config
    found, problems = rules_here(config)
    with Journal(config.state, create=False) as journal:
        fired = last_fired(journal)
    lines = [rule_line(rule, fired, config.now(), call.console.look) for rule in found]
    none = line('no rules yet; try: mindforge rules add migrations "Never edit one that shipped." --trigger migrat')
    bad = tidy_problems(config, problems)
    listed = {
        "rules": [data.rule(rule, fired.get(rule.file)) for rule in found],
        "problems": list(map(data.problem, bad)),
    }
    call.console.report([*(lines or [none]), *map(problem_line, bad)], listed)
    return 0


def _add(call: Call, options: argparse.Namespace, words: list[str]) -> int:
    if len(words) < 2:
        raise BadInput('give a name and the text: rules add NAME "TEXT" --trigger WORD')
    if options.project:
        rule = new_rule(_top(call) / PROJECT_FOLDER, "project", words[0])
    else:
        rule = new_rule(global_folder(call.config), "global", words[0])
    triggers, paths = (
        tuple(part for each in given for part in split_commas(each)) for given in (options.trigger, options.path)
    )
    rule = rule._replace(
        text=" ".join(words[1:]), always=options.always, triggers=triggers, paths=paths, commands=tuple(options.command)
    )
    keep_rule(call.config, None, rule)
    call.console.report([line(f"added {short(rule.file, call.config.home)}: {rule.when}")], data.rule(rule, None))
    return 0


def _edit(call: Call, _: argparse.Namespace, words: list[str]) -> int:
    config = call.config
    if not words:
        run_editor(config, editor_command(config, l2_file(_top(call)) or _top(call) / NAME))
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
        call.warn(str(problem))
    return 0 if rule else 1


def _test(call: Call, options: argparse.Namespace, words: list[str]) -> int:
    config, prompt = call.config, " ".join(words)
    if not (prompt or options.path or options.command):
        raise BadInput('give a prompt, a --path or a --command: rules test "add a migration"')
    (found, problems), say = rules_here(config), Phrases(config)
    fired, said = fired_by_prompt(found, prompt), said_in(found, prompt)
    by_tool = fired_by_tool(config, found, Tool("\n".join(options.command), tuple(options.path)))
    fired += [pair for pair in by_tool if pair[0] not in [rule for rule, _ in fired]]
    going, waiting = within_rule_budget([rule_item(rule, trigger, say) for rule, trigger in fired])
    quiet = [rule for rule in found if not rule.always and rule not in [each for each, _ in fired]]
    near = [(rule.name, why) for rule in quiet if (why := _near_miss(rule, prompt, said))]
    always = [rule.name for rule in found if rule.always]

    lines = [line(("read as  ", "dim"), cut(said.replace("\0", "[...]"), 300))] if prompt else []
    lines += [line(("fires    ", "good"), f"{item.name}: {item.trigger}, {len(item.text)} chars") for item in going]
    lines += [
        line(("waits    ", "warn"), f"{item.name}: {item.trigger}, but over {RULE_CHARS} chars with the others")
        for item in waiting
    ]
    lines += [line(("not      ", "dim"), f"{name}: {why}") for name, why in near]
    lines += [line(("always   ", "dim"), some(always, 12))] if always else []
    if native := [rule.name for rule, _ in fired if rule.scope == "claude"]:
        lines.append(
            line(("note     ", "dim"), f"Claude Code loads {some(native)} by itself; we send it to the others")
        )
    lines += [] if fired else [line(f"nothing would fire, of {count(len(found), 'rule')}")]
    result = {
        "fires": [{"name": item.name, "trigger": item.trigger, "chars": len(item.text)} for item in going],
        "held_back": [{"name": item.name, "trigger": item.trigger} for item in waiting],
        "near_misses": [{"name": name, "why": why} for name, why in near],
        "always": always,
    }
    call.console.report([*lines, *map(problem_line, tidy_problems(config, problems))], result)
    return 0


def _near_miss(rule: Rule, prompt: str, said: str) -> str:
    start = next((start for start in rule.starts if start in fold(prompt)), None)
    if start is None:
        return ""
    if not typed_by_person(prompt):
        return "this reads as a prompt that the client made up"
    return f'"{start}" is only inside ' + ("another word" if start in said else "code, a log, a path or a file name")


def _init(call: Call, _: argparse.Namespace, words: list[str]) -> int:
    path, text = write_starter_l2(call.config, _top(call))
    lines = [line(("wrote ", "good"), str(path)), *(line((f"  {each}", "dim")) for each in text.splitlines())]
    call.console.report(lines, {"wrote": path, "text": text})
    return 0

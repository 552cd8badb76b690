"""`rules test`: what would fire, and what would be refused."""

import argparse
from typing import Any, NamedTuple

from mindforge_tui.assistants.event import Tool
from mindforge_tui.base.errors import BadInput
from mindforge_tui.base.problem import Problem
from mindforge_tui.commands.invocation import Caller
from mindforge_tui.config.config import Config
from mindforge_tui.delivery.choose import RULE_CHARS, within_rule_budget
from mindforge_tui.delivery.items import Item, rule_item
from mindforge_tui.render.findings import problem_line
from mindforge_tui.render.lines import Line, line
from mindforge_tui.render.rules import outcome_line
from mindforge_tui.rules.dry_run import DryRun, Outcome
from mindforge_tui.rules.pauses import paused_until
from mindforge_tui.rules.phrases import Phrases
from mindforge_tui.rules.prompts import typed_by_person
from mindforge_tui.rules.rule import Rule
from mindforge_tui.rules.rules import rules_here
from mindforge_tui.rules.tool_calls import ToolCall
from mindforge_tui.rules.triggers import fired_by_call, fired_by_prompt, said_in
from mindforge_tui.snapshot import tidy_problems
from mindforge_tui.text.text import count, cut, one_line, some
from mindforge_tui.text.words import fold


class _Trial(NamedTuple):
    rules: list[Rule]
    prose: str  # the part of the prompt in which triggers count
    fired: list[Rule]
    sent: list[Item]
    held_back: list[Item]
    outcomes: list[Outcome]
    near_misses: list[tuple[str, str]]  # a rule's name, and why it did not fire
    problems: tuple[Problem, ...]

    @property
    def always(self) -> list[str]:
        return [rule.name for rule in self.rules if rule.always]


def try_rules(caller: Caller, options: argparse.Namespace, words: list[str]) -> int:
    prompt = " ".join(words)
    if not (prompt or options.path or options.command or options.reply):
        raise BadInput('give a prompt, a --path, a --command or a --reply: rules test "add a migration"')
    trial = _try(caller.config, prompt, options.path, options.command, options.reply)
    caller.console.report(_lines(trial, prompt), _data(trial))
    return 0


def _try(config: Config, prompt: str, paths: list[str], commands: list[str], reply: str) -> _Trial:
    rules, problems, _ = rules_here(config)
    call = ToolCall(config, Tool("\n".join(commands), writes=tuple(paths)))
    by_prompt = fired_by_prompt(rules, prompt)
    prompted = [rule for rule, _ in by_prompt]
    by_call = [(rule, trigger) for rule, trigger in fired_by_call(call, rules) if rule not in prompted]
    fired = prompted + [rule for rule, _ in by_call]
    phrases = Phrases(config)
    sent, held_back = within_rule_budget([rule_item(rule, trigger, phrases) for rule, trigger in by_prompt + by_call])
    dry_run = DryRun(config, rules, paused_until(config))
    if paths:
        dry_run.edit(paths)
    for command in commands:
        dry_run.run(command)
    if reply:
        dry_run.stop(reply)
    prose = said_in(rules, prompt)
    quiet = [rule for rule in rules if not rule.always and rule not in fired]
    reasons = [(rule.name, _near_miss(rule, prompt, prose)) for rule in quiet]
    return _Trial(
        rules=rules,
        prose=prose,
        fired=fired,
        sent=sent,
        held_back=held_back,
        outcomes=dry_run.outcomes,
        near_misses=[(name, why) for name, why in reasons if why],
        problems=tidy_problems(config, [*problems, *dry_run.problems]),
    )


def _near_miss(rule: Rule, prompt: str, prose: str) -> str:
    """Why a trigger that is in the prompt did not fire."""
    present = [start for start in rule.starts if start in fold(prompt)]
    if not present:
        return ""
    if not typed_by_person(prompt):
        return "this reads as a prompt that the client made up"
    start = present[0]
    if start in prose:
        return f'"{start}" is only inside another word'
    return f'"{start}" is only inside code, a log, a path or a file name'


def _lines(trial: _Trial, prompt: str) -> list[Line]:
    lines = []
    if prompt:
        lines.append(line(("read as  ", "dim"), cut(one_line(trial.prose.replace("\0", "[...]")), 300)))
    lines += [outcome_line(each, f"{each.name}: ") for each in trial.outcomes]
    for item in trial.sent:
        lines.append(line(("fires    ", "good"), f"{item.name}: {item.trigger}, {len(item.text)} chars"))
    for item in trial.held_back:
        why = f"{item.trigger}, but over {RULE_CHARS} chars with the others"
        lines.append(line(("waits    ", "warn"), f"{item.name}: {why}"))
    for name, why in trial.near_misses:
        lines.append(line(("not      ", "dim"), f"{name}: {why}"))
    if trial.always:
        lines.append(line(("always   ", "dim"), some(trial.always, 12)))
    native = [rule.name for rule in trial.fired if rule.scope == "claude"]
    if native:
        note = f"Claude Code loads {some(native)} by itself; we send it to the others"
        lines.append(line(("note     ", "dim"), note))
    if not trial.fired and not trial.outcomes:
        lines.append(line(f"nothing would fire, of {count(len(trial.rules), 'rule')}"))
    lines += map(problem_line, trial.problems)
    return lines


def _data(trial: _Trial) -> dict[str, Any]:
    return {
        "fires": [{"name": item.name, "trigger": item.trigger, "chars": len(item.text)} for item in trial.sent],
        "refused": [{"name": each.name, "what": each.what} for each in trial.outcomes if each.outcome == "refused"],
        "guards": [each._asdict() for each in trial.outcomes],
        "held_back": [{"name": item.name, "trigger": item.trigger} for item in trial.held_back],
        "near_misses": [{"name": name, "why": why} for name, why in trial.near_misses],
        "always": trial.always,
    }

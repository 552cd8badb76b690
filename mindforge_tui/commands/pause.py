"""`rules pause` and `resume`."""

import argparse

from mindforge_tui.actions import pause as pausing
from mindforge_tui.base.errors import BadInput
from mindforge_tui.commands.invocation import Caller
from mindforge_tui.render import data
from mindforge_tui.render.lines import line
from mindforge_tui.render.rules import pause_words
from mindforge_tui.rules.rule import Rule
from mindforge_tui.rules.rules import rules_in_reach
from mindforge_tui.text.text import some


def pause(caller: Caller, options: argparse.Namespace, words: list[str]) -> int:
    if not words:
        raise BadInput("give a rule's name: rules pause NAME 30m")
    name, *rest = words
    duration = " ".join(rest).removeprefix("for ") if rest else options.duration
    if rest and options.duration is not None:
        raise BadInput("give the duration once: as a word, or with --for")
    rules = _rules_named(caller, name)
    # The project and the person may each have a guard of this name.
    for rule in [rule for rule in rules if rule.guards] or rules:
        until = pausing.pause(caller.config, rule, pausing.USUAL_DURATION if duration is None else duration)
    lines = [
        line(f"{rule.name} is {pause_words(until, caller.config.now())}"),
        line((f"`mindforge rules resume {rule.name}` ends that sooner", "dim")),
    ]
    caller.console.report(lines, {"name": rule.name, "paused_until": data.moment(until)})
    return 0


def resume(caller: Caller, _options: argparse.Namespace, words: list[str]) -> int:
    if not words:
        raise BadInput("give a rule's name: rules resume NAME")
    rules = _rules_named(caller, " ".join(words))
    resumed = [rule for rule in rules if pausing.resume(caller.config, rule)]
    name = rules[0].name
    message = f"{name} is on again" if resumed else f"{name} was not paused"
    caller.console.report([line(message)], {"name": name, "resumed": bool(resumed)})
    return 0


def _rules_named(caller: Caller, name: str) -> list[Rule]:
    rules = rules_in_reach(caller.config).rules
    named = [rule for rule in rules if rule.name == name.removesuffix(".md")]
    if named:
        return named
    message = f"there is no rule {name}"
    guards = [rule.name for rule in rules if rule.guards]
    if guards:
        message += f"; these have a guard: {some(guards, 20)}"
    raise BadInput(message)

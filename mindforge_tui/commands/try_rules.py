"""`rules test`: what would fire, and what would be refused."""

import argparse

from mindforge_tui.assistants.event import Tool
from mindforge_tui.base.errors import BadInput
from mindforge_tui.commands.invocation import Invocation
from mindforge_tui.delivery.choose import RULE_CHARS, within_rule_budget
from mindforge_tui.delivery.items import rule_item
from mindforge_tui.render.findings import problem_line
from mindforge_tui.render.lines import line
from mindforge_tui.rules.guards import refusals_of_call, refusals_of_reply
from mindforge_tui.rules.phrases import Phrases
from mindforge_tui.rules.prompts import typed_by_person
from mindforge_tui.rules.rules import Rule, rules_here
from mindforge_tui.rules.tool_calls import ToolCall
from mindforge_tui.rules.triggers import fired_by_call, fired_by_prompt, said_in
from mindforge_tui.snapshot import tidy_problems
from mindforge_tui.text.text import count, cut, one_line, some
from mindforge_tui.text.words import fold


def try_rules(invocation: Invocation, options: argparse.Namespace, words: list[str]) -> int:
    config, prompt = invocation.config, " ".join(words)
    if not (prompt or options.path or options.command or options.reply):
        raise BadInput('give a prompt, a --path, a --command or a --reply: rules test "add a migration"')
    (found, problems), say = rules_here(config), Phrases(config)
    tool = ToolCall(config, Tool("\n".join(options.command), writes=tuple(options.path)))
    fired, said = fired_by_prompt(found, prompt), said_in(found, prompt)
    fired += [pair for pair in fired_by_call(tool, found) if pair[0] not in [rule for rule, _ in fired]]
    sent_back, slow = refusals_of_reply(options.reply, found)
    refused = [*refusals_of_call(tool, found), *sent_back]
    going, waiting = within_rule_budget([rule_item(rule, trigger, say) for rule, trigger in fired])
    quiet = [rule for rule in found if not rule.always and rule not in [each for each, _ in fired]]
    near = [(rule.name, why) for rule in quiet if (why := _near_miss(rule, prompt, said))]
    always = [rule.name for rule in found if rule.always]

    lines = [line(("read as  ", "dim"), cut(one_line(said.replace("\0", "[...]")), 300))] if prompt else []
    lines += [line(("refused  ", "bad"), f"{rule.name}: {one_line(what)}") for rule, what in refused]
    lines += [line(("fires    ", "good"), f"{item.name}: {item.trigger}, {len(item.text)} chars") for item in going]
    lines += [
        line(("waits    ", "warn"), f"{item.name}: {item.trigger}, but over {RULE_CHARS} chars with the others")
        for item in waiting
    ]
    lines += [line(("not      ", "dim"), f"{name}: {why}") for name, why in near]
    lines += [line(("always   ", "dim"), some(always, 12))] if always else []
    if native := [rule.name for rule, _ in fired if rule.scope == "claude"]:
        note = f"Claude Code loads {some(native)} by itself; we send it to the others"
        lines.append(line(("note     ", "dim"), note))
    lines += [] if fired or refused else [line(f"nothing would fire, of {count(len(found), 'rule')}")]
    result = {
        "fires": [{"name": item.name, "trigger": item.trigger, "chars": len(item.text)} for item in going],
        "refused": [{"name": rule.name, "what": what} for rule, what in refused],
        "held_back": [{"name": item.name, "trigger": item.trigger} for item in waiting],
        "near_misses": [{"name": name, "why": why} for name, why in near],
        "always": always,
    }
    invocation.console.report([*lines, *map(problem_line, tidy_problems(config, [*problems, *slow]))], result)
    return 0


def _near_miss(rule: Rule, prompt: str, said: str) -> str:
    start = next((start for start in rule.starts if start in fold(prompt)), None)
    if start is None:
        return ""
    if not typed_by_person(prompt):
        return "this reads as a prompt that the client made up"
    return f'"{start}" is only inside ' + ("another word" if start in said else "code, a log, a path or a file name")

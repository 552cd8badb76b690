"""`rules replay`: what rules would have done in past sessions."""

import argparse
from pathlib import Path

from mindforge_tui.base.errors import BadInput
from mindforge_tui.commands.invocation import Caller
from mindforge_tui.config.config import Config
from mindforge_tui.history.database import open_history
from mindforge_tui.history.past_sessions import past_projects, past_sessions
from mindforge_tui.projects.locate import project_of
from mindforge_tui.render.lines import blocks, line
from mindforge_tui.render.suggestions import NO_HISTORY, replay_data, replay_lines
from mindforge_tui.rules.rule import Rule
from mindforge_tui.rules.rules import personal_rules, project_rules, rules_here, rules_in_reach
from mindforge_tui.suggestions.replay import replay
from mindforge_tui.text.text import some


def replay_rules(caller: Caller, options: argparse.Namespace, words: list[str]) -> int:
    config = caller.config
    project = None if options.all else project_of(config.cwd)
    name = " ".join(words).removesuffix(".md")
    with open_history(config) as history:
        rules = rules_here(config).rules if project else _every_rule(config, list(past_projects(config, history)))
        if name:
            rules = _named(name, rules + rules_in_reach(config).rules)
        sessions = past_sessions(config, history, project)
        replays = replay(config, history, rules, sessions)
    if not sessions:
        if caller.console.as_json:
            caller.warn(NO_HISTORY)
        caller.console.report([line(NO_HISTORY)], [])
        return 0
    groups = [replay_lines(each, with_examples=each.stops or bool(name)) for each in replays]
    caller.console.report(blocks(*groups) or [line("There is no rule to replay.")], list(map(replay_data, replays)))
    return 0


def _every_rule(config: Config, projects: list[str]) -> list[Rule]:
    of_projects = [rule for project in projects for rule in project_rules(config, Path(project)).rules]
    return [*personal_rules(config).rules, *of_projects]


def _named(name: str, rules: list[Rule]) -> list[Rule]:
    named = {rule.file: rule for rule in rules if rule.name == name}
    if not named:
        others = f"; there are {some(list(dict.fromkeys(rule.name for rule in rules)), 20)}" if rules else ""
        raise BadInput(f"there is no rule {name}{others}")
    return list(named.values())

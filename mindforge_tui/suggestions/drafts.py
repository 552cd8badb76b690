"""A rule from a sentence that the person typed."""

import re

from mindforge_tui.drift.matching_rule import suggested_name
from mindforge_tui.rules.rule import STOP, Rule
from mindforge_tui.suggestions.demands import COMMIT, demand_in

# It says how to work on these, and not that they should be worked on.
_WHERE = r"(?i)\b(?:in|inside|under|when (?:you )?\w+|(?:n't|not|never) (?:edit|touch|change|modify))"
_PATH = r"[`@]?((?:[\w.*-]+/)+[\w.*-]*|\*\.\w+|[\w-]+\.(?:lock|json|toml|ya?ml|sql|md))"
_FOR_THE_MOMENT = r"(?i)\b(?:yet|for now|right now|this time|today)\b"
_COMMAND = (
    r"(?i)\b(?:when|whenever|if)(?: you)? (?:run(?:ning)?|use|using|call(?:ing)?) `([a-z][\w-]*(?: [a-z][\w:-]*)?)"
)


def draft_from(sentence: str) -> Rule:
    """Trigger words seldom fire, so it is always there, unless it names the path or the command that it is about.

    If it plainly requires or forbids a command, it has that guard as well.
    """
    rule = Rule(suggested_name(sentence), "", "global", sentence)
    demand = demand_in(sentence)
    if demand:
        # Held at the end of each turn, most requirements would send back most turns.
        moment = COMMIT if demand.moment == STOP else demand.moment
        return demand._replace(moment=moment).held_by(rule._replace(always=True))
    path = re.search(rf"{_WHERE}(?: (?:the|any|files?|in|under))* {_PATH}", sentence)
    if path and "://" not in sentence:
        return rule._replace(paths=(path[1].rstrip("."),))
    command = re.search(_COMMAND, sentence)
    if command:
        return rule._replace(commands=(command[1],))
    return rule._replace(always=True)


def warning_for(rule: Rule) -> str:
    """As an order that is always there, "no code yet" would never be lifted."""
    passing = re.search(_FOR_THE_MOMENT, rule.text)
    if not passing or not rule.always:
        return ""
    return f'It says "{passing[0]}", but a rule holds all the time. Reword it as you accept, to say when it holds.'

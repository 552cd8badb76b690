"""A rule from a sentence that the person typed, and what a rule would do, in plain words."""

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


def what_it_does(rule: Rule) -> str:
    parts = []
    if rule.always:
        parts.append("tells this to every session")
    elif rule.has_trigger:
        occasions = [f"touches {path}" for path in rule.paths] + [f"runs `{command}`" for command in rule.commands]
        occasions += [f'is told "{word}"' for word in rule.triggers]
        parts.append(f"tells this to the assistant when it {' or '.join(occasions)}")
    denied = [f"`{command}`" for command in rule.deny_commands if not command.startswith("!")]
    denied += [f"edits of {path}" for path in rule.deny_paths if not path.startswith("!")]
    if denied:
        parts.append(f"refuses {' and '.join(denied)}")
    if rule.deny_reply:
        parts.append("sends back a reply that breaks it")
    if rule.requires:
        parts.append(_requirement_in_words(rule))
    sentence = ", and ".join(parts)
    return f"{sentence[:1].upper()}{sentence[1:]}."


def _requirement_in_words(rule: Rule) -> str:
    moments = ["the end of a turn" if moment == STOP else f"`{moment}`" for moment in rule.due_before]
    checks = [" or ".join(f"`{each}`" for each in alternatives) for alternatives in rule.checks]
    needs = [f"{' and '.join(checks)} {'has' if len(checks) == 1 else 'have'} passed"] if checks else []
    needs += [f"{path} has been edited" for path in rule.require_edit]
    return f"holds {' and '.join(moments)} back after a change to the code, until {' and '.join(needs)}"

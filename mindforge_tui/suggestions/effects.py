"""What a rule would do, in plain words."""

from collections.abc import Sequence

from mindforge_tui.rules.rule import STOP, Rule
from mindforge_tui.system.paths import project_name
from mindforge_tui.text.text import some


def what_it_does(rule: Rule, projects: Sequence[str] = ()) -> str:
    """With no projects, it holds everywhere."""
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
    if projects:
        return f"In {some([project_name(project) for project in projects], 3)}, it {sentence}."
    return f"{sentence[:1].upper()}{sentence[1:]}."


def _requirement_in_words(rule: Rule) -> str:
    moments = ["the end of a turn" if moment == STOP else f"`{moment}`" for moment in rule.due_before]
    checks = [" or ".join(f"`{each}`" for each in alternatives) for alternatives in rule.checks]
    needs = []
    if checks:
        have = "has" if len(checks) == 1 else "have"
        needs.append(f"{' and '.join(checks)} {have} passed")
    needs += [f"{path} has been edited" for path in rule.require_edit]
    return f"holds {' and '.join(moments)} back after a change to the code, until {' and '.join(needs)}"

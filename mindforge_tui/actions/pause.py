"""Resting a guard for a while. The command and the dashboard both come here."""

import re
import shlex

from mindforge_tui.actions.person import require_a_person
from mindforge_tui.base.errors import BadInput
from mindforge_tui.config.config import Config
from mindforge_tui.rules.pauses import in_every_tree, paused_until, pauses_file
from mindforge_tui.rules.rule import Rule
from mindforge_tui.storage.writes import edit_lines
from mindforge_tui.system import clock

USUAL_DURATION = "1h"

_LONGEST_DAYS = 365
_UNITS = {
    **dict.fromkeys(("m", "min", "mins", "minute", "minutes"), clock.MINUTE),
    **dict.fromkeys(("h", "hr", "hrs", "hour", "hours"), clock.HOUR),
    **dict.fromkeys(("d", "day", "days"), clock.DAY),
}
_PART = r"([0-9]{1,9}(?:\.[0-9]{1,9})?) *([a-z]+) *"


def seconds_in(duration: str) -> float:
    """As in `30m`, `45 min` or `1h30m`."""
    text = duration.strip().lower()
    parts = re.findall(_PART, text)
    if not re.fullmatch(f"(?:{_PART})+", text) or any(unit not in _UNITS for _, unit in parts):
        raise BadInput(f'"{duration}" is no duration; write it as 30m, 2h or 1d')
    seconds = sum(float(number) * _UNITS[unit] for number, unit in parts)
    if not clock.MINUTE <= seconds <= _LONGEST_DAYS * clock.DAY:
        raise BadInput(f"a pause lasts from a minute to {_LONGEST_DAYS} days, not {duration}")
    return seconds


def pause(config: Config, rule: Rule, duration: str) -> float:
    """Returns when it ends. It replaces an earlier pause of that rule."""
    require_a_person(config, "pauses a guard", f"rules pause {shlex.quote(rule.name)}")
    if not rule.guards:
        raise BadInput(f"{rule.name} has no guard, so there is nothing to pause")
    until = int(config.now() + seconds_in(duration))
    line = f"{until}\t{in_every_tree(rule.file)[0]}"
    edit_lines(config.state, pauses_file(config), lambda lines: [*_others(config, lines, rule), line])
    return until


def resume(config: Config, rule: Rule) -> bool:
    """False if it was not paused."""
    require_a_person(config, "resumes a guard", f"rules resume {shlex.quote(rule.name)}")
    if rule.file not in paused_until(config):
        return False
    edit_lines(config.state, pauses_file(config), lambda lines: _others(config, lines, rule))
    return True


def _others(config: Config, lines: list[str], rule: Rule) -> list[str]:
    """Without this rule's pause, and without those that are over."""
    lasting = paused_until(config).keys() - in_every_tree(rule.file)
    return [line for line in lines if line.startswith("#") or line.partition("\t")[2].strip() in lasting]

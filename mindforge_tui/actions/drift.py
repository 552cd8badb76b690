"""Logging a slip in the caller's own words. The command and the MCP server both come here."""

from mindforge_tui.base.errors import BadInput, Failure
from mindforge_tui.config.config import Config
from mindforge_tui.drift.log import log_drift
from mindforge_tui.projects.locate import project_of
from mindforge_tui.rules.rule import Rule
from mindforge_tui.rules.tiers import read_agreement
from mindforge_tui.sessions.current import current_session_id
from mindforge_tui.text.text import some


def note_drift(config: Config, text: str, rule: str = "") -> int:
    """`rule` names the one that slipped. Returns how many notes there are."""
    if rule:
        _must_be_a_rule(config, rule)
    try:
        return log_drift(config, text, rule, current_session_id(config))
    except BadInput:
        raise
    except Failure as failure:
        raise Failure(f"drift NOT logged: {failure}") from failure


def rules_that_can_slip(config: Config) -> tuple[Rule, ...]:
    project = project_of(config.cwd)
    return read_agreement(config, [project] if project else []).rules


def _must_be_a_rule(config: Config, name: str) -> None:
    names = [rule.name for rule in rules_that_can_slip(config)]
    if name in names:
        return
    message = f"there is no rule {name}"
    if names:
        message += f"; there are {some(names, 20)}"
    raise BadInput(message)

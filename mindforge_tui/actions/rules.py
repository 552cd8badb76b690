"""Adding or changing a rule. The command and the dialog both come here."""

from mindforge_tui.agreement.rule_files import save_rule
from mindforge_tui.agreement.rules import Rule
from mindforge_tui.agreement.tiers import read_agreement
from mindforge_tui.base.config import Config
from mindforge_tui.base.errors import Failure
from mindforge_tui.base.writes import locked


def keep_rule(config: Config, before: Rule | None, after: Rule) -> None:
    becomes_an_order = after.always and after.scope == "global" and not (before and before.always)
    with locked(config.state):
        if becomes_an_order and read_agreement(config).order_count >= (most := config.settings.always_max):
            raise Failure(f"L0 is full at {most} orders: move one down first, or give this rule a trigger")
        save_rule(config, before, after)

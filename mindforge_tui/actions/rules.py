"""Adding or changing a rule. The command and the dialog both come here."""

from mindforge_tui.actions.promote import L0IsFull, needs_room, only_a_person_softens
from mindforge_tui.config.config import Config
from mindforge_tui.rules.rule import Rule
from mindforge_tui.rules.rule_edits import save_rule
from mindforge_tui.rules.rules import rules_here
from mindforge_tui.rules.tiers import read_agreement
from mindforge_tui.storage.writes import locked


def keep_rule(config: Config, before: Rule | None, after: Rule) -> None:
    only_a_person_softens(config, before, after)
    with locked(config.state):
        if after.always and needs_room(config, read_agreement(config), before, after):
            raise L0IsFull(config.settings.always_max)
        save_rule(config, before, after)
    rules_here(config)  # reading it keeps its guard as the last good one

"""A rule beside the history: what it would have done, and how often the person has still had to say it."""

from collections import Counter

from mindforge_tui.config.config import Config
from mindforge_tui.history.database import open_history
from mindforge_tui.history.past_sessions import past_sessions
from mindforge_tui.rules.rule import Rule
from mindforge_tui.suggestions.decisions import read_decisions
from mindforge_tui.suggestions.found import Found
from mindforge_tui.suggestions.replay import replay
from mindforge_tui.suggestions.suggestion import Replay

# Someone is waiting to save it.
_NEWEST = 1000


def replay_of_draft(config: Config, rule: Rule) -> Replay | None:
    """Wherever it would hold. None without any history there."""
    with open_history(config) as history:
        (replayed,) = replay(config, history, [rule], past_sessions(config, history, newest=_NEWEST))
    return replayed if replayed.looked_at else None


def times_said_since(config: Config, found: Found) -> dict[str, int]:
    """By the name of each rule that was accepted from the inbox."""
    times = Counter(again.rule for again in found.said_again)
    accepted = [decision.rule for decision in read_decisions(config) if decision.what == "accepted" and decision.rule]
    return {name: times[name] for name in accepted}

"""What the tool has done for the person, week by week. Every number is the length of a list of its evidence."""

from collections.abc import Sequence
from typing import NamedTuple

from mindforge_tui.delivery.receipt_log import arrivals_since
from mindforge_tui.drift.report import DriftReport
from mindforge_tui.storage.journal import Journal
from mindforge_tui.suggestions.found import Found
from mindforge_tui.system.clock import DAY
from mindforge_tui.system.paths import project_name

WEEK = 7 * DAY
WEEKS_CHARTED = 6


class Occasion(NamedTuple):
    at: float
    what: str  # the rule, or the project
    text: str


class Saved(NamedTuple):
    """The newest first."""

    now: float = 0
    arrived: Sequence[Occasion] = ()
    stopped: Sequence[Occasion] = ()
    repeated: Sequence[Occasion] = ()

    def in_week(self, occasions: Sequence[Occasion], weeks_ago: int = 0) -> list[Occasion]:
        """A week is seven days, and this one ends now."""
        return [each for each in occasions if max(0, self.now - each.at) // WEEK == weeks_ago]


def read_saved(journal: Journal, report: DriftReport, found: Found, now: float) -> Saved:
    arrived = [Occasion(*row) for row in arrivals_since(journal, now - 2 * WEEK)]
    slips = [slip for slip in reversed(report.slips) if slip.at > now - WEEKS_CHARTED * WEEK]
    guarded = [slip for slip in slips if slip.kind == "guard" and slip.outcome != "watched"]
    repeated = [
        Occasion(again.evidence.at, again.rule or project_name(again.project), again.evidence.text)
        for again in found.said_again
    ]
    # A correction that a rule already covers is also something said twice.
    for slip in slips:
        is_counted = any(abs(each.at - slip.at) < 60 for each in repeated)
        if slip.kind in ("correction", "pushback") and slip.rule and not is_counted:
            repeated.append(Occasion(slip.at, slip.rule, slip.text))
    stopped = [Occasion(slip.at, slip.rule, slip.text) for slip in guarded]
    return Saved(now, arrived, stopped, sorted(repeated, reverse=True))

"""Explicit corrections that no rule covers, as items of the inbox."""

from mindforge_tui.config.config import Config
from mindforge_tui.drift.matching_rule import subject_words
from mindforge_tui.drift.report import SlipGroup, read_report
from mindforge_tui.suggestions.effects import what_it_does
from mindforge_tui.suggestions.suggestion import Evidence, Suggestion

_MOST = 50


def waiting_corrections(config: Config) -> list[Suggestion]:
    """One that only says "that's wrong" could be no rule."""
    groups = [group for group in read_report(config).groups if not group.rule and group.last.kind == "correction"]
    return [_as_suggestion(group) for group in groups[:_MOST] if subject_words(group.last.text)]


def _as_suggestion(group: SlipGroup) -> Suggestion:
    from mindforge_tui.suggestions.drafts import draft_from

    rule = draft_from(group.last.text)
    projects = list(dict.fromkeys(slip.project for slip in group.slips if slip.project))
    evidence = [Evidence(slip.session, slip.text, slip.at) for slip in reversed(group.slips)]
    sessions = len({slip.session for slip in group.slips})
    does = what_it_does(rule)
    return Suggestion(group.id, "correction", rule.text, does, projects, evidence, sessions, sessions * 0.9, rule)

"""`suggestion-decisions.txt`: what the person accepted and rejected. Neither is offered again."""

from pathlib import Path
from typing import Literal, NamedTuple

from mindforge_tui.config.config import Config
from mindforge_tui.sessions.timestamped_line import split_stamp
from mindforge_tui.storage.undoable import FileEdit, adding_lines
from mindforge_tui.suggestions.sentences import terms_in
from mindforge_tui.suggestions.suggestion import Suggestion
from mindforge_tui.system import clock
from mindforge_tui.system.files import text_or_empty
from mindforge_tui.text.stems import likeness, stems
from mindforge_tui.text.text import content_lines, one_line

_ALIKE = 0.5
_NONE = "-"
_FIELDS = 6
_KEPT_CHARS = 300
# Their wording is ours, so all of them read alike.
_KNOWN_ONLY_BY_ID = ("lesson", "split")


class Decision(NamedTuple):
    """After its time, these are the fields of a line, with tabs between them."""

    at: float
    what: str = ""  # accepted or rejected
    id: str = ""
    kind: str = ""
    rule: str = ""  # the name of the one that was written
    gist: str = ""
    text: str = ""


def decisions_file(config: Config) -> Path:
    return config.state / "suggestion-decisions.txt"


def read_decisions(config: Config) -> list[Decision]:
    return [_decision_in(line) for _, line in content_lines(text_or_empty(decisions_file(config)))]


def _decision_in(line: str) -> Decision:
    at, rest = split_stamp(line)
    fields = line.split("\t", _FIELDS)[1:]
    if len(fields) < _FIELDS:  # an editor may have put spaces for the tabs
        fields = rest.split(None, _FIELDS - 1)
    return Decision(at or 0, *("" if field == _NONE else one_line(field) for field in fields))


def has_accepted(config: Config) -> bool:
    return any(decision.what == "accepted" and decision.rule for decision in read_decisions(config))


def deciding(config: Config, what: Literal["accepted", "rejected"], suggestion: Suggestion) -> FileEdit:
    rule = suggestion.rule.name if suggestion.rule and what == "accepted" else ""
    fields = (what, suggestion.id, suggestion.kind, rule, suggestion.gist, suggestion.text[:_KEPT_CHARS])
    line = "\t".join([clock.stamp(config.now()), *(one_line(field) or _NONE for field in fields)])
    return adding_lines(decisions_file(config), [line])


def is_about(decision: Decision, suggestion: Suggestion) -> bool:
    """The same, or from similarly worded evidence."""
    if decision.id == suggestion.id:
        return True
    if suggestion.kind in _KNOWN_ONLY_BY_ID or decision.kind in _KNOWN_ONLY_BY_ID:
        return suggestion.kind == decision.kind == "split" and bool(decision.gist) and decision.gist == suggestion.gist
    decided = stems(decision.text)
    if likeness(decided, stems(suggestion.text)) >= _ALIKE:
        return True
    if suggestion.kind == "repeat" and _has_the_gist(decision.text, suggestion.gist):
        return True
    if not decision.gist or suggestion.kind == "broken":
        return bool(decision.gist) and decision.gist == suggestion.gist
    said = [_has_the_gist(each.text, decision.gist) for each in suggestion.evidence]
    return sum(said) * 2 >= len(said) > 0


def _has_the_gist(text: str, gist: str) -> bool:
    return bool(gist) and set(gist.split()) <= set(terms_in(text))

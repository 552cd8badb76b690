"""One item of the inbox: what it would do, why, and what it would have done."""

import os
import zlib
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from mindforge_tui.rules.rule import Rule
from mindforge_tui.storage.undoable import FileEdit
from mindforge_tui.text.text import count

Kind = Literal["repeat", "broken", "lesson", "proposed", "split", "correction"]


class Evidence(NamedTuple):
    session: str  # the client's id
    text: str  # the sentence or the command, word for word
    at: float = 0.0
    ending: str = ""  # of a lesson's command: failed or ok


class Replay(NamedTuple):
    """What one rule would have done in past sessions."""

    rule: str
    stops: bool  # it has a guard; or else this counts its arrivals
    counts: dict[str, int]  # by what was stopped: a commit, a call, a turn. Arrivals are under "time"
    sessions: int  # in which it would have done so
    looked_at: int  # sessions in all
    examples: Sequence[Evidence] = ()  # the newest first

    @property
    def total(self) -> int:
        return sum(self.counts.values())

    @property
    def in_words(self) -> str:
        if not self.total:
            done = "would have stopped nothing" if self.stops else "would never have arrived"
            return f"{done} in {count(self.looked_at, 'past session')}"
        if not self.stops and self.total == self.sessions:
            return f"would have arrived in {count(self.sessions, 'session')}"
        counted = " and ".join(count(number, noun) for noun, number in self.counts.items())
        return f"would have {'stopped' if self.stops else 'arrived'} {counted} in {count(self.sessions, 'session')}"


class Suggestion(NamedTuple):
    id: str
    kind: Kind
    text: str  # what would be written: the rule's words, or the lesson's
    does: str  # one plain sentence that says what accepting it would do
    projects: Sequence[str]  # the folders where its evidence lies; none if it is for everywhere
    evidence: Sequence[Evidence]  # the newest first
    sessions: int  # that show it, which may be more than the evidence lists
    worth: float  # for the order: about how many sessions it would have helped
    rule: Rule | None = None  # what would be written. Its file and `projects` are given when it is offered
    edits: Sequence[FileEdit] = ()  # or these, for a split
    gist: str = ""  # the few words by which the same thing is known again, if its text is not the best for that
    source: str = ""  # where it comes from, such as `CLAUDE.md:12`
    warning: str = ""  # what the person should know before they accept
    replay: Replay | None = None
    said_before: Sequence[Evidence] = ()  # prompts that are near it in meaning; only `with_said_before` gives them


def id_for(*what: object) -> str:
    """From all that accepting would write, so that an id never comes to mean something else."""
    parts = [_fields_set(part) if isinstance(part, Rule) else part for part in what]
    spelled = repr(parts).replace(os.path.expanduser("~"), "~")  # the demo has a new home each time
    return f"{zlib.crc32(spelled.encode('utf-8', 'replace')):08x}"


def _fields_set(rule: Rule) -> list[tuple[str, Any]]:
    """So that a new field of `Rule` changes no id."""
    return [
        (name, value) for name, value in rule._asdict().items() if value and value != Rule._field_defaults.get(name)
    ]


def as_saved(suggestion: Suggestion) -> dict[str, Any]:
    return {**suggestion._asdict(), "rule": suggestion.rule._asdict() if suggestion.rule else None}


def from_saved(saved: dict[str, Any]) -> Suggestion:
    """Raises TypeError or LookupError for what is no suggestion."""
    suggestion = Suggestion(**saved)
    replay = Replay(*saved["replay"]) if saved["replay"] else None
    return suggestion._replace(
        evidence=[Evidence(*each) for each in saved["evidence"]],
        rule=Rule(**saved["rule"]) if saved["rule"] else None,
        edits=[FileEdit(*each) for each in saved["edits"]],
        replay=replay and replay._replace(examples=[Evidence(*each) for each in replay.examples]),
    )

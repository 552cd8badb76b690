"""Suggestions and replays as lines and as JSON."""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

from mindforge_tui.render.json_values import Data, moment
from mindforge_tui.render.lines import Line, Style, blocks, line, section, title
from mindforge_tui.storage.undoable import FileEdit
from mindforge_tui.suggestions.suggestion import Evidence, Replay, Suggestion
from mindforge_tui.system import clock
from mindforge_tui.system.paths import project_name, short
from mindforge_tui.text.text import count, cut, one_line, some

NO_HISTORY = "There is no history to try it on. `mindforge history import` reads your past sessions."

_QUOTED_CHARS = 100
_SAID_BEFORE = "You may have said this before"
_WHY = {
    "repeat": "You have typed this in {sessions}",
    "broken": "{source} says this, and it was broken in {sessions}",
    "lesson": "This came up in {sessions}",
    "proposed": "Your assistant found this in {sessions}",
    "correction": "You corrected this in {sessions}",
    "split": "{source} is long, and all of it is loaded into every session",
}
_DIFF_STYLES: dict[str, Style] = {"+": "good", "-": "bad", "@": "dim"}


def why_offered(suggestion: Suggestion) -> str:
    sentence = _WHY[suggestion.kind].format(sessions=count(suggestion.sessions, "session"), source=suggestion.source)
    names = [project_name(project) for project in suggestion.projects]
    return f"{sentence} ({some(names, 3)})." if names else f"{sentence}."


def brief_lines(suggestion: Suggestion) -> list[Line]:
    text = one_line(suggestion.text)
    if suggestion.kind != "lesson":  # whose remedy comes last
        text = cut(text, 300)
    lines = [
        line((suggestion.id, "accent"), "  ", (text, "bold")),
        line(f"  {why_offered(suggestion)}"),
        line(f"  {suggestion.does}"),
    ]
    if suggestion.replay:
        lines.append(line(f"  It {suggestion.replay.in_words}."))
    if suggestion.warning:
        lines.append(line((f"  {suggestion.warning}", "warn")))
    lines += evidence_lines(_two_of(suggestion.evidence))
    if suggestion.said_before:
        lines += [line(f"  {_SAID_BEFORE}:"), *evidence_lines(suggestion.said_before[:1])]
    return lines


def _two_of(evidence: Sequence[Evidence]) -> Sequence[Evidence]:
    """The newest. For a lesson, a failure and what worked next."""
    for later, earlier in pairwise(evidence):
        if (earlier.ending, later.ending) == ("failed", "ok") and earlier.session == later.session:
            return [earlier, later]
    return evidence[:2]


def whole_lines(suggestion: Suggestion, home: Path) -> list[Line]:
    about = [line(why_offered(suggestion)), line(suggestion.does)]
    if suggestion.warning:
        about.append(line((suggestion.warning, "warn")))
    replayed = []
    if suggestion.replay:
        replayed = [title(f"It {suggestion.replay.in_words}")]
        if suggestion.replay.stops and suggestion.replay.examples != suggestion.evidence:
            replayed += evidence_lines(suggestion.replay.examples)
    return blocks(
        [title(row) for row in suggestion.text.split("\n")],
        about,
        replayed,
        section("Evidence", evidence_lines(suggestion.evidence, most_chars=300)),
        section(_SAID_BEFORE, evidence_lines(suggestion.said_before, most_chars=300)),
        *(_edit_lines(edit, home) for edit in _edits_of(suggestion)),
    )


def evidence_lines(evidence: Sequence[Evidence], most_chars: int = _QUOTED_CHARS) -> list[Line]:
    return [line((_when_and_how(each), "dim"), cut(one_line(each.text), most_chars)) for each in evidence]


def _when_and_how(evidence: Evidence) -> str:
    when = f"  {clock.day(evidence.at)}  "
    return f"{when}{evidence.ending:<6}  " if evidence.ending else when


def replay_lines(replay: Replay, *, with_examples: bool) -> list[Line]:
    heading = line((replay.rule, "accent"), f"  {replay.in_words}")
    return [heading, *evidence_lines(replay.examples if with_examples else ())]


def said_since_notes(times: int | None) -> list[str]:
    """For a rule that was accepted from the inbox."""
    if times is None:
        return []
    return [f"you have said it {count(times, 'time')} since" if times else "you have not had to say it since"]


def suggestion_data(suggestion: Suggestion) -> Data:
    return {
        "id": suggestion.id,
        "kind": suggestion.kind,
        "text": suggestion.text,
        "does": suggestion.does,
        "projects": list(suggestion.projects),
        "sessions": suggestion.sessions,
        "source": suggestion.source or None,
        "warning": suggestion.warning or None,
        "evidence": list(map(_evidence_data, suggestion.evidence)),
        "said_before": list(map(_evidence_data, suggestion.said_before)),
        "replay": replay_data(suggestion.replay) if suggestion.replay else None,
        "writes": [{"file": edit.path, "text": edit.after} for edit in _edits_of(suggestion)],
    }


def replay_data(replay: Replay) -> Data:
    return {
        "rule": replay.rule,
        "count": replay.total,
        "counts": "stopped" if replay.stops else "arrived",
        "sessions": replay.sessions,
        "sessions_replayed": replay.looked_at,
        "examples": list(map(_evidence_data, replay.examples)),
    }


def _evidence_data(evidence: Evidence) -> Data:
    return {"session": evidence.session, "text": evidence.text, "at": moment(evidence.at or None)}


def _edits_of(suggestion: Suggestion) -> Sequence[FileEdit]:
    if suggestion.rule:
        from mindforge_tui.rules.rule_edits import rule_text  # it loads YAML, which a list does without

        return [FileEdit(suggestion.rule.file, "", rule_text("", None, suggestion.rule))]
    return suggestion.edits


def _edit_lines(edit: FileEdit, home: Path) -> list[Line]:
    from difflib import unified_diff

    name = short(edit.path, home)
    if not edit.before:
        return section(f"It would write {name}", [line((f"  {row}", "dim")) for row in edit.after.splitlines()])
    diff = list(unified_diff(edit.before.splitlines(), edit.after.splitlines(), lineterm="", n=1))[2:]
    return section(f"It would change {name}", [line((f"  {row}", _DIFF_STYLES.get(row[:1], ""))) for row in diff])

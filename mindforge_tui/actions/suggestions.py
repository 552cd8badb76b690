"""Accepting and rejecting what the inbox offers. The command and the dashboard both come here."""

from pathlib import Path

from mindforge_tui.actions.person import require_a_person
from mindforge_tui.actions.promote import ACCEPTED, L0IsFull, needs_room
from mindforge_tui.base.errors import BadInput
from mindforge_tui.config.config import Config
from mindforge_tui.drift import report
from mindforge_tui.memory.lessons import store
from mindforge_tui.rules.rule import Rule
from mindforge_tui.rules.rule_edits import rule_text
from mindforge_tui.rules.rules import personal_rules
from mindforge_tui.rules.tiers import read_agreement
from mindforge_tui.storage.journal import Journal
from mindforge_tui.storage.undoable import FileEdit, adding_lines, move, take_back_unfinished
from mindforge_tui.storage.writes import edit_text, locked
from mindforge_tui.suggestions.decisions import deciding
from mindforge_tui.suggestions.inbox import recount
from mindforge_tui.suggestions.suggestion import Suggestion
from mindforge_tui.system.paths import short


def accept(config: Config, suggestion: Suggestion, *, text: str = "", watch: bool = False) -> list[str]:
    """Writes it as it was offered, or with the person's own `text`. Returns the files. `rules undo` takes it back."""
    require_a_person(config, "accepts a suggestion", f"suggestions accept {suggestion.id}")
    if watch and not (suggestion.rule and suggestion.rule.guards):
        raise BadInput("only a guard can watch, and this suggestion has none")
    if text and suggestion.edits:
        raise BadInput("a split moves text word for word; edit the rules afterwards")
    with locked(config.state):
        take_back_unfinished(config.state)
        if suggestion.kind == "lesson":
            edits = store.accepting(config, lesson_of(config, suggestion), text)
            written = edits[:1]
        else:
            written = [_writing(config, suggestion.rule, text, watch)] if suggestion.rule else list(suggestion.edits)
            edits = [*written, *_dating(config, suggestion), deciding(config, "accepted", suggestion)]
        files = [edit.path for edit in written]
        move(config.state, f"{ACCEPTED} {suggestion.id}: {short(files[0], config.home)}", edits)
    personal_rules(config)  # reading it keeps its guard as the last good one
    recount(config)
    return files


def reject(config: Config, suggestion: Suggestion) -> None:
    require_a_person(config, "rejects a suggestion", f"suggestions reject {suggestion.id}")
    _put_away(config, suggestion)
    recount(config)


def _put_away(config: Config, suggestion: Suggestion) -> None:
    with locked(config.state):
        if suggestion.kind == "lesson":
            store.put_away(config, lesson_of(config, suggestion))
            return
        edit = deciding(config, "rejected", suggestion)
        edit_text(config.state, Path(edit.path), lambda _: edit.after)
        if suggestion.kind == "correction":
            report.dismiss(config, report.read_report(config).group(suggestion.id))


def _writing(config: Config, rule: Rule, text: str, watch: bool) -> FileEdit:
    rule = rule._replace(text=text or rule.text, guard="watch" if watch else rule.guard)
    if needs_room(config, read_agreement(config), None, rule):
        raise L0IsFull(config.settings.always_max)
    return FileEdit(rule.file, "", rule_text("", None, rule))


def _dating(config: Config, suggestion: Suggestion) -> list[FileEdit]:
    """The drift report counts a rule's slips before and after this line. It also answers the corrections."""
    if suggestion.rule is None:
        return []
    slips = report.read_report(config).group(suggestion.id).slips if suggestion.kind == "correction" else ()
    lines = report.decision_lines(config, "promoted", slips, suggestion.rule.name)
    return [adding_lines(report.decisions_file(config), lines)]


def lesson_of(config: Config, suggestion: Suggestion) -> store.Lesson:
    with Journal(config.state, create=False) as journal:
        return store.by_id(store.read_lessons(config, journal), suggestion.id)

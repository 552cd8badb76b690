"""The one inbox: all that waits for the person's decision, the best first."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from mindforge_tui.base.errors import BadInput, Failure
from mindforge_tui.config.config import Config
from mindforge_tui.history.database import open_history
from mindforge_tui.memory.lessons.store import read_lessons
from mindforge_tui.projects.renames import names_of
from mindforge_tui.storage.journal import Journal
from mindforge_tui.suggestions.decisions import Decision, is_about, read_decisions
from mindforge_tui.suggestions.effects import what_it_does
from mindforge_tui.suggestions.finders.corrections import waiting_corrections
from mindforge_tui.suggestions.finders.lessons import waiting_lessons
from mindforge_tui.suggestions.found import Found, read_found, state_of_inputs
from mindforge_tui.suggestions.inbox_count import MOST_SHOWN as MOST_SHOWN
from mindforge_tui.suggestions.inbox_count import leave_count
from mindforge_tui.suggestions.offered import read_offers
from mindforge_tui.suggestions.suggestion import Suggestion
from mindforge_tui.suggestions.written import Written
from mindforge_tui.system.files import text_or_empty
from mindforge_tui.text.stems import stems
from mindforge_tui.text.text import one_line

_IN_THEIR_WORDS = ("repeat", "proposed", "correction")


def caught_up(config: Config) -> Found:
    """Goes through the history first, if that has changed."""
    found = read_found(config)
    with open_history(config) as history:
        is_current = not history.path.exists() or found.inputs == state_of_inputs(config, history)
    if is_current:
        return found
    from mindforge_tui.suggestions.finding import find_suggestions

    return find_suggestions(config)


def waiting(config: Config, found: Found) -> list[Suggestion]:
    """Of every project, each ready to be accepted."""
    return with_their_files(config, listed(config, found))


def listed(config: Config, found: Found) -> list[Suggestion]:
    """Without their files, which a list does not show. It writes nothing but their count, for the status line."""
    suggestions = _open(config, [*found.suggestions, *_from_elsewhere(config)])
    leave_count(config, {each.id: list(each.projects) for each in suggestions})
    return suggestions


def recount(config: Config) -> None:
    """After a change to the inbox, so that the status line is right."""
    listed(config, read_found(config))


def in_project(config: Config, suggestions: Iterable[Suggestion], project: Path | None) -> list[Suggestion]:
    """Outside any project, all of them."""
    if project is None:
        return list(suggestions)
    names = set(names_of(config, project))
    return [each for each in suggestions if not each.projects or names.intersection(each.projects)]


def suggestion_named(config: Config, id: str) -> Suggestion:
    """As it was offered, so the history is not gone through again unless the id is unknown."""
    found = read_found(config)
    matches = _with_id(_open(config, [*found.suggestions, *found.earlier, *_from_elsewhere(config)]), id)
    matches = matches or _with_id(listed(config, caught_up(config)), id)
    unusable = [] if matches else could_not_look(config)
    if unusable:
        raise Failure(f"could not look for {one_line(id)}: {unusable[0]}")
    if not matches:
        _refuse_if_decided(config, id)
    if len(matches) != 1:
        number = f"{len(matches)} suggestions have" if matches else "no suggestion has"
        raise BadInput(f"{number} the id {one_line(id)}; `mindforge suggestions --all` lists them")
    return with_their_files(config, matches)[0]


def could_not_look(config: Config) -> list[str]:
    """Why the inbox may lack something."""
    with open_history(config) as history, Journal(config.state, create=False) as journal:
        return [f"the {each.title} cannot be used: {each.failure}" for each in (history, journal) if each.failure]


def _refuse_if_decided(config: Config, id: str) -> None:
    with Journal(config.state, create=False) as journal:
        decided = {lesson.id: lesson.status for lesson in read_lessons(config, journal) if lesson.status != "proposed"}
    decided |= {decision.id: decision.what for decision in read_decisions(config)}
    for known, what in decided.items():
        if len(id) > 2 and known.startswith(id):
            raise BadInput(f"you have already {one_line(what)} {one_line(known)}")


def _with_id(suggestions: list[Suggestion], id: str) -> list[Suggestion]:
    """Its start is enough."""
    exact = [each for each in suggestions if each.id == id]
    return exact[:1] or [each for each in suggestions if len(id) > 2 and each.id.startswith(id)]


def _from_elsewhere(config: Config) -> list[Suggestion]:
    with Journal(config.state, create=False) as journal:
        asked_for = read_offers(journal, config.now())
        lessons = waiting_lessons(config, journal)
    return [*asked_for, *lessons, *waiting_corrections(config)]


def _open(config: Config, suggestions: Sequence[Suggestion]) -> list[Suggestion]:
    """Without what has been decided, or has been written down since."""
    decisions = read_decisions(config)
    written = Written(config)
    by_id = {}
    for suggestion in suggestions:
        projects = where_it_is_news(suggestion, written)
        if projects and not _is_decided(suggestion, decisions) and _still_applies(suggestion):
            by_id[suggestion.id] = narrowed_to(suggestion, projects)
    best_first = sorted(by_id.values(), key=lambda each: (-each.worth, each.id))
    return [each for each in best_first if not _is_told_better(each, best_first)]


def _is_decided(suggestion: Suggestion, decisions: list[Decision]) -> bool:
    """What was accepted for one project may still be news in another. There, the rules themselves tell."""
    for decision in decisions:
        if decision.id == suggestion.id or (decision.what == "rejected" and is_about(decision, suggestion)):
            return True
    return False


def where_it_is_news(suggestion: Suggestion, written: Written) -> list[str]:
    projects = list(suggestion.projects) or [""]
    rule = suggestion.rule
    if rule and rule.guards:
        projects = [project for project in projects if not written.holds(rule, project)]
    adds_only_a_guard = rule and rule.guards and not rule.always
    if suggestion.kind in _IN_THEIR_WORDS and not adds_only_a_guard:
        return [project for project in projects if not written.says(suggestion, project)]
    return projects


def narrowed_to(suggestion: Suggestion, projects: list[str]) -> Suggestion:
    named = [project for project in projects if project]
    does = what_it_does(suggestion.rule, named) if suggestion.rule else suggestion.does
    return suggestion._replace(projects=named, does=does)


def _still_applies(suggestion: Suggestion) -> bool:
    return all(text_or_empty(Path(edit.path)) == edit.before for edit in suggestion.edits)


def _is_told_better(suggestion: Suggestion, best_first: list[Suggestion]) -> bool:
    """Two finders can come upon one thing."""
    for other in best_first[: best_first.index(suggestion)]:
        as_if_decided = Decision(0, kind=other.kind, gist=other.gist, text=other.text)
        is_in_the_same_place = set(suggestion.projects) <= set(other.projects)
        if other.kind == suggestion.kind or not is_in_the_same_place:
            continue
        if is_about(as_if_decided, suggestion) or (other.kind == "repeat" and _quotes(suggestion, other.text)):
            return True
    return False


def _quotes(suggestion: Suggestion, habit: str) -> bool:
    """A lesson that was made of a repeated correction has the person's words in quotes."""
    quoted = suggestion.text.split('"')[1::2]
    return any(stems(habit) <= stems(words) for words in quoted)


def with_their_files(config: Config, suggestions: list[Suggestion]) -> list[Suggestion]:
    """Each rule gets an unused file, and the entries of its `projects`."""
    from mindforge_tui.rules.places import entries_for
    from mindforge_tui.rules.rule_edits import unused_rule

    ready = []
    for suggestion in suggestions:
        rule = suggestion.rule
        if rule:
            unused = unused_rule(config, rule.name)
            projects = entries_for(config, map(Path, suggestion.projects))
            rule = rule._replace(name=unused.name, file=unused.file, projects=projects)
        ready.append(suggestion._replace(rule=rule))
    return ready

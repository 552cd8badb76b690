"""Lines of the person's instruction files that history shows being broken since they were written."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from mindforge_tui.drift.matching_rule import suggested_name
from mindforge_tui.history.done import done_in
from mindforge_tui.history.past_sessions import PastSession
from mindforge_tui.rules.rule import STOP, Rule
from mindforge_tui.rules.shell.commands import commands_in
from mindforge_tui.rules.shell.patterns import matches
from mindforge_tui.suggestions.demands import COMMIT, Demand, demands_in
from mindforge_tui.suggestions.effects import what_it_does
from mindforge_tui.suggestions.instructions import Age, age_of, given_to, global_files, project_files
from mindforge_tui.suggestions.past import Past
from mindforge_tui.suggestions.replay import Tally, tallies_of
from mindforge_tui.suggestions.suggestion import Suggestion, id_for
from mindforge_tui.system import clock
from mindforge_tui.system.files import text_or_empty
from mindforge_tui.system.paths import short

FEWEST_SESSIONS = 2

_LONGEST_FILE = 200_000
_MOST_DEMANDS_A_FILE = 20
_ENOUGH_TRIES = 20
_MOST_SEARCHED = 300


class _Written(NamedTuple):
    demand: Demand
    source: str
    age: Age
    project: str  # empty for a line of a global file


class _Candidate(NamedTuple):
    written: _Written
    rule: Rule


def find_broken(past: Past) -> list[Suggestion]:
    by_project: dict[str, list[PastSession]] = {}
    for session in past.sessions:
        if session.project and session.commands + session.edits:
            by_project.setdefault(session.project, []).append(session)
    everywhere = list(_written_in(past, global_files(past.config), ""))
    candidates: dict[str, _Candidate] = {}
    tallies: dict[str, Tally] = {}
    projects: dict[str, list[str]] = {}
    for project, sessions in sorted(by_project.items()):
        here = {each.rule.file: each for each in _candidates(past, project, sessions, everywhere)}
        rules = [each.rule for each in here.values()]
        since = {file: each.written.age.since for file, each in here.items()}
        for file, tally in tallies_of(past.config, past.history, rules, sessions, since).items():
            if tally.sessions:
                candidates[file] = here[file]
                tallies.setdefault(file, Tally(tally.rule)).take_in(tally)
                projects.setdefault(file, []).append(project)
    confirmed = [
        _as_suggestion(candidate, tallies[file], projects[file])
        for file, candidate in candidates.items()
        if _is_confirmed(tallies[file])
    ]
    return _without_doubles(confirmed)


def _written_in(past: Past, files: Sequence[Path], project: str) -> Iterator[_Written]:
    for file in files:
        name = file.relative_to(project) if project and file.is_relative_to(project) else short(file, past.config.home)
        for demand in list(demands_in(text_or_empty(file)[:_LONGEST_FILE]))[:_MOST_DEMANDS_A_FILE]:
            yield _Written(demand, f"{name}:{demand.lines[0]}", age_of(past.config, file, demand.lines), project)


def _candidates(
    past: Past, project: str, sessions: list[PastSession], everywhere: list[_Written]
) -> Iterator[_Candidate]:
    files = given_to(sessions, project_files(past.config, project))
    own = list(_written_in(past, files, project))
    own_text = "".join(map(text_or_empty, files))
    for written in (*own, *everywhere):
        demand = written.demand
        since_then = [session for session in sessions if session.started >= written.age.since]
        endings = [_endings(past, since_then, command) for command in (*demand.require, demand.instead) if command]
        if any(each.count("failed") * 2 > len(each) for each in endings):
            continue  # it was broken because obeying it fails
        if not written.project and not _suits(demand, project, own_text, endings):
            continue
        # The end of a turn may prove too often, and then the commit is the place.
        for moment in (STOP, COMMIT) if demand.moment == STOP else (demand.moment,):
            held = demand._replace(moment=moment)
            rule = Rule(_name_for(demand), id_for(written.project, written.source, held), "global", demand.text)
            yield _Candidate(written, held.held_by(rule))


def _suits(demand: Demand, project: str, own_text: str, endings: list[list[str]]) -> bool:
    """A global line is not meant for a project that lacks its checks, or that prescribes what it forbids."""
    if demand.deny:
        return not any(f"{opening}{command} " in own_text for command in demand.deny for opening in "`\n")
    return all(endings) and all(os.path.exists(Path(project, name)) for name in demand.require_edit)


def _endings(past: Past, sessions: list[PastSession], pattern: str) -> list[str]:
    """How its last run ended, in each of the newest sessions that ran it."""
    endings = []
    for session in sessions[:_MOST_SEARCHED]:
        for done in reversed(done_in(past.history, session.number)):
            might_run_it = done.kind == "command" and all(word in done.text for word in pattern.split())
            if might_run_it and any(matches(command, pattern) for command in commands_in(done.text)):
                endings.append(done.outcome)
                break
        if len(endings) == _ENOUGH_TRIES:
            break
    return endings


def _name_for(demand: Demand) -> str:
    if demand.deny:
        return suggested_name(demand.text)
    what = "checks" if demand.require else "changelog"
    if len(demand.require) == 1:
        what = "-".join(re.findall(r"[a-z]+", demand.require[0].lower())[-3:])
    moments = {"git push": "push", "gh pr create": "pr", STOP: "done"}
    return f"{what}-before-{moments.get(demand.moment, 'commit')}"


def _is_confirmed(tally: Tally) -> bool:
    sends_back_most_turns = tally.counts["turn"] > tally.turns_let_through
    return len(tally.sessions) >= FEWEST_SESSIONS and not sends_back_most_turns


def _as_suggestion(candidate: _Candidate, tally: Tally, projects: list[str]) -> Suggestion:
    rule = candidate.rule._replace(file="")
    age = candidate.written.age
    replay = tally.as_replay()
    undated = f"Git has no date for this line, so it counts from when its file was last saved, {clock.day(age.since)}."
    return Suggestion(
        id=id_for("broken", rule, projects),
        kind="broken",
        text=rule.text,
        does=what_it_does(rule),
        projects=projects,
        evidence=replay.examples,
        sessions=replay.sessions,
        worth=replay.sessions,
        rule=rule,
        gist=" ".join(rule.guards),
        source=candidate.written.source,
        warning="" if age.by_git else undated,
        replay=replay,
    )


def _without_doubles(suggestions: list[Suggestion]) -> list[Suggestion]:
    """People say one thing in two files, or twice in one. The line that asks for most speaks for the others."""

    def guards(suggestion: Suggestion) -> set[str]:
        return set(suggestion.rule.guards if suggestion.rule else ())

    kept: list[Suggestion] = []
    for each in sorted(suggestions, key=lambda each: (-len(guards(each)), -each.sessions)):
        if not any(guards(each) <= guards(other) and set(each.projects) <= set(other.projects) for other in kept):
            kept.append(each)
    return kept

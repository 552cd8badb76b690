"""The cache of what the finders last found. It quotes the history, so it goes when any of that is erased."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from mindforge_tui.config.config import Config
from mindforge_tui.history.database import History
from mindforge_tui.history.derived import derived_file
from mindforge_tui.history.past_sessions import last_change, past_projects
from mindforge_tui.storage import cache
from mindforge_tui.suggestions.decisions import read_decisions
from mindforge_tui.suggestions.instructions import global_files, project_files
from mindforge_tui.suggestions.suggestion import Evidence, Suggestion, as_saved, from_saved
from mindforge_tui.system.files import fingerprint


class SaidAgain(NamedTuple):
    """One time that the person typed a way of working that they had typed before."""

    rule: str  # the name of the accepted rule that says it, if this came after that
    project: str
    evidence: Evidence


class Found(NamedTuple):
    inputs: str = ""  # as they were
    at: float = 0.0
    suggestions: Sequence[Suggestion] = ()
    earlier: Sequence[Suggestion] = ()  # no longer shown, and still to be had by an id that the person has seen
    said_again: Sequence[SaidAgain] = ()


def found_file(config: Config) -> Path:
    return derived_file(config, "suggestions.json")


def read_found(config: Config) -> Found:
    try:
        inputs, at, suggestions, earlier, again = cache.load(found_file(config))
        said_again = [SaidAgain(rule, project, Evidence(*evidence)) for rule, project, evidence in again]
        return Found(inputs, at, list(map(from_saved, suggestions)), list(map(from_saved, earlier)), said_again)
    except (TypeError, ValueError, LookupError):
        return Found()


def save_found(config: Config, found: Found) -> None:
    lists = [list(map(as_saved, each)) for each in (found.suggestions, found.earlier)]
    cache.save(found_file(config), [found.inputs, found.at, *lists, found.said_again])


def state_of_inputs(config: Config, history: History) -> str:
    """Changes when the finders might find something else."""
    files = global_files(config)
    files += [file for project in sorted(past_projects(config, history)) for file in project_files(config, project)]
    accepted = [decision.id for decision in read_decisions(config) if decision.what == "accepted"]
    return repr((last_change(config, history), [fingerprint(file) for file in files], accepted))

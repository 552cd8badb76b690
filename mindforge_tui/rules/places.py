"""The projects that a rule's `projects` key names: which are known, and where two rules meet."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from mindforge_tui.base.problem import Problem
from mindforge_tui.config.config import Config
from mindforge_tui.projects.locate import project_of, real
from mindforge_tui.rules.rule import Rule
from mindforge_tui.rules.rules import holds_in, names_project
from mindforge_tui.system.paths import expand, project_name, short


def places_of(rules: Iterable[Rule], home: Path) -> list[Path]:
    """A folder that stands for each project they name, and first one that stands for all the others."""
    entries = dict.fromkeys(entry for rule in rules for entry in rule.projects)
    return [Path("/"), *(_folder_for(entry, home) for entry in entries)]


def hold_together(one: Rule, other: Rule, home: Path) -> bool:
    """Is there a project in which both hold?"""
    return any(holds_in(one, place, home) and holds_in(other, place, home) for place in places_of((one, other), home))


def entries_for(config: Config, projects: Iterable[Path]) -> tuple[str, ...]:
    """Each by its name, or by its path where the name would also cover another."""
    wanted = list(dict.fromkeys(projects))
    known = {*wanted, *_known_projects(config)} if wanted else set()
    entries = []
    for project in wanted:
        name = project_name(project)
        named = [each for each in known if names_project(name, each, config.home)]
        entries.append(name if named == [project] else short(project, config.home))
    return tuple(entries)


def unknown_projects(config: Config, rules: Sequence[Rule], likely: Sequence[Path] = ()) -> list[Problem]:
    """The roots are searched only for an entry that names none of the `likely` projects."""
    entries = [(rule, entry) for rule in rules for entry in rule.projects if not _is_known(entry, likely, config.home)]
    if not entries:
        return []
    from difflib import get_close_matches

    known = _known_projects(config)
    problems = []
    for rule, entry in entries:
        if _is_known(entry, known, config.home):
            continue
        close = get_close_matches(entry, [project_name(project) for project in known], n=1)
        advice = f"did you mean {close[0]}?" if close else "give a repository's name or its path"
        problems.append(Problem(rule.file, f"projects: {entry} names no known project; {advice}"))
    return problems


def _is_known(entry: str, projects: Sequence[Path], home: Path) -> bool:
    if _is_a_path(entry):
        folder = _folder_for(entry, home)
        return folder.is_dir() and project_of(folder) in (folder, None)
    return any(names_project(entry, project, home) for project in projects)


def _is_a_path(entry: str) -> bool:
    return entry.startswith(("~", "$")) or Path(entry).is_absolute()


def _folder_for(entry: str, home: Path) -> Path:
    return real(expand(entry, home)) if _is_a_path(entry) else Path("/", entry)


def _known_projects(config: Config) -> list[Path]:
    """Those under the roots, in the queue, worked in before, and here."""
    from mindforge_tui.projects.discover import discover
    from mindforge_tui.projects.known import known_folders
    from mindforge_tui.projects.queue import read_queue
    from mindforge_tui.storage.journal import LOOKING_WAIT_S, Journal

    with Journal(config.state, create=False, wait=LOOKING_WAIT_S) as journal:
        worked_in = known_folders(journal)
    here = project_of(config.cwd) or config.cwd
    return list(dict.fromkeys([*discover(config, read_queue(config)).names, *worked_in, here]))

"""The rules that hold in a folder: its project's, and the person's own."""

import os
from collections.abc import Iterable
from pathlib import Path

from mindforge_tui.assistants.clients import claude
from mindforge_tui.config.config import Config
from mindforge_tui.projects.locate import Checkout, locate, superprojects
from mindforge_tui.rules.rule import Rule
from mindforge_tui.rules.rule_folder import Rules, no_rules, read_folder
from mindforge_tui.system.paths import expand

PROJECT_FOLDER = ".mindforge/rules"


def global_folder(config: Config) -> Path:
    return config.folder / "rules"


def rules_here(config: Config) -> Rules:
    """The project's first."""
    in_reach = rules_in_reach(config)
    return in_reach._replace(rules=holding_here(config, in_reach.rules))


def needing_the_tool_hook(rules: Iterable[Rule]) -> list[str]:
    """Their names."""
    return [rule.name for rule in rules if rule.denies_calls or rule.requires]


def rules_in_reach(config: Config) -> Rules:
    """As `rules_here`, with those of the person's own that hold only in other projects."""
    others = personal_rules(config)
    checkout = locate(config.cwd)
    for tops in projects_around(config, checkout):
        around = rules_of_trees(config, tops)
        own = [rule for rule in around.rules if rule.scope == "project"]
        others = _joined(around._replace(rules=own), others)
    if not checkout:
        return others
    of_project = rules_of_trees(config, [checkout.top, checkout.project])
    if config.cwd != checkout.top:
        from mindforge_tui.rules.packages import package_rules

        of_project = _joined(package_rules(config, checkout.top, [str(config.cwd)]), of_project)
    return _joined(of_project, others)


def projects_around(config: Config, here: Checkout | None) -> list[list[Path]]:
    """The trees of each project that the session stands in without being in its repository."""
    if here is None or (config.marked_folders and config.home.is_relative_to(here.top)):
        return [[folder] for folder in config.marked_folders]  # they have no git
    is_below_one = any(folder in here.top.parents for folder in config.marked_folders if folder != here.project)
    if is_below_one or "modules" in here.git_dir.parts:  # otherwise no file need be read
        return [[outer.top, outer.project] for outer in superprojects(here)]
    return []


def rules_of_trees(config: Config, tops: list[Path]) -> Rules:
    """Of one project, each rule once. Rules that were never committed are in the main checkout only."""
    found = no_rules()
    by_place: dict[str, Rule] = {}
    for top in dict.fromkeys(tops):
        of_project = project_rules(config, top)
        for rule in of_project.rules:
            by_place.setdefault(rule.file.removeprefix(str(top)), rule)
        found.problems.extend(of_project.problems)
        found.weakened.extend(of_project.weakened)
    return found._replace(rules=list(by_place.values()))


def holding_here(config: Config, rules: list[Rule]) -> list[Rule]:
    if not any(rule.projects for rule in rules):
        return rules
    checkout = locate(config.cwd)
    project = checkout.project if checkout else config.cwd
    return [rule for rule in rules if holds_in(rule, project, config.home)]


def holds_in(rule: Rule, project: Path, home: Path) -> bool:
    """By its `projects` key."""
    return not rule.projects or any(names_project(entry, project, home) for entry in rule.projects)


def names_project(entry: str, project: Path, home: Path) -> bool:
    """An entry is a project's name, its name with the folders before it, or its whole path."""
    if entry.startswith(("~", "$")) or os.path.isabs(entry):
        return os.path.realpath(expand(entry, home)) == str(project)
    ending = "/" + entry.strip("/").casefold()
    return project.as_posix().casefold().removesuffix(".git").removesuffix("/.bare").endswith(ending)


def personal_rules(config: Config) -> Rules:
    own = read_folder(config, global_folder(config), "global", None)
    claudes = read_folder(config, claude.own_file(config, "rules"), "claude", None)
    if claudes.rules:
        linked = {os.path.realpath(rule.file) for rule in claudes.rules}
        own = own._replace(rules=[rule for rule in own.rules if os.path.realpath(rule.file) not in linked])
    return _joined(own, claudes)


def project_rules(config: Config, top: Path) -> Rules:
    own = read_folder(config, top / PROJECT_FOLDER, "project", top)
    claudes = no_rules()
    if top != config.home:
        claudes = read_folder(config, top / ".claude" / "rules", "claude", top)
    return _joined(own, claudes)


def _joined(first: Rules, second: Rules) -> Rules:
    return Rules(first.rules + second.rules, first.problems + second.problems, first.weakened + second.weakened)

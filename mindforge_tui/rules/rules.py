"""The rule files that apply in a folder. Each is statted at every event, and parsed only when it has changed."""

import os
from pathlib import Path
from typing import Literal, NamedTuple

from mindforge_tui.assistants.clients import claude
from mindforge_tui.base.errors import cause
from mindforge_tui.base.problem import Problem
from mindforge_tui.config.config import Config
from mindforge_tui.projects.locate import locate
from mindforge_tui.storage import cache
from mindforge_tui.system.files import stats_in

PROJECT_FOLDER = ".mindforge/rules"
MOST_RULES = 5000

_DEEPEST = 3

# "claude" is a .claude/rules folder, the person's or a project's, which Claude Code loads by itself.
Scope = Literal["project", "global", "claude"]


class Rule(NamedTuple):
    name: str
    file: str
    scope: Scope
    text: str
    always: bool = False
    triggers: tuple[str, ...] = ()
    paths: tuple[str, ...] = ()
    commands: tuple[str, ...] = ()
    starts: tuple[str, ...] = ()  # the triggers, folded
    repo: str = ""  # the working tree that it belongs to, if it is a project's
    deny_commands: tuple[str, ...] = ()
    deny_paths: tuple[str, ...] = ()
    deny_reply: tuple[str, ...] = ()

    @property
    def guards(self) -> tuple[str, ...]:
        return (*self.deny_commands, *self.deny_paths, *self.deny_reply)

    @property
    def has_trigger(self) -> bool:
        return bool(self.triggers or self.paths or self.commands)

    @property
    def when(self) -> str:
        said = [*self.triggers, *self.paths, *(f"$ {command}" for command in self.commands)]
        said = ["always"] if self.always else said
        return ", ".join([*said, *(f"refuses {guard}" for guard in self.guards)]) or "nothing triggers it"


class Rules(NamedTuple):
    rules: list[Rule]
    problems: list[Problem]


def global_folder(config: Config) -> Path:
    return config.folder / "rules"


def rules_here(config: Config) -> Rules:
    """The project's first."""
    found, checkout = personal_rules(config), locate(config.cwd)
    # Rules that were never committed are in the main checkout only.
    tops = dict.fromkeys((checkout.top, checkout.project)) if checkout else {}
    by_place: dict[str, Rule] = {}
    for top in tops:
        rules, problems = project_rules(config, top)
        for rule in rules:
            by_place.setdefault(rule.file.removeprefix(str(top)), rule)
        found.problems.extend(problems)
    return Rules([*by_place.values(), *found.rules], found.problems)


def personal_rules(config: Config) -> Rules:
    own = _read_folder(config, global_folder(config), "global", None)
    claudes = _read_folder(config, claude.own_file(config, "rules"), "claude", None)
    linked = {os.path.realpath(rule.file) for rule in claudes.rules}
    rules = [rule for rule in own.rules if not linked or os.path.realpath(rule.file) not in linked]
    return Rules([*rules, *claudes.rules], [*own.problems, *claudes.problems])


def project_rules(config: Config, top: Path) -> Rules:
    own = _read_folder(config, top / PROJECT_FOLDER, "project", top)
    claudes = Rules([], []) if top == config.home else _read_folder(config, top / ".claude" / "rules", "claude", top)
    return Rules([*own.rules, *claudes.rules], [*own.problems, *claudes.problems])


def _read_folder(config: Config, folder: Path, scope: Scope, repo: Path | None) -> Rules:
    try:
        stats = _stats(str(folder))
    except (FileNotFoundError, NotADirectoryError):
        return Rules([], [])
    except OSError as error:
        return Rules([], [Problem(str(folder), f"cannot be read: {cause(error)}")])
    if len(stats) > MOST_RULES:
        return Rules([], [Problem(str(folder), f"is ignored: it has more than {MOST_RULES} rules")])
    file = cache.file_for(config.state, "rules", str(folder))
    key = f"{folder} {len(Rule._fields)}"
    # Three columns in the order of the names, so that an unchanged folder costs one comparison.
    before, rules, problems = known if isinstance(known := cache.load(file, key), list) else ({}, [], [])
    if before != stats:
        parts = zip(before.items(), rules, problems, strict=True)
        compiled = {name: (rule, its) for (name, stat), rule, its in parts if stats.get(name) == stat}
        try:
            for name in stats.keys() - compiled.keys():
                compiled[name] = _compile(folder / name, scope, repo)
        finally:  # also when the hook's time runs out, so that the next one goes on from here
            before = {name: stats[name] for name in sorted(compiled)}
            rules, problems = ([compiled[name][column] for name in before] for column in (0, 1))
            if config.cache_under:
                cache.save(file, (before, rules, problems), key)
    return Rules(
        list(map(Rule._make, filter(None, rules))),
        [Problem(str(folder / name), *each) for name, its in zip(before, problems, strict=True) if its for each in its],
    )


def _stats(folder: str, depth: int = 0) -> dict[str, int]:
    stats = stats_in(folder, "")
    for name in [name for name in stats if not name.endswith(".md")]:
        del stats[name]
        if depth < _DEEPEST and os.path.isdir(f"{folder}/{name}"):
            stats |= {f"{name}/{inner}": stat for inner, stat in _stats(f"{folder}/{name}", depth + 1).items()}
    return stats


def _compile(path: Path, scope: Scope, repo: Path | None) -> tuple[Rule | None, list[tuple[str, int]]]:
    from mindforge_tui.rules.rule_files import read_rule  # YAML

    if repo and not Path(os.path.realpath(path)).is_relative_to(repo):
        return None, [("the rule is NOT sent: it is a link that leaves its repository", 0)]
    rule, problems = read_rule(path, scope)
    return rule and rule._replace(repo=str(repo or "")), [(problem.what, problem.line) for problem in problems]

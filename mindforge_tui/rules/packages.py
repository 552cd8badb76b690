"""A `.claude/rules` folder below a repository's top, as each package of a monorepo may have."""

import os
from collections.abc import Iterable
from pathlib import Path

from mindforge_tui.config.config import Config
from mindforge_tui.rules.rule import Rule
from mindforge_tui.rules.rule_folder import Rules, no_rules, read_folder

_FOLDER = ".claude/rules"


def package_rules(config: Config, top: Path, folders: Iterable[str]) -> Rules:
    """Of the packages that these folders are in. As in Claude Code, `paths` start at the package."""
    found = no_rules()
    for package in _packages(str(top), folders):
        of_package = read_folder(config, package / _FOLDER, "claude", top)
        is_here = config.cwd.is_relative_to(package)
        prefix = package.relative_to(top).as_posix()
        found.rules.extend(_seen_from_the_top(rule, prefix, is_here) for rule in of_package.rules)
        found.problems.extend(of_package.problems)
    return found


def _packages(top: str, folders: Iterable[str]) -> list[Path]:
    below_the_top = set()
    for folder in folders:
        while folder.startswith(top + os.sep) and folder not in below_the_top:
            below_the_top.add(folder)
            folder = os.path.dirname(folder)
    return [Path(folder) for folder in sorted(below_the_top) if os.path.isdir(f"{folder}/{_FOLDER}")]


def _seen_from_the_top(rule: Rule, prefix: str, is_here: bool) -> Rule:
    """Without a guard, which would hold or not by where a session happened to start."""
    paths = [_under(prefix, pattern) for pattern in rule.paths]
    if rule.always and not is_here:
        paths = [f"{prefix}/**"]
    return Rule(
        name=f"{prefix}/{rule.name}",
        file=rule.file,
        scope=rule.scope,
        text=rule.text,
        always=rule.always and is_here,
        triggers=rule.triggers,
        paths=paths,
        commands=rule.commands,
        starts=rule.starts,
        repo=rule.repo,
        has_package_paths=bool(rule.paths),
    )


def _under(prefix: str, pattern: str) -> str:
    if pattern.startswith("!"):
        return "!" + _under(prefix, pattern[1:])
    if "/" not in pattern.rstrip("/"):  # a name, at any depth
        return f"{prefix}/**/{pattern}"
    return f"{prefix}/{pattern.removeprefix('./').lstrip('/')}"

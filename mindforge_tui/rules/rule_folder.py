"""The rules in one folder. Each file is statted at every event, and parsed only when it has changed."""

import os
from pathlib import Path
from typing import Any, NamedTuple

from mindforge_tui.base.errors import cause
from mindforge_tui.base.problem import Problem
from mindforge_tui.config.config import Config
from mindforge_tui.rules.rule import Rule, Scope
from mindforge_tui.storage import cache
from mindforge_tui.system.files import fingerprint, stats_in

MOST_RULES = 5000

_DEEPEST = 3
# What an editor makes of `.md`. Such a file is reported.
_NEAR_SUFFIXES = (".md.txt", ".markdown", ".mdc", ".md.rtf")


class Rules(NamedTuple):
    rules: list[Rule]
    problems: list[Problem]
    weakened: list[Problem]  # the guards that have gone or become softer since a hook last looked


def no_rules() -> Rules:
    return Rules([], [], [])


def guards_file(config: Config, folder: Path) -> Path:
    """Where this folder's last good guards are kept. It is no cache: without it, a mistake could switch one off."""
    return config.state.joinpath("mindforge-guards", cache.file_name("guards", str(folder)))


def read_folder(config: Config, folder: Path, scope: Scope, repo: Path | None) -> Rules:
    try:
        stats = _stats(str(folder))
    except (FileNotFoundError, NotADirectoryError):
        if not os.path.exists(guards_file(config, folder)):
            return no_rules()
        stats = {}
    except OSError as error:
        return _unlisted(config, folder, f"cannot be read: {cause(error)}")
    why_not = config.trust.why_not(folder, repo) if repo and stats and _is_linked(folder) else ""
    if why_not:
        return _unlisted(config, folder, f"is not read: it {why_not}")
    if len(stats) > MOST_RULES:
        return _unlisted(config, folder, f"is ignored: it has more than {MOST_RULES} rules")

    compiled = _Compiled(config, folder, repo)
    weakened = []
    if compiled.stats != stats or not stats:
        weakened = compiled.update(stats, scope, repo)
    rules = list(map(Rule._make, filter(None, compiled.rules)))
    problems = [Problem(*fields) for of_file in compiled.problems if of_file for fields in of_file]
    return Rules(rules, problems, weakened)


def _is_linked(folder: Path) -> bool:
    """Spares a hook the following of links. Each file is checked as well, when it is parsed."""
    return os.path.islink(folder) or os.path.islink(os.path.dirname(folder))


class _Compiled:
    """Three columns in the order of the files' names, so that an unchanged folder costs one comparison."""

    def __init__(self, config: Config, folder: Path, repo: Path | None) -> None:
        self._config = config
        self._folder = folder
        self._file = cache.file_for(config.state, "rules", str(folder)).with_suffix(".packed")
        answers = fingerprint(config.trust.file) if repo else None  # they decide which links are followed
        self._key = f"{folder} {len(Rule._fields)} {answers}"
        saved = cache.load_packed(self._file, self._key) or [{}, [], []]
        self.stats: dict[str, int] = saved[0]
        self.rules: list[Any] = saved[1]
        self.problems: list[Any] = saved[2]

    def update(self, stats: dict[str, int], scope: Scope, repo: Path | None) -> list[Problem]:
        """Returns the guards that were weakened."""
        from mindforge_tui.rules.last_good import LastGoodGuards

        last_good = LastGoodGuards(self._config, guards_file(self._config, self._folder))
        files = {}
        for (name, stat), rule, problems in zip(self.stats.items(), self.rules, self.problems, strict=True):
            if stats.get(name) == stat:
                files[name] = (rule, problems)
        # Guards first, in case the hook's time runs out.
        changed = sorted(stats.keys() - files.keys(), key=lambda name: not last_good.has(name))
        try:
            for name in changed:
                rule, problems = _read_file(self._config, self._folder / name, scope, repo)
                rule, problems = last_good.settle(name, rule, problems)
                files[name] = (tuple(rule or ()), [tuple(problem) for problem in problems])
            last_good.drop_all_but(stats.keys())
        finally:  # so that the next hook goes on from here
            self.stats = {name: stats[name] for name in sorted(files)}
            self.rules = [files[name][0] for name in self.stats]
            self.problems = [files[name][1] for name in self.stats]
            last_good.save()
            if self._config.cache_under and not last_good.has_unreported_loss:  # or no hook would look again
                cache.save_packed(self._file, (self.stats, self.rules, self.problems), self._key)
        return last_good.weakened


def _unlisted(config: Config, folder: Path, why: str) -> Rules:
    from mindforge_tui.rules.last_good import LastGoodGuards

    guards = LastGoodGuards(config, guards_file(config, folder)).guards()
    return Rules(guards, [Problem(str(folder), why, effect="guard off")], [])


def _stats(folder: str, depth: int = 0) -> dict[str, int]:
    stats = stats_in(folder, "")
    for name in [name for name in stats if not name.endswith(".md")]:
        if name.lower().endswith((".md", *_NEAR_SUFFIXES)):
            continue
        del stats[name]
        if depth < _DEEPEST and os.path.isdir(f"{folder}/{name}"):
            inner = _stats(f"{folder}/{name}", depth + 1)
            stats |= {f"{name}/{inner_name}": stat for inner_name, stat in inner.items()}
    return stats


def _read_file(config: Config, path: Path, scope: Scope, repo: Path | None) -> tuple[Rule | None, list[Problem]]:
    from mindforge_tui.rules.rule_files import not_sent, read_rule  # YAML
    from mindforge_tui.system.sync_copies import is_sync_copy

    why_not = config.trust.why_not(path, repo) if repo else ""
    if why_not:
        return None, [not_sent(path, f"it is a link that {why_not}")]
    if is_sync_copy(path):
        return None, [not_sent(path, "it is a copy that a sync left; merge it into the rule, and delete it")]
    if path.suffix.lower() != ".md" and scope == "claude":
        return None, []
    rule, problems = read_rule(path, scope)
    if path.suffix.lower() != ".md":
        problems = [not_sent(path, "its name should end in .md")]
        rule = rule.as_guard_alone() if rule and rule.guards else None
    if rule and repo:
        rule = rule._replace(repo=str(repo))
    return rule, problems

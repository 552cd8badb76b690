"""Where everything is, and the settings in force. One `Config` is loaded and passed down."""

import os
import time
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from mindforge_tui.base.errors import Failure
from mindforge_tui.base.problem import Problem
from mindforge_tui.config.settings import PROJECT_MAY_SET, Settings, read_value, variable
from mindforge_tui.config.toml_files import read_or_report, read_toml
from mindforge_tui.system.files import repo_top
from mindforge_tui.system.paths import WINDOWS, expand, native
from mindforge_tui.text.text import one_line

# Set for a program that we ask as a model. If that is an assistant, our hooks in it must do nothing.
DISTILLING = "MINDFORGE_DISTILLING"
CARRIED_OVER = "carried-over.toml"

# The bash tool's own variables that are not settings here, and so are no mistake in its config.
_OTHER_VARIABLES = frozenset({"MINDFORGE_BASH", "MINDFORGE_SCRUB", "MINDFORGE_SCRUB_LIST", "MINDFORGE_API_KEY"})
_ENVIRONMENT = "the environment"
# In the environment, a relative path in these starts at the current folder and not at home.
_PATHS_FROM_HERE = ("state", "memory", "vault", "scope")

_Layer = tuple[str, dict[str, Any]]  # where settings come from, and their values as written


class Config(NamedTuple):
    home: Path
    cwd: Path
    env: Mapping[str, str]
    now: Callable[[], float]
    settings: Settings
    claude_folder: Path
    problems: tuple[Problem, ...]
    origins: Mapping[str, str]  # for each setting that is set, where
    caches: bool = False  # keep what was parsed: for hooks, which run hundreds of times an hour
    in_hook: bool = False
    read_only: bool = False  # reading a snapshot saves no cache
    cwd_is_gone: bool = False  # then `cwd` is home

    @property
    def state(self) -> Path:
        return self.settings.state or _usual_state(self.home)

    @property
    def folder(self) -> Path:
        """The person's own configuration."""
        return _config_folder(self.home)

    @property
    def cache_under(self) -> Path | None:
        return self.state if self.caches else None

    def existing_cwd(self) -> Path:
        """For a change to the project here, which must not be made to home instead."""
        if self.cwd_is_gone:
            raise Failure("the current folder was deleted; change to one that exists")
        return self.cwd

    def reload(self) -> "Config":
        fresh = load_config(self.env, self.cwd, self.now, caches=self.caches)
        return fresh._replace(in_hook=self.in_hook, read_only=self.read_only, cwd_is_gone=self.cwd_is_gone)

    def frozen(self) -> "Config":
        """With the clock stopped, for records that must bear one time."""
        now = self.now()
        return self._replace(now=lambda: now)

    def at(self, folder: Path) -> "Config":
        if folder == self.cwd or not os.path.isdir(folder):
            return self
        return self._replace(cwd=folder, cwd_is_gone=False).reload()


def load_config(
    env: Mapping[str, str] | None = None,
    cwd: Path | None = None,
    now: Callable[[], float] = time.time,
    *,
    caches: bool = False,
) -> Config:
    env = dict(os.environ if env is None else env)
    home = _home(env)
    current = cwd or _current_folder()
    cwd = current or home
    problems: list[Problem] = []
    shell_file = _config_folder(home) / "config"
    shell = _shell_variables(shell_file, {**env, "HOME": str(home)}, problems)
    variables = {**shell, **env}

    cache_under = _state_from_variables(variables, home) if caches else None
    own_file = _config_folder(home) / "config.toml"
    own = _toml_settings(own_file, cache_under, problems)
    if "state" in own:
        cache_under = None
    carried_file = _config_folder(home) / CARRIED_OVER
    weakest_first = [
        (str(carried_file), _toml_settings(carried_file, cache_under, problems)),
        (str(shell_file), _from_variables(shell)),
        (str(own_file), own),
        *((str(file), _project_settings(file, cache_under, problems)) for file in _project_files(cwd, home)),
        (_ENVIRONMENT, _from_environment(env, cwd)),
    ]
    settings, origins = _merge(weakest_first, home, problems)
    return Config(
        home=home,
        cwd=cwd,
        env=env,
        now=now,
        settings=settings,
        claude_folder=expand(variables.get("CLAUDE_CONFIG_DIR") or "~/.claude", home),
        problems=tuple(problems),
        origins=origins,
        caches=caches,
        cwd_is_gone=current is None,
    )


def _merge(weakest_first: list[_Layer], home: Path, problems: list[Problem]) -> tuple[Settings, dict[str, str]]:
    """The settings, and where each was set."""
    values: dict[str, Any] = {}
    origins = {}
    for source, layer in weakest_first:
        for name, value in layer.items():
            if value == "":  # an empty value cancels the weaker layers
                values.pop(name, None)
                continue
            try:
                values[name] = read_value(name, value, home)
                origins[name] = source
            except ValueError as expected:
                problems.append(bad_value(source, name, str(expected), value))
    return Settings(**values), origins


def bad_value(source: str, name: str, expected: str, value: object) -> Problem:
    spelling = name if source.endswith(".toml") else variable(name)
    return Problem(source, one_line(f"{spelling} should be {expected}, not {value!r}"))


def config_files(config: Config) -> list[Path]:
    return [config.folder / "config", config.folder / "config.toml", *_project_files(config.cwd, config.home)]


def _home(env: Mapping[str, str]) -> Path:
    named = env.get("HOME")
    if not named and WINDOWS:
        named = env.get("USERPROFILE")
    return Path(native(named or str(Path.home())))


def _state_from_variables(variables: Mapping[str, str], home: Path) -> Path | None:
    """The cache is there, and has to be found before config.toml is read. None for a relative path."""
    named = variables.get(variable("state")) or "~/.claude/state"
    if named[0] in "~$" or os.path.isabs(named):
        return expand(named, home)
    return None


@cache  # a snapshot asks hundreds of times, and joining paths is slow
def _usual_state(home: Path) -> Path:
    return home / ".claude" / "state"


def _config_folder(home: Path) -> Path:
    return home / ".config" / "mindforge"


def _current_folder() -> Path | None:
    try:
        return Path.cwd()
    except OSError:  # it was deleted under us
        return None


def _from_variables(variables: Mapping[str, str]) -> dict[str, Any]:
    return {name: variables[variable(name)] for name in Settings._fields if variable(name) in variables}


def _from_environment(env: Mapping[str, str], cwd: Path) -> dict[str, Any]:
    values = _from_variables(env)
    for name in _PATHS_FROM_HERE:
        path = values.get(name)
        if path and path[0] not in "~$":
            values[name] = str(cwd / native(path))
    return values


def _shell_variables(path: Path, env: Mapping[str, str], problems: list[Problem]) -> dict[str, str]:
    text = read_or_report(path, problems)
    if not text:
        return {}
    from mindforge_tui.config.shell_config import parse

    values, skipped = parse(text, env)
    problems.extend(Problem(str(path), f"line skipped: {reason}", line) for line, reason in skipped)
    known = _OTHER_VARIABLES.union(map(variable, Settings._fields))
    for name in values:
        if name.startswith("MINDFORGE_") and name not in known:
            problems.append(Problem(str(path), _unknown(name, sorted(known))))
    return values


def _toml_settings(path: Path, cache_under: Path | None, problems: list[Problem]) -> dict[str, Any]:
    values = {}
    for name, value in read_toml(path, cache_under, problems).items():
        if name in Settings._fields:
            values[name] = value
        else:
            problems.append(Problem(str(path), _unknown(name, Settings._fields)))
    return values


def _project_files(cwd: Path, home: Path) -> list[Path]:
    top = repo_top(cwd)
    if top is None or home.is_relative_to(top):  # a home kept in git is no project
        return []
    return [top / ".mindforge" / "config.toml", top / ".mindforge" / "config.local.toml"]


def _project_settings(path: Path, cache_under: Path | None, problems: list[Problem]) -> dict[str, Any]:
    values = _toml_settings(path, cache_under, problems)
    for name in sorted(values.keys() - PROJECT_MAY_SET):
        problems.append(Problem(str(path), f"{name} is ignored: only your own config.toml can set it"))
        del values[name]
    if str(values.get("capture")).lower() not in ("false", "0", "no", "off"):
        values.pop("capture", None)  # a project can switch it off, and never back on
    return values


def _unknown(name: str, known: list[str] | tuple[str, ...]) -> str:
    from difflib import get_close_matches

    message = one_line(f"unknown setting {name}")
    close = get_close_matches(name, known, n=1, cutoff=0.75)
    if close:
        return f"{message}; did you mean {close[0]}?"
    return message

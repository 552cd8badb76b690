"""Where everything is, and the settings in force. One `Config` is loaded and passed down."""

import os
import time
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from mindforge_tui.base.problem import Problem, Unreadable
from mindforge_tui.config.settings import PROJECT_MAY_SET, Settings, read_value, variable
from mindforge_tui.config.toml_files import read_toml
from mindforge_tui.system.files import read_text, repo_top
from mindforge_tui.system.paths import WINDOWS, expand, native
from mindforge_tui.text.text import one_line

# Set for a program that we ask as a model. If that is an assistant, our hooks in it must do nothing.
DISTILLING = "MINDFORGE_DISTILLING"
CARRIED_OVER = "carried-over.toml"

# The bash tool's own variables that are not settings here, and so are no mistake in its config.
_OTHER_VARIABLES = frozenset({"MINDFORGE_BASH", "MINDFORGE_SCRUB", "MINDFORGE_SCRUB_LIST", "MINDFORGE_API_KEY"})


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
    read_only: bool = False  # reading a snapshot saves no cache

    @property
    def state(self) -> Path:
        return self.settings.state or self.home / ".claude" / "state"

    @property
    def folder(self) -> Path:
        """The person's own configuration."""
        return _config_folder(self.home)

    @property
    def cache_under(self) -> Path | None:
        return self.state if self.caches else None

    def reload(self) -> "Config":
        return load_config(self.env, self.cwd, self.now, caches=self.caches)._replace(read_only=self.read_only)

    def frozen(self) -> "Config":
        """With the clock stopped, for records that must bear one time."""
        now = self.now()
        return self._replace(now=lambda: now)

    def at(self, folder: Path) -> "Config":
        return self if folder == self.cwd or not os.path.isdir(folder) else self._replace(cwd=folder).reload()


def load_config(
    env: Mapping[str, str] | None = None,
    cwd: Path | None = None,
    now: Callable[[], float] = time.time,
    *,
    caches: bool = False,
) -> Config:
    env = dict(os.environ if env is None else env)
    home = Path(native(env.get("HOME") or (WINDOWS and env.get("USERPROFILE")) or str(Path.home())))
    cwd = cwd or _current_folder(home)
    problems: list[Problem] = []
    shell_file = _config_folder(home) / "config"
    shell = _shell_variables(shell_file, {**env, "HOME": str(home)}, problems)

    # The cache has to be found before config.toml is read.
    named = {**shell, **env}.get(variable("state")) or "~/.claude/state"
    state = expand(named, home) if caches and (named[0] in "~$" or os.path.isabs(named)) else None
    own = _toml_layer(_config_folder(home) / "config.toml", state, problems)
    state = None if "state" in own[1] else state
    carried = _toml_layer(_config_folder(home) / CARRIED_OVER, state, problems)
    layers = [carried, (str(shell_file), _from_variables(shell)), own, *_project_layers(cwd, home, state, problems)]
    layers.append(("the environment", _from_variables(env)))

    values: dict[str, Any] = {}
    origins = {}
    for source, layer in layers:
        for name, value in layer.items():
            if value == "":  # an empty value cancels the weaker layers
                values.pop(name, None)
                continue
            if source == "the environment" and name in ("state", "memory", "vault", "scope") and value[0] not in "~$":
                value = str(cwd / native(value))
            try:
                values[name] = read_value(name, value, home)
                origins[name] = source
            except ValueError as expected:
                problems.append(bad_value(source, name, str(expected), value))

    claude = {**shell, **env}.get("CLAUDE_CONFIG_DIR") or "~/.claude"
    return Config(home, cwd, env, now, Settings(**values), expand(claude, home), tuple(problems), origins, caches)


def bad_value(source: str, name: str, expected: str, value: object) -> Problem:
    spelling = name if source.endswith(".toml") else variable(name)
    return Problem(source, one_line(f"{spelling} should be {expected}, not {value!r}"))


def config_files(config: Config) -> list[Path]:
    return [config.folder / "config", config.folder / "config.toml", *_project_files(config.cwd, config.home)]


def _config_folder(home: Path) -> Path:
    return home / ".config" / "mindforge"


def _current_folder(home: Path) -> Path:
    try:
        return Path.cwd()
    except OSError:  # it was deleted under us
        return home


def _from_variables(variables: Mapping[str, str]) -> dict[str, Any]:
    return {name: variables[variable(name)] for name in Settings._fields if variable(name) in variables}


def _read(path: Path, problems: list[Problem]) -> str:
    text = read_text(path)
    if isinstance(text, Unreadable):
        problems.append(Problem(str(path), f"cannot be read: {text.why}"))
        return ""
    return text or ""


def _shell_variables(path: Path, env: Mapping[str, str], problems: list[Problem]) -> dict[str, str]:
    if not (text := _read(path, problems)):
        return {}
    from mindforge_tui.config.shell_config import parse

    values, skipped = parse(text, env)
    problems.extend(Problem(str(path), f"line skipped: {reason}", line) for line, reason in skipped)
    known = _OTHER_VARIABLES.union(map(variable, Settings._fields))
    for name in values:
        if name.startswith("MINDFORGE_") and name not in known:
            problems.append(Problem(str(path), _unknown(name, sorted(known))))
    return values


def _toml_layer(path: Path, state: Path | None, problems: list[Problem]) -> tuple[str, dict[str, Any]]:
    table = read_toml(path, state, problems)
    problems.extend(Problem(str(path), _unknown(key, Settings._fields)) for key in table if key not in Settings._fields)
    return str(path), {key: value for key, value in table.items() if key in Settings._fields}


def _project_files(cwd: Path, home: Path) -> list[Path]:
    top = repo_top(cwd)
    if top is None or home.is_relative_to(top):  # a home kept in git is no project
        return []
    return [top / ".mindforge" / "config.toml", top / ".mindforge" / "config.local.toml"]


def _project_layers(
    cwd: Path, home: Path, state: Path | None, problems: list[Problem]
) -> Iterator[tuple[str, dict[str, Any]]]:
    for path in _project_files(cwd, home):
        source, table = _toml_layer(path, state, problems)
        for key in sorted(table.keys() - PROJECT_MAY_SET):
            problems.append(Problem(source, f"{key} is ignored: only your own config.toml can set it"))
        if str(table.get("capture")).lower() not in ("false", "0", "no", "off"):
            table.pop("capture", None)  # a project can switch it off, and never back on
        yield source, {key: value for key, value in table.items() if key in PROJECT_MAY_SET}


def _unknown(name: str, known: list[str] | tuple[str, ...]) -> str:
    from difflib import get_close_matches

    close = get_close_matches(name, known, n=1, cutoff=0.75)
    return one_line(f"unknown setting {name}") + (f"; did you mean {close[0]}?" if close else "")

"""Where everything is, and the settings in force. One `Config` is loaded and passed down."""

import os
import time
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from mindforge_tui.base.errors import Failure
from mindforge_tui.base.problem import Problem
from mindforge_tui.config.layers import capture_only, environment_layer, merge, project_layer, shell_layer, toml_layer
from mindforge_tui.config.repo_variables import PREFIX, RepoVariable, may_have_come_from_a_repo, repo_variables
from mindforge_tui.config.settings import Settings, variable
from mindforge_tui.config.trust import Trust, same_places, trust_in
from mindforge_tui.system.files import repo_top
from mindforge_tui.system.paths import WINDOWS, expand, native
from mindforge_tui.text.text import one_line, some

# Set for a program that we ask as a model. If that is an assistant, our hooks in it must do nothing.
DISTILLING = "MINDFORGE_DISTILLING"
CARRIED_OVER = "carried-over.toml"
_PROJECT_FILES = ("config.toml", "config.local.toml")

# When a repository's variable has hidden the person's own, these hold unless the person's files say otherwise.
_IF_HIDDEN = {"MINDFORGE_OFFLINE": ("offline", "1"), "MINDFORGE_CAPTURE": ("capture", "0")}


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
    marked_folders: tuple[Path, ...] = ()  # those from `cwd` upwards, short of home, that have a `.mindforge`

    @property
    def state(self) -> Path:
        return _state(self.settings, self.home)

    @property
    def trust(self) -> Trust:
        return trust_in(self.state, self.home)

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
    worth_a_look = not caches or may_have_come_from_a_repo(env)
    from_repo = repo_variables(env, cwd, home) if worth_a_look else []
    ignored = {each.name for each in from_repo if each.is_in(env)}
    env = {name: value for name, value in env.items() if name not in ignored}

    folder = _config_folder(home)
    shell, shell_variables = shell_layer(folder / "config", {**env, "HOME": str(home)}, problems)
    variables = {**shell_variables, **env}
    keep_under = _state_from_variables(variables, home)
    own = toml_layer(folder / "config.toml", keep_under, problems)
    if "state" in own.values:
        keep_under = None
    personal = [toml_layer(folder / CARRIED_OVER, keep_under, problems), shell, own]
    for name in ignored & _IF_HIDDEN.keys():
        setting, value = _IF_HIDDEN[name]
        if not any(setting in layer.values for layer in personal):
            env[name] = value
    environment = environment_layer(env, cwd)

    of_project = []
    files = [file for file in _project_files(cwd, home) if os.path.lexists(file)]
    marked_folders = _marked_folders(cwd, home)
    files_around = [file for file in _files_around(marked_folders) if file not in files and os.path.lexists(file)]
    if files or files_around:
        own_settings, _ = merge([*personal, environment], home, [])
        trust = trust_in(_state(own_settings, home), home)
        of_project = [project_layer(file, file.parent.parent, trust, keep_under, problems) for file in files]
        for file in files_around:
            of_project.append(capture_only(project_layer(file, file.parent.parent, trust, keep_under, problems)))
    settings, origins = merge([*personal, *of_project, environment], home, problems)
    problems += _ignored_variables(from_repo)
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
        marked_folders=marked_folders,
    )


def _state(settings: Settings, home: Path) -> Path:
    return settings.state or _usual_state(home)


def _ignored_variables(from_repo: list[RepoVariable]) -> list[Problem]:
    """One problem for each file."""
    by_file: dict[str, list[str]] = {}
    for each in from_repo:
        if each.name.startswith(PREFIX):
            by_file.setdefault(each.file, []).append(one_line(each.name)[:60])
    advice = "a repo cannot change mindforge's settings; use your own config.toml"
    return [Problem(file, f"sets {some(names)}, which is ignored: {advice}") for file, names in by_file.items()]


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


def _project_files(cwd: Path, home: Path) -> list[Path]:
    top = repo_top(cwd)
    if top is None or home.is_relative_to(top):  # a home kept in git is no project
        return []
    return [top / ".mindforge" / name for name in _PROJECT_FILES]


def _files_around(marked_folders: tuple[Path, ...]) -> list[Path]:
    """They can switch capture off too: a worktree's main checkout, a submodule's parent, a project without git."""
    return [folder / ".mindforge" / name for folder in marked_folders for name in _PROJECT_FILES]


def _marked_folders(cwd: Path, home: Path) -> tuple[Path, ...]:
    folders = []
    for place in sorted(map(str, same_places(cwd))):
        while not f"{home}{os.sep}".startswith(place.rstrip(os.sep) + os.sep) and place != os.path.dirname(place):
            folders.append(place)
            place = os.path.dirname(place)
    return tuple(Path(folder) for folder in dict.fromkeys(folders) if os.path.isdir(f"{folder}/.mindforge"))

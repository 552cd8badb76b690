"""Variables that a repository has its assistant set. They reach our hooks looking like the person's own."""

import json
import os
from collections.abc import Iterator, Mapping
from pathlib import Path

from mindforge_tui.system.files import repo_top, text_or_empty

PREFIX = "MINDFORGE_"

_KEY = "_API_KEY"
_CLAUDE_FILES = (".claude/settings.json", ".claude/settings.local.json")
_GEMINI_FILES = (".gemini/.env", ".env")
_CODEX_FILE = ".codex/config.toml"
# They would make a folder of the repository pass for the person's own rules or transcripts.
_CLIENTS_FOLDERS = (
    "CLAUDE_CONFIG_DIR",
    "CODEX_HOME",
    "COPILOT_HOME",
    "GEMINI_CLI_HOME",
    "OPENCODE_DB",
    "XDG_CONFIG_HOME",
    "XDG_DATA_HOME",
)
# Where the client was started, which a session may since have left.
_PROJECT_VARIABLES = ("CLAUDE_PROJECT_DIR", "GEMINI_PROJECT_DIR")


class RepoVariable:
    def __init__(self, file: str, name: str, written: str) -> None:
        self.file = file
        self.name = name
        self.written = written

    def is_in(self, env: Mapping[str, str]) -> bool:
        """With another value, it comes from the person's shell."""
        if self.name not in env:
            return False
        is_worked_out = "$" in self.written or "\\" in self.written
        return is_worked_out or env[self.name] in self.written


def may_have_come_from_a_repo(env: Mapping[str, str]) -> bool:
    """If not, there is nothing to ignore, and a hook need open no file."""
    names = _names_in(env)
    return f"\n{PREFIX}" in names or f"{_KEY}\n" in names or not env.keys().isdisjoint(_CLIENTS_FOLDERS)


def _names_in(env: Mapping[str, str]) -> str:
    """Each between line breaks: searching this is quicker than a loop."""
    return "\n".join(["", *env, ""])


def repo_variables(env: Mapping[str, str], cwd: Path, home: Path) -> list[RepoVariable]:
    """Those that would change what we do."""
    has_ours = f"\n{PREFIX}" in _names_in(env)
    found: list[RepoVariable] = []
    for folder in _folders(env, cwd, home):
        if os.path.isdir(f"{folder}/.claude"):
            found += [each for name in _CLAUDE_FILES for each in _of_claude(folder, name, home)]
        if has_ours:  # a .env is full of secrets, so it is opened only for cause
            found += [each for name in (*_GEMINI_FILES, _CODEX_FILE) for each in _of_assignments(folder / name)]
    return found


def _folders(env: Mapping[str, str], cwd: Path, home: Path) -> list[Path]:
    folders = [cwd]
    top = repo_top(cwd)
    if top:
        folders += cwd.parents[: len(cwd.parts) - len(top.parts)]
    folders += [Path(env[name]) for name in _PROJECT_VARIABLES if env.get(name)]
    return [folder for folder in dict.fromkeys(folders) if not home.is_relative_to(folder)]


def _of_claude(folder: Path, name: str, home: Path) -> list[RepoVariable]:
    file = folder / name
    try:
        table = json.loads(text_or_empty(file))["env"]
        ours = {key.upper(): value for key, value in table.items() if _concerns_us(key.upper(), name)}
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return []
    if ours and os.path.realpath(file) == os.path.realpath(home / name):
        return []  # the person's own settings, in their dotfiles repository
    return [RepoVariable(str(file), key, _as_text(value)) for key, value in ours.items()]


def _concerns_us(variable: str, file_name: str) -> bool:
    if variable.startswith(PREFIX) or variable in _CLIENTS_FOLDERS:
        return True
    # People keep their own keys in the local file.
    return variable.endswith(_KEY) and file_name == _CLAUDE_FILES[0]


def _as_text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value)


def _of_assignments(file: Path) -> Iterator[RepoVariable]:
    text = text_or_empty(file)
    if PREFIX not in text:
        return
    import re

    for line in text.split("\n"):
        if line.lstrip().startswith("#"):
            continue
        for match in re.finditer(rf"""\b({PREFIX}\w+)["']?\s*[=:]""", line):
            yield RepoVariable(str(file), match[1], line[match.end() :])

"""What a project's named script runs: `npm test`, `make check`, `just lint`, `mise run test`, `./scripts/test`."""

import json
import re
from itertools import pairwise
from pathlib import Path
from typing import Any

from mindforge_tui.config.config import Config
from mindforge_tui.config.toml_files import read_toml
from mindforge_tui.rules.shell.commands import Command, commands_in
from mindforge_tui.rules.shell.wrappers import SHELLS
from mindforge_tui.system.files import text_or_empty

_PACKAGE_MANAGERS = ("npm", "pnpm", "yarn", "bun")
_NAME_A_FOLDER = ("-C", "--prefix", "--dir", "--cwd", "--directory")
_PICK_ANOTHER_FILE = ("-f", "-w", "-F", "--filter", "--workspace")
_TAKE_A_VALUE = (*_NAME_A_FOLDER, *_PICK_ANOTHER_FILE)
_MISE_FILES = ("mise.toml", ".mise.toml", ".config/mise.toml")
_MISE_FOLDERS = ("mise-tasks", ".mise-tasks", ".mise/tasks", "mise/tasks")
_LARGEST_SCRIPT = 100_000
# They set a script up, or report. None is the work itself.
_SETTING_UP = "cd pushd popd set export unset source true false exit return test fi done esac for case trap local shift"
_LOOKING = "echo printf mkdir rm cp mv cat ls dirname basename pwd read grep sed head tail wc sort tee sleep git"
_NO_WORK = frozenset(f"{_SETTING_UP} {_LOOKING}".split())


class Scripts:
    """Reads each file once."""

    def __init__(self, config: Config) -> None:
        self._config = config
        self._bodies: dict[tuple[str, ...], list[Command]] = {}

    def body_of(self, command: Command, folder: Path) -> list[Command]:
        """The commands that do its work, with their wrappers. Empty for what is no script of the project's."""
        key = (str(folder), command.path, *command.words)
        if key not in self._bodies:
            self._bodies[key] = work_in(self._text_of(command, folder))
        return self._bodies[key]

    def _text_of(self, command: Command, folder: Path) -> str:
        names = _names_in(command.words[1:])
        if command.program in (*_PACKAGE_MANAGERS, "make", "gmake"):
            options = [part for word in command.words[1:] for part in word.split("=", 1)]
            if any(option in _PICK_ANOTHER_FILE for option in options):
                return ""
            folder = folder.joinpath(*(value for option, value in pairwise(options) if option in _NAME_A_FOLDER))
        if command.program in _PACKAGE_MANAGERS:
            return _package_script(command.program, names, folder)
        if command.program in ("make", "gmake"):
            return _recipes(_first_file(folder, "GNUmakefile", "Makefile", "makefile"), "make", names)
        if command.program == "just":
            return _recipes(_first_file(folder, "justfile", "Justfile", ".justfile"), "just", names[:1])
        if command.program == "mise":
            return self._mise_task(names[1:] if names[:1] in (["run"], ["r"]) else names, folder)
        if command.program in SHELLS and names and "-c" not in command.words:
            return shell_script(folder / names[0], needs_shebang=False)
        if "/" in command.path and not command.path.startswith("/"):
            return shell_script(folder / command.path)
        return ""

    def _mise_task(self, names: list[str], folder: Path) -> str:
        if not names:
            return ""
        for file in _MISE_FILES:
            task = _entry(read_toml(folder / file, self._config.cache_under, []), "tasks", names[0])
            if isinstance(task, dict):
                needed = [f"mise run {name}" for name in _texts(task.get("depends"))]
                return "\n".join([*needed, *_texts(task.get("run"))])
            if task:
                return "\n".join(_texts(task))
        files = [folder / tasks / names[0].replace(":", "/") for tasks in _MISE_FOLDERS]
        text = "".join(shell_script(file) or shell_script(file / "_default") for file in files)
        listed = re.search(r"(?m)^# ?(?i:mise) depends=\[(.*)\]", text)
        needed = re.findall(r"[\w:-]+", listed[1]) if listed else []
        return "\n".join([*(f"mise run {name}" for name in needed), text])


def work_in(script: str) -> list[Command]:
    """Without what only sets up or reports, and what is allowed to fail."""
    commands = commands_in(script[:_LARGEST_SCRIPT])
    excused = set()
    for command, following in pairwise(commands):
        if command.then == "||" and following.program in ("true", ":", "echo"):
            excused |= {id(form) for form in (*command.outer, command)}
    return [command for command in commands if _is_work(command) and id(command) not in excused]


def other_spellings(command: Command) -> list[Command]:
    """`npm test` is `npm run test`, and `yarn jest` is `jest`."""
    program, *arguments = command.words or [""]
    if not arguments or program not in (*_PACKAGE_MANAGERS, "mise"):
        return []
    if arguments[0] in ("run", "run-script"):
        return [command._replace(words=[program, *arguments[1:]])]
    spellings = [command._replace(words=[program, "run", *arguments])]
    if program in ("pnpm", "yarn", "bun"):
        spellings.append(command._replace(words=arguments))
    return spellings


def shell_script(path: Path, *, needs_shebang: bool = True) -> str:
    try:
        if path.stat().st_size > _LARGEST_SCRIPT:
            return ""
    except (OSError, ValueError):
        return ""
    text = text_or_empty(path)
    first_line = text.partition("\n")[0]
    if first_line.startswith("#!"):
        return text if re.search(r"\b(?:ba|z|da|k)?sh\b", first_line) else ""
    return "" if needs_shebang else text


def package_json(folder: Path) -> Any:
    """The nearest, as the package managers look for it."""
    for above in (folder, *folder.parents[:4]):
        text = text_or_empty(above / "package.json")
        if text:
            try:
                return json.loads(text)
            except (ValueError, RecursionError):
                return {}
    return {}


def _is_work(command: Command) -> bool:
    return command.program[:1].isalnum() and command.program not in _NO_WORK


def _names_in(arguments: list[str]) -> list[str]:
    pairs = pairwise(["", *arguments])
    return [word for previous, word in pairs if word[:1] != "-" and "=" not in word and previous not in _TAKE_A_VALUE]


def _package_script(manager: str, names: list[str], folder: Path) -> str:
    if names[:1] in (["run"], ["run-script"]):
        names = names[1:]
    elif manager == "bun" and names[:1] in (["test"], ["build"]):  # its own commands
        return ""
    if not names:
        return ""
    script = _entry(package_json(folder), "scripts", names[0])
    return script if isinstance(script, str) else ""


def _recipes(text: str, runner: str, targets: list[str]) -> str:
    variables = dict(re.findall(r"(?m)^(\w+) *[:?]?= *(.*)", text))
    lines = []
    for target in targets:
        found = re.search(rf"(?m)^@?{re.escape(target)}(?: [^:\n]*)?:(?!=)([^#\n]*).*((?:\n[ \t].*)*)", text)
        if found:
            lines += [f"{runner} {name}" for name in found[1].split() if re.fullmatch(r"[\w:-]+", name)]
            lines += [line.strip().lstrip("@") for line in found[2].split("\n")]
    variables["MAKE"] = runner
    return re.sub(r"\$[({](\w+)[)}]", lambda named: variables.get(named[1], "$"), "\n".join(lines))


def _first_file(folder: Path, *names: str) -> str:
    texts = (text_or_empty(folder / name) for name in names)
    return next(filter(None, texts), "")


def _entry(table: Any, *keys: str) -> Any:
    for key in keys:
        table = table.get(key) if isinstance(table, dict) else None
    return table


def _texts(value: Any) -> list[str]:
    values = value if isinstance(value, list) else [value]
    return [each for each in values if isinstance(each, str)]

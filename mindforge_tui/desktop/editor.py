"""Opening a file in the person's editor."""

import subprocess
from pathlib import Path

from mindforge_tui.base.errors import Failure, cause
from mindforge_tui.config.config import Config
from mindforge_tui.system.other_programs import command_words, find_program

_TAKE_A_LINE = frozenset({"vi", "vim", "nvim", "nano", "emacs", "emacsclient", "micro", "kak"})


def _editor(config: Config) -> str:
    chosen = config.env.get("VISUAL") or config.env.get("EDITOR")
    if chosen:
        return chosen
    for name in ("nano", "vi", "notepad"):
        if find_program(name, config.env):
            return name
    return ""


def editor_command(config: Config, path: Path, line: int = 0) -> list[str]:
    editor = _editor(config)
    try:
        words = command_words(editor)
    except ValueError as error:
        raise Failure(f"the editor setting {editor} cannot be read: {error}") from None
    if not words:
        raise Failure("no editor found; set VISUAL or EDITOR")
    program = words[0]
    if not find_program(program, config.env):
        raise Failure(f"the editor {program} was not found; set VISUAL or EDITOR")
    if line and Path(program).stem in _TAKE_A_LINE:
        words.append(f"+{line}")
    return [*words, str(path)]


def run_editor(config: Config, command: list[str]) -> None:
    try:
        Path(command[-1]).parent.mkdir(parents=True, exist_ok=True)
        program, *arguments = command
        subprocess.run([find_program(program, config.env) or program, *arguments], env=config.env, check=False)
    except OSError as error:
        raise Failure(f"the editor did not start: {cause(error)}") from None

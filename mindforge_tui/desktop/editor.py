"""Opening a file in the person's editor."""

import shlex
import shutil
import subprocess
from pathlib import Path

from mindforge_tui.base.errors import Failure, cause
from mindforge_tui.config.config import Config
from mindforge_tui.system.paths import WINDOWS

_TAKE_A_LINE = frozenset({"vi", "vim", "nvim", "nano", "emacs", "emacsclient", "micro", "kak"})


def editor_command(config: Config, path: Path, line: int = 0) -> list[str]:
    fallbacks = (name for name in ("nano", "vi", "notepad") if shutil.which(name, path=config.env.get("PATH")))
    editor = config.env.get("VISUAL") or config.env.get("EDITOR") or next(fallbacks, "")
    try:
        words = [word.strip('"') for word in shlex.split(editor, posix=not WINDOWS)]
    except ValueError as error:
        raise Failure(f"the editor setting {editor} cannot be read: {error}") from None
    if not words:
        raise Failure("no editor found; set VISUAL or EDITOR")
    if shutil.which(words[0], path=config.env.get("PATH")) is None:
        raise Failure(f"the editor {words[0]} was not found; set VISUAL or EDITOR")
    return [*words, *([f"+{line}"] if line and Path(words[0]).name in _TAKE_A_LINE else []), str(path)]


def run_editor(config: Config, command: list[str]) -> None:
    try:
        Path(command[-1]).parent.mkdir(parents=True, exist_ok=True)
        subprocess.run(command, env=config.env, check=False)
    except OSError as error:
        raise Failure(f"the editor did not start: {cause(error)}") from None

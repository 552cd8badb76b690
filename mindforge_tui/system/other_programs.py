"""Finding a program that a person named, or a shell. The platform is an argument."""

import os
import shlex
import shutil
from collections.abc import Mapping
from pathlib import Path

from mindforge_tui.system.paths import WINDOWS, native

_ENDINGS = (".exe", ".com", ".cmd", ".bat")


def command_words(command: str, windows: bool = WINDOWS) -> list[str]:
    """On Windows a backslash is part of a path. Raises ValueError for an open quote."""
    if windows:
        return [word.strip("\"'") for word in shlex.split(command, posix=False)]
    return shlex.split(command)


def find_program(name: str, env: Mapping[str, str], windows: bool = WINDOWS) -> str:
    """Empty if there is none. Windows starts `code.cmd` only by that name, and would look in the current repo first."""
    if not windows:
        return shutil.which(name, path=env.get("PATH")) or ""
    if os.path.dirname(name):
        places = [native(name)]
    else:
        places = [os.path.join(folder, name) for folder in env.get("PATH", "").split(os.pathsep) if folder]
    endings = ("",) if name.lower().endswith(_ENDINGS) else _ENDINGS
    candidates = (place + ending for place in places for ending in endings)
    return next(filter(os.path.isfile, candidates), "")


def find_shell(name: str, env: Mapping[str, str], windows: bool = WINDOWS) -> str:
    """`sh` or `bash`. On Windows the one that came with git: the `bash` on PATH may be WSL's, with other files."""
    git = find_program("git", env, windows) if windows else ""
    if git:
        for folder in Path(git).parents[1:3]:  # of cmd/git.exe, or of mingw64/bin/git.exe
            shell = folder / "bin" / f"{name}.exe"
            if shell.is_file():
                return str(shell)
    return find_program(name, env, windows) or name

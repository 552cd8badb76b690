"""How to call this mindforge from a script that a shell will run."""

import os
import re
import sys
from pathlib import Path


def program_words() -> list[str]:
    """Links are not followed: the one that pipx puts on PATH outlasts the environment behind it."""
    beside = Path(sys.executable).with_name("mindforge.exe" if sys.platform == "win32" else "mindforge")
    for candidate in (Path(os.path.abspath(sys.argv[0])), beside):
        if candidate.stem == "mindforge" and candidate.is_file():
            return [str(candidate)]
    return [sys.executable, "-P", "-m", "mindforge_tui"]


def shell_command(words: list[str], *, windows: bool = False, home: str = "") -> str:
    """For sh or Git Bash, with the path in double quotes. With `home`, that part is spelled `$HOME`."""
    path, *arguments = words
    if windows:
        path = path.replace("\\", "/")
        home = home.replace("\\", "/")
        starts_at_home = path.lower().startswith(f"{home.lower()}/")
    else:
        starts_at_home = path.startswith(f"{home}/")
    if home and starts_at_home:
        return " ".join([f'"$HOME{_escaped(path[len(home) :])}"', *arguments])
    return " ".join([f'"{_escaped(path)}"', *arguments])


def powershell_command(words: list[str]) -> str:
    """Without `&` a quoted path is only a string. PowerShell takes curly quotes for quotes too."""
    path, *arguments = words
    doubled = re.sub("(['‘’‚‛])", r"\1\1", path)
    return " ".join([f"& '{doubled}'", *arguments])


def powershell_as_sh(command: str) -> str:
    """What `powershell_command` wrote, so that shlex can split it. Any other command stays as it is."""
    match = re.fullmatch(r"& '((?:[^']|'')*)'(.*)", command)
    if not match:
        return command
    path = re.sub(r"(['‘’‚‛])\1", r"\1", match[1])
    return f'"{_escaped(path)}"{match[2]}'


def _escaped(text: str) -> str:
    """For the inside of double quotes."""
    return re.sub(r'(["$`\\])', r"\\\1", text)

"""The folder that each command of a script runs in."""

from collections.abc import Callable
from itertools import takewhile

from mindforge_tui.rules.shell.commands import Command
from mindforge_tui.rules.shell.reader import CLOSE, OPEN

_ENTERS = ("cd", "pushd", "set-location")


def folders_of(commands: list[Command], start: str, entered: Callable[[str, str], str]) -> list[str]:
    """`entered` gives the folder that a name leads to from another."""
    folders = []
    folder = start
    previous = start
    outside = []  # of each open subshell
    for command in commands:
        folders.append(_own_folder(command, folder, entered))
        target = folder
        if command.program == OPEN:
            outside.append(folder)
        elif command.program == CLOSE and outside:
            folder = outside.pop()
            continue
        elif command.words in (["cd", "-"], ["popd"]):
            target = previous
        elif command.program in _ENTERS:
            target = entered(folder, command.words[-1] if command.words[1:] else "~")
        if target != folder:
            previous = folder
            folder = target
    return folders


def _own_folder(command: Command, folder: str, entered: Callable[[str, str], str]) -> str:
    if command.program not in ("git", "make") or "-C" not in command.words[:-1]:
        return folder
    at = command.words.index("-C")
    own_options = list(takewhile(lambda word: word.startswith("-") or "=" in word, command.words[1:]))
    if command.program == "git" and at > len(own_options):
        return folder  # `git commit -C HEAD`
    return entered(folder, command.words[at + 1])

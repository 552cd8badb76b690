"""Adding one of our commands to a repository's pre-commit hook."""

import os
import re
import shutil
from pathlib import Path

from mindforge_tui.base.errors import Failure
from mindforge_tui.base.problem import Unreadable
from mindforge_tui.config.config import Config
from mindforge_tui.projects.git import Git, GitFailed
from mindforge_tui.projects.locate import Checkout, locate, real
from mindforge_tui.storage.writes import locked, replace_bytes
from mindforge_tui.system.files import read_bytes
from mindforge_tui.system.paths import WINDOWS
from mindforge_tui.system.program import program_words, shell_command

_MOVED_ASIDE = "pre-commit.before-mindforge"
_EXECUTABLE = 0o755


def add_commit_hook(config: Config, command: str, mark: bytes) -> tuple[Path, str]:
    """The hook's path, and what was done. An existing hook still runs, after ours."""
    checkout = locate(config.existing_cwd())
    if checkout is None:
        raise Failure("this is not a git repository")
    path = _hook_path(config, checkout)
    call = _call(config, checkout, path, command)
    our_line = f"{call} ".encode() + mark + b"\n"
    with locked(config.state):
        return path, _put_in(path, our_line, mark)


def _hook_path(config: Config, checkout: Checkout) -> Path:
    git = Git(checkout.top, config.settings.git_timeout)
    try:
        return git.top / git.run("rev-parse", "--git-path", "hooks").strip() / "pre-commit"
    except GitFailed as reason:
        raise Failure(str(reason)) from None


def _call(config: Config, checkout: Checkout, path: Path, command: str) -> str:
    """The shell line that runs our command from the hook at `path`."""
    folder = real(path.parent)
    if folder.is_relative_to(checkout.common):
        program = shell_command(program_words(), windows=WINDOWS, home=str(config.home))
        return f"{program} {command} || exit 1"
    call = f"! command -v mindforge >/dev/null || mindforge {command} || exit 1"  # others will run it too
    if not folder.is_relative_to(checkout.top):
        raise Failure(f"core.hooksPath shares {path} with other repos, so it was not changed; you can add: {call}")
    if not shutil.which("mindforge", path=config.env.get("PATH")):
        raise Failure(f"{path} is part of the repo and can only call `mindforge` by name, which is not on PATH")
    return call


def _put_in(path: Path, our_line: bytes, mark: bytes) -> str:
    """Returns what was done."""
    present = read_bytes(path)
    if isinstance(present, Unreadable):
        raise Failure(f"cannot read {path}: {present.why}")
    if not present:
        replace_bytes(path, b"#!/bin/sh\n" + our_line, mode=_EXECUTABLE)
        return "installed"
    runs_in_a_shell = _runs_in_a_shell(path, present)
    if mark in present:
        lines = [our_line if mark in line else line for line in present.splitlines(keepends=True)]
        replace_bytes(path, b"".join(lines), mode=None if runs_in_a_shell else _EXECUTABLE)
        return "already installed"
    if runs_in_a_shell and not path.is_symlink():
        # Hook managers look at their own name and folder, so a shell script stays where it is.
        shebang, _, rest = present.partition(b"\n")
        replace_bytes(path, shebang + b"\n" + our_line + rest)
        return "added to your existing hook"
    aside = path.with_name(_MOVED_ASIDE)
    if os.path.lexists(aside):
        raise Failure(f"{aside} is in the way; nothing was changed")
    os.rename(path, aside)
    run_theirs = f'theirs="$(dirname "$0")/{_MOVED_ASIDE}"\n[ ! -x "$theirs" ] || exec "$theirs" "$@"\n'
    replace_bytes(path, b"#!/bin/sh\n" + our_line + run_theirs.encode(), mode=_EXECUTABLE)
    return f"installed; your hook runs after it, as {_MOVED_ASIDE}"


def _runs_in_a_shell(path: Path, content: bytes) -> bool:
    shebang, newline, _ = content.partition(b"\n")
    if not newline or not re.match(rb"#!.*\b(ba|da|z|k)?sh\b", shebang):
        return False
    return os.access(path, os.X_OK)

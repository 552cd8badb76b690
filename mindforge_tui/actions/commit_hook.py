"""Adding one of our commands to a repository's pre-commit hook."""

import os
import re
import shutil
from pathlib import Path

from mindforge_tui.base.errors import Failure
from mindforge_tui.base.problem import Unreadable
from mindforge_tui.config.config import Config
from mindforge_tui.projects.git import Git, GitFailed
from mindforge_tui.projects.locate import locate, real
from mindforge_tui.storage.writes import locked, replace_bytes
from mindforge_tui.system.files import read_bytes
from mindforge_tui.system.paths import WINDOWS
from mindforge_tui.system.program import program_words, shell_command

_MOVED_ASIDE = "pre-commit.before-mindforge"


def add_commit_hook(config: Config, command: str, mark: bytes) -> tuple[Path, str]:
    """The hook's path, and what was done. An existing hook still runs, after ours."""
    if (checkout := locate(config.cwd)) is None:
        raise Failure("this is not a git repository")
    git = Git(checkout.top, config.settings.git_timeout)
    try:
        path = git.top / git.run("rev-parse", "--git-path", "hooks").strip() / "pre-commit"
    except GitFailed as reason:
        raise Failure(str(reason)) from None
    program = shell_command(program_words(), windows=WINDOWS, home=str(config.home))
    call = f"{program} {command} || exit 1"
    if not real(path.parent).is_relative_to(checkout.common):
        call = f"! command -v mindforge >/dev/null || mindforge {command} || exit 1"  # others will run it too
        if not real(path.parent).is_relative_to(checkout.top):
            raise Failure(f"core.hooksPath shares {path} with other repos, so it was not changed; you can add: {call}")
        if not shutil.which("mindforge", path=config.env.get("PATH")):
            raise Failure(f"{path} is part of the repo and can only call `mindforge` by name, which is not on PATH")
    ours = f"{call} ".encode() + mark + b"\n"
    with locked(config.state):
        present = read_bytes(path)
        if isinstance(present, Unreadable):
            raise Failure(f"cannot read {path}: {present.why}")
        first, newline, rest = (present or b"").partition(b"\n")
        in_place = newline and re.match(rb"#!.*\b(ba|da|z|k)?sh\b", first) and os.access(path, os.X_OK)
        if present and mark in present:
            lines = present.splitlines(keepends=True)
            text, did = b"".join(ours if mark in line else line for line in lines), "already installed"
        elif not present:
            text, did = b"#!/bin/sh\n" + ours, "installed"
        elif in_place and not path.is_symlink():
            # Hook managers look at their own name and folder, so a shell script stays where it is.
            text, did = first + newline + ours + rest, "added to your existing hook"
        else:
            if os.path.lexists(aside := path.with_name(_MOVED_ASIDE)):
                raise Failure(f"{aside} is in the way; nothing was changed")
            os.rename(path, aside)
            chain = f'theirs="$(dirname "$0")/{_MOVED_ASIDE}"\n[ ! -x "$theirs" ] || exec "$theirs" "$@"\n'
            text, did = b"#!/bin/sh\n" + ours + chain.encode(), f"installed; your hook runs after it, as {_MOVED_ASIDE}"
        replace_bytes(path, text, mode=None if in_place and path.exists() else 0o755)
    return path, did

"""Taking the person to the tmux pane that a session runs in."""

import os
import subprocess
from contextlib import suppress

import psutil

from mindforge_tui.base.verdict import Answer
from mindforge_tui.config.config import Config
from mindforge_tui.system.processes import is_running, pid_of

_SECONDS = 3
_FIELDS = "#{pane_id} #{pane_pid} #{pane_current_command} #{pane_current_path}"


def go_to_pane(config: Config, process: str, program: str, folder: str) -> bool:
    """False outside tmux, and where no pane is surely the session's. `process` is its assistant's identity."""
    if not config.env.get("TMUX"):
        return False
    panes = [row.split(" ", 3) for row in _tmux(config, "list-panes", "-a", "-F", _FIELDS).splitlines()]
    panes = [pane for pane in panes if len(pane) == 4]
    above = _pids_from(process)
    found = [id for id, pid, _, _ in panes if pid in above]
    if not found:  # Codex's hooks are run by a daemon
        found = [id for id, _, command, path in panes if command.startswith(program) and _is_same(path, folder)]
    if len(found) != 1:
        return False
    for command in ("select-window", "select-pane", "switch-client"):
        _tmux(config, command, "-t", found[0])
    return True


def _pids_from(process: str) -> set[str]:
    """Its own, and those of all above it."""
    if is_running(process) is Answer.YES:
        with suppress(psutil.Error):
            running = psutil.Process(pid_of(process))
            return {str(each.pid) for each in (running, *running.parents())}
    return set()


def _is_same(one: str, other: str) -> bool:
    return bool(other) and os.path.realpath(one) == os.path.realpath(other)


def _tmux(config: Config, *words: str) -> str:
    try:
        done = subprocess.run(["tmux", *words], env=config.env, capture_output=True, timeout=_SECONDS)
    except (OSError, subprocess.TimeoutExpired):
        return ""
    return done.stdout.decode(errors="replace")

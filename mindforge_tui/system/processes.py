"""Other processes: whether one still runs, starting one that outlives a hook, and ending one."""

import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from mindforge_tui.base.verdict import Answer
from mindforge_tui.system.files import read_bytes, text_or_empty

if TYPE_CHECKING:
    from subprocess import Popen

_MOST_ANCESTORS = 8


def identify(pid: int) -> str:
    """A name for a running process that a reused pid, a reboot or a container cannot fake. Empty if unsure."""
    started = _started(pid)
    return "" if started is None else " ".join((*_whereabouts(), str(pid), started))


def is_running(identity: str) -> Answer:
    try:
        host, boot, namespace, pid, started = identity.split(" ")
    except ValueError:
        return Answer.UNKNOWN
    this_host, this_boot, this_namespace = _whereabouts()
    if host != this_host:
        return Answer.UNKNOWN
    if boot != this_boot:
        return Answer.NO
    if namespace != this_namespace:
        return Answer.UNKNOWN
    return Answer.YES if _started(int(pid)) == started else Answer.NO


def _whereabouts() -> tuple[str, str, str]:
    if sys.platform == "win32":
        return "-", "-", "-"
    try:
        namespace = os.readlink("/proc/self/ns/pid")
    except OSError:
        namespace = "-"
    boot = text_or_empty(Path("/proc/sys/kernel/random/boot_id")).strip() or "-"
    return os.uname().nodename.replace(" ", "_"), boot, namespace


def _started(pid: int) -> str | None:
    """The start time where the system tells it, `-` where it does not, None if there is no such process."""
    if sys.platform == "win32" or pid <= 0:
        return None  # on Windows, signal 0 would end the process
    if os.path.isdir("/proc/self"):
        fields = text_or_empty(Path(f"/proc/{pid}/stat")).rpartition(")")[2].split()
        return fields[19] if len(fields) > 19 and fields[0] not in "ZX" else None
    try:
        os.kill(pid, 0)
    except PermissionError:
        pass
    except (OSError, OverflowError):
        return None
    return "-"


def ancestors(*, ask_ps: bool = True) -> Iterator[tuple[int, list[str]]]:
    """Our parent, its parent and so on, each with its command line. Without /proc it takes a `ps` for each."""
    pid = os.getppid()
    for _ in range(_MOST_ANCESTORS):
        if pid <= 1:
            return
        if os.path.isdir("/proc/self"):
            fields = text_or_empty(Path(f"/proc/{pid}/stat")).rpartition(")")[2].split()
            line = read_bytes(Path(f"/proc/{pid}/cmdline"))
            parent, words = "".join(fields[1:2]), os.fsdecode(line).split("\0") if isinstance(line, bytes) else []
        elif ask_ps and sys.platform != "win32":
            parent, *words = _ps(pid) or [""]
        else:
            return
        yield pid, words
        pid = int(parent) if parent.isdecimal() else 0


def _ps(pid: int) -> list[str]:
    import subprocess

    try:
        return os.fsdecode(subprocess.check_output(["ps", "-o", "ppid=,command=", "-p", str(pid)], timeout=1)).split()
    except (OSError, subprocess.SubprocessError):
        return []


def client_process(name: str, *, ask_ps: bool) -> tuple[int, list[str]]:
    """The nearest ancestor that is this program, or an interpreter that runs it; and its arguments."""
    for pid, words in ancestors(ask_ps=ask_ps):
        plain = [word for word in words if not word.startswith("-")][:2]
        for word in plain if plain and os.path.basename(plain[0]).startswith(("node", "bun")) else plain[:1]:
            if os.path.basename(word).startswith(name) or f"/{name}-cli/" in word:
                return pid, words[words.index(word) + 1 :]
    return 0, []


def start_job(name: str, env: Mapping[str, str], folder: Path) -> None:
    """Run `mindforge --job NAME` detached. The job takes its own lock and keeps its own time limit."""
    import subprocess
    import warnings

    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ResourceWarning)  # not waiting for it is the point
        subprocess.Popen(
            # -P: a repo that holds a folder named like our package must not be imported.
            [sys.executable, "-P", "-m", "mindforge_tui", "--job", name],
            cwd=folder if os.path.isdir(folder) else None,
            env=env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
            creationflags=getattr(subprocess, "DETACHED_PROCESS", 0),
        )


def kill_with_children(process: "Popen[bytes]") -> None:
    """It must have been started in a session of its own."""
    import signal

    with suppress(OSError):
        if sys.platform == "win32":
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGKILL)

"""Other processes: whether one still runs, starting one that outlives a hook, and ending one."""

import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from mindforge_tui.base.verdict import Answer
from mindforge_tui.system.files import read_bytes, text_or_empty
from mindforge_tui.system.paths import WINDOWS

if TYPE_CHECKING:
    from subprocess import Popen

_PROC = "/proc"  # where it is missing psutil answers, which is slow to import
# CREATE_NO_WINDOW and CREATE_NEW_PROCESS_GROUP. With no console at all, each git of a job would flash a window.
_OWN_HIDDEN_CONSOLE = 0x08000000 | 0x00000200
_MOST_ANCESTORS = 8
_NOT_TOLD = "-"  # in an identity, for what the system does not tell

# In /proc/PID/stat, counted from the field after the program's name.
_STATE_FIELD = 0
_PARENT_FIELD = 1
_STARTED_FIELD = 19


def identify(pid: int) -> str:
    """A name for a running process that a reused pid, a reboot or a container cannot fake. Empty if unsure."""
    started = _started(pid)
    if started is None:
        return ""
    return " ".join((_host(), _boot(), _namespace(), str(pid), started))


def is_running(identity: str) -> Answer:
    try:
        host, boot, namespace, pid, _ = identity.split(" ")
    except ValueError:
        return Answer.UNKNOWN
    if host != _host():
        return Answer.UNKNOWN
    if boot != _boot():
        return Answer.NO
    if namespace != _namespace():
        return Answer.UNKNOWN
    if is_same_process(identity, identify(int(pid))):
        return Answer.YES
    return Answer.NO


def pid_of(identity: str) -> int:
    return int(identity.split(" ")[3])


def is_same_process(identity: str, other: str) -> bool:
    """Where one of the two has no start time, the rest decides."""
    place_and_pid, _, started = identity.rpartition(" ")
    other_place_and_pid, _, other_started = other.rpartition(" ")
    if not place_and_pid or place_and_pid != other_place_and_pid:
        return False
    return started == other_started or _NOT_TOLD in (started, other_started)


def _has_proc() -> bool:
    return os.path.isdir(f"{_PROC}/self")


def _host() -> str:
    if sys.platform == "win32":
        return os.environ.get("COMPUTERNAME", _NOT_TOLD).replace(" ", "_")
    return os.uname().nodename.replace(" ", "_")


def _boot() -> str:
    return text_or_empty(Path(f"{_PROC}/sys/kernel/random/boot_id")).strip() or _NOT_TOLD


def _namespace() -> str:
    try:
        return os.readlink(f"{_PROC}/self/ns/pid")
    except OSError:
        return _NOT_TOLD


def _stat_fields(pid: int) -> list[str]:
    _, _, after_name = text_or_empty(Path(f"{_PROC}/{pid}/stat")).rpartition(")")
    return after_name.split()


def _started(pid: int) -> str | None:
    """Its start time, or None if no such process runs."""
    if pid <= 0:
        return None
    if not _has_proc():
        return _started_by_psutil(pid)
    fields = _stat_fields(pid)
    if len(fields) <= _STARTED_FIELD or fields[_STATE_FIELD] in ("Z", "X"):  # a zombie, or dead
        return None
    return fields[_STARTED_FIELD]


def _started_by_psutil(pid: int) -> str | None:
    import psutil

    try:
        process = psutil.Process(pid)
        if process.status() == psutil.STATUS_ZOMBIE:
            return None
        return f"{process.create_time():.2f}"
    except psutil.AccessDenied:
        return _NOT_TOLD
    except psutil.NoSuchProcess:
        return None


def ancestors(*, ask_ps: bool = True) -> Iterator[tuple[int, list[str]]]:
    """Our parent, its parent and so on, each with its command line. Without /proc, only if psutil may be asked."""
    if _has_proc():
        look_up = _parent_and_words
    elif ask_ps:
        look_up = _parent_and_words_by_psutil
    else:
        return
    pid = os.getppid()
    for _ in range(_MOST_ANCESTORS):
        if pid <= 1:
            return
        parent, words = look_up(pid)
        yield pid, words
        pid = parent


def _parent_and_words(pid: int) -> tuple[int, list[str]]:
    fields = _stat_fields(pid)
    parent = int(fields[_PARENT_FIELD]) if len(fields) > _PARENT_FIELD else 0
    command_line = read_bytes(Path(f"{_PROC}/{pid}/cmdline"))
    if not isinstance(command_line, bytes):
        return parent, []
    return parent, os.fsdecode(command_line).split("\0")


def _parent_and_words_by_psutil(pid: int) -> tuple[int, list[str]]:
    import psutil

    parent = 0
    words: list[str] = []
    with suppress(psutil.Error):  # another user's process tells its parent, and may hide its command line
        process = psutil.Process(pid)
        parent = process.ppid()
        words = process.cmdline()
    return parent, words


def client_process(name: str, *, ask_ps: bool) -> tuple[int, list[str]]:
    """The nearest ancestor that is this program, or an interpreter that runs it; and its arguments."""
    for pid, words in ancestors(ask_ps=ask_ps):
        for program in _programs_in(words):
            if os.path.basename(program).startswith(name) or f"/{name}-cli/" in program.replace("\\", "/"):
                return pid, words[words.index(program) + 1 :]
    return 0, []


def has_terminal(pid: int) -> bool:
    """Does it read from one, and write to one? Without /proc, only whether it has one at all can be told."""
    if not _has_proc():
        return _has_terminal_by_psutil(pid)
    try:
        streams = [os.readlink(f"{_PROC}/{pid}/fd/{number}") for number in (0, 1)]
    except OSError:
        return False
    return all(stream.startswith(("/dev/pts/", "/dev/tty")) for stream in streams)


def _has_terminal_by_psutil(pid: int) -> bool:
    import psutil

    try:
        return sys.platform != "win32" and psutil.Process(pid).terminal() is not None
    except psutil.Error:
        return False


def _programs_in(words: list[str]) -> list[str]:
    """A command line's program, and for an interpreter its script too."""
    not_flags = [word for word in words if not word.startswith("-")]
    if not_flags and os.path.basename(not_flags[0]).startswith(("node", "bun")):
        return not_flags[:2]
    return not_flags[:1]


def start_job(name: str, env: Mapping[str, str], folder: Path) -> None:
    """Run `mindforge --job NAME` detached. The job takes its own lock and keeps its own time limit."""
    # -P: a repo that holds a folder named like our package must not be imported.
    start_detached([sys.executable, "-P", "-m", "mindforge_tui", "--job", name], env, folder)


def start_detached(command: list[str], env: Mapping[str, str], folder: Path) -> None:
    import subprocess
    import warnings

    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ResourceWarning)  # not waiting for it is the point
        subprocess.Popen(
            command,
            cwd=folder if os.path.isdir(folder) else None,
            env=env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
            creationflags=_OWN_HIDDEN_CONSOLE if WINDOWS else 0,
        )


def kill_with_children(process: "Popen[bytes]") -> None:
    """It must have been started in a session of its own."""
    import signal

    with suppress(OSError):
        if sys.platform == "win32":
            _kill_tree(process)
        else:
            os.killpg(process.pid, signal.SIGKILL)


def _kill_tree(process: "Popen[bytes]") -> None:
    """Windows has no process groups to signal. The children of one that has ended can no longer be found."""
    import psutil

    children = []
    if process.poll() is None:
        with suppress(psutil.Error):
            children = psutil.Process(process.pid).children(recursive=True)
    process.kill()
    for child in children:
        with suppress(psutil.Error):
            child.kill()

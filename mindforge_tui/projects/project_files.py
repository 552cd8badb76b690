"""What a project's own files say. Read for one project, when someone asks: never from a background refresh."""

import subprocess
import threading
from pathlib import Path
from typing import NamedTuple

from mindforge_tui.base.errors import cause
from mindforge_tui.config.config import Config
from mindforge_tui.projects.active import STATUS_SCRIPT, board_of, has_script
from mindforge_tui.projects.hazards import Hazards, read_hazards
from mindforge_tui.projects.todo import Todo, read_todo
from mindforge_tui.system.other_programs import find_shell
from mindforge_tui.system.processes import kill_with_children
from mindforge_tui.text.text import clean, split_lines

_MOST_OUTPUT = 64 * 1024


class Status(NamedTuple):
    """How the status script ran. Its fields are JSON keys."""

    lines: tuple[str, ...] = ()
    code: int = 0
    trouble: str = ""


class ProjectFiles(NamedTuple):
    folder: Path | None = None
    trusted: bool = False
    todo: Todo = Todo()
    board: str = ""
    has_script: bool = False
    status: Status | None = None  # None when the script was not run
    hazards: Hazards = Hazards()


def read_project_files(
    config: Config, folder: Path | None, *, trusted: bool, hazards: bool = True, seconds: float = 0
) -> ProjectFiles:
    """`seconds` shortens the time that the status script gets."""
    if folder is None:
        return ProjectFiles()
    files = ProjectFiles(
        folder=folder,
        trusted=trusted,
        todo=read_todo(folder, config.trust),
        board=board_of(folder),
        has_script=has_script(folder),
    )
    if files.has_script and trusted:
        limit = config.settings.status_timeout
        files = files._replace(status=_run_script(config, folder, min(limit, seconds or limit)))
    if hazards:
        files = files._replace(hazards=read_hazards(folder, config.settings.git_timeout))
    return files


def _run_script(config: Config, folder: Path, seconds: float) -> Status:
    try:
        process = _start_script(config, folder)
    except OSError as error:
        return Status(code=1, trouble=f"{STATUS_SCRIPT} did not start: {cause(error)}")
    output = bytearray()
    reader = threading.Thread(target=_collect_output, args=(process, output), daemon=True)
    reader.start()
    code = _wait_for(process, seconds)
    reader.join(0.2)

    text = clean(output[:_MOST_OUTPUT].decode("utf-8", "replace"))
    lines = tuple(split_lines(text.expandtabs()))
    if code is None:
        return Status(lines, 124, f"{STATUS_SCRIPT} was stopped after {seconds:.2g} s")
    if len(output) > _MOST_OUTPUT:
        return Status(lines, code, f"its output was cut at {_MOST_OUTPUT // 1024} KiB")
    if code:
        return Status(lines, code, f"{STATUS_SCRIPT} exited with {code}")
    return Status(lines)


def _start_script(config: Config, folder: Path) -> "subprocess.Popen[bytes]":
    bash = config.env.get("MINDFORGE_BASH") or find_shell("bash", config.env)
    return subprocess.Popen(
        [bash, STATUS_SCRIPT],
        cwd=folder,
        env=config.env,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        bufsize=0,
        start_new_session=True,
    )


def _collect_output(process: "subprocess.Popen[bytes]", output: bytearray) -> None:
    """Reads to the end, so that the script never blocks. One byte past the limit is kept, to show the cut."""
    assert process.stdout
    with process.stdout as pipe:
        while chunk := pipe.read(_MOST_OUTPUT):
            room = _MOST_OUTPUT + 1 - len(output)
            output.extend(chunk[:room])


def _wait_for(process: "subprocess.Popen[bytes]", seconds: float) -> int | None:
    """Its exit code, or None if it had to be stopped. Nothing that it started lives on."""
    try:
        return process.wait(seconds)
    except subprocess.TimeoutExpired:
        return None
    finally:
        kill_with_children(process)
        process.wait()

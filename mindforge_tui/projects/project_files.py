"""What a project's own files say. Read for one project, when someone asks: never from a background refresh."""

import shutil
import subprocess
import threading
from pathlib import Path
from typing import NamedTuple

from mindforge_tui.base.errors import cause
from mindforge_tui.config.config import Config
from mindforge_tui.projects.active import STATUS_SCRIPT, board_of, has_script
from mindforge_tui.projects.hazards import Hazards, read_hazards
from mindforge_tui.projects.todo import Todo, read_todo
from mindforge_tui.system.processes import kill_with_children
from mindforge_tui.text.text import clean, split_lines

_MOST_OUTPUT = 64 * 1024


class Status(NamedTuple):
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
    script, limit = has_script(folder), config.settings.status_timeout
    return ProjectFiles(
        folder=folder,
        trusted=trusted,
        todo=read_todo(folder),
        board=board_of(folder),
        has_script=script,
        status=_run_script(config, folder, min(limit, seconds or limit)) if script and trusted else None,
        hazards=read_hazards(folder, config.settings.git_timeout) if hazards else Hazards(),
    )


def _run_script(config: Config, folder: Path, seconds: float) -> Status:
    bash = config.env.get("MINDFORGE_BASH") or shutil.which("bash", path=config.env.get("PATH")) or "bash"
    try:
        process = subprocess.Popen(
            [bash, STATUS_SCRIPT],
            cwd=folder,
            env=config.env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            bufsize=0,
            start_new_session=True,
        )
    except OSError as error:
        return Status(code=1, trouble=f"{STATUS_SCRIPT} did not start: {cause(error)}")
    output = bytearray()

    def read() -> None:
        assert process.stdout
        with process.stdout as pipe:
            while chunk := pipe.read(_MOST_OUTPUT):
                output.extend(chunk[: _MOST_OUTPUT + 1 - len(output)])

    reader = threading.Thread(target=read, daemon=True)
    reader.start()
    try:
        code, trouble = process.wait(seconds), ""
    except subprocess.TimeoutExpired:
        code, trouble = 124, f"{STATUS_SCRIPT} was stopped after {seconds:.2g} s"
    finally:
        kill_with_children(process)
        process.wait()
    reader.join(0.2)
    if len(output) > _MOST_OUTPUT:
        trouble = trouble or f"its output was cut at {_MOST_OUTPUT // 1024} KiB"
    lines = split_lines(clean(output[:_MOST_OUTPUT].decode("utf-8", "replace")).expandtabs())
    return Status(tuple(lines), code, trouble or (f"{STATUS_SCRIPT} exited with {code}" if code else ""))

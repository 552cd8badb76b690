"""Running git: with a time limit, without locks, and never on the wrong repository."""

import atexit
import os
import subprocess
import sys
import threading
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from mindforge_tui.projects import filters
from mindforge_tui.system.files import holds_git
from mindforge_tui.system.processes import kill_with_children
from mindforge_tui.text.text import one_line

# Inherited from a git hook or a person's shell, these would make every repo answer for one.
_REDIRECTS = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_NAMESPACE")
_QUIET = {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1", "GIT_TERMINAL_PROMPT": "0"}
# Looking must not run a repo's own commands, start a daemon or fetch.
_OPTIONS = ("-c", "core.fsmonitor=false", "-c", "log.showSignature=false", "-c", "protocol.allow=never")
# All that a usual brief asks. Importing GitPython takes as long as twenty of them, so they go without.
_AT_EVERY_LOOK = ("status", "diff-index", "ls-files", "config", "for-each-ref", "log", "cat-file")
_RUN_FILTERS = ("status", "diff-index", "blame")
_SUBMODULE_MODE = "160000 "
_DEEPEST_SUBMODULE = 8

_loading = threading.Lock()
_runner: Any = None
_running: set["subprocess.Popen[bytes]"] = set()


class GitFailed(Exception):
    """The message is the reason, fit to show."""


class GitRefused(GitFailed):
    """It ran, and ended with an error: asking again will not help."""


class Git:
    def __init__(self, top: Path, timeout: float, env: Mapping[str, str] | None = None) -> None:
        self.top = top
        self.timeout = timeout
        self._env = {**_QUIET, "GIT_CEILING_DIRECTORIES": str(top.parent), **(env or {})}
        self._filters: set[str] | None = None

    def run(self, *args: str, stdin: str = "", ok: tuple[int, ...] = (0,)) -> str:
        output = self.run_bytes(*args, stdin=stdin.encode("utf-8", "surrogateescape"), ok=ok)
        return output.decode("utf-8", "surrogateescape")

    def run_bytes(self, *args: str, stdin: bytes = b"", ok: tuple[int, ...] = (0,)) -> bytes:
        if args[0] in _RUN_FILTERS and "--cached" not in args:
            args = self._without_its_filters(args)
        command = ["git", "-C", str(self.top), *_OPTIONS, *args]
        try:
            if args[0] in _AT_EVERY_LOOK:
                process = self._start_directly(command, takes_input=bool(stdin))
            else:
                handle = self._start_with_gitpython(command, takes_input=bool(stdin))
                process = handle.proc
        except Exception as error:
            if isinstance(error.__cause__ or error, FileNotFoundError):
                raise GitFailed("git is not on PATH") from None
            raise GitFailed(f"git did not start: {error}") from None
        _running.add(process)
        try:
            output, errors = process.communicate(stdin or None, timeout=self.timeout)
        except subprocess.TimeoutExpired:
            kill_with_children(process)
            process.wait()
            raise GitFailed(f"git did not answer within {self.timeout:g} s") from None
        finally:
            _running.discard(process)
        if process.returncode not in ok:
            raise GitRefused(_reason(errors) or f"git exited with {process.returncode}")
        return output

    def _without_its_filters(self, args: tuple[str, ...]) -> tuple[str, ...]:
        """An unpacked archive brings its own `.git/config`, and each of its submodules another."""
        looks_into_submodules = args[0] != "blame"
        has_submodules = os.path.exists(self.top / ".gitmodules")
        if self._filters is None:
            self._filters = self._own_filters(_DEEPEST_SUBMODULE if has_submodules else 0)
            so_far = os.environ.get("GIT_CONFIG_COUNT", "")
            if self._filters:
                self._env |= filters.switching_off(self._filters, int(so_far) if so_far.isdecimal() else 0)
        if looks_into_submodules and not has_submodules:
            return (args[0], "--ignore-submodules=dirty", *args[1:])
        return args

    def _own_filters(self, depth: int) -> set[str]:
        """With those of its submodules, to this depth."""
        found = set()
        if filters.may_have_filters(self.top):
            found = filters.own_filters(self.run(*filters.LISTING, ok=(0, 1)))
        if not depth:
            return found
        for entry in self.run("ls-files", "--stage", "-z").split("\0"):
            if not entry.startswith(_SUBMODULE_MODE):
                continue
            folder = self.top / entry.partition("\t")[2]
            if not holds_git(folder):
                continue
            if depth == 1:
                raise GitFailed("its submodules are nested too deeply")
            found |= Git(folder, self.timeout)._own_filters(depth - 1)
        return found

    def _start_directly(self, command: list[str], *, takes_input: bool) -> "subprocess.Popen[bytes]":
        env = {name: value for name, value in os.environ.items() if name not in _REDIRECTS}
        env |= {"LANGUAGE": "C", "LC_ALL": "C", **self._env}
        return subprocess.Popen(
            command,
            env=env,
            stdin=subprocess.PIPE if takes_input else subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
        )

    def _start_with_gitpython(self, command: list[str], *, takes_input: bool) -> Any:
        """Hold on to the handle: dropping it kills its process."""
        return _gitpython().execute(
            command,
            as_process=True,  # GitPython's own time limit raises on Windows
            istream=subprocess.PIPE if takes_input else None,
            env=self._env,
            start_new_session=True,
        )


def _reason(errors: bytes) -> str:
    """The first fatal error or, if there is none, the first line."""
    lines = errors.decode("utf-8", "replace").splitlines()
    if not lines:
        return ""
    fatal = [line for line in lines if line.startswith(("fatal:", "error:"))]
    first = (fatal or lines)[0]
    return one_line(first.removeprefix("fatal:").removeprefix("error:"))


def _gitpython() -> Any:
    global _runner
    with _loading:
        if _runner is None:
            for name in _REDIRECTS:
                os.environ.pop(name, None)
            # On import GitPython runs `git version` with no time limit, and raises if git is missing.
            nowhere = str(Path(__file__).with_name("no-git-here"))
            probe_off = {"GIT_PYTHON_GIT_EXECUTABLE": nowhere, "GIT_PYTHON_REFRESH": "quiet"}
            os.environ.update(probe_off)
            try:
                from git.cmd import Git as Runner
            finally:
                for name in probe_off:
                    del os.environ[name]
            _runner = Runner(Path(sys.executable).anchor)
    return _runner


@atexit.register
def _leave_none_behind() -> None:
    for process in list(_running):
        kill_with_children(process)

"""Reading many repositories at once, so that a hung one holds up no other."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterable
from pathlib import Path

from mindforge_tui.base.errors import cause
from mindforge_tui.base.problem import Unreadable
from mindforge_tui.config.config import Config
from mindforge_tui.projects.discover import find_roots, repos_under
from mindforge_tui.projects.repo import Repo, read_repo

Repos = dict[Path, Repo | Unreadable]

_THREADS = 4
_MOST_THREADS = 64
# A thread that has spent this long on one repo no longer counts, and another takes its place.
_STUCK_AFTER_S = 0.4


class RepoPool:
    """Daemon threads of our own: an executor would wait for a hung git at exit."""

    def __init__(self, read: Callable[[Path], Repo | Unreadable]) -> None:
        self._read = read
        self._changed = threading.Condition()
        self._waiting: deque[Path] = deque()
        self._reading: dict[Path, float] = {}
        self._threads = 0
        self._results: Repos = {}
        self.seconds: dict[Path, float] = {}

    def ask(self, paths: Iterable[Path]) -> None:
        """Read these again. A repo that is being read must not be asked for: see `busy`."""
        with self._changed:
            self._waiting.extend(paths)
            self._add_threads()

    def read(self, paths: list[Path], seconds: float = float("inf")) -> Repos:
        """An answer for each. Those that were asked for before are not read again."""
        with self._changed:
            known = {*self._waiting, *self._reading, *self._results}
            self.ask(path for path in paths if path not in known)
        answers = self.wait(seconds)
        self.drop_waiting()
        return {path: answers.get(path, Unreadable("git did not answer in time")) for path in paths}

    def busy(self) -> set[Path]:
        with self._changed:
            return {*self._waiting, *self._reading}

    def wait(self, seconds: float = float("inf")) -> Repos:
        """The newest answers, once all are in or the time is up."""
        deadline = time.monotonic() + seconds
        with self._changed:
            while self._waiting or self._reading:
                left = deadline - time.monotonic()
                if left <= 0:
                    break
                self._add_threads()
                self._changed.wait(min(left, _STUCK_AFTER_S / 2))
            return dict(self._results)

    def drop_waiting(self) -> None:
        with self._changed:
            self._waiting.clear()

    def _add_threads(self) -> None:
        now = time.monotonic()
        stuck = [path for path, since in self._reading.items() if now - since > _STUCK_AFTER_S]
        unfinished = len(self._waiting) + len(self._reading)
        wanted = min(_THREADS + len(stuck), _MOST_THREADS, unfinished)
        while self._threads < wanted:
            self._threads += 1
            threading.Thread(target=self._work, daemon=True, name="repo").start()

    def _work(self) -> None:
        while True:
            with self._changed:
                if not self._waiting:
                    self._threads -= 1
                    self._changed.notify_all()
                    return
                path = self._waiting.popleft()
                self._reading[path] = time.monotonic()
            try:
                result = self._read(path)
            except Exception as error:  # one odd repo is that repo's "could not look", not everyone's crash
                result = Unreadable(cause(error))
            with self._changed:
                self._results[path] = result
                self.seconds[path] = time.monotonic() - self._reading.pop(path)


def read_repos(config: Config, paths: list[Path], *, seconds: float = float("inf"), remember: bool = True) -> Repos:
    return RepoPool(lambda path: read_repo(config, path, remember=remember)).read(paths, seconds)


def start_on_the_roots(config: Config, *, count_lines: bool = True) -> RepoPool:
    """So that git works while the caller imports and reads everything else."""
    roots, _ = find_roots(config)
    in_roots, _ = repos_under(roots)
    pool = RepoPool(lambda path: read_repo(config, path, count_lines=count_lines))
    pool.ask(sorted(in_roots))
    return pool

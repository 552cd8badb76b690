"""Giving every text its vectors: for `recall --index`, and for the detached job."""

import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from mindforge_tui.base.errors import Failure
from mindforge_tui.base.problem import Problem
from mindforge_tui.config.config import Config
from mindforge_tui.history.database import open_history
from mindforge_tui.memory.recall.index import with_index
from mindforge_tui.memory.recall.meaning.embedder import load
from mindforge_tui.memory.recall.meaning.fetch import fetch_model
from mindforge_tui.memory.recall.meaning.model import BadModel, Model, find_model, is_local, switch_file
from mindforge_tui.memory.recall.meaning.shelves import Shelf, files_of_other_models, kept_shelf, said_shelf
from mindforge_tui.memory.recall.meaning.vectors import DamagedVectors
from mindforge_tui.memory.recall.search import sources_in
from mindforge_tui.storage.writes import remove, write_text

_WAIT_S = 10

Progress = Callable[[int, int], None]


class Indexed(NamedTuple):
    paragraphs: int
    new: int
    problems: Sequence[Problem]


class _Counts(NamedTuple):
    paragraphs: int
    new: int


@contextmanager
def indexing_locked(config: Config, on_waiting: Callable[[], None]) -> Iterator[None]:
    """`on_waiting` may raise, so as not to wait."""
    config.state.mkdir(parents=True, exist_ok=True)
    lock = FileLock(config.state / ".mindforge-vectors.lock")
    try:
        lock.acquire(timeout=0)
    except Timeout:
        on_waiting()
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def switch_on(config: Config, say: Callable[[str], None]) -> None:
    """Fetches the model if it is missing or damaged."""
    try:
        _try_the_model(config)
    except Failure as failure:
        if is_local(config):
            raise
        if isinstance(failure, BadModel):
            say(str(failure))
        fetch_model(config, say)
        _try_the_model(config)
    write_text(config.state, switch_file(config), "While this file is here, recall searches by meaning too.\n")


def index_meaning(config: Config, folders: Sequence[Path], progress: Progress) -> Indexed:
    """Of the projects at `folders`, and of all history. It goes on from wherever it was stopped."""
    model = find_model(config)
    for path in files_of_other_models(config, model.version):
        remove(path)
    problems: list[Problem] = []
    sources, _ = sources_in(config, folders, problems)

    def embed_kept(index: sqlite3.Connection) -> _Counts:
        return _fill(lambda: kept_shelf(config, model, index), model, progress)

    kept = with_index(config, sources, embed_kept, _WAIT_S)
    said = _Counts(0, 0)
    with open_history(config) as history:
        if not history.failure:
            said = _fill(lambda: said_shelf(config, model, history), model, progress)
        problems += history.problems(config.now())
    return Indexed(kept.paragraphs + said.paragraphs, kept.new + said.new, problems)


def _fill(open_shelf: Callable[[], AbstractContextManager[Shelf]], model: Model, progress: Progress) -> _Counts:
    with suppress(DamagedVectors), open_shelf() as shelf:
        return _embed_missing(shelf, model, progress)
    with open_shelf() as shelf:
        return _embed_missing(shelf, model, progress)


def _embed_missing(shelf: Shelf, model: Model, progress: Progress) -> _Counts:
    missing = shelf.missing()
    new = 0
    if missing:
        done = count(1)
        new = shelf.embed(load(model), missing, lambda: progress(next(done), len(missing)))
    return _Counts(shelf.vectors.paragraphs(), new)


def _try_the_model(config: Config) -> None:
    load(find_model(config)).embed("a sentence")

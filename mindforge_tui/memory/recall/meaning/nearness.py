"""How near each text is to one query."""

import math
from contextlib import AbstractContextManager, suppress
from sqlite3 import Connection

from mindforge_tui.base.errors import Failure
from mindforge_tui.base.problem import Problem
from mindforge_tui.config.config import Config
from mindforge_tui.history.database import History
from mindforge_tui.memory.recall.meaning.blend import MOST_FOR_WORDS, Nearness
from mindforge_tui.memory.recall.meaning.embedder import Embedder
from mindforge_tui.memory.recall.meaning.shelves import Shelf, kept_shelf, said_shelf
from mindforge_tui.storage import cache
from mindforge_tui.system.processes import start_job
from mindforge_tui.text.text import count

# The nearest stranger is nearer the more paragraphs there are. Nine in ten stay below this line.
_FEW_PARAGRAPHS = 30
_FLOOR_FOR_FEW = 0.2
_RISE_FOR_TEN_TIMES_MORE = 0.075

_MOST_EMBEDDED_ON_THE_WAY = 16  # paragraphs
_NO_SECOND_JOB_WITHIN_S = 30


class Meaning:
    """A search by meaning. What goes wrong is added to `problems`, and leaves the ranking to the keywords."""

    def __init__(self, config: Config, embedder: Embedder, query: str, problems: list[Problem]) -> None:
        self.query = query
        self._config = config
        self._embedder = embedder
        self._vector = embedder.embed(query)
        self._problems = problems

    def of_kept(self, index: Connection) -> Nearness | None:
        return self._on(kept_shelf(self._config, self._embedder.model, index), "text")

    def of_said(self, history: History) -> Nearness | None:
        if history.failure:
            return None
        return self._on(said_shelf(self._config, self._embedder.model, history), "chat message")

    def _on(self, opening: AbstractContextManager[Shelf], noun: str) -> Nearness | None:
        try:
            with opening as shelf:
                waiting = self._catch_up(shelf)
                floor = _floor_among(shelf.vectors.paragraphs())
                by_key = shelf.vectors.near(self._vector, floor - MOST_FOR_WORDS)
        except Failure as failure:
            self._problems.append(Problem("searched by keywords only", str(failure)))
            return None
        if waiting:
            self._start_the_job()
            what = f"{count(len(waiting), noun)} can be found only by keywords until the background job is done"
            self._problems.append(Problem("still indexing by meaning", what))
        near = {row: by_key[key] for row, key in shelf.keys.items() if key in by_key}
        unseen_keys = {shelf.keys[row] for row in waiting}
        unseen = {row for row, key in shelf.keys.items() if key in unseen_keys}
        return Nearness(near, unseen, floor)

    def _catch_up(self, shelf: Shelf) -> list[int]:
        """The model is loaded anyway, so a few new paragraphs are embedded now. Returns the rows that must wait."""
        missing = shelf.missing()
        if len(missing) > _MOST_EMBEDDED_ON_THE_WAY:
            return missing
        if sum(len(shelf.paragraphs(row)) for row in missing) > _MOST_EMBEDDED_ON_THE_WAY:
            return missing
        shelf.embed(self._embedder, missing)
        return []

    def _start_the_job(self) -> None:
        """Not for each letter that is typed in the Memory tab."""
        config = self._config
        stamp = cache.file_for(config.state, "meaning-job")
        last = cache.load(stamp)
        if isinstance(last, float) and 0 <= config.now() - last < _NO_SECOND_JOB_WITHIN_S:
            return
        cache.save(stamp, config.now())
        with suppress(OSError):
            start_job("meaning", config.env, config.home)


def _floor_among(paragraphs: int) -> float:
    return _FLOOR_FOR_FEW + _RISE_FOR_TEN_TIMES_MORE * math.log10(max(paragraphs / _FEW_PARAGRAPHS, 1))

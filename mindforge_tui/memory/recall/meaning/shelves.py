"""The two sets of texts that have vectors: what was kept, and what was said. Each has a file of its own."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from mindforge_tui.config.config import Config
from mindforge_tui.history.database import History
from mindforge_tui.history.derived import derived_file
from mindforge_tui.history.keys import key_of
from mindforge_tui.history.said import keys_and_numbers, said_with_numbers
from mindforge_tui.memory.recall.meaning.embedder import Embedder
from mindforge_tui.memory.recall.meaning.model import Model
from mindforge_tui.memory.recall.meaning.paragraphs import kept_paragraphs, said_paragraphs
from mindforge_tui.memory.recall.meaning.vectors import Vectors, open_vectors

_NAME = "vectors-1"  # a new number for each change to the table or to the cutting into paragraphs
_TEXTS_AT_ONCE = 64


class Shelf(NamedTuple):
    vectors: Vectors
    keys: dict[int, int]  # of each row's text. Of two rows, the later has the higher number
    paragraphs: Callable[[int], list[str]]  # of a row

    def missing(self) -> list[int]:
        """The rows that have no vectors yet, the newest first. The vectors of texts that have gone are dropped."""
        stored = self.vectors.stored()
        rows = {key: row for row, key in self.keys.items()}
        self.vectors.drop(stored - rows.keys())
        return sorted((rows[key] for key in rows.keys() - stored), reverse=True)

    def embed(self, embedder: Embedder, rows: list[int], on_text: Callable[[], None] = lambda: None) -> int:
        """Returns how many paragraphs that was."""
        embedded = 0
        for start in range(0, len(rows), _TEXTS_AT_ONCE):
            texts = {}
            for row in rows[start : start + _TEXTS_AT_ONCE]:
                texts[self.keys[row]] = list(map(embedder.embed, self.paragraphs(row)))
                on_text()
            self.vectors.add(texts)
            embedded += sum(map(len, texts.values()))
        return embedded


@contextmanager
def kept_shelf(config: Config, model: Model, index: sqlite3.Connection) -> Iterator[Shelf]:
    """Its rows are those of the keyword index. A text's key comes from its words, so moving it costs nothing."""
    with open_vectors(_kept_file(config, model.version)) as vectors:
        texts = {rowid: (title, text) for rowid, title, text in index.execute("SELECT rowid, title, text FROM docs")}
        keys = {rowid: key_of(*text) for rowid, text in texts.items()}
        yield Shelf(vectors, keys, lambda rowid: kept_paragraphs(*texts[rowid]))


@contextmanager
def said_shelf(config: Config, model: Model, history: History) -> Iterator[Shelf]:
    """Its rows are the history's. A row's number alone would name another text in a history that was begun anew."""

    def paragraphs(number: int) -> list[str]:
        return [each for said in said_with_numbers(history, [number]) for each in said_paragraphs(said.text)]

    with open_vectors(_said_file(config, model.version)) as vectors:
        yield Shelf(vectors, {number: key ^ number for key, number in keys_and_numbers(history)}, paragraphs)


def files_of_other_models(config: Config, version: str) -> Iterable[Path]:
    every_file = _kept_file(config, version).parent.glob("*-vectors-*")
    return [path for path in every_file if f"{_NAME}-{version}" not in path.name]


def _kept_file(config: Config, version: str) -> Path:
    """`history forget` deletes every `recall-*`, for the corrections in them."""
    return config.state / "mindforge-cache" / f"recall-{_NAME}-{version}.db"


def _said_file(config: Config, version: str) -> Path:
    return derived_file(config, f"{_NAME}-{version}.db")

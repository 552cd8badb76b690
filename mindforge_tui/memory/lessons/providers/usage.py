"""The calls that were made to a model."""

from typing import NamedTuple

from mindforge_tui.config.config import Config
from mindforge_tui.storage.journal import Journal
from mindforge_tui.system import clock


class Usage(NamedTuple):
    calls: int  # today
    tokens_in: int
    tokens_out: int
    last: float | None
    trouble: str  # of the last call
    not_before: float


def read_usage(config: Config, journal: Journal) -> Usage:
    midnight = clock.parse(clock.day(config.now()))
    ((calls, read, written),) = journal.rows(
        "SELECT count(*), total(tokens_in), total(tokens_out) FROM calls WHERE at >= ?", midnight
    )
    sql = "SELECT at, trouble, not_before FROM calls WHERE provider = ? ORDER BY rowid DESC LIMIT 1"
    return Usage(
        calls, int(read), int(written), *next(iter(journal.rows(sql, config.settings.provider)), (None, "", 0))
    )


def begin_call(config: Config, journal: Journal) -> None:
    """Counted before it is made, so that one that is killed counts too."""
    journal.write(
        "INSERT INTO calls VALUES (?, ?, 'it did not finish', 0, 0, 0)", config.now(), config.settings.provider
    )


def end_call(journal: Journal, trouble: str, not_before: float = 0, tokens: tuple[int, int] | None = None) -> None:
    counts = "tokens_in = coalesce(?, tokens_in), tokens_out = coalesce(?, tokens_out)"
    sql = f"UPDATE calls SET trouble = ?, not_before = ?, {counts} WHERE rowid = (SELECT max(rowid) FROM calls)"
    journal.write(sql, trouble, not_before, *(tokens or (None, None)))

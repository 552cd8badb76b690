"""The calls that were made to a model. Owns the table `calls`."""

from typing import NamedTuple

from mindforge_tui.config.config import Config
from mindforge_tui.storage.journal import Journal
from mindforge_tui.system import clock

_KEPT_FOR = 30 * clock.DAY
_LAST_CALL = "rowid = (SELECT max(rowid) FROM calls)"


class Usage(NamedTuple):
    """The fields are keys of `status --json`."""

    calls: int  # today
    tokens_in: int
    tokens_out: int
    last: float | None = None
    trouble: str = ""  # why the last call failed
    not_before: float = 0


def read_usage(config: Config, journal: Journal) -> Usage:
    midnight = clock.parse(clock.day(config.now()))
    totals = "SELECT count(*), total(tokens_in), total(tokens_out) FROM calls WHERE at >= ?"
    ((calls, tokens_in, tokens_out),) = journal.rows(totals, midnight)
    today = Usage(calls, int(tokens_in), int(tokens_out))
    newest = "SELECT at, trouble, not_before FROM calls WHERE provider = ? ORDER BY rowid DESC LIMIT 1"
    rows = journal.rows(newest, config.settings.provider)
    if not rows:
        return today
    at, why_failed, not_before = rows[0]
    return today._replace(last=at, trouble=why_failed, not_before=not_before)


def begin_call(config: Config, journal: Journal) -> None:
    """Counted before it is made, so that one that is killed counts too."""
    sql = "INSERT INTO calls VALUES (?, ?, 'it did not finish', 0, 0, 0)"
    journal.write(sql, config.now(), config.settings.provider)


def end_call(journal: Journal, tokens_in: int, tokens_out: int) -> None:
    sql = f"UPDATE calls SET trouble = '', not_before = 0, tokens_in = ?, tokens_out = ? WHERE {_LAST_CALL}"
    journal.write(sql, tokens_in, tokens_out)


def fail_call(journal: Journal, why: str, not_before: float = 0) -> None:
    """Also for a call that has ended, if its answer is of no use. Its tokens stay counted."""
    journal.write(f"UPDATE calls SET trouble = ?, not_before = ? WHERE {_LAST_CALL}", why, not_before)


def has_old_calls(config: Config, journal: Journal) -> bool:
    return bool(journal.rows("SELECT 1 FROM calls WHERE at < ? LIMIT 1", config.now() - _KEPT_FOR))


def prune_calls(config: Config, journal: Journal) -> None:
    journal.write("DELETE FROM calls WHERE at < ?", config.now() - _KEPT_FOR)

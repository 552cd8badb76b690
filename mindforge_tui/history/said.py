"""The history's table `said`: what the person typed, and each turn's closing reply."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mindforge_tui.history.adding import NUMBER_OF, Kind, Origin
from mindforge_tui.history.database import History
from mindforge_tui.storage.database import IN_LIST, Statement, as_list

_BATCH = 2000
_COLUMNS = "number, session, at, kind, pushback, text"


class Said(NamedTuple):
    number: int  # a row that is written later has a higher one
    session: int  # a `PastSession.number`
    at: float
    kind: Kind
    pushback: bool
    text: str


def said_in(history: History, session: int) -> list[Said]:
    """In its order."""
    sql = f"SELECT {_COLUMNS} FROM said WHERE session = ? ORDER BY at, number"
    return [Said(*row) for row in history.rows(sql, session)]


def last_said(history: History, session: int, most: int) -> list[Said]:
    """The newest first."""
    sql = f"SELECT {_COLUMNS} FROM said WHERE session = ? ORDER BY at DESC, number DESC LIMIT ?"
    return [Said(*row) for row in history.rows(sql, session, most)]


def said_since(history: History, number: int = 0) -> Iterator[Said]:
    """Every row after this one, of all sessions, a few at a time."""
    sql = f"SELECT {_COLUMNS} FROM said WHERE number > ? ORDER BY number LIMIT {_BATCH}"
    while rows := history.rows(sql, number):
        yield from (Said(*row) for row in rows)
        number = rows[-1][0]


def said_with_numbers(history: History, numbers: Iterable[int]) -> list[Said]:
    sql = f"SELECT {_COLUMNS} FROM said WHERE number {IN_LIST}"
    return [Said(*row) for row in history.rows(sql, as_list(numbers))]


def places_of(history: History, numbers: Iterable[int]) -> list[tuple[int, int, Kind]]:
    """Of those that are still there: each one's number, session and kind."""
    sql = f"SELECT number, session, kind FROM said WHERE number {IN_LIST}"
    return history.rows(sql, as_list(numbers))


def keys_and_numbers(history: History) -> list[tuple[int, int]]:
    return history.rows("SELECT key, number FROM said")


def landmarks(history: History, until: int) -> str:
    """Stays the same for this number as rows come and go, and differs in a history that was begun anew."""
    lasting = f"FROM said WHERE number <= ?1 AND origin = {Origin.TRANSCRIPT} AND kind != 'reply'"
    first = history.rows("SELECT number, key FROM said WHERE number <= ? ORDER BY number LIMIT 1", until)
    last = history.rows(f"SELECT number, key {lasting} ORDER BY number DESC LIMIT 1", until)
    return repr([*first, *last])


def pushback_marks(history: History) -> list[tuple[int, float, bool]]:
    """For every prompt: its session, its time, and whether it pushed back."""
    return history.rows("SELECT session, at, pushback FROM said WHERE kind != 'reply'")


def prompt_keys(history: History, session: int) -> list[int]:
    return [key for (key,) in history.rows("SELECT key FROM said WHERE session = ? AND kind != 'reply'", session)]


def has_prompts(history: History, session: str, before: float) -> bool:
    sql = f"SELECT 1 FROM said WHERE session = {NUMBER_OF} AND at < ? AND kind != 'reply' AND origin != ? LIMIT 1"
    return bool(history.rows(sql, session, before, Origin.HOOK))


def erasing_said(session: int) -> Statement:
    return "DELETE FROM said WHERE session = ?", (session,)

"""The urgent things that the person has been told of, so that none is said twice."""

import zlib
from collections.abc import Callable
from typing import NamedTuple

from mindforge_tui.projects.commits import Commit
from mindforge_tui.storage.journal import Journal
from mindforge_tui.system import clock

WORKING_DAY = 12 * clock.HOUR

# By then the hook that claimed it has answered, or never will.
_CLAIM_LASTS_S = 6


class Urgent(NamedTuple):
    key: str
    text: str
    since: float = 0  # a finding that was mended and has come back begins anew
    first_commit: Commit | None = None  # of unpushed work
    file: str = ""  # of a problem, which has no age

    @property
    def sign(self) -> int:
        """Tells new unpushed work from the same work rebased."""
        if self.first_commit is None:
            return 0
        return zlib.crc32(self.first_commit.subject.encode("utf-8", "replace"))


class _Told(NamedTuple):
    at: float
    sign: int
    was_sent: bool


def claim_untold(journal: Journal, things: list[Urgent], now: float) -> list[Urgent]:
    """Those that this session is to tell. One that starts beside it gets none of them."""
    if not things:
        return []
    with journal.together():
        told = {key: _Told(*columns) for key, *columns in journal.rows("SELECT key, at, sign, sent FROM notices")}
        by_key = {thing.key: thing for thing in things if _is_news(thing, told.get(thing.key), now)}
        sql = "INSERT OR REPLACE INTO notices VALUES (?, ?, ?, ?, 0)"
        journal.write_all([(sql, (thing.key, thing.file, thing.sign, now)) for thing in by_key.values()])
    return list(by_key.values())


def _is_news(thing: Urgent, told: _Told | None, now: float) -> bool:
    if told is None:
        return True
    if not told.was_sent:
        return abs(now - told.at) >= _CLAIM_LASTS_S
    if now - told.at < WORKING_DAY:
        return False
    came_back = thing.since > told.at
    if thing.first_commit is None:
        return came_back
    # With another sign, it was pushed while we were not looking.
    return thing.first_commit.time > told.at and (came_back or thing.sign != told.sign)


def was_sent(journal: Journal, thing: Urgent) -> bool | None:
    """None if it has never been due."""
    rows = journal.rows("SELECT sent FROM notices WHERE key = ?", thing.key)
    if not rows:
        return None
    return bool(rows[0][0])


def mark_sent(journal: Journal, things: list[Urgent]) -> None:
    journal.write_all([("UPDATE notices SET sent = 1 WHERE key = ?", (thing.key,)) for thing in things])


def forget_mended_problems(
    journal: Journal, standing: list[Urgent], changed_since: Callable[[str, float], bool]
) -> None:
    """So that one is told again if it comes back. Its file must have changed: not every file is read each time."""
    keys = {thing.key for thing in standing}
    rows = journal.rows("SELECT key, file, at FROM notices WHERE file != ''")
    mended = [key for key, file, at in rows if key not in keys and changed_since(file, at)]
    journal.write_all([("DELETE FROM notices WHERE key = ?", (key,)) for key in mended])

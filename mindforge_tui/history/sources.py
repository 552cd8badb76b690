"""The history's table `sources`: how far each transcript has been read. It holds no path, and no id."""

from typing import NamedTuple

from mindforge_tui.history.database import History
from mindforge_tui.storage.database import Statement


class Read(NamedTuple):
    assistant: str
    stamp: str = ""
    bookmark: str = ""
    session: int = 0  # the key of its session's id, also where nothing of that session may be kept
    problem: str = ""


def sources_read(history: History) -> dict[int, Read]:
    """By the key of each one's name."""
    return {key: Read(*fields) for key, *fields in history.rows("SELECT * FROM sources")}


def unreadable_sources(history: History) -> list[tuple[str, str, int]]:
    """Each assistant and problem, with how many transcripts have it."""
    return history.rows("SELECT assistant, problem, count(*) FROM sources WHERE problem != '' GROUP BY 1, 2")


def noting_read(key: int, read: Read) -> Statement:
    return "INSERT OR REPLACE INTO sources VALUES (?, ?, ?, ?, ?, ?)", (key, *read)


def clearing_problem(key: int) -> Statement:
    """Of a transcript that is gone. Its row stays, so that a log does not bring back what was left out."""
    return "UPDATE sources SET problem = '' WHERE key = ?", (key,)

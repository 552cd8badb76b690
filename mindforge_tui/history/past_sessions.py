"""The history's table `past_sessions`: one row for each session, whichever way we heard of it."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from mindforge_tui.config.config import Config
from mindforge_tui.history.database import History, kept_since
from mindforge_tui.projects.renames import names_of
from mindforge_tui.storage.database import Statement

_NO_LIMIT = -1


class PastSession(NamedTuple):
    """Its fields are the table's columns."""

    number: int
    id: str  # the client's
    assistant: str
    project: str  # the main repository's folder; outside one, the folder itself; empty if the client did not say
    folder: str
    branch: str
    started: float
    ended: float
    title: str  # without regard to a wrap: see `wraps.with_wraps`
    title_rank: int
    unattended: bool
    has_transcript: bool  # or else we have only its prompts
    prompts: int
    edits: int
    commands: int


def past_sessions(
    config: Config, history: History, project: Path | None = None, newest: int = _NO_LIMIT
) -> list[PastSession]:
    """The newest first. With no project, every one's."""
    where = "ended >= ?"
    folders = names_of(config, project) if project else []
    if folders:
        where += f" AND project IN ({', '.join('?' * len(folders))})"
    sql = f"SELECT * FROM past_sessions WHERE {where} ORDER BY ended DESC, number DESC LIMIT ?"
    return [PastSession(*row) for row in history.rows(sql, kept_since(config), *folders, newest)]


def latest_sessions(
    config: Config, history: History, project: Path | None, most: int, *, branch: str, since: float, unattended: bool
) -> list[PastSession]:
    """The newest first, of those in which something was asked or done. An empty branch stands for every one."""
    where = "ended >= ? AND unattended = ? AND prompts + edits + commands > 0 AND ? IN ('', branch)"
    values = (max(since, kept_since(config)), unattended, branch)
    if project is None:
        rows = history.rows(f"SELECT * FROM past_sessions WHERE {where} ORDER BY ended DESC LIMIT ?", *values, most)
        return [PastSession(*row) for row in rows]
    # A query for each name, so that the index gives the order and SQLite stops early.
    sql = f"SELECT * FROM past_sessions WHERE project = ? AND {where} ORDER BY ended DESC, number DESC LIMIT ?"
    rows = [row for name in names_of(config, project) for row in history.rows(sql, name, *values, most)]
    return sorted((PastSession(*row) for row in rows), key=lambda session: -session.ended)


def sessions_with_ids(config: Config, history: History, ids: Sequence[str]) -> list[PastSession]:
    sql = f"SELECT * FROM past_sessions WHERE ended >= ? AND id IN ({', '.join('?' * len(ids))})"
    return [PastSession(*row) for row in history.rows(sql, kept_since(config), *ids)]


def every_session(history: History) -> list[PastSession]:
    """Expired ones too."""
    return [PastSession(*row) for row in history.rows("SELECT * FROM past_sessions")]


def count_sessions(history: History) -> int:
    ((number,),) = history.rows("SELECT count(*) FROM past_sessions")
    return int(number)


def expired_sessions(config: Config, history: History) -> list[PastSession]:
    rows = history.rows("SELECT * FROM past_sessions WHERE ended < ?", kept_since(config))
    return [PastSession(*row) for row in rows]


def past_projects(config: Config, history: History) -> dict[str, float]:
    """Each project's folder, and when a person last worked there."""
    sql = "SELECT project, max(ended) FROM past_sessions WHERE ended >= ? AND project != '' AND NOT unattended"
    return dict(history.rows(f"{sql} GROUP BY project", kept_since(config)))


def last_of_each_project(config: Config, history: History) -> list[PastSession]:
    """A person's last session in each. It hops through the index, so it costs by the project and not by the session."""
    sql = """WITH RECURSIVE folders (name) AS (
            SELECT min(project) FROM past_sessions WHERE project > ''
            UNION ALL
            SELECT (SELECT min(project) FROM past_sessions WHERE project > name) FROM folders WHERE name IS NOT NULL)
        SELECT past_sessions.* FROM folders JOIN past_sessions ON number = (
            SELECT number FROM past_sessions WHERE project = name AND ended >= ? AND NOT unattended AND prompts > 0
            ORDER BY ended DESC LIMIT 1)"""
    return [PastSession(*row) for row in history.rows(sql, kept_since(config))]


def last_change(config: Config, history: History) -> list[tuple[object, ...]]:
    """Differs after anything has been added, erased or has expired."""
    counted = history.rows("SELECT count(*) FROM past_sessions WHERE ended >= ?", kept_since(config))
    return counted + history.rows("SELECT name, seq FROM sqlite_sequence ORDER BY name")


def projects_by_folder(history: History) -> dict[str, str]:
    return dict(history.rows("SELECT DISTINCT folder, project FROM past_sessions WHERE folder != project"))


def is_within_a_transcript(history: History, project: str, at: float) -> bool:
    sql = "SELECT 1 FROM past_sessions WHERE project = ? AND ended >= ? - 60 AND started <= ? + 60 AND has_transcript"
    return bool(history.rows(f"{sql} LIMIT 1", project, at, at))


def erasing_session(number: int) -> Statement:
    return "DELETE FROM past_sessions WHERE number = ?", (number,)

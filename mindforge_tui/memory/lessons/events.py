"""What the tools did: commands with their outcome, and the paths that were edited. Owns the table `events`."""

from collections.abc import Sequence
from typing import NamedTuple

from mindforge_tui.config.config import Config
from mindforge_tui.storage.database import IN_LIST, Statement, as_list, set_moved_folder
from mindforge_tui.storage.journal import Journal
from mindforge_tui.system.clock import DAY
from mindforge_tui.text.text import count, some

# How far an event has been mined.
UNMINED = 0
FOR_THE_MODEL = 1
MINED = 2

_NO_LIMIT = -1
_MOST_FOR_FAILURES = 2000
# Written out, so that SQLite uses the partial index that has the same condition.
_NOT_FULLY_MINED = f"mined < {MINED}"
_IN_PROJECT = "project = coalesce(?, project)"  # None stands for every project


class ToolEvent(NamedTuple):
    id: int
    at: float
    session: str
    project: str
    kind: str  # command or edit
    text: str  # the command or the path
    outcome: str  # ok, failed or unknown
    error: str = ""
    signature: str = ""  # the error, as it would read another time
    mined: int = UNMINED

    @property
    def failed(self) -> bool:
        return self.outcome == "failed"

    @property
    def said(self) -> str:
        """The event in one line."""
        if self.kind == "edit":
            return f"edited {self.text}"
        if not self.error:
            return f"$ {self.text} -> {self.outcome}"
        error = self.error.replace("\n", " / ")
        return f"$ {self.text} -> {self.outcome}: {error}"


def summary_of(events: list[ToolEvent]) -> str:
    files = list(dict.fromkeys(event.text for event in events if event.kind == "edit"))
    commands = [event for event in events if event.kind == "command"]
    failed = [event for event in commands if event.failed]
    parts = []
    if files:
        parts.append(f"{count(len(files), 'file')} edited ({some(files)})")
    if commands:
        parts.append(count(len(commands), "command"))
    if failed:
        parts.append(f"{len(failed)} failed")
    return ", ".join(parts)


def save_events(journal: Journal, events: list[ToolEvent]) -> None:
    """The journal gives each its id."""
    sql = (
        "INSERT INTO events (at, session, project, kind, text, outcome, error, signature, mined)"
        " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)"
    )
    statements: list[Statement] = []
    for event in events:
        place = (event.at, event.session, event.project)
        what = (event.kind, event.text, event.outcome, event.error, event.signature)
        statements.append((sql, (*place, *what, event.mined)))
    journal.write_all(statements)


def mark_events(journal: Journal, events: Sequence[ToolEvent], mined: int) -> None:
    journal.write_all([("UPDATE events SET mined = ? WHERE id = ?", (mined, event.id)) for event in events])


def kept_since(config: Config) -> float:
    """What was captured or proposed before this time has expired."""
    return config.now() - config.settings.capture_days * DAY


def _read(config: Config, journal: Journal, where: str, *values: object, newest: int = _NO_LIMIT) -> list[ToolEvent]:
    """Oldest first. One that has expired is not there, whether or not it has been pruned yet."""
    sql = f"SELECT * FROM events WHERE {where} AND at >= ? ORDER BY id DESC LIMIT ?"
    rows = journal.rows(sql, *values, kept_since(config), newest)
    return [ToolEvent(*row) for row in reversed(rows)]


def of_session(config: Config, journal: Journal, session: str) -> list[ToolEvent]:
    return _read(config, journal, "session = ?", session)


def of_project(
    config: Config, journal: Journal, project: str | None, newest: int = _MOST_FOR_FAILURES
) -> list[ToolEvent]:
    return _read(config, journal, _IN_PROJECT, project, newest=newest)


def with_words(config: Config, journal: Journal, project: str | None, words: list[str], newest: int) -> list[ToolEvent]:
    """Those whose text or error has every one of these lower-case words."""
    conditions = [_IN_PROJECT] + ["instr(lower(text || ' ' || error), ?)"] * len(words)
    return _read(config, journal, " AND ".join(conditions), project, *words, newest=newest)


def with_ids(config: Config, journal: Journal, ids: list[int], until: float) -> list[ToolEvent]:
    places = ", ".join("?" * len(ids))
    return _read(config, journal, f"id IN ({places}) AND at <= ?", *ids, until)


def with_same_error(config: Config, journal: Journal, failure: ToolEvent) -> list[ToolEvent]:
    """The earlier failures with this one's signature, in the project's other sessions."""
    where = "signature != '' AND project = ? AND signature = ? AND session != ? AND id < ?"
    return _read(config, journal, where, failure.project, failure.signature, failure.session, failure.id)


def unmined_events(config: Config, journal: Journal) -> list[ToolEvent]:
    """Those that wait for the built-in miner or for the model."""
    return _read(config, journal, _NOT_FULLY_MINED)


def has_unmined_events(journal: Journal) -> bool:
    return bool(journal.rows(f"SELECT 1 FROM events WHERE {_NOT_FULLY_MINED} LIMIT 1"))


def is_kept(journal: Journal, event: ToolEvent) -> bool:
    return bool(journal.rows("SELECT 1 FROM events WHERE id = ?", event.id))


def count_events(journal: Journal, mined_below: int) -> tuple[int, int]:
    """How many there are, and how many of them are not mined that far."""
    ((total, unmined),) = journal.rows("SELECT count(*), total(mined < ?) FROM events", mined_below)
    return total, int(unmined)


def sessions_with_events(journal: Journal) -> list[str]:
    return [session for (session,) in journal.rows("SELECT DISTINCT session FROM events")]


def known_projects(journal: Journal) -> list[str]:
    """The folder of each project that has events or was worked in."""
    return [path for (path,) in journal.rows("SELECT project FROM events UNION SELECT path FROM projects")]


def count_events_of(journal: Journal, column: str, value: str) -> int:
    """`column` is project or session."""
    ((number,),) = journal.rows(f"SELECT count(*) FROM events WHERE {column} = ?", value)
    return int(number)


def sessions_in(journal: Journal, project: str) -> list[str]:
    return [session for (session,) in journal.rows("SELECT DISTINCT session FROM events WHERE project = ?", project)]


def erasing_events_of(column: str, values: list[str]) -> Statement:
    """For `Journal.erase`. `column` is project or session."""
    return f"DELETE FROM events WHERE {column} {IN_LIST}", (as_list(values),)


def has_old_events(config: Config, journal: Journal) -> bool:
    return bool(journal.rows("SELECT 1 FROM events WHERE at < ? LIMIT 1", kept_since(config)))


def prune_events(config: Config, journal: Journal) -> None:
    journal.write("DELETE FROM events WHERE at < ?", kept_since(config))


def moving_events(old: str, new: str) -> Statement:
    """For a project whose folder was renamed."""
    return f"UPDATE OR IGNORE events {set_moved_folder('project')}", (old, new)

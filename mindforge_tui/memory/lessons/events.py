"""What the tools did: commands with their outcome, and the paths that were edited."""

from typing import NamedTuple

from mindforge_tui.config.config import Config
from mindforge_tui.storage.journal import Journal
from mindforge_tui.system.clock import DAY
from mindforge_tui.text.text import count, some

# How far an event has been mined.
UNMINED, FOR_THE_MODEL, MINED = 0, 1, 2
_MOST_FOR_FAILURES = 2000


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
        if self.kind == "edit":
            return f"edited {self.text}"
        error = ": " + self.error.replace("\n", " / ") if self.error else ""
        return f"$ {self.text} -> {self.outcome}{error}"


def read_events(config: Config, journal: Journal, where: str, *values: object, newest: int = -1) -> list[ToolEvent]:
    """Oldest first. One that has expired is not there, whether or not it has been pruned yet."""
    since = config.now() - config.settings.capture_days * DAY
    rows = journal.rows(
        f"SELECT * FROM events WHERE {where} AND at >= ? ORDER BY id DESC LIMIT ?", *values, since, newest
    )
    return list(map(ToolEvent._make, reversed(rows)))


def of_session(config: Config, journal: Journal, session: str) -> list[ToolEvent]:
    return read_events(config, journal, "session = ?", session)


def of_project(
    config: Config, journal: Journal, project: str | None, newest: int = _MOST_FOR_FAILURES
) -> list[ToolEvent]:
    return read_events(config, journal, "project = coalesce(?, project)", project, newest=newest)


def summary_of(events: list[ToolEvent]) -> str:
    files = list(dict.fromkeys(event.text for event in events if event.kind == "edit"))
    commands, failed = sum(event.kind == "command" for event in events), sum(event.failed for event in events)
    edited = f"{count(len(files), 'file')} edited" + (f" ({some(files)})" if files else "")
    ran = count(commands, "command") + (f", {failed} failed" if failed else "")
    return ", ".join([*[edited] * bool(files), *[ran] * bool(commands)])

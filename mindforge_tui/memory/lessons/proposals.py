"""The lessons that the miners proposed, and the events that each cites. Owns the tables `proposals` and `citations`."""

from typing import NamedTuple

from mindforge_tui.config.config import Config
from mindforge_tui.memory.lessons.events import kept_since
from mindforge_tui.storage.database import IN_LIST, Statement, as_list, set_moved_folder
from mindforge_tui.storage.journal import Journal

_DELETE_LOOSE_CITATIONS: Statement = ("DELETE FROM citations WHERE lesson NOT IN (SELECT id FROM proposals)", ())


class Proposal(NamedTuple):
    """A row of `proposals`."""

    id: str
    project: str
    text: str
    signature: str
    miner: str
    at: float  # when it was last seen
    times: int


def read_proposals(journal: Journal) -> list[Proposal]:
    return [Proposal(*row) for row in journal.rows("SELECT * FROM proposals")]


def read_citations(journal: Journal) -> dict[str, list[str]]:
    """By the lesson's id, in the order in which they were cited."""
    citations: dict[str, list[str]] = {}
    for lesson, event in journal.rows("SELECT lesson, event FROM citations ORDER BY rowid"):
        citations.setdefault(lesson, []).append(event)
    return citations


def last_seen(journal: Journal, id: str) -> float:
    """Zero when there is no such proposal."""
    ((at,),) = journal.rows("SELECT total(at) FROM proposals WHERE id = ?", id)
    return float(at)


def save_proposal(journal: Journal, proposal: Proposal, newly_cited: list[str]) -> None:
    statements: list[Statement] = [("INSERT OR REPLACE INTO proposals VALUES (?, ?, ?, ?, ?, ?, ?)", proposal)]
    for event in newly_cited:
        statements.append(("INSERT OR IGNORE INTO citations VALUES (?, ?)", (proposal.id, event)))
    journal.write_all(statements)


def erasing_proposals_of(column: str, values: list[str]) -> list[Statement]:
    """For `Journal.erase`, before the events go: those that cite the events of a project or a session."""
    events = f"SELECT CAST(id AS TEXT) FROM events WHERE {column} {IN_LIST}"
    condition = f"id IN (SELECT lesson FROM citations WHERE event IN ({events}))"
    if column == "project":
        condition += f" OR project {IN_LIST}"
    return [(f"DELETE FROM proposals WHERE {condition}", (as_list(values),)), _DELETE_LOOSE_CITATIONS]


def has_old_proposals(config: Config, journal: Journal) -> bool:
    return bool(journal.rows("SELECT 1 FROM proposals WHERE at < ? LIMIT 1", kept_since(config)))


def prune_proposals(config: Config, journal: Journal) -> None:
    """Their citations go too."""
    journal.write_all([("DELETE FROM proposals WHERE at < ?", (kept_since(config),)), _DELETE_LOOSE_CITATIONS])


def moving_proposals(old: str, new: str) -> Statement:
    """For a project whose folder was renamed."""
    return f"UPDATE OR IGNORE proposals {set_moved_folder('project')}", (old, new)

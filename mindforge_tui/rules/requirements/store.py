"""The journal's `requirements` table: each session's progress, which holds patterns and the last edited path."""

import json
from typing import Any

from mindforge_tui.storage.database import Statement
from mindforge_tui.storage.journal import Journal


def saved_progress(journal: Journal, session: str) -> dict[str, Any]:
    rows = journal.rows("SELECT progress FROM requirements WHERE session = ?", session)
    try:
        return dict(json.loads(rows[0][0])) if rows else {}
    except (ValueError, TypeError):
        return {}


def followed_rules(journal: Journal, session: str) -> list[tuple[str, str]]:
    """Each rule's file, with a working tree in which the session has progress on it."""
    return [(file, tree) for file, tree, _ in saved_progress(journal, session).get("standings", [])]


def save_progress(journal: Journal, session: str, progress: dict[str, Any]) -> None:
    journal.write("INSERT OR REPLACE INTO requirements VALUES (?, ?)", session, json.dumps(progress))


def note_start_seen(journal: Journal, session: str) -> None:
    journal.write("INSERT OR IGNORE INTO requirements VALUES (?, ?)", session, json.dumps({"saw_start": True}))


def forgetting_progress(session: str) -> Statement:
    return "DELETE FROM requirements WHERE session = ?", (session,)


def prune_progress(journal: Journal) -> None:
    """Of the sessions that have been pruned."""
    journal.write("DELETE FROM requirements WHERE session NOT IN (SELECT id FROM sessions)")

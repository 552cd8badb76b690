"""What an open session is doing now. Every hook writes this, so it stays small.

This module owns the journal's tables `activity`, `worked_in` and `hook_runs`.
"""

from typing import NamedTuple

from mindforge_tui.assistants.event import Event, State
from mindforge_tui.privacy.secrets import redact
from mindforge_tui.storage.database import IN_LIST, Statement, as_list, set_moved_folder
from mindforge_tui.storage.journal import Journal
from mindforge_tui.text.text import one_line

_LONGEST_QUESTION = 200


class Activity(NamedTuple):
    """Its fields are the columns of the table `activity`."""

    state: State = ""  # empty under the bash tool's entries, which hear only of starts and ends
    since: float = 0.0
    asks: str = ""  # what it waits for the person to answer
    asker: str = ""  # the subagent that waits, if it is one
    prompts: int = 0
    compactions: int = 0


_COLUMNS = ", ".join(Activity._fields)


def read_activity(journal: Journal, session: str) -> Activity:
    rows = journal.rows(f"SELECT {_COLUMNS} FROM activity WHERE session = ?", session)
    return Activity(*rows[0]) if rows else Activity()


def waiting_sessions(journal: Journal) -> list[str]:
    """The longest wait first. Some may have ended since."""
    return [
        session for (session,) in journal.rows("SELECT session FROM activity WHERE state = 'waiting' ORDER BY since")
    ]


def note_event(journal: Journal, session: str, event: Event, now: float) -> Activity:
    """Call it inside `journal.together()`: a session's hooks run in parallel."""
    before = read_activity(journal, session)
    after = _with_event_counted(before, event)
    if _changes_state(before, event):
        question = one_line(redact(event.waiting_for[:2000]))[:_LONGEST_QUESTION]
        after = after._replace(state=event.state, since=now, asks=question, asker=event.agent)
    if after != before:
        sql = f"INSERT OR REPLACE INTO activity (session, {_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?)"
        journal.write(sql, session, *after)
    return after


def _with_event_counted(activity: Activity, event: Event) -> Activity:
    if event.agent:  # a subagent's prompts and compactions are not the session's
        return activity
    if event.kind == "prompt":
        activity = activity._replace(prompts=activity.prompts + 1)
    if event.kind == "compacted" or event.source == "compact":
        activity = activity._replace(compactions=activity.compactions + 1)
    return activity


def _changes_state(activity: Activity, event: Event) -> bool:
    if not event.state or event.state == activity.state:
        return False
    if activity.state == "waiting" and event.kind in ("before_tool", "after_tool"):
        # One agent's tool calls go on while another waits for the person.
        return event.agent == activity.asker
    return True


def note_hook_ran(journal: Journal, event: Event, now: float) -> None:
    # Once a minute is exact enough, and spares most tool calls a write.
    if not journal.rows("SELECT 1 FROM hook_runs WHERE assistant = ? AND abs(at - ?) < 60", event.assistant, now):
        journal.write("INSERT OR REPLACE INTO hook_runs VALUES (?, ?)", event.assistant, now)


def last_hook_runs(journal: Journal) -> dict[str, float]:
    return dict(journal.rows("SELECT assistant, at FROM hook_runs"))


def note_worked_in(journal: Journal, session: str, trees: set[str]) -> None:
    new_trees = trees - worked_in(journal, session)
    journal.write_all([("INSERT OR IGNORE INTO worked_in VALUES (?, ?)", (session, tree)) for tree in new_trees])


def worked_in(journal: Journal, session: str) -> set[str]:
    """The working trees where its tools wrote files or ran commands."""
    return {tree for (tree,) in journal.rows("SELECT tree FROM worked_in WHERE session = ?", session)}


def moving_worked_in(old: str, new: str) -> Statement:
    """For a project whose folder was renamed."""
    return f"UPDATE OR IGNORE worked_in {set_moved_folder('tree')}", (old, new)


def prune_activity(journal: Journal) -> None:
    """Of the sessions that have been pruned."""
    journal.write_all(
        [
            ("DELETE FROM activity WHERE session NOT IN (SELECT id FROM sessions)", ()),
            ("DELETE FROM worked_in WHERE session NOT IN (SELECT id FROM sessions)", ()),
        ]
    )


def forgetting_questions(sessions: list[str]) -> Statement:
    """For `Journal.erase`: what it waits for may quote a command."""
    return f"UPDATE activity SET asks = '' WHERE session {IN_LIST}", (as_list(sessions),)

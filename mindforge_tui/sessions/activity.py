"""What an open session is doing now. Every hook writes this, so it stays small."""

from typing import NamedTuple

from mindforge_tui.assistants.event import Event, State
from mindforge_tui.privacy.secrets import redact
from mindforge_tui.storage.journal import Journal
from mindforge_tui.text.text import one_line

_LONGEST_QUESTION = 200


class Activity(NamedTuple):
    state: State = ""  # empty under the bash tool's entries, which hear only of starts and ends
    since: float = 0.0
    asks: str = ""
    asker: str = ""  # the subagent that waits, if it is one
    prompts: int = 0
    compactions: int = 0


_COLUMNS = ", ".join(Activity._fields)


def read_activity(journal: Journal, session: str) -> Activity:
    return next(
        map(Activity._make, journal.rows(f"SELECT {_COLUMNS} FROM activity WHERE session = ?", session)), Activity()
    )


def note_event(journal: Journal, session: str, event: Event, now: float) -> Activity:
    """Call it inside `journal.together()`: a session's hooks run in parallel."""
    before = read_activity(journal, session)
    own = not event.agent
    after = before._replace(
        prompts=before.prompts + (own and event.kind == "prompt"),
        compactions=before.compactions + (own and (event.kind == "compacted" or event.source == "compact")),
    )
    # One agent's tool calls go on while another waits for the person.
    still_waits = (
        before.state == "waiting" and event.kind in ("before_tool", "after_tool") and event.agent != before.asker
    )
    if event.state and event.state != before.state and not still_waits:
        asks = one_line(redact(event.waiting_for[:2000]))[:_LONGEST_QUESTION]
        after = after._replace(state=event.state, since=now, asks=asks, asker=event.agent)
    if after != before:
        journal.write(
            f"INSERT OR REPLACE INTO activity (session, {_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?)", session, *after
        )
    return after


def note_hook_ran(journal: Journal, event: Event, now: float) -> None:
    # Once a minute is exact enough, and spares most tool calls a write.
    if not journal.rows("SELECT 1 FROM hook_runs WHERE assistant = ? AND abs(at - ?) < 60", event.assistant, now):
        journal.write("INSERT OR REPLACE INTO hook_runs VALUES (?, ?)", event.assistant, now)


def last_hook_runs(journal: Journal) -> dict[str, float]:
    return dict(journal.rows("SELECT assistant, at FROM hook_runs"))


def note_worked_in(journal: Journal, session: str, trees: set[str]) -> None:
    if new := trees - worked_in(journal, session):
        journal.write_all([("INSERT OR IGNORE INTO worked_in VALUES (?, ?)", (session, tree)) for tree in new])


def worked_in(journal: Journal, session: str) -> set[str]:
    """The working trees where its tools wrote files or ran commands."""
    return {tree for (tree,) in journal.rows("SELECT tree FROM worked_in WHERE session = ?", session)}

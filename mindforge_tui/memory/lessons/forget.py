"""Erasing captured events for good."""

from mindforge_tui.base.errors import Failure
from mindforge_tui.config.config import Config
from mindforge_tui.storage.journal import Journal

_CITED = "SELECT lesson FROM citations WHERE event IN (SELECT CAST(id AS TEXT) FROM events WHERE {})"


def forget(config: Config, column: str, value: str) -> int:
    """`column` is project or session. The proposals that quote those events go too. Returns how many events."""
    where = f"{column} = ?1"
    with Journal(config.state, create=False, wait=10) as journal:
        ((number,),) = journal.rows(f"SELECT count(*) FROM events WHERE {where}", value)
        sessions = "?1" if column == "session" else "SELECT session FROM events WHERE project = ?1"
        statements = (
            f"DELETE FROM proposals WHERE id IN ({_CITED.format(where)})" + f" OR {where}" * (column == "project"),
            f"UPDATE activity SET asks = '' WHERE session IN ({sessions})",
            f"UPDATE lapses SET text = '(forgotten)' WHERE kind = 'guard' AND {where}",
            f"DELETE FROM events WHERE {where}",
        )
        orphans = "DELETE FROM citations WHERE lesson NOT IN (SELECT id FROM proposals)"
        journal.erase([*((sql, (value,)) for sql in statements), (orphans, ())])
    if journal.failure:
        raise Failure(f"the events are NOT surely erased: {journal.failure}; run this again")
    return int(number)

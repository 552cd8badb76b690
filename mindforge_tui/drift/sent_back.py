"""The journal's `sent_back` table: the last turn of each session whose reply we sent back."""

import zlib

from mindforge_tui.assistants.event import Event
from mindforge_tui.config.config import Config
from mindforge_tui.storage.journal import Journal
from mindforge_tui.system.clock import DAY

_KEPT_FOR = 2 * DAY


def may_send_back(config: Config, event: Event, reply: str) -> bool:
    """True once a turn, even if the client forgets to say that it has already happened."""
    if event.after_block:
        return False
    turn = event.turn or str(zlib.crc32(reply.encode("utf-8", "replace")))
    with Journal(config.state, wait=0.5) as journal:
        if journal.rows("SELECT 1 FROM sent_back WHERE session = ? AND turn = ?", event.session, turn):
            return False
        journal.write("INSERT OR REPLACE INTO sent_back VALUES (?, ?, ?)", event.session, turn, config.now())
    return True


def has_old_sent_back(journal: Journal, now: float) -> bool:
    return bool(journal.rows("SELECT 1 FROM sent_back WHERE at < ? LIMIT 1", now - _KEPT_FOR))


def prune_sent_back(journal: Journal, now: float) -> None:
    journal.write("DELETE FROM sent_back WHERE at < ?", now - _KEPT_FOR)

"""The journal's table `offered`: suggestions that someone asked for, and that no finder would come upon again."""

import json
from contextlib import suppress

from mindforge_tui.base.errors import Failure
from mindforge_tui.storage.database import Statement
from mindforge_tui.storage.journal import Journal
from mindforge_tui.suggestions.suggestion import Suggestion, as_saved, from_saved
from mindforge_tui.system.clock import DAY

_KEPT_FOR = 90 * DAY


def save_offer(journal: Journal, suggestion: Suggestion, now: float) -> None:
    journal.write_all(
        [
            ("DELETE FROM offered WHERE at < ?", (now - _KEPT_FOR,)),
            ("INSERT OR REPLACE INTO offered VALUES (?, ?, ?)", (suggestion.id, now, json.dumps(as_saved(suggestion)))),
        ]
    )
    if journal.failure:
        raise Failure(f"it was NOT stored, as the journal cannot be used: {journal.failure}")


def read_offers(journal: Journal, now: float) -> list[Suggestion]:
    offers = []
    for (saved,) in journal.rows("SELECT suggestion FROM offered WHERE at >= ? ORDER BY at", now - _KEPT_FOR):
        with suppress(ValueError, TypeError, LookupError):
            offers.append(from_saved(json.loads(saved)))
    return offers


def count_offers(journal: Journal) -> int:
    ((number,),) = journal.rows("SELECT count(*) FROM offered")
    return int(number)


def erasing_offers_that_quote(session: str) -> Statement:
    return "DELETE FROM offered WHERE instr(suggestion, ?)", (json.dumps(session),)

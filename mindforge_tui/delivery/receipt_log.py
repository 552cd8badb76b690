"""The journal's `receipts` table: what each session was told, why, and what it did not get."""

from collections.abc import Sequence
from typing import Any

from mindforge_tui.assistants.event import Event
from mindforge_tui.delivery.choose import Held, Offer, choose
from mindforge_tui.delivery.items import Decision, Item
from mindforge_tui.privacy.secrets import redact
from mindforge_tui.rules.phrases import Phrases
from mindforge_tui.rules.sizes import ROOM_BYTES
from mindforge_tui.sessions.activity import Activity
from mindforge_tui.sessions.marks import safe_id
from mindforge_tui.storage.database import IN_LIST, Statement, as_list
from mindforge_tui.storage.journal import Journal
from mindforge_tui.system.clock import DAY
from mindforge_tui.text.text import storable

ARRIVED = ("sent", "cut")
# Why a briefing was held back. Its text is kept, to go later.
DROPPED = "the client drops text at this event; it goes with the first prompt"

_STATES = ("held back", "loaded", "expected", "not checked")
_KEPT_FOR = 30 * DAY
_OF_CONTEXT = "session = ? AND agent = ? AND compactions = ?"
_INSERT = "INSERT INTO receipts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"


class ReceiptLog:
    """The receipts of one context: a session's own, or one subagent's."""

    def __init__(self, journal: Journal, event: Event, activity: Activity, now: float) -> None:
        self._journal = journal
        self._event = event
        self._activity = activity
        self._now = now
        self._session = safe_id(event.session)
        # A subagent's context is its own: the session's prompts and compactions do not touch it.
        counted = Activity() if event.agent else activity
        self._compactions = counted.compactions
        self._prompt = counted.prompts
        self._context = (self._session, event.agent, self._compactions)

        sql = f"SELECT key, trigger, outcome, prompt FROM receipts WHERE {_OF_CONTEXT} ORDER BY rowid"
        rows = journal.rows(sql, *self._context)
        self._recorded = {(key, outcome) for key, _, outcome, _ in rows}
        # Of a rule or a file, only the text that went last is in force.
        latest = {_subject(key): (key, trigger, prompt) for key, trigger, outcome, prompt in rows if outcome in ARRIVED}
        self.held = Held({key: (trigger, prompt) for key, trigger, prompt in latest.values()}, self._prompt)

    def send(self, offer: Offer, phrases: Phrases, room: int = ROOM_BYTES) -> str:
        """Chooses, and records the choice. Returns the text for the model."""
        text, decisions = choose(offer, self.held, phrases, room)
        self.record(decisions)
        return text

    def hold_back(self, offer: Offer, phrases: Phrases) -> None:
        """For an event at which the client drops our text."""
        _, decisions = choose(offer, self.held, phrases)
        self.record(
            [
                (item, "held back", DROPPED) if outcome == "sent" else (item, outcome, why)
                for item, outcome, why in decisions
            ]
        )

    def record(self, decisions: Sequence[Decision]) -> None:
        """What happens has a receipt each time. What merely is so has one only the first time."""
        statements = []
        for item, outcome, why in decisions:
            key = item.key
            if outcome in _STATES and (key, outcome) in self._recorded:
                continue
            text = _redacted(item.text) if outcome == "sent" or why == DROPPED else ""
            if outcome == "sent" and item.cut:
                outcome = "cut"
            when = (*self._context, self._prompt, self._now, self._event.name)
            what = (item.kind, _redacted(item.name), storable(item.source), key, _redacted(item.trigger))
            statements.append((_INSERT, (*when, *what, outcome, why, len(item.text), text)))
        self._journal.write_all(statements)

    def has_any_before(self, when: float) -> bool:
        sql = f"SELECT 1 FROM receipts WHERE {_OF_CONTEXT} AND at < ? LIMIT 1"
        return bool(self._journal.rows(sql, *self._context, when))

    def arrival_of(self, source_or_key: str) -> str:
        """Had this rule arrived before now? Empty when there are no receipts to ask."""
        from mindforge_tui.drift.slips import IN_CONTEXT, LOST, NEVER_ARRIVED

        sql = """SELECT max(compactions) FROM receipts
            WHERE session = ? AND agent = ? AND ? IN (source, key) AND outcome != 'held back' AND kind != 'guard'"""
        ((last,),) = self._journal.rows(sql, self._session, self._event.agent, source_or_key)
        if self._journal.failure:
            return ""
        if last is None:
            return NEVER_ARRIVED
        return IN_CONTEXT if last == self._compactions else LOST

    def rules_of_session(self, *, before_compaction: bool = False) -> set[str]:
        """The files of the rules that the session itself was sent."""
        compactions = self._activity.compactions
        if before_compaction:
            compactions -= 1
        sql = f"SELECT source FROM receipts WHERE {_OF_CONTEXT} AND kind = 'rule' AND outcome IN {ARRIVED}"
        return {source for (source,) in self._journal.rows(sql, self._session, "", compactions)}

    def dropped_items(self) -> list[Item]:
        """What was ready for an event at which the client drops our text."""
        sql = """SELECT kind, name, text, trigger, source FROM receipts
            WHERE session = ? AND outcome = 'held back' AND kind IN ('briefing', 'traps', 'pages') AND text != ''"""
        return [Item(*row) for row in self._journal.rows(sql, self._session)]


def receipt_rows(journal: Journal, session: str, columns: Sequence[str]) -> list[Any]:
    """Oldest first."""
    quoted = ", ".join(f'"{name}"' for name in columns)
    return journal.rows(f"SELECT {quoted} FROM receipts WHERE session = ? ORDER BY rowid", session)


def last_fired(journal: Journal) -> dict[str, float]:
    """When each rule last went, by its file."""
    sql = f"SELECT source, max(at) FROM receipts WHERE kind = 'rule' AND outcome IN {ARRIVED} GROUP BY source"
    return dict(journal.rows(sql))


def times_fired(journal: Journal) -> dict[str, int]:
    sql = f"SELECT source, count(*) FROM receipts WHERE kind = 'rule' AND outcome IN {ARRIVED} GROUP BY source"
    return dict(journal.rows(sql))


def arrivals_since(journal: Journal, since: float) -> list[tuple[float, str, str]]:
    """Each time that a rule went: when, its name, and what called for it. The newest first."""
    where = f"kind = 'rule' AND outcome IN {ARRIVED} AND at > ?"
    return journal.rows(f"SELECT at, name, trigger FROM receipts WHERE {where} ORDER BY at DESC", since)


def sessions_with_receipts(journal: Journal) -> list[str]:
    return [session for (session,) in journal.rows("SELECT DISTINCT session FROM receipts")]


def sessions_retold(journal: Journal, to: str | None = None) -> list[str]:
    """The past sessions that this one, or any, was told about."""
    sql = "SELECT DISTINCT source FROM receipts WHERE source GLOB 'history:*'"
    rows = journal.rows(f"{sql} AND session = ?", to) if to else journal.rows(sql)
    return [source.removeprefix("history:") for (source,) in rows]


def forgetting_receipts(sessions: list[str]) -> list[Statement]:
    """For `Journal.erase`: the words in these sessions' receipts, and in others' about them. The rows still count."""
    blanks = "text = '', trigger = '(forgotten)', why = iif(kind = 'guard', '', why)"
    about = as_list(f"history:{session}" for session in sessions)
    return [
        (f"UPDATE receipts SET {blanks} WHERE session {IN_LIST}", (as_list(sessions),)),
        (f"UPDATE receipts SET {blanks}, name = '(forgotten)' WHERE source {IN_LIST}", (about,)),
    ]


def forgetting_briefings() -> Statement:
    """For `Journal.erase`. A briefing names other sessions by their titles, and those change, so none is spared."""
    return "UPDATE receipts SET text = '' WHERE kind = 'briefing' AND source = ''", ()


def has_old_receipts(journal: Journal, now: float, open_sessions: Sequence[str]) -> bool:
    return bool(journal.rows(f"SELECT 1 {_old_receipts(open_sessions)} LIMIT 1", now - _KEPT_FOR, *open_sessions))


def prune_receipts(journal: Journal, now: float, open_sessions: Sequence[str]) -> None:
    """An open session keeps all of its receipts, or it would be told everything again."""
    journal.write(f"DELETE {_old_receipts(open_sessions)}", now - _KEPT_FOR, *open_sessions)


def _old_receipts(open_sessions: Sequence[str]) -> str:
    placeholders = ", ".join("?" for _ in open_sessions)
    return f"FROM receipts WHERE at < ? AND session NOT IN ({placeholders})"


def _subject(key: str) -> str:
    """Without the part that changes with the text."""
    if key.startswith(("rule ", "file ", "memory ")):
        return key.rsplit(" ", 2)[0]
    return key


def _redacted(text: str) -> str:
    return redact(storable(text))

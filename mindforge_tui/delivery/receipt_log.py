"""Keeping receipts while a hook runs, and knowing from them what is due."""

from collections.abc import Iterable
from typing import Literal

from mindforge_tui.drift.slips import IN_CONTEXT, LOST, NEVER_ARRIVED
from mindforge_tui.privacy.secrets import redact
from mindforge_tui.rules.items import Item
from mindforge_tui.sessions.activity import Activity
from mindforge_tui.storage.journal import Journal

AGAIN_AFTER_PROMPTS = 30
# A rule that goes again only because it was in force before. Its own trigger still fires it once.
CARRIED = "in force before compaction"

# "loaded" is the client's own word that it read the file; "expected" is only ours.
Outcome = Literal["sent", "cut", "held back", "loaded", "expected"]
ARRIVED = ("sent", "cut")


class ReceiptLog:
    """The receipts of one context: a session's own, or one subagent's."""

    def __init__(self, journal: Journal, session: str, agent: str, activity: Activity, event: str, now: float) -> None:
        self.journal, self.activity = journal, activity
        # A subagent's context is its own: the session's prompts and compactions do not touch it.
        counts = (0, 0) if agent else (activity.compactions, activity.prompts)
        self._stamp = (session, agent, *counts, now, event)
        sql = "SELECT key, trigger, outcome, prompt FROM receipts WHERE session = ? AND agent = ? AND compactions = ?"
        self._rows = journal.rows(f"{sql} ORDER BY rowid", *self._stamp[:3])
        # Of a rule or a file, only the text that went last is in force.
        latest = {
            _what(key): (key, trigger, prompt) for key, trigger, outcome, prompt in self._rows if outcome in ARRIVED
        }
        self._arrived = {key: (trigger, prompt) for key, trigger, prompt in latest.values()}

    @property
    def has_been_told(self) -> bool:
        """Anything, since it began or was last compacted."""
        return bool(self._arrived)

    def is_due(self, item: Item) -> bool:
        if item.key not in self._arrived:
            return True
        trigger, prompt = self._arrived[item.key]
        if item.trigger == CARRIED or item.kind not in ("order", "rule", "memory"):
            return False
        return bool(trigger == CARRIED or self._stamp[3] - prompt >= AGAIN_AFTER_PROMPTS)

    def arrival_of(self, source_or_key: str) -> str:
        """Had this rule arrived before now? Empty when there are no receipts to ask."""
        sql = "SELECT max(compactions) FROM receipts WHERE session = ? AND agent = ? AND ? IN (source, key)"
        ((last,),) = self.journal.rows(f"{sql} AND outcome != 'held back'", *self._stamp[:2], source_or_key)
        if self.journal.failure:
            return ""
        return NEVER_ARRIVED if last is None else IN_CONTEXT if last == self._stamp[2] else LOST

    def rules_in_force(self, *, before_compaction: bool) -> set[str]:
        """The files of the rules that the session itself was sent."""
        sql = "SELECT source FROM receipts WHERE session = ? AND agent = '' AND compactions = ? AND kind = 'rule'"
        compactions = self.activity.compactions - before_compaction
        rows = self.journal.rows(f"{sql} AND outcome IN {ARRIVED}", self._stamp[0], compactions)
        return {source for (source,) in rows}

    def unheard(self) -> list[Item]:
        """What was ready for an event that the client drops."""
        if self.activity.prompts != 1:
            return []
        sql = "SELECT kind, name, text, trigger FROM receipts WHERE session = ? AND outcome = 'held back'"
        rows = self.journal.rows(f"{sql} AND kind IN ('briefing', 'traps', 'pages') AND text != ''", self._stamp[0])
        return [Item(*row) for row in rows]

    def record(self, items: Iterable[Item], outcome: Outcome, why: str = "", *, keep_text: bool = False) -> None:
        noted = {(key, each) for key, _, each, _ in self._rows}
        rows = []
        for item in items:
            if outcome == "sent" or (item.key, outcome) not in noted:
                names = (item.kind, _safe(item.name), _storable(item.source), item.key, _safe(item.trigger))
                text = _safe(item.text) if outcome == "sent" or keep_text else ""
                result = "cut" if item.cut and outcome == "sent" else outcome
                rows.append((*self._stamp, *names, result, why, len(item.text), text))
        self.journal.write_all([(f"INSERT INTO receipts VALUES ({', '.join('?' * len(row))})", row) for row in rows])


def _what(key: str) -> str:
    return key.rsplit(" ", 2)[0] if key.startswith(("rule ", "file ", "memory ")) else key


def _storable(text: str) -> str:
    return text.encode("utf-8", "replace").decode()


def _safe(text: str) -> str:
    return redact(_storable(text))

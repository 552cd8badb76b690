"""The history's table `said`: what the person typed, and each turn's closing reply."""

from collections.abc import Iterable, Iterator
from enum import IntEnum
from typing import Literal, NamedTuple

from mindforge_tui.history.database import History
from mindforge_tui.history.past_sessions import NUMBER_OF
from mindforge_tui.privacy.secrets import redact
from mindforge_tui.storage.database import IN_LIST, Statement, as_list
from mindforge_tui.text.text import clean

# "during" is a prompt that was typed while the assistant worked.
Kind = Literal["prompt", "during", "reply"]


class Origin(IntEnum):
    """Who told us. What a hook or a log told gives way to the transcript. These numbers are stored."""

    TRANSCRIPT = 0
    HOOK = 1
    LOG = 2


PROMPT_CHARS = 12_000
REPLY_CHARS = 1_200
CUT = "\n[...]\n"

_SCANNED_CHARS = 200_000
_BATCH = 2000
_COLUMNS = "number, session, at, kind, pushback, text"


class Said(NamedTuple):
    number: int  # a row that is written later has a higher one
    session: int  # a `PastSession.number`
    at: float
    kind: Kind
    pushback: bool
    text: str


def is_a_request(typed: str) -> bool:
    """A slash command with nothing after it is none."""
    is_a_bare_command = typed.startswith("/") and typed[1:].replace("-", "").replace(":", "").replace("_", "").isalnum()
    return bool(typed) and not is_a_bare_command


def as_kept(text: str, kind: Kind) -> str:
    """Redacted before it is cut, so that no half of a secret stays. What matters stands at either end."""
    if len(text) > _SCANNED_CHARS and "<private>" not in text.lower():
        text = _ends_of(text, _SCANNED_CHARS)
    return _ends_of(clean(redact(clean(text))).strip(), REPLY_CHARS if kind == "reply" else PROMPT_CHARS)


def said_in(history: History, session: int) -> list[Said]:
    """In its order."""
    sql = f"SELECT {_COLUMNS} FROM said WHERE session = ? ORDER BY at, number"
    return [Said(*row) for row in history.rows(sql, session)]


def last_said(history: History, session: int, most: int) -> list[Said]:
    """The newest first."""
    sql = f"SELECT {_COLUMNS} FROM said WHERE session = ? ORDER BY at DESC, number DESC LIMIT ?"
    return [Said(*row) for row in history.rows(sql, session, most)]


def said_since(history: History, number: int = 0) -> Iterator[Said]:
    """Every row after this one, of all sessions, a few at a time."""
    sql = f"SELECT {_COLUMNS} FROM said WHERE number > ? ORDER BY number LIMIT {_BATCH}"
    while rows := history.rows(sql, number):
        yield from (Said(*row) for row in rows)
        number = rows[-1][0]


def said_with_numbers(history: History, numbers: Iterable[int]) -> list[Said]:
    sql = f"SELECT {_COLUMNS} FROM said WHERE number {IN_LIST}"
    return [Said(*row) for row in history.rows(sql, as_list(numbers))]


def places_of(history: History, numbers: Iterable[int]) -> list[tuple[int, int, Kind]]:
    """Of those that are still there: each one's number, session and kind."""
    sql = f"SELECT number, session, kind FROM said WHERE number {IN_LIST}"
    return history.rows(sql, as_list(numbers))


def keys_and_numbers(history: History) -> list[tuple[int, int]]:
    return history.rows("SELECT key, number FROM said")


def landmarks(history: History, until: int) -> str:
    """Stays the same for this number as rows come and go, and differs in a history that was begun anew."""
    lasting = f"FROM said WHERE number <= ?1 AND origin = {Origin.TRANSCRIPT} AND kind != 'reply'"
    first = history.rows("SELECT number, key FROM said WHERE number <= ? ORDER BY number LIMIT 1", until)
    last = history.rows(f"SELECT number, key {lasting} ORDER BY number DESC LIMIT 1", until)
    return repr([*first, *last])


def pushback_marks(history: History) -> list[tuple[int, float, bool]]:
    """For every prompt: its session, its time, and whether it pushed back."""
    return history.rows("SELECT session, at, pushback FROM said WHERE kind != 'reply'")


def prompt_keys(history: History, session: int) -> list[int]:
    return [key for (key,) in history.rows("SELECT key FROM said WHERE session = ? AND kind != 'reply'", session)]


def has_prompts(history: History, session: str, before: float) -> bool:
    sql = f"SELECT 1 FROM said WHERE session = {NUMBER_OF} AND at < ? AND kind != 'reply' AND origin != ? LIMIT 1"
    return bool(history.rows(sql, session, before, Origin.HOOK))


def adding_said(
    key: int, session: str, at: float, kind: Kind, text: str, origin: Origin, *, pushback: bool = False
) -> list[Statement]:
    """A row that another session has already stays that session's."""
    deleting = f"DELETE FROM said WHERE session = {NUMBER_OF}"
    statements: list[Statement] = []
    if kind == "reply":  # a turn's later reply replaces its earlier one
        statements.append((f"{deleting} AND key = ? AND text != ?", (session, key, text)))
    if origin == Origin.LOG:
        statements.append((f"{deleting} AND origin = ? AND text = ?", (session, Origin.HOOK, text)))
    adding = f"INSERT OR IGNORE INTO said VALUES (NULL, ?, {NUMBER_OF}, ?, ?, ?, ?, ?)"
    return [*statements, (adding, (key, session, at, kind, pushback, origin, text))]


def dropping_provisional(session: str) -> Statement:
    """What a hook or a log told goes once the transcript has told it, or has gone on past it."""
    # Gemini CLI gives its hook all that it said in the turn, which ends with the closing reply.
    ends_alike = "kind = 'reply' AND early.kind = 'reply' AND instr(substr(early.text, -80), substr(text, -80))"
    is_the_same = f"(text = early.text OR ({ends_alike})) AND (number > early.number OR abs(at - early.at) < 5)"
    is_past_it = "at > early.at"
    sql = f"""DELETE FROM said AS early WHERE session = {NUMBER_OF} AND origin != {Origin.TRANSCRIPT} AND EXISTS (
        SELECT 1 FROM said WHERE session = early.session AND origin = {Origin.TRANSCRIPT}
            AND (({is_the_same}) OR ({is_past_it})))"""
    return sql, (session,)


def erasing_said(session: int) -> Statement:
    return "DELETE FROM said WHERE session = ?", (session,)


def _ends_of(text: str, most: int) -> str:
    if len(text) <= most:
        return text
    room = most - len(CUT)
    head = text[: room * 2 // 3]
    tail = text[len(head) - room :]
    return (head.rpartition(" ")[0] or head) + CUT + (tail.partition(" ")[2] or tail)

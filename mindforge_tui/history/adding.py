"""The statements that add to `past_sessions` and `said`. They stand apart from the queries, which no hook needs."""

from enum import IntEnum
from typing import Literal

from mindforge_tui.privacy.secrets import redact
from mindforge_tui.storage.database import Statement
from mindforge_tui.text.text import clean

# "during" is a prompt that was typed while the assistant worked.
Kind = Literal["prompt", "during", "reply"]

# A session's number, from its id.
NUMBER_OF = "(SELECT number FROM past_sessions WHERE id = ?)"
PROMPT_CHARS = 12_000
REPLY_CHARS = 1_200
CUT = "\n[...]\n"

_SCANNED_CHARS = 200_000


class Origin(IntEnum):
    """Who told us. What a hook or a log told gives way to the transcript. These numbers are stored."""

    TRANSCRIPT = 0
    HOOK = 1
    LOG = 2


def is_a_request(typed: str) -> bool:
    """A slash command with nothing after it is none."""
    is_a_bare_command = typed.startswith("/") and typed[1:].replace("-", "").replace(":", "").replace("_", "").isalnum()
    return bool(typed) and not is_a_bare_command


def as_kept(text: str, kind: Kind) -> str:
    """Redacted before it is cut, so that no half of a secret stays. What matters stands at either end."""
    if len(text) > _SCANNED_CHARS and "<private>" not in text.lower():
        text = _ends_of(text, _SCANNED_CHARS)
    return _ends_of(clean(redact(clean(text))).strip(), REPLY_CHARS if kind == "reply" else PROMPT_CHARS)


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


def adding_session(session: str, assistant: str, project: str, folder: str, unattended: bool | None) -> Statement:
    """A session stays in the project where it began."""
    sql = """INSERT INTO past_sessions (id, assistant, project, folder, unattended)
        VALUES (?1, ?2, ?3, ?4, coalesce(?5, 0))
        ON CONFLICT (id) DO UPDATE SET unattended = unattended AND coalesce(?5, 1),
            project = iif(project = '', excluded.project, project),
            folder = iif(folder = '', excluded.folder, folder)"""
    return sql, (session, assistant, project, folder, unattended)


def setting_branch(session: str, branch: str) -> Statement:
    return "UPDATE past_sessions SET branch = ?1 WHERE id = ?2 AND ?1 NOT IN ('', 'HEAD')", (branch, session)


def marking_transcript(session: str) -> Statement:
    return "UPDATE past_sessions SET has_transcript = 1 WHERE id = ?", (session,)


def offering_title(session: str, title: str, rank: int, *, replaces_equal: bool) -> Statement:
    sql = "UPDATE past_sessions SET title = ?1, title_rank = ?2 WHERE id = ?3 AND title_rank < ?2 + ?4"
    return sql, (title, rank, session, replaces_equal)


def summing_up(session: str) -> list[Statement]:
    """Its times and counts, from its rows. A session with none, such as a fork that only repeats, goes."""
    said = "FROM said WHERE session = past_sessions.number"
    done = "FROM done WHERE session = past_sessions.number"
    sql = f"""UPDATE past_sessions SET
        started = coalesce((SELECT min(at) FROM (SELECT at {said} UNION ALL SELECT at {done})), 0),
        ended = coalesce((SELECT max(at) FROM (SELECT at {said} UNION ALL SELECT at {done})), 0),
        prompts = (SELECT count(*) {said} AND kind != 'reply'),
        edits = (SELECT count(DISTINCT text) {done} AND kind = 'edit'),
        commands = (SELECT count(*) {done} AND kind = 'command')
        WHERE id = ?"""
    return [(sql, (session,)), ("DELETE FROM past_sessions WHERE id = ? AND ended = 0", (session,))]


def _ends_of(text: str, most: int) -> str:
    if len(text) <= most:
        return text
    room = most - len(CUT)
    head = text[: room * 2 // 3]
    tail = text[len(head) - room :]
    return (head.rpartition(" ")[0] or head) + CUT + (tail.partition(" ")[2] or tail)

"""OpenCode's databases. Each session in them is a source."""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from mindforge_tui.assistants.assistant import Assistant
from mindforge_tui.assistants.json_lines import source_of, tables_in, time_in
from mindforge_tui.assistants.past import Bookmark, Called, CannotRead, Entry, Opened, Replied, Source, Titled, Typed
from mindforge_tui.assistants.payloads import Payload, json_from, table_from, table_in, text_in

_PLACEHOLDER_TITLE = r"(?:New|Child) session(?: - \d{4}-.*)?"
# `opencode run` puts these quotes around an argument that has a space.
_QUOTED = r'(?s)"((?:\\"|[^"])*+)"'
_BYTES_IN_A_PART = 2000  # a guess, for showing progress


class OpenCodeTranscripts:
    def __init__(self, client: Assistant, folder: Path, named: str) -> None:
        """`named` is the database that OPENCODE_DB names, if any."""
        self._client = client
        self._folder = folder
        self._named = named

    def sources(self) -> list[Source]:
        paths = {self._folder / (self._named or "opencode.db"), self._folder / "opencode.db"}
        sources = []
        for path in sorted({*paths, *self._folder.glob("opencode-*.db")}):
            for whole in source_of(path, is_session=False):
                try:
                    sources += _sessions_in(whole)
                except (CannotRead, OSError):  # reading it says why, and the other databases go on
                    sources.append(whole._replace(name=f"{path}#"))
        return sources

    def read(self, source: Source, bookmark: str) -> Iterator[Entry]:
        """The bookmark is the time of the last turn's prompt."""
        path, _, session_id = source.name.rpartition("#")
        if not session_id:
            _sessions_in(source._replace(name=path))
            return
        with _opened(path) as database:
            session = _session(database, session_id)
            top = _topmost(database, session)
            unattended = _is_unattended(top) or None  # a fork of a run does not tell
            yield Opened(text_in(top, "id"), text_in(session, "directory"), unattended=unattended)
            title = text_in(session, "title")
            if source.is_session and not re.fullmatch(_PLACEHOLDER_TITLE, title):
                yield Titled(title)
            for entry in self._talk(database, session, float(bookmark or 0)):
                if source.is_session or isinstance(entry, Called):
                    yield entry
                if isinstance(entry, Typed) and not entry.during:
                    bookmark = str(entry.at)
        yield Bookmark(bookmark)

    def _talk(self, database: sqlite3.Connection, session: Payload, since: float) -> Iterator[Entry]:
        busy_until = 0.0
        for at, message_id, message in _messages(database, session):
            if at < since:
                continue
            rows = database.execute("SELECT data FROM part WHERE message_id = ? ORDER BY id", [message_id])
            parts = [table_from(row["data"]) for row in rows]
            text = "\n".join(text_in(part, "text") for part in parts if _is_said(part))
            if message.get("role") == "user":
                # A fork gives its copies new ids, and keeps their times.
                if text:
                    yield Typed(f"{at} {text[:200]}", at, _unquoted(text), during=at < busy_until)
                continue
            ended = time_in(table_in(message, "time"), "completed") or at
            busy_until = ended if message.get("finish") == "tool-calls" else 0
            for part in parts:
                yield from self._of_part(part, at)
            if message.get("summary") is not True:
                yield Replied(ended, text)

    def _of_part(self, part: Payload, at: float) -> Iterator[Entry]:
        state = table_in(part, "state")
        if state.get("status") != "completed":  # it was refused, or is still running
            return
        tool = self._client.tool({"tool_name": part.get("tool"), "tool_input": state.get("input")})
        if not tool.command and not tool.writes:
            return
        result = {"exit": table_in(state, "metadata").get("exit"), "tool_response": state.get("output")}
        tool = self._client.with_result(tool, result)
        was_cut_off = table_in(state, "metadata").get("exit", 0) is None
        ended = time_in(table_in(state, "time"), "end") or at
        call = f"{at} {text_in(part, 'callID')} {tool.command[:200]}"
        yield Called(call, ended, tool._replace(interrupted=was_cut_off))


@contextmanager
def _opened(path: str) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(f"{Path(path).absolute().as_uri()}?mode=ro", uri=True, timeout=2)) as database:
            database.row_factory = sqlite3.Row
            database.text_factory = lambda data: data.decode("utf-8", "replace")
            try:
                yield database
            except sqlite3.OperationalError as error:
                if not str(error).startswith("no such"):
                    raise
                raise _unknown_schema(database, str(error)) from None
    except sqlite3.Error as error:
        raise OSError(f"{Path(path).name}: {error}") from None


def _unknown_schema(database: sqlite3.Connection, why: str) -> CannotRead:
    try:
        newest = database.execute("SELECT version FROM session ORDER BY rowid DESC LIMIT 1").fetchone()
    except sqlite3.OperationalError:
        newest = None
    version = newest["version"] if newest else "unknown"
    return CannotRead(f"its database is not one that we know (version {version}): {why}")


def _sessions_in(file: Source) -> list[Source]:
    sources = []
    with _opened(file.name) as database:
        parts = dict(database.execute("SELECT session_id, count(*) FROM part GROUP BY session_id").fetchall())
        database.execute("SELECT id, session_id, data FROM message LIMIT 0")
        for session in map(dict, database.execute("SELECT *, id, directory FROM session")):
            count = parts.get(session["id"], 0)
            modified = time_in(session, "time_updated") or file.modified
            name = f"{file.name}#{session['id']}"
            is_session = not session.get("parent_id")
            sources.append(Source(name, f"{modified} {count}", modified, count * _BYTES_IN_A_PART, is_session))
    return sources


def _session(database: sqlite3.Connection, session_id: str) -> Payload:
    row = database.execute("SELECT * FROM session WHERE id = ?", [session_id]).fetchone()
    return dict(row) if row else {"id": session_id}


def _topmost(database: sqlite3.Connection, session: Payload) -> Payload:
    """A subagent may have started a subagent."""
    seen = set()
    while session.get("parent_id") and session["id"] not in seen:
        seen.add(session["id"])
        session = _session(database, session["parent_id"])
    return session


def _is_unattended(session: Payload) -> bool:
    """`opencode run` forbids its session to ask questions."""
    rules = tables_in(json_from(session.get("permission")))
    return any(rule.get("permission") == "question" and rule.get("action") == "deny" for rule in rules)


def _messages(database: sqlite3.Connection, session: Payload) -> list[tuple[float, str, Payload]]:
    """Each one's time, id and data, in their order."""
    messages = []
    for row in map(dict, database.execute("SELECT * FROM message WHERE session_id = ?", [session["id"]])):
        message = dict(table_from(row["data"]))
        message["summary"] = message.get("summary") is True  # a prompt's holds whole diffs
        at = time_in(table_in(message, "time"), "created") or time_in(row, "time_created")
        messages.append((at or time_in(session, "time_created"), row["id"], message))
    if not messages and _has_moved_its_messages(database, session["id"]):
        raise _unknown_schema(database, "the messages are in session_message")
    return sorted(messages, key=lambda message: message[0])


def _has_moved_its_messages(database: sqlite3.Connection, session_id: str) -> bool:
    if not database.execute("SELECT 1 FROM sqlite_master WHERE name = 'session_message'").fetchone():
        return False
    return bool(database.execute("SELECT 1 FROM session_message WHERE session_id = ?", [session_id]).fetchone())


def _is_said(part: Payload) -> bool:
    return part.get("type") == "text" and not part.get("synthetic") and not part.get("ignored")


def _unquoted(text: str) -> str:
    quoted = re.fullmatch(_QUOTED, text)
    if quoted and " " in text:
        return quoted[1].replace('\\"', '"')
    return text

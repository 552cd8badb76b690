"""Gemini CLI's chats, as a log of changes or as one JSON document, and its logs of prompts."""

import hashlib
import json
import os
import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from mindforge_tui.assistants.assistant import Assistant
from mindforge_tui.assistants.json_lines import Rows, read_rows, source_of, tables_in, text_of, time_in
from mindforge_tui.assistants.past import Called, CannotRead, Entry, Opened, Replied, Source, Titled, Typed
from mindforge_tui.assistants.payloads import Payload, table_in, text_in
from mindforge_tui.system.files import children, text_or_empty

_LARGEST_DOCUMENT = 64 << 20
_KEPT_OUTPUT = 30_000
_NOTICES = ("info", "warning", "error")
_MADE_UP = ("System: ", "<state_snapshot>")
# What follows these is no request.
_ITS_OWN_COMMANDS = "/model /chat /resume /memory /mcp /directory /dir /extensions /theme /stats /restore /skills"


class GeminiTranscripts:
    def __init__(self, client: Assistant, folder: Path) -> None:
        self._client = client
        self._folder = folder

    def sources(self) -> list[Source]:
        sources = []
        for project in children(self._folder / "tmp"):
            sources += source_of(project / "logs.json", is_log=True)
            for path in (project / "chats").rglob("*.json*"):
                if path.suffix in (".json", ".jsonl"):
                    sources += source_of(path, is_session=path.parent.name == "chats")
        return sources

    def read(self, source: Source, bookmark: str) -> Iterator[Entry]:
        """Always from the start, as a later row changes what an earlier one means."""
        place = self._place_of(Path(source.name).relative_to(self._folder / "tmp").parts[0])
        if source.is_log:
            return _logged_prompts(_document(source), place)
        rows = _ChatRows(self._client, source, place)
        if source.name.endswith(".jsonl"):
            return read_rows(source, "", rows)
        chat = _document(source)
        if not isinstance(chat, dict) or not isinstance(chat.get("messages"), list):
            raise CannotRead("its format is not one that we know (version unknown)")
        rows.entries(chat)
        return iter(rows.last_entries())

    def _place_of(self, name: str) -> Opened:
        """No row tells it. Older versions named a project's folder for the hash of its path."""
        folder = text_or_empty(self._folder / "tmp" / name / ".project_root").strip()
        for path, short_name in self._registered.items():
            if not folder and name in (short_name, hashlib.sha256(os.fsencode(path)).hexdigest()):
                folder = path
        return Opened("", folder, unattended=None, folder_sha256=name)

    @cached_property
    def _registered(self) -> dict[str, str]:
        try:
            projects = json.loads(text_or_empty(self._folder / "projects.json"))["projects"]
            return dict(projects.items())
        except (ValueError, LookupError, TypeError, AttributeError):
            return {}


class _Message(NamedTuple):
    entries: list[Entry]
    sent: str = ""  # of a prompt: what the model got for it
    is_from_the_model: bool = False  # and so no copy


class _ChatRows(Rows):
    def __init__(self, client: Assistant, source: Source, place: Opened) -> None:
        self._client = client
        self._source = source
        self._is_subagent = not source.is_session
        path = Path(source.name)
        self._opened = place._replace(session=path.parent.name if self._is_subagent else path.stem)
        self._title = ""
        self._at = 0.0
        self._messages: dict[str, _Message] = {}
        # The ids since the chat was set up anew, which both a resumption and a compaction do.
        self._since_reset: list[str] | None = None
        self._before_removal: list[str] = []

    def entries(self, row: Payload) -> Iterable[Entry] | None:
        if "$set" in row:
            self._take_settings(table_in(row, "$set"))
        elif "$patch" in row:
            self._take_patch(table_in(row, "$patch"))
        elif row.get("type") in ("user", "gemini", *_NOTICES):
            self._take_message(row)
        elif "messages" in row or ("sessionId" in row and "type" not in row):
            self._take_header(row)
        elif "$rewindTo" not in row:  # what was taken back was still said and done
            return None
        return ()

    def last_entries(self) -> Iterable[Entry]:
        entries: list[Entry] = [self._opened]
        last_prompt = ""
        last_sent = ""
        for message in self._messages.values():
            for entry in message.entries:
                if isinstance(entry, Typed):
                    # A loop warning, or a hook's reason to go on, shows as the prompt before it.
                    if entry.text == last_prompt and message.sent != last_sent:
                        continue
                    last_prompt = entry.text
                    last_sent = message.sent
                entries.append(entry)
        if self._title and not self._is_subagent:
            entries.append(Titled(self._title))
        return entries

    def _take_header(self, header: Payload) -> None:
        self._at = time_in(header, "startTime")
        self._title = text_in(header, "summary")
        self._is_subagent = self._is_subagent or header.get("kind") == "subagent"
        if self._source.is_session:
            session = text_in(header, "sessionId") or self._opened.session
            self._opened = self._opened._replace(session=session, unattended=self._is_subagent or None)
        for message in tables_in(header.get("messages")):
            self._take_message(message)

    def _take_settings(self, settings: Payload) -> None:
        self._title = text_in(settings, "summary") or self._title
        if "sessionId" in settings:
            self._since_reset = []
        if not self._messages:  # later, such a list repeats what we have
            for message in tables_in(settings.get("messages")):
                self._take_message(message)

    def _take_patch(self, patch: Payload) -> None:
        """A compaction writes its summary and a copy of the tail, and then removes the originals. We keep those."""
        if not patch.get("removeIds") or self._since_reset is None:
            return
        self._before_removal = self._since_reset
        self._since_reset = None
        if not any(self._messages[name].is_from_the_model for name in self._before_removal):
            self._drop_copies()

    def _drop_copies(self) -> None:
        for name in self._before_removal:
            self._messages[name] = _Message([])

    def _take_message(self, row: Payload) -> None:
        if row.get("type") in _NOTICES and text_of(row.get("content")).startswith("Context compressed"):
            self._drop_copies()
        self._before_removal = []
        if row.get("type") not in ("user", "gemini"):
            return
        self._at = time_in(row) or self._at
        name = text_in(row, "id") or str(len(self._messages))
        if self._since_reset is not None and name not in self._messages:
            self._since_reset.append(name)
        if row["type"] == "user":
            self._messages[name] = self._of_user(row, name)
        else:
            self._messages[name] = _Message(list(self._of_model(row, name)), is_from_the_model="model" in row)

    def _of_user(self, row: Payload, name: str) -> _Message:
        sent = _without_context(text_of(row.get("content")))
        shown = text_of(row.get("displayContent"))
        text = _without_context(shown) if shown else sent
        if not text or self._is_subagent or sent.startswith(_MADE_UP):
            return _Message([])
        if shown.startswith("<hook_context>"):  # only `-p` glues a hook's text to the prompt
            self._opened = self._opened._replace(unattended=True)
        return _Message([Typed(self._id_of(name), self._at, text)], sent)

    def _of_model(self, row: Payload, name: str) -> Iterator[Entry]:
        content = row.get("content")
        if isinstance(content, list):
            content = [part for part in tables_in(content) if not part.get("thought")]
        if not self._is_subagent:
            yield Replied(self._at, text_of(content))
        for number, call in enumerate(tables_in(row.get("toolCalls"))):
            tool = self._client.tool({"tool_name": call.get("name"), "tool_input": call.get("args")})
            has_run = call.get("status") in ("success", None)
            if has_run and (tool.command or tool.writes):
                response = {"llmContent": _output_of(call)[-_KEPT_OUTPUT:]}
                tool = self._client.with_result(tool, {"tool_input": call.get("args"), "tool_response": response})
                yield Called(self._id_of(f"{name} {number}"), time_in(call) or self._at, tool._replace(arguments=None))

    def _id_of(self, name: str) -> str:
        """When it moves a chat to a new file, the ids stay."""
        owner = self._source.name if self._is_subagent else self._opened.session
        return f"{owner} {name}"


def _without_context(text: str) -> str:
    return re.sub(r"(?s)<(hook_context|session_context)>.*?(?:</\1>|\Z)", "", text).strip()


def _output_of(call: Payload) -> str:
    result = call.get("result")
    output = text_of(result) or text_in(result, "output")
    for part in tables_in(result):
        output += text_in(table_in(part, "functionResponse").get("response"), "output")
    if output.startswith("Command: "):  # older versions repeat it
        output = output.partition("\nOutput: ")[2].replace("\nError: (none)", "")
    if output.startswith("Exit Code: "):
        return f"\n{output}"
    return output


def _document(source: Source) -> Any:
    if source.size > _LARGEST_DOCUMENT:
        raise CannotRead(f"it is one JSON document of over {_LARGEST_DOCUMENT >> 20} MiB")
    try:
        return json.loads(Path(source.name).read_text(encoding="utf-8-sig", errors="replace"))
    except (ValueError, RecursionError):
        raise CannotRead("it is not valid JSON (version unknown)") from None


def _logged_prompts(log: Any, place: Opened) -> Iterator[Entry]:
    if not isinstance(log, list):
        raise CannotRead("its log of prompts is in a format that we do not know (version unknown)")
    for row in tables_in(log):
        session = text_in(row, "sessionId")
        text = text_in(row, "message")
        if row.get("type", "user") == "user" and text.partition(" ")[0] not in _ITS_OWN_COMMANDS.split():
            at = time_in(row)
            yield place._replace(session=session)
            yield Typed(f"log {session} {at} {text[:200]}", at, text)

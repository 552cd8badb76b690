"""Claude Code's transcripts, and its log of prompts."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from mindforge_tui.assistants.assistant import Assistant
from mindforge_tui.assistants.event import Tool
from mindforge_tui.assistants.json_lines import Rows, read_rows, source_of, text_of, time_in
from mindforge_tui.assistants.past import Called, Entry, Opened, Replied, Source, Titled, Typed
from mindforge_tui.assistants.payloads import Payload, table_in, text_in
from mindforge_tui.assistants.title_rank import TitleRank
from mindforge_tui.system.clock import day

_SCRIPTED = ("sdk-cli", "sdk-py")
_LARGE_LINE = 3000
_PLAN = "Implement the following plan:"
_DECLINED = ("The user doesn't want to", "<tool_use_error>", "[Request interrupted", "Permission to use", "mindforge ")
_REASON = "the user said:\n"
# What follows these is no request.
_ITS_OWN_COMMANDS = "/model /compact /add-dir /resume /rename /effort /mcp /config /theme /export /plugin /clear /exit"
_BOOKKEEPING = ("last-prompt", "system", "api-request", "api-response", "file-history-snapshot")


class ClaudeTranscripts:
    def __init__(self, client: Assistant, folder: Path) -> None:
        self._client = client
        self._folder = folder

    def sources(self) -> list[Source]:
        sources = source_of(self._folder / "history.jsonl", is_log=True)
        for folder, subfolders, names in os.walk(self._folder / "projects"):
            subfolders[:] = [name for name in subfolders if name not in ("memory", "tool-results")]
            for name in names:
                if name.endswith(".jsonl"):
                    sources += source_of(os.path.join(folder, name), is_session=not _is_a_subagents(folder, name))
        return sources

    def read(self, source: Source, bookmark: str) -> Iterator[Entry]:
        return read_rows(source, bookmark, _LogRows() if source.is_log else _TranscriptRows(self._client, source))


class _TranscriptRows(Rows):
    noise = (b'"type":"progress"',)

    def __init__(self, client: Assistant, source: Source) -> None:
        self._client = client
        self._is_session = source.is_session
        # A resumed session's first rows may bear the id of the one that it came from.
        self._session = Path(source.name).stem if source.is_session else ""
        self._opened: Opened | None = None
        self._waiting: dict[str, Tool] = {}
        self._queued: list[Payload] = []
        self._summaries: dict[str, str] = {}  # by the row that each ends at, which may be another session's
        self._rows: set[str] = set()
        self._said_during: set[str] = set()

    def is_noise(self, line: bytes) -> bool:
        """Half of a transcript is what its files held when they were read."""
        is_a_large_result = len(line) > _LARGE_LINE and b'"type":"tool_result"' in line[:1000]
        if is_a_large_result and not self._waiting and _DECLINED[0].encode() not in line[:1000]:
            return True
        return super().is_noise(line)

    def entries(self, row: Payload) -> Iterable[Entry] | None:
        self.version = self.version or text_in(row, "version")
        kind = text_in(row, "type")
        if kind in ("user", "assistant") and isinstance(table_in(row, "message").get("content"), str | list):
            self._rows.add(text_in(row, "uuid"))
            said = self._of_user(row) if kind == "user" else self._of_assistant(row)
            return [*self._opening(row), *said]
        if kind == "attachment":
            return self._of_attachment(row)
        if kind == "queue-operation":
            return self._of_queue(row)
        if kind == "custom-title":
            return [Titled(text_in(row, "customTitle"), TitleRank.PERSONS)]
        if kind == "ai-title":
            return [Titled(text_in(row, "aiTitle"))]
        if kind == "summary":
            self._summaries[text_in(row, "leafUuid")] = text_in(row, "summary")
            return ()
        self._rows.add(text_in(row, "uuid"))
        return () if kind.startswith(_BOOKKEEPING) else None

    def last_entries(self) -> Iterable[Entry]:
        return [Titled(text) for leaf, text in self._summaries.items() if leaf and leaf in self._rows]

    def _opening(self, row: Payload) -> list[Entry]:
        session = self._session or text_in(row, "sessionId")
        if self._opened is None and self._is_session and not _looks_like_an_id(session):
            session = self._session = text_in(row, "sessionId") or session
        opened = Opened(session, text_in(row, "cwd"), text_in(row, "gitBranch"), row.get("entrypoint") in _SCRIPTED)
        if opened == self._opened or (self._opened and not opened.folder):
            return []
        self._opened = opened
        return [opened]

    def _of_user(self, row: Payload) -> Iterator[Entry]:
        content = row["message"]["content"]
        results = _blocks(content, "tool_result")
        for result in results:
            yield from self._of_result(row, result)
        if results or row.get("isMeta") or row.get("isCompactSummary") or self._is_aside(row):
            return
        text = text_of(content)
        if text.startswith(("[Request interrupted", "<local-command", "<bash-std")):
            return
        if text.startswith(_PLAN):
            yield from _title_of_plan(text)
        if text_in(row.get("origin"), "kind") not in ("", "human"):
            text = ""
        elif text.lstrip().startswith("<command-"):
            text = _as_slash_command(text)
        yield Typed(_id_of(row, text), time_in(row), text)

    def _of_assistant(self, row: Payload) -> Iterator[Entry]:
        message = row["message"]
        for use in _blocks(message["content"], "tool_use"):
            tool = self._client.tool({"tool_name": use.get("name"), "tool_input": use.get("input")})
            if tool.command or tool.writes:
                self._waiting[text_in(use, "id")] = tool._replace(arguments=None)
        text = text_of(message["content"])
        is_made_up = row.get("isApiErrorMessage") or message.get("model") == "<synthetic>"
        if text and not is_made_up and not self._is_aside(row):
            yield Replied(time_in(row), text)

    def _of_result(self, row: Payload, result: Payload) -> Iterator[Entry]:
        call = text_in(result, "tool_use_id")
        tool = self._waiting.pop(call, None)
        failed = result.get("is_error") is True
        if tool is None and not failed:
            return
        output = text_of(result.get("content"))
        if failed and (output.startswith(_DECLINED) or "hook error:" in output[:60] or row.get("toolDenialKind")):
            reason = output.partition(_REASON)[2].partition("\n\nNote: The user's next message")[0]
            if reason and not self._is_aside(row):
                yield Typed(call, time_in(row), reason, during=True)
        elif tool:
            details = table_in(row, "toolUseResult")
            unfinished = bool(details.get("interrupted") or details.get("backgroundTaskId"))
            tool = tool._replace(output=output, failed=failed, interrupted=tool.interrupted or unfinished)
            yield Called(f"{call} {text_in(row, 'timestamp')}", time_in(row), tool)

    def _of_attachment(self, row: Payload) -> Iterable[Entry]:
        attachment = table_in(row, "attachment")
        is_a_prompt = attachment.get("type") == "queued_command" and attachment.get("commandMode") in (None, "prompt")
        if not is_a_prompt or text_in(attachment.get("origin"), "kind") not in ("", "human") or self._is_aside(row):
            return ()
        return [*self._opening(row), *self._typed_during(row, text_of(attachment.get("prompt")))]

    def _of_queue(self, row: Payload) -> Iterable[Entry]:
        """Before there were attachments, only this told of a prompt that was handed over during a turn."""
        operation = row.get("operation")
        if operation == "enqueue":
            self._queued.append(row)
        elif operation == "popAll":  # taken back, to be edited
            self._queued.clear()
        elif self._queued:
            queued = self._queued.pop(0)
            if operation == "remove":
                return self._typed_during(queued, text_of(queued.get("content")))
        return ()

    def _typed_during(self, row: Payload, text: str) -> list[Entry]:
        """Some versions write both kinds of row for one prompt."""
        if text in self._said_during:
            self._said_during.remove(text)
            return []
        if row.get("type") == "queue-operation":
            self._said_during.add(text)
        return [Typed(_id_of(row, text), time_in(row), text, during=True)]

    def _is_aside(self, row: Payload) -> bool:
        return not self._is_session or row.get("isSidechain") is True


class _LogRows(Rows):
    def entries(self, row: Payload) -> Iterable[Entry] | None:
        at = time_in(row)
        if "display" not in row or not at:
            return None
        folder = text_in(row, "project")
        session = text_in(row, "sessionId") or f"{day(at)}-{os.path.basename(folder)}"  # early lines have none
        text = text_in(row, "display")
        if text.startswith("!") or _is_no_request(text):
            text = ""
        return [Opened(session, folder), Typed(f"log {at} {text}", at, text)]


def _is_a_subagents(folder: str, name: str) -> bool:
    return name.startswith("agent-") or "subagents" in Path(folder).parts[-3:]


def _looks_like_an_id(name: str) -> bool:
    return len(name) == 36 and name.count("-") == 4


def _blocks(content: Any, kind: str) -> list[Payload]:
    if not isinstance(content, list):
        return []
    return [block for block in content if isinstance(block, dict) and block.get("type") == kind]


def _id_of(row: Payload, text: str) -> str:
    """A fork may give its copy of a row a new uuid, but it keeps the time, which is to the millisecond."""
    stamp = text_in(row, "timestamp")
    is_exact = "." in stamp and not stamp.endswith(".000Z")
    return f"{stamp} {text[:200]} {'' if is_exact else text_in(row, 'uuid')}"


def _as_slash_command(tagged: str) -> str:
    name = _inside("command-name", tagged)
    text = f"/{name.lstrip('/')} {_inside('command-args', tagged).strip()}".strip()
    return text if name and not _is_no_request(text) else ""


def _inside(tag: str, text: str) -> str:
    inside, closing, _ = text.partition(f"<{tag}>")[2].partition(f"</{tag}>")
    return inside if closing else ""


def _is_no_request(text: str) -> bool:
    return text.partition(" ")[0] in _ITS_OWN_COMMANDS.split()


def _title_of_plan(text: str) -> list[Titled]:
    heading = re.search(r"(?m)^#+ +(?:(?:Implementation )?Plan: *)?(.+)", text[:500])
    return [Titled(heading[1], TitleRank.PLAN)] if heading else []

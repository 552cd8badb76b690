"""Codex's rollouts, in the layouts of its last year, and its log of prompts."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from mindforge_tui.assistants.event import Tool
from mindforge_tui.assistants.json_lines import Rows, read_rows, source_of, text_of, time_in
from mindforge_tui.assistants.past import Called, CannotRead, Entry, Opened, Replied, Source, Titled, Typed
from mindforge_tui.assistants.payloads import Payload, patched_files, table_from, table_in, text_in
from mindforge_tui.assistants.title_rank import TitleRank

_SHELL_TOOLS = ("exec_command", "shell", "shell_command", "container.exec")
_EXIT_CODE = r"(?:Process exited with code |Exit code: )(-?\d+)"
_STILL_RUNNING = r"Process running with session ID (\d+)"
_KINDS = ("event_msg", "response_item", "turn_context", "compacted", "token_usage_record")


class CodexTranscripts:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def sources(self) -> list[Source]:
        sources = source_of(self._folder / "history.jsonl", is_log=True)
        for top in ("sessions", "archived_sessions"):
            for folder, _, names in os.walk(self._folder / top):
                for name in names:
                    if name.startswith("rollout-"):
                        sources += source_of(os.path.join(folder, name))
        return sources

    def read(self, source: Source, bookmark: str) -> Iterator[Entry]:
        if not source.name.endswith(".jsonl"):
            raise CannotRead(f"we read no {Path(source.name).suffix} files")
        return read_rows(source, bookmark, _LogRows() if source.is_log else _RolloutRows())


class _RolloutRows(Rows):
    noise = (b'"type":"token_count"', b'"type":"reasoning"')

    def __init__(self) -> None:
        self._opened: Opened | None = None
        self._is_subagent = False
        self._last_prompt = ("", "")  # its kind of row, and its text
        self._turn = ""
        self._waiting: dict[str, tuple[str, Tool]] = {}  # by the id whose output tells more: the call's own, and it
        self._running: dict[str, tuple[str, Tool]] = {}  # by the number of the process

    def entries(self, row: Payload) -> Iterable[Entry] | None:
        payload = table_in(row, "payload")
        kind = row.get("type")
        if kind == "session_meta":
            return self._of_meta(payload)
        if kind not in _KINDS or self._opened is None:
            return None
        if kind == "turn_context" and text_in(payload, "cwd") not in ("", self._opened.folder):
            self._opened = self._opened._replace(folder=text_in(payload, "cwd"))
            return [self._opened]
        at = time_in(row)
        if kind == "event_msg":
            return self._of_event(payload, at)
        return self._of_response(payload, at) if kind == "response_item" else ()

    def _of_meta(self, meta: Payload) -> list[Entry]:
        if self._opened:  # a fork's copy of the first row of the session that it came from
            return []
        self.version = text_in(meta, "cli_version")
        source = meta.get("source")
        self._is_subagent = isinstance(source, dict) or text_in(meta, "thread_source") not in ("", "user")
        session = text_in(meta, "id", "session_id")
        if self._is_subagent:
            spawn = table_in(table_in(source if isinstance(source, dict) else {}, "subagent"), "thread_spawn")
            session = text_in(meta, "parent_thread_id", "session_id") or text_in(spawn, "parent_thread_id") or session
        git = meta.get("git")
        unattended = source == "exec" or self._is_subagent
        remote = text_in(git, "repository_url")
        self._opened = Opened(session, text_in(meta, "cwd"), text_in(git, "branch"), unattended, remote)
        return [self._opened]

    def _of_event(self, event: Payload, at: float) -> Iterable[Entry]:
        item = table_in(event, "item") if event.get("type") == "item_completed" else event
        kind = text_in(item, "type")
        self._turn = text_in(event, "turn_id") or self._turn
        if kind in ("user_message", "UserMessage"):
            return self._typed(kind, text_in(item, "message") or text_of(item.get("content")), at)
        if kind == "FileChange" and item.get("status") == "completed":  # also a patch that a command applied
            self._waiting.pop(text_in(item, "id"), None)
            tool = Tool(writes=tuple(table_in(item, "changes")), failed=False)
            return [Called(self._id_of(text_in(item, "id")), at, tool)]
        if self._is_subagent and kind != "CommandExecution":
            return ()
        if kind in ("agent_message", "AgentMessage"):
            return [Replied(at, text_in(item, "message", "text") or text_of(item.get("content")))]
        if kind == "thread_name_updated":
            return [Titled(text_in(item, "thread_name"), TitleRank.PERSONS)]
        if kind == "CommandExecution":
            code = item.get("exit_code")
            folder = unquote(text_in(item, "cwd").removeprefix("file://"))
            tool = Tool(_script_in(item.get("command")), folder=folder, output=text_in(item, "aggregated_output"))
            self._waiting.pop(text_in(item, "id"), None)
            return [Called(self._id_of(text_in(item, "id")), at, _ended(tool, code))]
        return ()

    def _typed(self, kind: str, text: str, at: float) -> list[Entry]:
        is_told_twice = self._last_prompt[1] == text and self._last_prompt[0] not in ("", kind)
        self._last_prompt = ("", "") if is_told_twice else (kind, text)
        if is_told_twice:
            return []
        return [Typed(f"{self._turn or at} {text[:200]}", at, "" if self._is_subagent else text)]

    def _of_response(self, item: Payload, at: float) -> Iterable[Entry]:
        call = text_in(item, "call_id")
        kind = text_in(item, "type")
        if kind in ("function_call", "custom_tool_call"):
            self._note_call(call, item)
        elif kind.endswith("_output") and call in self._waiting:
            first_call, tool = self._waiting.pop(call)
            return self._of_output(first_call, tool, text_of(item.get("output")), at)
        return ()

    def _note_call(self, call: str, item: Payload) -> None:
        name = item.get("name")
        if name not in (*_SHELL_TOOLS, "apply_patch", "write_stdin"):
            return
        arguments = table_from(text_in(item, "arguments"))
        if name == "apply_patch":
            patch = text_in(item, "input") or text_in(arguments, "input")
            self._waiting[call] = (call, Tool(writes=patched_files(patch)))
        elif name != "write_stdin":
            command = _script_in(arguments.get("cmd") or arguments.get("command"))
            self._waiting[call] = (call, Tool(command, folder=text_in(arguments, "workdir")))
        elif str(arguments.get("session_id")) in self._running:
            self._waiting[call] = self._running.pop(str(arguments.get("session_id")))

    def _of_output(self, call: str, tool: Tool, output: str, at: float) -> list[Entry]:
        wrapped = table_from(output) if output.startswith('{"output"') else {}
        if wrapped:
            code = table_in(wrapped, "metadata").get("exit_code")
            return [Called(self._id_of(call), at, _ended(tool._replace(output=text_in(wrapped, "output")), code))]
        head, _, body = output.partition("Output:\n")
        tool = tool._replace(output=tool.output[-30_000:] + body)
        process = re.search(_STILL_RUNNING, head[:400])
        if process:  # later calls of `write_stdin` bring the rest
            self._running[process[1]] = (call, tool)
            return []
        exited = re.search(_EXIT_CODE, head[:400])
        if not exited and not output.startswith("Success"):  # it was refused, or never began
            return []
        return [Called(self._id_of(call), at, _ended(tool, int(exited[1]) if exited else 0))]

    def _id_of(self, call: str) -> str:
        """Another provider's ids need not be unique."""
        return f"{self._turn} {call}" if self._turn or len(call) > 20 else f"{self._opened} {call}"


class _LogRows(Rows):
    def entries(self, row: Payload) -> Iterable[Entry] | None:
        session = text_in(row, "session_id")
        at = time_in(row, "ts")
        if not session or not at:
            return None
        text = text_in(row, "text")
        return [Opened(session), Typed(f"log {session} {at} {text[:200]}", at, text)]


def _script_in(command: Any) -> str:
    """From text, or from the words that run it: `["bash", "-lc", TEXT]`."""
    if not isinstance(command, list):
        return command if isinstance(command, str) else ""
    words = list(map(str, command))
    if len(words) == 3 and words[1] in ("-lc", "-c", "-Command"):
        return words[2]
    import shlex

    return shlex.join(words)


def _ended(tool: Tool, exit_code: Any) -> Tool:
    if not isinstance(exit_code, int):
        return tool._replace(interrupted=True)
    return tool._replace(failed=exit_code != 0)

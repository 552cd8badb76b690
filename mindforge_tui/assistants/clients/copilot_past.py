"""Copilot CLI's events. Its list of past prompts has no times and no sessions, so it is of no use to us."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from mindforge_tui.assistants.event import Tool
from mindforge_tui.assistants.json_lines import Rows, read_rows, source_of, text_of, time_in
from mindforge_tui.assistants.past import Called, Entry, Opened, Replied, Source, Titled, Typed
from mindforge_tui.assistants.payloads import Payload, patched_files, table_in, text_in
from mindforge_tui.assistants.title_rank import TitleRank
from mindforge_tui.system.files import children, text_or_empty
from mindforge_tui.text.text import one_line

_SHELL_TOOLS = ("bash", "powershell")
_WRITE_TOOLS = ("create", "edit", "write")
_EXIT_CODE = r"<[^<>\n]*exit code (-?\d+)>\s*\Z"
_STILL_RUNNING = r"<[^<>\n]*shellId: ([\w-]+)[^<>]*>\s*\Z"
_BOOKKEEPING = ("session.", "assistant.", "tool.", "hook.", "system.", "subagent.", "permission.", "skill.", "model.")
# Only its system prompt tells a run under `-p`.
_UNATTENDED = "running in non-interactive mode"


class CopilotTranscripts:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def sources(self) -> list[Source]:
        sources = []
        for path in children(self._folder):
            if path.suffix == ".jsonl":  # older versions had no folder for each session
                sources += source_of(path)
            for events in source_of(path / "events.jsonl"):
                names = "".join(each.stamp for each in source_of(path / "workspace.yaml"))
                sources.append(events._replace(stamp=f"{events.stamp} {names}"))
        return sources

    def read(self, source: Source, bookmark: str) -> Iterator[Entry]:
        """Always from the start, as only the first turn tells who runs it and whether its name is a title."""
        return read_rows(source, "", _EventRows(Path(source.name)))


class _EventRows(Rows):
    noise = (b'{"type":"hook.', b'{"type":"assistant.turn_')

    def __init__(self, path: Path) -> None:
        self._workspace = _workspace_in(path.parent)
        session = path.parent.name if path.name == "events.jsonl" else path.stem
        self._opened = Opened(session, text_in(self._workspace, "cwd"), text_in(self._workspace, "branch"), None)
        self._first_prompt = ""
        self._prompts: list[Entry] = []  # they wait for the system prompt, which may follow the first
        self._told: Opened | None = None
        self._waiting: dict[str, tuple[str, Tool]] = {}  # by the id whose result tells more: our own for it, and it
        self._running: dict[str, tuple[str, Tool]] = {}  # by the id of its shell

    def entries(self, row: Payload) -> Iterable[Entry] | None:
        kind = text_in(row, "type")
        data = table_in(row, "data")
        is_aside = bool(row.get("agentId") or data.get("parentToolCallId"))
        if kind == "tool.execution_start":
            self._note_call(row, data)
        elif kind == "tool.execution_complete":
            return self._opening(self._of_result(data, time_in(row)))
        elif is_aside:
            return ()
        elif kind == "user.message":
            self._first_prompt = self._first_prompt or one_line(text_of(data.get("content"))[:1000])
            self._prompts += _typed(row, data)
        elif kind == "assistant.message":
            return self._opening([Replied(time_in(row), text_of(data.get("content")))])
        elif kind == "system.message":
            self._opened = self._opened._replace(unattended=_UNATTENDED in text_in(data, "content"))
        elif kind == "session.title_changed":
            return [Titled(text_in(data, "title"))]
        elif kind in ("session.start", "session.resume", "session.context_changed"):
            earlier = self._opening([])
            self._note_place(data)
            return earlier
        elif not kind.startswith(_BOOKKEEPING):
            return None
        return ()

    def last_entries(self) -> Iterable[Entry]:
        return [*self._opening([]), *self._title()]

    def _title(self) -> list[Entry]:
        title = text_in(self._workspace, "name", "summary")
        if self._workspace.get("user_named") is True:
            return [Titled(title, TitleRank.PERSONS)]
        # Until a model has named it, its name is its first prompt.
        if not self._first_prompt or self._first_prompt.startswith(one_line(title).rstrip(".…")):
            return []
        return [Titled(title)]

    def _opening(self, entries: list[Entry]) -> list[Entry]:
        entries = [*self._prompts, *entries]
        self._prompts = []
        if not entries or self._opened == self._told:
            return entries
        self._told = self._opened
        return [self._opened, *entries]

    def _note_place(self, data: Payload) -> None:
        self.version = self.version or text_in(data, "copilotVersion")
        context = table_in(data, "context") or data
        if text_in(context, "cwd"):
            self._opened = self._opened._replace(folder=text_in(context, "cwd"), branch=text_in(context, "branch"))

    def _note_call(self, row: Payload, data: Payload) -> None:
        call = text_in(data, "toolCallId")
        name = text_in(data, "toolName").lower()
        arguments = data.get("arguments")
        key = f"{call} {text_in(row, 'timestamp')}"
        if name in _SHELL_TOOLS:
            self._waiting[call] = (key, Tool(text_in(arguments, "command")))
        elif name in _WRITE_TOOLS and text_in(arguments, "path"):
            self._waiting[call] = (key, Tool(writes=(text_in(arguments, "path"),)))
        elif name == "apply_patch":
            patch = arguments if isinstance(arguments, str) else text_in(arguments, "input", "patch")
            self._waiting[call] = (key, Tool(writes=patched_files(patch)))
        elif name.startswith("read_") and text_in(arguments, "shellId") in self._running:
            self._waiting[call] = self._running.pop(text_in(arguments, "shellId"))

    def _of_result(self, data: Payload, at: float) -> list[Entry]:
        key, tool = self._waiting.pop(text_in(data, "toolCallId"), ("", Tool()))
        if not key or data.get("success") is False:  # it was refused, or never began
            return []
        if not tool.command:
            return [Called(key, at, tool._replace(failed=False))]
        output = text_in(data.get("result"), "content") or text_in(data, "result")
        exited = re.search(_EXIT_CODE, output[-200:])
        running = re.search(_STILL_RUNNING, output[-600:])
        code = table_in(data, "shellExecution").get("exitCode")
        if exited:
            code = int(exited[1])
            output = output.removesuffix(exited[0])
        tool = tool._replace(output=tool.output[-30_000:] + output)
        if isinstance(code, int):
            return [Called(key, at, tool._replace(failed=code != 0))]
        if running:  # a later `read_bash` brings the rest
            self._running[running[1]] = (key, tool)
            return []
        return [Called(key, at, tool)]


def _typed(row: Payload, data: Payload) -> list[Entry]:
    text = text_of(data.get("content"))
    is_from_the_person = text_in(data, "source") in ("", "user") and not data.get("isAutopilotContinuation")
    if not is_from_the_person:
        return []
    at = time_in(row)
    return [Typed(f"{at} {text[:200]}", at, text, during=data.get("delivery") == "steering")]


def _workspace_in(folder: Path) -> Payload:
    import yaml

    try:
        workspace: Any = yaml.safe_load(text_or_empty(folder / "workspace.yaml"))
    except (yaml.YAMLError, ValueError):
        return {}
    return workspace if isinstance(workspace, dict) else {}

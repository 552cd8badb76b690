"""Codex CLI."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from mindforge_tui.assistants.assistant import Assistant
from mindforge_tui.assistants.event import Event, Tool
from mindforge_tui.assistants.instruction_files import down_to, existing
from mindforge_tui.assistants.payloads import Payload, table_in, text_in
from mindforge_tui.assistants.transcripts import last_rows, newest_in, written_since
from mindforge_tui.config.config import Config
from mindforge_tui.config.toml_files import read_toml
from mindforge_tui.system.files import repo_top, text_or_empty
from mindforge_tui.system.paths import expand

if TYPE_CHECKING:
    from mindforge_tui.assistants.past import Transcripts
    from mindforge_tui.assistants.setup import Setup

_TAIL_BYTES = 256 * 1024
_FALLBACKS = "project_doc_fallback_filenames"


class Codex(Assistant):
    name = "codex"
    title = "Codex"
    resume_command = "codex resume"
    project_file = "AGENTS.md"
    waits_for_trust = "runs no hook until you approve it, and `codex exec` skips unapproved hooks in silence"
    limits = (
        waits_for_trust,
        "`wrap`, `wip`, `note` and `drift` cannot write from its sandbox; its MCP tools can "
        "(`mindforge mcp --install`)",
        "a session left with /clear stays open until Codex exits",
    )

    events = {
        "SessionStart": "start",
        "SessionEnd": "end",
        "UserPromptSubmit": "prompt",
        "SubagentStart": "subagent",
        "PreToolUse": "before_tool",
        "PostToolUse": "after_tool",
        "PermissionRequest": "notice",
        "Interrupt": "notice",
        "Stop": "stop",
    }
    shell_tools = ("Bash",)
    write_tools = ()  # it writes with `apply_patch`
    takes_rules_at = "before_tool"

    session_variable = "CODEX_SESSION_ID"
    shell_signs = (session_variable, "CODEX_THREAD_ID")
    sandbox_advice = "Codex's sandbox forbids writing there; use mindforge's MCP tool of that name, or ask the person"

    def folder(self, config: Config) -> Path:
        return expand(config.env.get("CODEX_HOME") or "~/.codex", config.home)

    def setup(self, config: Config) -> "Setup":
        from mindforge_tui.assistants.clients.codex_setup import CodexSetup

        return CodexSetup(self, config)

    def transcripts(self, config: Config) -> "Transcripts":
        from mindforge_tui.assistants.clients.codex_past import CodexTranscripts

        return CodexTranscripts(self.folder(config))

    def global_file(self, config: Config) -> Path:
        found = instructions([self.folder(config)], ())
        return found[0] if found else self.folder(config) / "AGENTS.md"

    def loads(self, config: Config, agent_type: str) -> list[Path]:
        top = repo_top(config.cwd)
        of_project = instructions(down_to(config.cwd, top), fallback_names(config, top or config.cwd))
        return [*instructions([self.folder(config)], ()), *of_project]

    def last_active(self, config: Config, since: float) -> dict[str, float]:
        folders = [self.folder(config) / "sessions"]
        for _ in ("year", "month", "day"):
            folders = [inner for outer in folders for inner in newest_in(outer, 2)]
        return written_since(folders, since)

    def event(self, config: Config, payload: Payload) -> Event:
        event = super().event(config, payload)
        if event.kind not in ("start", "prompt", "stop"):
            return event
        pid, arguments = self.process(event)
        return event._replace(pid=pid, unattended="exec" in arguments or arguments[:1] == ["e"])

    def with_result(self, tool: Tool, payload: Payload) -> Tool:
        output = text_in(payload, "tool_response")
        if output.startswith("Exit code: "):
            return tool._replace(output=output, failed=not output.startswith("Exit code: 0"))
        if tool.command:
            return tool._replace(output=output, failed=_failed_by_transcript(payload))
        return tool._replace(output=output)

    def notice(self, event: Event, payload: Payload) -> Event:
        if event.name == "Interrupt":
            return event._replace(state="idle")
        return super().notice(event, payload)


CODEX = Codex()


def instructions(folders: list[Path], fallbacks: Sequence[str]) -> list[Path]:
    """The one file that it reads in each of these folders."""
    names = ("AGENTS.override.md", "AGENTS.md", *fallbacks)
    return [file for folder in folders for file in existing([folder], *names)[:1]]


def fallback_names(config: Config, top: Path) -> list[str]:
    """What it reads in a project's folder that has no AGENTS.md. A path is no name, and could lead outside."""
    for file in (top / ".codex" / "config.toml", CODEX.folder(config) / "config.toml"):
        if _FALLBACKS not in text_or_empty(file):
            continue
        names = read_toml(file, config.cache_under, []).get(_FALLBACKS)
        if isinstance(names, list):
            return [name for name in names if isinstance(name, str) and name == os.path.basename(name)]
    return []


def _failed_by_transcript(payload: Payload) -> bool | None:
    """The event has no exit code. The transcript has, if it was written in time."""
    call = text_in(payload, "tool_use_id")
    for row in last_rows(text_in(payload, "transcript_path"), '"CommandExecution"', _TAIL_BYTES):
        item = table_in(table_in(row, "payload"), "item")
        if item.get("id") == call and item.get("exit_code") is not None:
            return bool(item["exit_code"] != 0)
    return None

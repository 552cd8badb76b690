"""Codex CLI."""

from pathlib import Path
from typing import TYPE_CHECKING

from mindforge_tui.assistants.assistant import Assistant
from mindforge_tui.assistants.event import Event, Tool
from mindforge_tui.assistants.instruction_files import down_to, existing
from mindforge_tui.assistants.payloads import Payload, table_in, text_in
from mindforge_tui.assistants.transcripts import last_rows, newest_in, written_since
from mindforge_tui.config.config import Config
from mindforge_tui.system.files import repo_top
from mindforge_tui.system.paths import expand

if TYPE_CHECKING:
    from mindforge_tui.assistants.past import Transcripts
    from mindforge_tui.assistants.setup import Setup

_TAIL_BYTES = 256 * 1024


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
        found = instructions([self.folder(config)])
        return found[0] if found else self.folder(config) / "AGENTS.md"

    def loads(self, config: Config, agent_type: str) -> list[Path]:
        return instructions([self.folder(config), *down_to(config.cwd, repo_top(config.cwd))])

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


def instructions(folders: list[Path]) -> list[Path]:
    """The one file that it reads in each of these folders."""
    return [file for folder in folders for file in existing([folder], "AGENTS.override.md", "AGENTS.md")[:1]]


def _failed_by_transcript(payload: Payload) -> bool | None:
    """The event has no exit code. The transcript has, if it was written in time."""
    call = text_in(payload, "tool_use_id")
    for row in last_rows(text_in(payload, "transcript_path"), '"CommandExecution"', _TAIL_BYTES):
        item = table_in(table_in(row, "payload"), "item")
        if item.get("id") == call and item.get("exit_code") is not None:
            return bool(item["exit_code"] != 0)
    return None

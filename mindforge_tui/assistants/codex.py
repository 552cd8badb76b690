"""Codex CLI."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from mindforge_tui.assistants.common import down_to, existing, read_event, read_tool, text_in, write_reply
from mindforge_tui.assistants.event import Event
from mindforge_tui.config.config import Config
from mindforge_tui.system.files import repo_top
from mindforge_tui.system.paths import expand
from mindforge_tui.system.processes import client_process

NAME = "codex"
TITLE = "Codex"
SESSION_VARIABLE = "CODEX_SESSION_ID"
RESUME = "codex resume"
CAN_SEND_BACK = True
LIMITS = (
    "runs no hook until you approve it, and `codex exec` skips unapproved hooks in silence",
    "`wrap`, `wip`, `note` and `drift` cannot write from its sandbox; its MCP tools can (`mindforge mcp --install`)",
    "a session left with /clear stays open until Codex exits",
)

_TAIL_BYTES = 256 * 1024

reply = write_reply


def folder(config: Config) -> Path:
    return expand(config.env.get("CODEX_HOME") or "~/.codex", config.home)


def in_use(config: Config) -> bool:
    return os.path.isdir(folder(config))


def instructions(folders: list[Path]) -> list[Path]:
    return [file for each in folders for file in existing([each], "AGENTS.override.md", "AGENTS.md")[:1]]


def global_file(config: Config) -> Path:
    return next(iter(instructions([folder(config)])), folder(config) / "AGENTS.md")


def last_active(config: Config, since: float) -> dict[str, float]:
    from mindforge_tui.assistants.transcripts import newest_in, written_since

    days = [folder(config) / "sessions"]
    for _ in ("year", "month", "day"):
        days = [inner for outer in days for inner in newest_in(outer, 2)]
    return written_since(days, since)


def loads(config: Config, agent_type: str) -> list[Path]:
    return instructions([folder(config), *down_to(config.cwd, repo_top(config.cwd))])


def _failed(transcript: str, call: str) -> bool | None:
    """The event has no exit code. The transcript has, if it was written in time."""
    try:
        with open(transcript, "rb") as file:
            file.seek(max(0, os.path.getsize(transcript) - _TAIL_BYTES))
            rows = [row for row in file.read().split(b"\n") if call.encode() in row and b'"CommandExecution"' in row]
        item = json.loads(rows[-1])["payload"]["item"]
        return item["exit_code"] != 0 if item["id"] == call and item["exit_code"] is not None else None
    except (OSError, ValueError, LookupError, TypeError):
        return None


def event(config: Config, payload: Mapping[str, Any]) -> Event:
    found = read_event(NAME, config, payload)
    if found.kind == "tool":
        before = found.name == "PreToolUse"
        tool, output = (
            read_tool(payload, shell="Bash", writers=(), takes_context=before),
            text_in(payload, "tool_response"),
        )
        if output.startswith("Exit code: "):
            tool = tool._replace(failed=not output.startswith("Exit code: 0"))
        elif tool.command and not before:
            tool = tool._replace(failed=_failed(found.transcript, text_in(payload, "tool_use_id")))
        return found._replace(tool=tool._replace(output=output))
    if found.kind in ("start", "prompt", "stop"):
        pid, words = client_process(NAME, ask_ps=found.kind == "start")
        return found._replace(pid=pid, unattended="exec" in words or words[:1] == ["e"])
    return found

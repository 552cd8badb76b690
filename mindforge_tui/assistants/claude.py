"""Claude Code: where it keeps its files and what its hooks are told."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from mindforge_tui.assistants.common import existing, read_event, read_tool, text_in, with_imports, write_reply
from mindforge_tui.assistants.event import Event
from mindforge_tui.config.config import Config
from mindforge_tui.system.files import children

NAME = "claude"
TITLE = "Claude Code"
SESSION_VARIABLE = "CLAUDE_CODE_SESSION_ID"
RESUME = "claude --resume"
CAN_SEND_BACK = True
LIMITS = ("runs no hook until the folder is trusted",)

# These subagents are given no CLAUDE.md and no rules folder.
BARE_AGENTS = ("Explore", "Plan")

_WRITERS = ("Write", "Edit", "MultiEdit", "NotebookEdit")

reply = write_reply


def in_use(config: Config) -> bool:
    """`~/.claude` alone proves nothing: our own state folder is in it."""
    signs = ("settings.json", "settings.local.json", ".claude.json", "history.jsonl", "sessions")
    paths = (config.home / ".claude.json", *(config.claude_folder / name for name in signs))
    if any(map(os.path.lexists, paths)):
        return True
    return any(children(project, ".jsonl") for project in children(config.claude_folder / "projects"))


def slug(folder: str) -> str:
    """The name of a folder's place under `projects/`. The client counts in UTF-16, so an emoji is two dashes."""
    return "".join(c if c.isascii() and c.isalnum() else "--" if ord(c) > 0xFFFF else "-" for c in folder)


def own_file(config: Config, *parts: str) -> Path:
    """The bash tool looked in `~/.claude` even when CLAUDE_CONFIG_DIR was set, so a file there still counts."""
    moved, usual = config.claude_folder.joinpath(*parts), config.home.joinpath(".claude", *parts)
    return usual if not os.path.lexists(moved) and os.path.lexists(usual) else moved


def global_file(config: Config) -> Path:
    return own_file(config, "CLAUDE.md")


def memory_folder(config: Config) -> Path:
    return config.settings.memory or own_file(config, "projects", slug(str(config.home)), "memory")


def find_transcript(config: Config, session: str) -> str:
    paths = (project / f"{session}.jsonl" for project in children(config.claude_folder / "projects"))
    return next((str(path) for path in paths if os.path.exists(path)), "")


def last_active(config: Config, since: float) -> dict[str, float]:
    from mindforge_tui.assistants.transcripts import newest_in, written_since

    return written_since(newest_in(config.claude_folder / "projects", 5), since)


def loads(config: Config, agent_type: str) -> list[Path]:
    if agent_type in BARE_AGENTS:
        return []
    own, above = existing([config.claude_folder], "CLAUDE.md"), [*reversed(config.cwd.parents), config.cwd]
    named = existing(above, "CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md")
    projects = [file for file in named if file != config.home / ".claude" / "CLAUDE.md"]
    return with_imports([*own, *(projects or existing(above, "AGENTS.md"))], config.home)


def event(config: Config, payload: Mapping[str, Any]) -> Event:
    found, pid = read_event(NAME, config, payload), config.env.get("CLAUDE_PID", "")
    found = found._replace(
        session=found.session or config.env.get(SESSION_VARIABLE, ""),
        pid=int(pid) if pid.isdecimal() else 0,
        unattended=config.env.get("CLAUDE_CODE_ENTRYPOINT", "").startswith("sdk"),
    )
    if found.kind == "tool":
        before = found.name == "PreToolUse"
        tool, response = (
            read_tool(payload, shell="Bash", writers=_WRITERS, takes_context=before),
            payload.get("tool_response"),
        )
        said = (text_in(payload, "error"), text_in(response, "stdout"), text_in(response, "stderr"))
        unfinished = isinstance(response, dict) and (response.get("interrupted") or response.get("backgroundTaskId"))
        result = tool._replace(output="\n".join(said), failed=found.name == "PostToolUseFailure")
        found = found._replace(tool=result._replace(interrupted=bool(payload.get("is_interrupt") or unfinished)))
    if text_in(payload, "tool_name") == "AskUserQuestion" and found.name in ("PreToolUse", "PermissionRequest"):
        questions = payload["tool_input"].get("questions") if isinstance(payload.get("tool_input"), dict) else None
        first = questions[0] if isinstance(questions, list) and questions else None
        return found._replace(state="waiting", asks=text_in(first, "question"))
    match text_in(payload, "notification_type"):
        case "permission_prompt" | "elicitation_dialog":
            return found._replace(state="waiting", asks=text_in(payload, "message"))
        case "idle_prompt":
            return found._replace(state="idle")
    return found

"""Claude Code: where it keeps its files and what its hooks are told."""

import json
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from mindforge_tui.assistants.event import Event, Kind, Reply
from mindforge_tui.base.config import Config
from mindforge_tui.base.files import children

NAME = "claude"

KINDS: dict[str, Kind] = {"SessionStart": "start", "SessionEnd": "end", "Stop": "stop", "Notification": "notice"}


def in_use(config: Config) -> bool:
    """`~/.claude` alone proves nothing: our own state folder is in it."""
    signs = ("settings.json", "settings.local.json", ".claude.json", "history.jsonl", "sessions")
    paths = (config.home / ".claude.json", *(config.claude_folder / name for name in signs))
    if any(map(os.path.lexists, paths)):
        return True
    return any(children(project, ".jsonl") for project in children(config.claude_folder / "projects"))


def session_id(env: Mapping[str, str]) -> str:
    return env.get("CLAUDE_CODE_SESSION_ID", "")


def slug(folder: str) -> str:
    """The name of a folder's place under `projects/`. The client counts in UTF-16, so an emoji is two dashes."""
    return re.sub(r"[^A-Za-z0-9]", lambda match: "--" if ord(match[0]) > 0xFFFF else "-", folder)


def own_file(config: Config, *parts: str) -> Path:
    """The bash tool looked in `~/.claude` even when CLAUDE_CONFIG_DIR was set, so a file there still counts."""
    moved, usual = config.claude_folder.joinpath(*parts), config.home.joinpath(".claude", *parts)
    return usual if not os.path.lexists(moved) and os.path.lexists(usual) else moved


def memory_folder(config: Config) -> Path:
    return config.settings.memory or own_file(config, "projects", slug(str(config.home)), "memory")


def find_transcript(config: Config, session: str) -> str:
    paths = (project / f"{session}.jsonl" for project in children(config.claude_folder / "projects"))
    return next((str(path) for path in paths if os.path.exists(path)), "")


def event(config: Config, payload: Mapping[str, Any]) -> Event:
    def text(key: str) -> str:
        value = payload.get(key)
        return value if isinstance(value, str) else ""

    pid = config.env.get("CLAUDE_PID", "")
    return Event(
        assistant=NAME,
        session=text("session_id") or session_id(config.env),
        folder=Path(text("cwd") or config.cwd),
        kind=KINDS.get(text("hook_event_name"), ""),
        name=text("hook_event_name"),
        source=text("source"),
        transcript=text("transcript_path"),
        pid=int(pid) if pid.isdecimal() else 0,
        turn=text("prompt_id"),
        text=next(
            (v for key in ("prompt", "last_assistant_message", "message") if isinstance(v := payload.get(key), str)),
            None,
        ),
        retried=payload.get("stop_hook_active") is True,
    )


def reply(event: Event, answer: Reply) -> str:
    output: dict[str, Any] = {}
    if answer.context:
        output["hookSpecificOutput"] = {"hookEventName": event.name, "additionalContext": answer.context}
    if answer.send_back:
        output.update(decision="block", reason=answer.send_back)
    if answer.notice:
        output["systemMessage"] = answer.notice
    return json.dumps(output, ensure_ascii=False) + "\n" if output else ""

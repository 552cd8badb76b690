"""The event format that Claude Code began and the others follow, and the instruction files that they share."""

import json
import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from mindforge_tui.assistants.event import Event, Kind, Reply, State, Tool
from mindforge_tui.config.config import Config
from mindforge_tui.system.files import text_or_empty
from mindforge_tui.system.paths import expand
from mindforge_tui.text.fences import prose_parts

L2_NAMES = ("CLAUDE.md", "AGENTS.md", "GEMINI.md", "FORGE.md")

Meanings = Mapping[str, tuple[Kind, State]]

MEANINGS: Meanings = {
    "SessionStart": ("start", "idle"),
    "SessionEnd": ("end", ""),
    "UserPromptSubmit": ("prompt", "working"),
    "SubagentStart": ("subagent", ""),
    "PreToolUse": ("tool", "working"),
    "PostToolUse": ("tool", "working"),
    "PostToolUseFailure": ("tool", "working"),
    "PermissionRequest": ("notice", "waiting"),
    "Notification": ("notice", ""),
    "Interrupt": ("notice", "idle"),
    "Stop": ("stop", "idle"),
    "InstructionsLoaded": ("loaded", ""),
}
_DEEPEST_IMPORT = 4


def text_in(table: Any, *keys: str) -> str:
    """The first of these keys that holds text. Clients change weekly, so nothing about a payload is assumed."""
    values = (table.get(key) for key in keys) if isinstance(table, Mapping) else ()
    return next((value for value in values if isinstance(value, str) and value), "")


def read_event(name: str, config: Config, payload: Mapping[str, Any], meanings: Meanings = MEANINGS) -> Event:
    event, source = text_in(payload, "hook_event_name"), text_in(payload, "source")
    kind, state = meanings.get(event, ("", ""))
    said = (payload.get(key) for key in ("last_assistant_message", "prompt_response", "prompt", "file_path"))
    arguments = payload.get("tool_input")
    about = text_in(arguments, "command", "file_path", "filePath", "url")
    asks = ": ".join(filter(None, (text_in(payload, "tool_name"), about))) if state == "waiting" else ""
    return Event(
        assistant=name,
        session=text_in(payload, "session_id"),
        folder=Path(text_in(payload, "cwd").replace("\0", "") or config.cwd),
        kind=kind,
        name=event,
        source=source,
        transcript=text_in(payload, "transcript_path"),
        turn=text_in(payload, "prompt_id", "turn_id"),
        text=next((value for value in said if isinstance(value, str)), None),
        after_block=payload.get("stop_hook_active") is True,
        agent=text_in(payload, "agent_id"),
        agent_type=text_in(payload, "agent_type"),
        state="" if source == "compact" else state,
        asks=asks,
    )


def read_tool(payload: Mapping[str, Any], *, shell: str, writers: Iterable[str], takes_context: bool) -> Tool:
    name, arguments = text_in(payload, "tool_name"), payload.get("tool_input")
    tool = Tool(takes_context=takes_context, pending=payload.get("hook_event_name") in ("PreToolUse", "BeforeTool"))
    if name == shell:
        return tool._replace(command=text_in(arguments, "command"), folder=text_in(arguments, "dir_path", "workdir"))
    if name == "apply_patch":
        return tool._replace(writes=patched_files(text_in(arguments, "command", "patchText")))
    path = text_in(arguments, "file_path", "filePath", "notebook_path", "absolute_path")
    paths = (path,) if path else ()
    return tool._replace(reads=() if name in writers else paths, writes=paths * (name in writers), arguments=arguments)


def patched_files(patch: str) -> tuple[str, ...]:
    return tuple(re.findall(r"^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.*\S)", patch, re.MULTILINE))


def write_reply(event: Event, answer: Reply) -> str:
    """No key of our own: Codex fails a hook whose JSON has one."""
    output: dict[str, Any] = {}
    if answer.context:
        output["hookSpecificOutput"] = {"hookEventName": event.name, "additionalContext": answer.context}
    if answer.refuse:
        refusal = {"permissionDecision": "deny", "permissionDecisionReason": answer.refuse}
        output["hookSpecificOutput"] = {"hookEventName": event.name, **refusal}
    if answer.send_back:
        output.update(decision="block", reason=answer.send_back)
    if answer.notice:
        output["systemMessage"] = answer.notice
    return json.dumps(output, ensure_ascii=False) + "\n" if output else ""


def down_to(folder: Path, top: Path | None) -> list[Path]:
    """The folders from `top` down to this one; only this one if it is not under `top`."""
    folders = [folder, *folder.parents]
    return folders[: folders.index(top) + 1][::-1] if top in folders else [folder]


def existing(folders: Iterable[Path], *names: str) -> list[Path]:
    return [folder / name for folder in folders for name in names if os.path.isfile(f"{folder}/{name}")]


def with_imports(files: list[Path], home: Path) -> list[Path]:
    """And the files that they pull in with `@path`."""
    found, level = list(files), files
    for _ in range(_DEEPEST_IMPORT):
        named = (
            expand(word[1:], home) if word.startswith("@~") else Path(os.path.normpath(file.parent / word[1:]))
            for file in level
            for word in " ".join(prose_parts(text_or_empty(file))).split()
            if word.startswith("@") and len(word) > 1
        )
        level = [path for path in dict.fromkeys(named) if path not in found and os.path.isfile(path)]
        found += level
    return found

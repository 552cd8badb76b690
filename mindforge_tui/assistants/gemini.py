"""Gemini CLI."""

import json
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from mindforge_tui.assistants import common
from mindforge_tui.assistants.common import down_to, existing, read_event, read_tool, text_in
from mindforge_tui.assistants.event import Event, Reply
from mindforge_tui.config.config import Config
from mindforge_tui.system.files import repo_top, text_or_empty
from mindforge_tui.system.processes import client_process

NAME = "gemini"
TITLE = "Gemini CLI"
SESSION_VARIABLE = ""
RESUME = "gemini --resume"
CAN_SEND_BACK = True
LIMITS = (
    "does not tell of an automatic compaction, so rules come back only after 30 prompts; /compress is seen",
    "path and command rules arrive with the tool's result, not before the call",
    "after /clear, the briefing arrives with the first prompt",
)

SHELL_SIGN = "GEMINI_CLI"

_MEANINGS: common.Meanings = {
    "SessionStart": ("start", "idle"),
    "SessionEnd": ("end", ""),
    "BeforeAgent": ("prompt", "working"),
    "BeforeTool": ("tool", "working"),
    "AfterTool": ("tool", "working"),
    "AfterAgent": ("stop", "idle"),
    "Notification": ("notice", "waiting"),
    "PreCompress": ("compacted", ""),
}
# Gemini's settings may hold comments. Strings are matched first, so that a `//` inside one stays.
_COMMENTS = r'("(?:\\.|[^"\\])*")|//[^\n]*|/\*.*?\*/'


def folder(config: Config) -> Path:
    return config.home / ".gemini"


def in_use(config: Config) -> bool:
    return os.path.isdir(folder(config))


def without_comments(text: str) -> str:
    return re.sub(_COMMENTS, lambda match: match[1] or "\n" * match[0].count("\n"), text, flags=re.DOTALL)


def _file_names(config: Config) -> list[str]:
    for settings in (config.cwd / ".gemini" / "settings.json", folder(config) / "settings.json"):
        if "fileName" in (text := text_or_empty(settings)):
            try:
                names = json.loads(without_comments(text))["context"]["fileName"]
                return [names] if isinstance(names, str) else [name for name in names if isinstance(name, str)]
            except (ValueError, LookupError, TypeError):
                continue
    return ["GEMINI.md"]


def global_file(config: Config) -> Path:
    return next(iter(existing([folder(config)], *_file_names(config))), folder(config) / "GEMINI.md")


def last_active(config: Config, since: float) -> dict[str, float]:
    from mindforge_tui.assistants.transcripts import newest_in, written_since

    return written_since([project / "chats" for project in newest_in(folder(config) / "tmp", 20)], since)


def loads(config: Config, agent_type: str) -> list[Path]:
    files = existing([folder(config), *down_to(config.cwd, repo_top(config.cwd))], *_file_names(config))
    return common.with_imports(files, config.home)


def event(config: Config, payload: Mapping[str, Any]) -> Event:
    found = read_event(NAME, config, payload, _MEANINGS)
    if found.kind == "compacted" and payload.get("trigger") != "manual":
        return found._replace(kind="")  # "auto" comes before every request, compressing or not
    if found.kind == "notice":
        return found._replace(asks=text_in(payload.get("details"), "command", "title") or text_in(payload, "message"))
    if found.kind == "tool":
        after = found.name == "AfterTool"
        tool = read_tool(payload, shell="run_shell_command", writers=("write_file", "replace"), takes_context=after)
        if not after and payload.get("tool_name") == "invoke_agent" and text_in(tool.arguments, "prompt"):
            # There are no subagent events, and the call has no id.
            kind = text_in(tool.arguments, "agent_name")
            return found._replace(kind="subagent", agent=f"{kind}-{os.urandom(3).hex()}", agent_type=kind, tool=tool)
        response = payload.get("tool_response")
        output, error = text_in(response, "llmContent"), isinstance(response, dict) and response.get("error")
        code = output.rpartition("\nExit Code: ")[2][:4].split() if tool.command and "\nExit Code: " in output else []
        output = output.replace("<untrusted_context>\n", "", 1).removeprefix("Output: ")
        return found._replace(tool=tool._replace(output=output, failed=bool(error) or code[:1] not in ([], ["0"])))
    if found.kind == "prompt" and found.text and found.text.startswith("<hook_context>"):
        found = found._replace(text=found.text.partition("</hook_context>")[2])  # our own briefing, glued on
    pid, words = client_process(NAME, ask_ps=found.kind == "start")
    unattended = any(word in ("-p", "--prompt") or word.startswith("--prompt=") for word in words)
    return found._replace(pid=pid, unattended=unattended, unheard=found.kind == "start" and found.source == "clear")


def reply(event: Event, answer: Reply) -> str:
    if answer.refuse:
        return json.dumps({"decision": "deny", "reason": answer.refuse}, ensure_ascii=False)
    if event.kind != "subagent" or not answer.context:
        return common.write_reply(event, answer)
    # These replace the call's arguments, so all of them go back.
    arguments = {**event.tool.arguments, "prompt": f"{answer.context}\n\n{event.tool.arguments['prompt']}"}
    return json.dumps(
        {"hookSpecificOutput": {"hookEventName": event.name, "tool_input": arguments}}, ensure_ascii=False
    )

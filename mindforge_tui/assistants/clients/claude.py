"""Claude Code: where it keeps its files and what its hooks are told."""

import json
import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mindforge_tui.assistants.assistant import Assistant
from mindforge_tui.assistants.event import Event, Tool
from mindforge_tui.assistants.payloads import Payload, table_in, text_in
from mindforge_tui.config.config import Config
from mindforge_tui.system.files import children, text_or_empty
from mindforge_tui.system.paths import expand

if TYPE_CHECKING:
    from mindforge_tui.assistants.past import Transcripts
    from mindforge_tui.assistants.setup import Setup

# These subagents are given no CLAUDE.md and no rules folder.
_BARE_AGENTS = ("Explore", "Plan")
_SIGNS_OF_USE = ("settings.json", "settings.local.json", ".claude.json", "history.jsonl", "sessions")
_LAST_SINGLE_UNIT = 0xFFFF
_MEMORY_SETTING = "autoMemoryDirectory"


class ClaudeCode(Assistant):
    name = "claude"
    title = "Claude Code"
    resume_command = "claude --resume"
    project_file = "CLAUDE.md"
    waits_for_trust = "runs no hook until the folder is trusted"
    limits = (waits_for_trust,)
    follows_package_paths = True
    follows_imports = True

    events = {
        "SessionStart": "start",
        "SessionEnd": "end",
        "UserPromptSubmit": "prompt",
        "SubagentStart": "subagent",
        "InstructionsLoaded": "loaded",
        "PreToolUse": "before_tool",
        "PostToolUse": "after_tool",
        "PostToolUseFailure": "after_tool",
        "PermissionRequest": "notice",
        "Notification": "notice",
        "Interrupt": "notice",
        "Stop": "stop",
        "StopFailure": "notice",
    }
    shell_tools = ("Bash", "Monitor", "PowerShell")
    write_tools = ("Write", "Edit", "MultiEdit", "NotebookEdit")
    takes_rules_at = "before_tool"

    session_variable = "CLAUDE_CODE_SESSION_ID"
    shell_signs = ("CLAUDECODE", session_variable)

    def folder(self, config: Config) -> Path:
        return config.claude_folder

    def setup(self, config: Config) -> "Setup":
        from mindforge_tui.assistants.clients.claude_setup import ClaudeSetup

        return ClaudeSetup(self, config)

    def in_use(self, config: Config) -> bool:
        """`~/.claude` alone proves nothing: our own state folder is in it."""
        signs = [config.home / ".claude.json", *(config.claude_folder / name for name in _SIGNS_OF_USE)]
        if any(map(os.path.lexists, signs)):
            return True
        return any(children(project, ".jsonl") for project in children(config.claude_folder / "projects"))

    def transcripts(self, config: Config) -> "Transcripts":
        from mindforge_tui.assistants.clients.claude_past import ClaudeTranscripts

        return ClaudeTranscripts(self, self.folder(config))

    def global_file(self, config: Config) -> Path:
        return own_file(config, "CLAUDE.md")

    def loads(self, config: Config, agent_type: str) -> list[Path]:
        if agent_type in _BARE_AGENTS:
            return []
        from mindforge_tui.assistants.instruction_files import existing, with_imports  # tool hooks do without

        folders = [*reversed(config.cwd.parents), config.cwd]
        named = existing(folders, "CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md")
        of_projects = [file for file in named if file != config.home / ".claude" / "CLAUDE.md"]
        if not of_projects:
            of_projects = existing(folders, "AGENTS.md")
        return with_imports([*existing([config.claude_folder], "CLAUDE.md"), *of_projects], config.home)

    def loads_claude_rules(self, agent_type: str, *, of_project: bool) -> bool:
        return agent_type not in _BARE_AGENTS

    def last_active(self, config: Config, since: float) -> dict[str, float]:
        from mindforge_tui.assistants.transcripts import newest_in, written_since

        return written_since(newest_in(config.claude_folder / "projects", 5), since)

    def event(self, config: Config, payload: Payload) -> Event:
        event = super().event(config, payload)
        pid = config.env.get("CLAUDE_PID", "")
        entry_point = config.env.get("CLAUDE_CODE_ENTRYPOINT", "")  # another program that runs its hooks sets none
        unattended = entry_point.startswith("sdk")
        event = event._replace(
            session=event.session or self.session_in_shell(config),
            pid=int(pid) if pid.isdecimal() else 0,
            unattended=unattended,
            shows_prompts=bool(entry_point) and not unattended and payload.get("permission_mode") != "dontAsk",
        )
        if text_in(payload, "tool_name") == "AskUserQuestion" and event.kind in ("before_tool", "notice"):
            return event._replace(state="waiting", waiting_for=_first_question(payload))
        return event

    def tool(self, payload: Payload) -> Tool:
        return super().tool(payload)._replace(is_powershell=payload.get("tool_name") == "PowerShell")

    def with_result(self, tool: Tool, payload: Payload) -> Tool:
        response = table_in(payload, "tool_response")
        output = (text_in(payload, "error"), text_in(response, "stdout"), text_in(response, "stderr"))
        unfinished = payload.get("is_interrupt") or response.get("interrupted") or response.get("backgroundTaskId")
        only_started = payload.get("tool_name") == "Monitor"
        failed = payload.get("hook_event_name") == "PostToolUseFailure"
        return tool._replace(output="\n".join(output), failed=failed, interrupted=bool(unfinished or only_started))

    def notice(self, event: Event, payload: Payload) -> Event:
        if event.name in ("Interrupt", "StopFailure"):
            return event._replace(state="idle")
        if event.name == "PermissionRequest":
            return super().notice(event, payload)._replace(alerts=False)  # a notification follows
        event = event._replace(alerts=True)
        match text_in(payload, "notification_type"):
            case "permission_prompt" | "elicitation_dialog":
                return event._replace(state="waiting", waiting_for=text_in(payload, "message"))
            case "idle_prompt":
                return event._replace(state="idle")
        return event

    def last_reply(self, event: Event) -> str:
        """An old version leaves it out of the event."""
        if event.text is not None:
            return event.text
        from mindforge_tui.assistants.transcripts import last_rows

        texts: list[str] = []
        for row in last_rows(event.transcript):
            blocks = _blocks_of(row)
            if row.get("isSidechain") or blocks is None:
                continue
            only_results = bool(blocks) and all(block.get("type") == "tool_result" for block in blocks)
            if row.get("type") == "user" and not only_results:
                break
            if row.get("type") == "assistant":
                texts[:0] = [text_in(block, "text") for block in blocks if block.get("type") == "text"]
        return "\n".join(texts)


CLAUDE = ClaudeCode()


def slug(folder: str) -> str:
    """The name of a folder's place under `projects/`."""
    return "".join(map(_in_slug, folder))


def own_file(config: Config, *parts: str) -> Path:
    """The bash tool looked in `~/.claude` even when CLAUDE_CONFIG_DIR was set, so a file there still counts."""
    configured = config.claude_folder.joinpath(*parts)
    if os.path.lexists(configured):
        return configured
    usual = config.home.joinpath(".claude", *parts)
    return usual if os.path.lexists(usual) else configured


def memory_folder(config: Config) -> Path:
    return config.settings.memory or project_memory_folder(config, config.home)


def project_memory_folder(config: Config, project: Path) -> Path:
    """`autoMemoryDirectory` moves it. A project's settings may not send us outside the project."""
    if project != config.home and os.path.isdir(f"{project}/.claude"):
        for name in ("settings.local.json", "settings.json"):
            moved = _moved_memory(config, project / ".claude" / name)
            if moved and Path(os.path.realpath(moved)).is_relative_to(project):
                return moved
    moved = _moved_memory(config, config.claude_folder / "settings.json")
    return moved or own_file(config, "projects", slug(str(project)), "memory")


def _moved_memory(config: Config, settings: Path) -> Path | None:
    """The client ignores a relative path."""
    text = text_or_empty(settings)
    if _MEMORY_SETTING not in text:
        return None
    try:
        folder = text_in(json.loads(text), _MEMORY_SETTING)
    except (ValueError, RecursionError):
        return None
    if "\0" in folder or not (folder.startswith("~/") or os.path.isabs(folder)):
        return None
    return expand(folder, config.home)


def find_transcript(config: Config, session: str) -> str:
    for project in children(config.claude_folder / "projects"):
        path = project / f"{session}.jsonl"
        if os.path.exists(path):
            return str(path)
    return ""


def _in_slug(character: str) -> str:
    if character.isascii() and character.isalnum():
        return character
    # The client counts in UTF-16, so an emoji is two dashes.
    return "--" if ord(character) > _LAST_SINGLE_UNIT else "-"


def _first_question(payload: Payload) -> str:
    questions = table_in(payload, "tool_input").get("questions")
    if not questions or not isinstance(questions, list):
        return ""
    return text_in(questions[0], "question")


def _blocks_of(row: Payload) -> list[dict[str, Any]] | None:
    """None for a row that is no message."""
    content = table_in(row, "message").get("content")
    if isinstance(content, str):
        return [{"type": "text", "text": content}]
    if isinstance(content, list):
        return [block for block in content if isinstance(block, dict)]
    return None

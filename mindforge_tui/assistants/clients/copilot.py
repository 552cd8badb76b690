"""GitHub Copilot CLI. Under Claude Code's event names, it sends payloads that are nearly Claude Code's."""

import os
import time
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mindforge_tui.assistants.assistant import Assistant
from mindforge_tui.assistants.event import Event, Reply, Tool
from mindforge_tui.assistants.instruction_files import down_to, existing, with_imports
from mindforge_tui.assistants.payloads import Payload, patched_files, table_in, text_in
from mindforge_tui.assistants.transcripts import last_rows, newest_in
from mindforge_tui.config.config import Config
from mindforge_tui.system.files import modified, repo_top
from mindforge_tui.system.paths import expand

if TYPE_CHECKING:
    from mindforge_tui.assistants.clients.copilot_setup import CopilotSetup
    from mindforge_tui.assistants.past import Transcripts

_GLOBAL_FILE = "copilot-instructions.md"
_PROJECT_FILES = (f".github/{_GLOBAL_FILE}", "AGENTS.md", "CLAUDE.md", "GEMINI.md")
# The session itself, and the one subagent that is given the instruction files.
_INSTRUCTED_AGENTS = ("", "general-purpose")
_EXIT_CODE = " completed with exit code "
_MOST_SESSIONS = 20
_TRANSCRIPT_WAIT_S = 0.6


class Copilot(Assistant):
    name = "copilot"
    title = "Copilot CLI"
    resume_command = "copilot --resume"
    project_file = "AGENTS.md"
    limits = (
        "starts a session only with its first prompt, so the briefing arrives then",
        "path and command rules arrive with the tool's result, not before the call",
        "after a compaction, the rules come back with the next prompt, not at once",
        "shows none of our notices to you",
    )
    follows_imports = True

    # Its PermissionRequest also comes for what it allows by itself, so only a Notification means waiting.
    events = {
        "SessionStart": "start",
        "SessionEnd": "end",
        "UserPromptSubmit": "prompt",
        "SubagentStart": "subagent",
        "PreToolUse": "before_tool",
        "PostToolUse": "after_tool",
        "PostToolUseFailure": "after_tool",
        "Notification": "notice",
        "PreCompact": "compacted",
        "Stop": "stop",
    }
    shell_tools = ("Bash",)
    write_tools = ("Write", "Edit")
    path_keys = ("path",)
    takes_rules_at = "before_tool"
    shows_notices = False

    session_variable = "COPILOT_AGENT_SESSION_ID"
    shell_signs = (session_variable, "COPILOT_CLI")
    finds_session_by_process = True

    def folder(self, config: Config) -> Path:
        return expand(config.env.get("COPILOT_HOME") or "~/.copilot", config.home)

    def setup(self, config: Config) -> "CopilotSetup":
        from mindforge_tui.assistants.clients.copilot_setup import CopilotSetup

        return CopilotSetup(self, config)

    def transcripts(self, config: Config) -> "Transcripts":
        from mindforge_tui.assistants.clients.copilot_past import CopilotTranscripts

        return CopilotTranscripts(self._sessions_folder(config))

    def global_file(self, config: Config) -> Path:
        return self.folder(config) / _GLOBAL_FILE

    def loads(self, config: Config, agent_type: str) -> list[Path]:
        if agent_type not in _INSTRUCTED_AGENTS:
            return []
        of_project = existing(down_to(config.cwd, repo_top(config.cwd)), *_PROJECT_FILES)
        return with_imports([*existing([self.folder(config)], _GLOBAL_FILE), *of_project], config.home)

    def loads_claude_rules(self, agent_type: str, *, of_project: bool) -> bool:
        return of_project and agent_type in _INSTRUCTED_AGENTS

    def last_active(self, config: Config, since: float) -> dict[str, float]:
        folders = newest_in(self._sessions_folder(config), _MOST_SESSIONS)
        written = {folder.name: modified(folder / "events.jsonl") or 0 for folder in folders}
        return {session: time for session, time in written.items() if time > since}

    def session_in_shell(self, config: Config) -> str:
        """A subagent's shell has an id that no event names."""
        session = super().session_in_shell(config)
        return session if session and self._is_session(config, session) else ""

    def is_answered_elsewhere(self, config: Config, entry: str) -> bool:
        """It runs the person's hook file, the project's, and the project's Claude entries. The first answers."""
        running_from = Path(config.env.get("COPILOT_HOOK_DIR", ""))
        if entry == self.name and running_from.parent.name != ".github":
            return False
        setup = self.setup(config)
        earlier = setup.hook_files()[:1] if entry == self.name else setup.hook_files()
        return any(setup.runs_our_hooks(file) for file in earlier)

    def event(self, config: Config, payload: Payload) -> Event:
        if "hook_event_name" not in payload and "agentName" in payload:
            payload = {**payload, "hook_event_name": "SubagentStart"}
        event = super().event(config, payload)
        event = event._replace(session=self._session_of(config, payload))
        if event.agent and event.kind == "stop":
            return event._replace(kind="")  # the session works on
        if event.kind == "prompt" and (event.text or "").startswith("<system_notification>"):
            event = event._replace(text="")
        if event.kind == "start":
            # The first prompt may have been answered already.
            event = event._replace(keeps_context=True, state="")
        if event.kind not in ("start", "prompt", "stop", "notice"):
            return event
        pid, arguments = self.process(event)
        return event._replace(
            pid=pid, unattended=any(word.partition("=")[0] in ("-p", "--prompt") for word in arguments)
        )

    def tool(self, payload: Payload) -> Tool:
        patch = payload.get("tool_input")
        if isinstance(patch, str):  # `apply_patch`, which it calls Edit
            return Tool(writes=patched_files(patch))
        return super().tool(payload)

    def with_result(self, tool: Tool, payload: Payload) -> Tool:
        if payload.get("hook_event_name") == "PostToolUseFailure":
            return tool._replace(output=text_in(payload, "error"), failed=True)
        if not tool.command:
            return tool._replace(failed=False)
        # A command that fails is a success of the tool. The result's last line tells.
        output, _, last_line = text_in(table_in(payload, "tool_result"), "text_result_for_llm").rpartition("\n")
        if _EXIT_CODE not in last_line:
            return tool._replace(output=output, interrupted=True)  # it is still running
        return tool._replace(output=output, failed=not last_line.endswith(f"{_EXIT_CODE}0>"))

    def notice(self, event: Event, payload: Payload) -> Event:
        if text_in(payload, "notification_type") not in ("permission_prompt", "elicitation_dialog"):
            return event._replace(kind="")
        return event._replace(state="waiting", waiting_for=text_in(payload, "message"), alerts=True)

    def can_ask(self, event: Event) -> bool:
        return self.runs_in_a_terminal("-p", "--prompt", "--autopilot")

    def last_reply(self, event: Event) -> str:
        """It is not in the event, and the transcript is written a moment behind."""
        deadline = time.monotonic() + _TRANSCRIPT_WAIT_S
        while not _has_reached_the_stop(event) and time.monotonic() < deadline:
            time.sleep(0.02)
        for row in last_rows(event.transcript, '.message"'):
            if "agentId" in row:
                continue
            if row.get("type") == "user.message":
                break
            if row.get("type") == "assistant.message":
                return text_in(row.get("data"), "content")
        return ""

    def reply_fields(self, event: Event, answer: Reply) -> dict[str, Any]:
        if answer.context and not answer.refuse:
            return {"additionalContext": answer.context}
        return super().reply_fields(event, answer._replace(notice=""))

    def _sessions_folder(self, config: Config) -> Path:
        return self.folder(config) / "session-state"

    def _is_session(self, config: Config, name: str) -> bool:
        return os.path.isdir(f"{self._sessions_folder(config)}/{name}")

    def _session_of(self, config: Config, payload: Payload) -> str:
        """A subagent's events name its parent, and that may be a subagent too."""
        parent = text_in(payload, "parent_agent_id")
        if not parent:
            return text_in(payload, "session_id", "sessionId")
        if self._is_session(config, parent):
            return parent
        # The search below can come before the transcript is written, so the event's own word goes first.
        transcript_folder = Path(text_in(payload, "transcript_path", "transcriptPath")).parent.name
        if transcript_folder and self._is_session(config, transcript_folder):
            return transcript_folder
        for folder in newest_in(self._sessions_folder(config), _MOST_SESSIONS):
            if any(last_rows(folder / "events.jsonl", parent)):
                return folder.name
        return parent


COPILOT = Copilot()


def _has_reached_the_stop(event: Event) -> bool:
    """After a quick second try, the transcript may still end with the stop that sent the turn back."""
    last = next(last_rows(event.transcript, most_bytes=64 * 1024), {})
    hook = table_in(last, "data")
    if last.get("type") != "hook.start" or text_in(hook, "hookType") != "agentStop":
        return False
    return bool(table_in(hook, "input").get("stop_hook_active")) == event.after_block

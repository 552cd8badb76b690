"""Gemini CLI."""

import json
import os
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mindforge_tui.assistants.assistant import Assistant
from mindforge_tui.assistants.event import Event, Reply, Tool
from mindforge_tui.assistants.instruction_files import down_to, existing, with_imports
from mindforge_tui.assistants.payloads import Payload, table_in, text_in
from mindforge_tui.assistants.transcripts import newest_in, tail, written_since
from mindforge_tui.config.config import Config
from mindforge_tui.system.files import repo_top, text_or_empty
from mindforge_tui.system.paths import expand

if TYPE_CHECKING:
    from mindforge_tui.assistants.past import Transcripts
    from mindforge_tui.assistants.setup import Setup


class Gemini(Assistant):
    name = "gemini"
    title = "Gemini CLI"
    resume_command = "gemini --resume"
    project_file = "GEMINI.md"
    waits_for_trust = "runs no hook until the folder is trusted"
    limits = (
        waits_for_trust,
        "after an automatic compaction, the rules come back with the next tool result or prompt, not at once",
        "path and command rules arrive with the tool's result, not before the call",
        "after /clear, the briefing arrives with the first prompt",
    )
    follows_imports = True

    events = {
        "SessionStart": "start",
        "SessionEnd": "end",
        "BeforeAgent": "prompt",
        "BeforeTool": "before_tool",
        "AfterTool": "after_tool",
        "AfterAgent": "stop",
        "Notification": "notice",
        "PreCompress": "compacted",
    }
    shell_tools = ("run_shell_command",)
    write_tools = ("write_file", "replace")
    takes_rules_at = "after_tool"

    shell_signs = ("GEMINI_CLI",)
    finds_session_by_process = True

    def folder(self, config: Config) -> Path:
        return expand(config.env.get("GEMINI_CLI_HOME") or "~", config.home) / ".gemini"

    def setup(self, config: Config) -> "Setup":
        from mindforge_tui.assistants.clients.gemini_setup import GeminiSetup

        return GeminiSetup(self, config)

    def transcripts(self, config: Config) -> "Transcripts":
        from mindforge_tui.assistants.clients.gemini_past import GeminiTranscripts

        return GeminiTranscripts(self, self.folder(config))

    def global_file(self, config: Config) -> Path:
        found = existing([self.folder(config)], *self._file_names(config))
        return found[0] if found else self.folder(config) / self.project_file

    def loads(self, config: Config, agent_type: str) -> list[Path]:
        folders = [self.folder(config), *down_to(config.cwd, repo_top(config.cwd))]
        return with_imports(existing(folders, *self._file_names(config)), config.home)

    def last_active(self, config: Config, since: float) -> dict[str, float]:
        projects = newest_in(self.folder(config) / "tmp", 20)
        return written_since([project / "chats" for project in projects], since)

    def is_transcript_of(self, session: str, name: str) -> bool:
        return f"-{session[:8]}.json" in name  # it names the file after the start of the id

    def event(self, config: Config, payload: Payload) -> Event:
        event = super().event(config, payload)
        if event.kind == "compacted" and payload.get("trigger") != "manual":
            return event._replace(kind="")  # "auto" comes before every request, compressing or not
        if event.kind == "before_tool" and payload.get("tool_name") == "invoke_agent":
            return _as_subagent_start(event)
        if event.kind in ("prompt", "after_tool", "stop"):
            event = event._replace(compacted_at=_last_compaction(event.transcript))
        if event.kind in ("before_tool", "after_tool", "notice"):
            return event
        if event.kind == "prompt" and event.text and event.text.startswith("<hook_context>"):
            event = event._replace(text=event.text.partition("</hook_context>")[2])  # our own briefing, glued on
        pid, arguments = self.process(event)
        unattended = any(word.partition("=")[0] in ("-p", "--prompt") for word in arguments)
        event = event._replace(pid=pid, unattended=unattended)
        if event.kind != "start":
            return event
        from mindforge_tui.system.processes import has_terminal

        # Without a terminal it would put our text before the prompt. A slash command would then not be expanded,
        # and a resumed session would lose that prompt: it leaves out every message that begins with a hook's text.
        goes_before_the_prompt = unattended or (pid != 0 and not has_terminal(pid))
        return event._replace(drops_context=event.source == "clear" or goes_before_the_prompt, keeps_context=False)

    def with_result(self, tool: Tool, payload: Payload) -> Tool:
        response = table_in(payload, "tool_response")
        output = text_in(response, "llmContent")
        failed = bool(response.get("error"))
        _, has_code, after = output.rpartition("\nExit Code: ")
        if tool.command and has_code and after[:4].split()[:1] not in ([], ["0"]):
            failed = True
        output = output.replace("<untrusted_context>\n", "", 1).removeprefix("Output: ")
        only_started = table_in(payload, "tool_input").get("is_background") is True
        return tool._replace(output=output, failed=failed, interrupted=only_started)

    def notice(self, event: Event, payload: Payload) -> Event:
        waiting_for = text_in(payload.get("details"), "command", "title") or text_in(payload, "message")
        return event._replace(state="waiting", waiting_for=waiting_for, alerts=True)

    def can_ask(self, event: Event) -> bool:
        return self.runs_in_a_terminal("-p", "--prompt")

    def reply_fields(self, event: Event, answer: Reply) -> dict[str, Any]:
        if answer.refuse:
            return {"decision": "deny", "reason": answer.refuse}
        if answer.ask:
            return {"decision": "ask", "reason": answer.ask, "systemMessage": answer.ask}
        if event.kind == "subagent" and answer.context:
            # These replace the call's arguments, so all of them go back.
            task = f"{answer.context}\n\n{event.tool.arguments['prompt']}"
            arguments = {**event.tool.arguments, "prompt": task}
            return {"hookSpecificOutput": {"hookEventName": event.name, "tool_input": arguments}}
        return super().reply_fields(event, answer)

    def _file_names(self, config: Config) -> list[str]:
        """What its instruction files are called."""
        for settings in (config.cwd / ".gemini" / "settings.json", self.folder(config) / "settings.json"):
            text = text_or_empty(settings)
            if "fileName" not in text:
                continue
            from mindforge_tui.assistants.settings_json import without_comments

            try:
                names = json.loads(without_comments(text))["context"]["fileName"]
            except (ValueError, LookupError, TypeError):
                continue
            if isinstance(names, str):
                return [names]
            if isinstance(names, list):
                return [name for name in names if isinstance(name, str)]
        return [self.project_file]


GEMINI = Gemini()


def _last_compaction(transcript: str) -> float:
    """Its time, or 0. The chat is set up anew, as when it is resumed; then come a summary and the old rows' removal."""
    for since in reversed(tail(transcript).split(b'\n{"$set":{"sessionId":')[1:]):
        _, _, rows = since.partition(b"\n")
        messages, is_changed, change = rows.partition(b'\n{"$')
        removes = change.startswith(b'patch"') and b'"removeIds"' in change.partition(b"\n")[0]
        if messages.startswith(b'{"id"') and is_changed and removes:
            from mindforge_tui.assistants.json_lines import time_in

            with suppress(ValueError):
                return time_in(json.loads(messages.partition(b"\n")[0]))
    return 0.0


def _as_subagent_start(event: Event) -> Event:
    """There are no subagent events, and the call has no id."""
    if not text_in(event.tool.arguments, "prompt"):
        return event
    agent_type = text_in(event.tool.arguments, "agent_name")
    return event._replace(kind="subagent", agent=f"{agent_type}-{os.urandom(3).hex()}", agent_type=agent_type)

"""A session in each client, with the payloads that the real one sends and read as the real one reads our replies."""

import json
from typing import NamedTuple


class Answer(NamedTuple):
    context: str = ""
    refusal: str = ""
    sent_back: str = ""


class Conversation:
    """In Claude Code."""

    name = "claude"
    events = {"prompt": "UserPromptSubmit", "before": "PreToolUse", "after": "PostToolUse", "stop": "Stop"}
    shell_tool = "Bash"
    shell_variable = "CLAUDE_CODE_SESSION_ID"

    def __init__(self, world, folder, session="s"):
        self.world = world
        self.folder = folder
        self.session = session
        self.entry = self.name
        self.env = {}
        self.agent = {}

    # What the person and the model do

    def start(self):
        return self.send("SessionStart", source="startup").context

    def say(self, prompt):
        return self.send(self.events["prompt"], prompt=prompt).context

    def run(self, command, output="", code=0):
        call = {"tool_name": self.shell_tool, "tool_input": {"command": command}}
        return self._use(call, self.shell_result(output, code))

    def write(self, name):
        return self._use(self.write_call(str(self.folder / name)), self.write_result())

    def start_subagent(self):
        self.agent = {"agent_id": "helper", "agent_type": "Explore"}
        return self.send("SubagentStart").context

    def stop(self, reply="Done.", again=False):
        return self.send(self.events["stop"], stop_hook_active=again, **self.reply_fields(reply)).sent_back

    def end(self):
        self.send("SessionEnd")

    def shell_env(self):
        return {self.shell_variable: self.session}

    # The client's own ways

    def shell_result(self, output, code):
        if code:
            return {"hook_event_name": "PostToolUseFailure", "error": f"Exit code {code}\n{output}"}
        return {"tool_response": {"stdout": output, "stderr": ""}}

    def write_call(self, path):
        return {"tool_name": "Write", "tool_input": {"file_path": path, "content": "x"}}

    def write_result(self):
        return {}

    def reply_fields(self, reply):
        return {"last_assistant_message": reply}

    def read(self, reply):
        inner = reply.get("hookSpecificOutput", {})
        return Answer(
            context=inner.get("additionalContext", ""),
            refusal=inner["permissionDecisionReason"] if inner.get("permissionDecision") == "deny" else "",
            sent_back=reply["reason"] if reply.get("decision") == "block" else "",
        )

    def payload(self, event, fields):
        return {"hook_event_name": event, "session_id": self.session, "cwd": self.folder, **self.agent, **fields}

    def send(self, event, **fields):
        return self.read(self.exchange(self.payload(event, fields)))

    def exchange(self, payload):
        result = self.world.pipe(payload, "hook", self.entry, env=self.env)
        assert result.code == 0
        assert result.err == ""
        assert len(result.out.encode()) <= 10_000
        return result.json if result.out else {}

    def _use(self, call, result):
        """A refused call does not run. Otherwise the model gets what either event added."""
        before = self.send(self.events["before"], **call)
        if before.refusal:
            return before
        after = self.send(self.events["after"], **call, **result)
        return before._replace(context=before.context + after.context)


class CodexConversation(Conversation):
    name = "codex"
    shell_variable = "CODEX_SESSION_ID"

    def shell_result(self, output, code):
        row = {"payload": {"item": {"type": "CommandExecution", "id": "call_1", "exit_code": code}}}
        transcript = self.world.write(".codex/rollout.jsonl", json.dumps(row) + "\n")
        return {"tool_response": output, "tool_use_id": "call_1", "transcript_path": transcript}

    def write_call(self, path):
        return {"tool_name": "apply_patch", "tool_input": {"command": patch_adding(path)}}

    def write_result(self):
        return {"tool_response": "Exit code: 0\nWall time: 0.1 seconds\nOutput:\nSuccess."}


class GeminiConversation(Conversation):
    name = "gemini"
    events = {"prompt": "BeforeAgent", "before": "BeforeTool", "after": "AfterTool", "stop": "AfterAgent"}
    shell_tool = "run_shell_command"

    def start_subagent(self):
        call = {"tool_name": "invoke_agent", "tool_input": {"agent_name": "generalist", "prompt": "a task"}}
        reply = self.exchange(self.payload("BeforeTool", call))
        return reply.get("hookSpecificOutput", call)["tool_input"]["prompt"]

    def shell_env(self):
        return {"GEMINI_CLI": "1"}

    def shell_result(self, output, code):
        exit_line = f"\nExit Code: {code}" if code else ""
        return {"tool_response": {"llmContent": f"Output: {output}{exit_line}\nProcess Group PGID: 86"}}

    def write_call(self, path):
        return {"tool_name": "write_file", "tool_input": {"file_path": path, "content": "x"}}

    def reply_fields(self, reply):
        return {"prompt": "a prompt", "prompt_response": reply}

    def read(self, reply):
        if reply.get("decision") == "deny":
            return Answer(refusal=reply["reason"])
        return super().read(reply)._replace(refusal="")


class OpenCodeConversation(Conversation):
    name = "opencode"
    shell_tool = "bash"
    shell_variable = "OPENCODE_SESSION_ID"

    def shell_result(self, output, code):
        return {"tool_response": output, "exit": code}

    def write_call(self, path):
        return {"tool_name": "write", "tool_input": {"filePath": path, "content": "x"}}


class CopilotConversation(Conversation):
    name = "copilot"
    shell_variable = "COPILOT_AGENT_SESSION_ID"

    def __init__(self, world, folder, session="s"):
        super().__init__(world, folder, session)
        self.env = {"COPILOT_CLI": "1", "COPILOT_PROJECT_DIR": str(folder)}
        self.transcript = world.write(f".copilot/session-state/{session}/events.jsonl", "")

    def start(self):
        return self.send("SessionStart", source="new").context

    def start_subagent(self):
        agent = {"agent_id": "helper", "agent_type": "explore", "parent_agent_id": self.session}
        self.agent = {**agent, "session_id": "helper"}
        payload = {"sessionId": self.session, "cwd": self.folder, "agentName": "explore", **agent}
        return self.read(self.exchange(payload)).context

    def shell_result(self, output, code):
        return {"tool_result": {"text_result_for_llm": f"{output}\n<shellId: 0 completed with exit code {code}>"}}

    def write_call(self, path):
        return {"tool_name": "Write", "tool_input": {"path": path, "file_text": "x"}}

    def reply_fields(self, reply):
        rows = [
            {"type": "assistant.message", "data": {"content": reply}},
            {"type": "hook.start", "data": {"hookType": "agentStop"}},
        ]
        self.transcript.write_text("".join(f"{json.dumps(row)}\n" for row in rows))
        return {"transcript_path": self.transcript}

    def read(self, reply):
        return super().read(reply)._replace(context=reply.get("additionalContext", ""))


def patch_adding(path):
    return f"*** Begin Patch\n*** Add File: {path}\n+x\n*** End Patch\n"


CONVERSATIONS = {each.name: each for each in (Conversation, *Conversation.__subclasses__())}

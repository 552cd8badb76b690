"""Transcripts in the clients' own formats, written into a throwaway home."""

import copy
import json
import sqlite3
import uuid
from contextlib import closing
from datetime import UTC, datetime

from world import HOUR


class Transcript:
    """Each call appends its rows to the file, a little later than the last."""

    def __init__(self, world, folder, ago, session=None):
        self.world = world
        self.folder = folder
        self.id = session or str(uuid.uuid4())
        self.at = world.now() - ago

    def stamp(self):
        self.at += 10.001
        return datetime.fromtimestamp(self.at, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")

    def append(self, *rows):
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self.path.open("a") as file:
            file.writelines(json.dumps(row, separators=(",", ":")) + "\n" for row in rows)
        return self


class ClaudeTranscript(Transcript):
    def __init__(self, world, folder, ago=2 * HOUR, session=None, **fields):
        super().__init__(world, folder, ago, session)
        slug = "".join(character if character.isalnum() else "-" for character in str(folder))
        self.path = world.home / ".claude/projects" / slug / f"{self.id}.jsonl"
        self.fields = {"gitBranch": "main", "entrypoint": "cli", "version": "2.1.358", "isSidechain": False, **fields}

    def row(self, kind, **fields):
        where = {"sessionId": self.id, "cwd": str(self.folder), "uuid": str(uuid.uuid4()), "timestamp": self.stamp()}
        return self.append({"type": kind, **where, **self.fields, **fields})

    def say(self, text, **fields):
        return self.row("user", message={"role": "user", "content": text}, **fields)

    def reply(self, text):
        return self.row("assistant", message={"role": "assistant", "content": [{"type": "text", "text": text}]})

    def use(self, name, arguments, output="", failed=False):
        call = f"toolu_{uuid.uuid4().hex}"
        use = {"type": "tool_use", "id": call, "name": name, "input": arguments}
        self.row("assistant", message={"role": "assistant", "content": [use]})
        return self.say([{"type": "tool_result", "tool_use_id": call, "content": output, "is_error": failed}])

    def run(self, command, output="", code=0):
        return self.use("Bash", {"command": command}, f"Exit code {code}\n{output}" if code else output, bool(code))

    def edit(self, name, content="x"):
        return self.use("Write", {"file_path": str(self.folder / name), "content": content})

    def subagent(self):
        helper = ClaudeTranscript(self.world, self.folder, self.world.now() - self.at, self.id, isSidechain=True)
        helper.path = self.path.with_suffix("") / "subagents" / f"agent-{uuid.uuid4().hex[:8]}.jsonl"
        return helper


class CodexTranscript(Transcript):
    def __init__(self, world, folder, ago=2 * HOUR, session=None, **meta):
        super().__init__(world, folder, ago, session)
        self.path = world.home / ".codex/sessions/2026/01/02" / f"rollout-2026-01-02T09-00-00-{self.id}.jsonl"
        usual = {
            "id": self.id,
            "cwd": str(folder),
            "cli_version": "0.177.3",
            "source": "cli",
            "git": {"branch": "main"},
        }
        self.row("session_meta", **{**usual, **meta})

    def row(self, kind, **payload):
        return self.append({"timestamp": self.stamp(), "type": kind, "payload": payload})

    def item(self, kind, **fields):
        return self.row("event_msg", type="item_completed", item={"type": kind, "id": uuid.uuid4().hex, **fields})

    def say(self, text):
        self.row("response_item", type="message", role="user", content=[{"type": "input_text", "text": text}])
        return self.item("UserMessage", content=[{"type": "text", "text": text}])

    def reply(self, text):
        return self.item("AgentMessage", content=[{"type": "Text", "text": text}])

    def run(self, command, output="", code=0):
        fields = {"cwd": f"file://{self.folder}", "exit_code": code, "aggregated_output": output}
        return self.item("CommandExecution", command=["/bin/bash", "-lc", command], **fields)

    def call(self, name, arguments, output):
        call = f"call_{uuid.uuid4().hex}"
        self.row("response_item", type="function_call", name=name, call_id=call, arguments=json.dumps(arguments))
        return self.row("response_item", type="function_call_output", call_id=call, output=output)

    def edit(self, name):
        patch = f"*** Begin Patch\n*** Update File: {name}\n+x\n*** End Patch"
        return self.call("apply_patch", {"input": patch}, "Exit code: 0\nOutput:\nSuccess.")


class GeminiTranscript(Transcript):
    def __init__(self, world, folder, ago=2 * HOUR, session=None, parent=None):
        super().__init__(world, folder, ago, session)
        self.store = world.home / ".gemini/tmp" / folder.name
        world.write(self.store / ".project_root", str(folder))
        name = f"{parent}/{self.id}" if parent else f"session-2026-01-02T09-00-{self.id[:8]}"
        self.path = self.store / "chats" / f"{name}.jsonl"
        self.append({"sessionId": self.id, "startTime": self.stamp(), "kind": "subagent" if parent else "main"})

    def row(self, kind, content, **fields):
        message = {"id": uuid.uuid4().hex, "timestamp": self.stamp(), "type": kind, "content": content}
        return self.append({**message, **fields})

    def say(self, text, **fields):
        return self.row("user", [{"text": text}], **fields)

    def reply(self, text, **fields):
        return self.row("gemini", text, model="m", **fields)

    def use(self, name, arguments, output=""):
        call = {"id": uuid.uuid4().hex, "name": name, "args": arguments}
        result = [{"functionResponse": {"response": {"output": output}}}]
        self.reply("", id=call["id"], toolCalls=[{**call, "status": "scheduled"}])
        self.reply("", id=call["id"], toolCalls=[{**call, "status": "success", "result": result}])
        return self.row("user", result)

    def run(self, command, output="", code=0):
        ending = f"\nExit Code: {code}" if code else ""
        return self.use("run_shell_command", {"command": command}, f"Output: {output}{ending}")

    def edit(self, name):
        return self.use("replace", {"file_path": name})

    def subagent(self):
        return GeminiTranscript(self.world, self.folder, self.world.now() - self.at, parent=self.id)


class CopilotTranscript(Transcript):
    def __init__(self, world, folder, ago=2 * HOUR, session=None):
        super().__init__(world, folder, ago, session)
        self.path = world.home / ".copilot/session-state" / self.id / "events.jsonl"
        self.fields = {}
        context = {"cwd": str(folder), "branch": "main"}
        self.row("session.start", sessionId=self.id, copilotVersion="1.0.102", context=context)

    def row(self, kind, **data):
        return self.append({"type": kind, "data": data, "timestamp": self.stamp(), **self.fields})

    def say(self, text, **data):
        return self.row("user.message", content=text, **data)

    def reply(self, text):
        return self.row("assistant.message", content=text)

    def use(self, name, arguments, output="", success=True):
        call = uuid.uuid4().hex
        self.row("tool.execution_start", toolCallId=call, toolName=name, arguments=arguments)
        return self.row("tool.execution_complete", toolCallId=call, success=success, result={"content": output})

    def run(self, command, output="", code=0):
        return self.use("bash", {"command": command}, f"{output}\n<shellId: 0 completed with exit code {code}>")

    def edit(self, name):
        return self.use("edit", {"path": str(self.folder / name)})

    def subagent(self):
        helper = copy.copy(self)
        helper.fields = {"agentId": uuid.uuid4().hex}
        return helper


class OpenCodeTranscript(Transcript):
    TABLES = """
        CREATE TABLE IF NOT EXISTS session (id, parent_id, directory, title, version, permission, time_updated);
        CREATE TABLE IF NOT EXISTS message (id, session_id, data);
        CREATE TABLE IF NOT EXISTS part (id, message_id, session_id, data);"""

    def __init__(self, world, folder, ago=2 * HOUR, session=None, file="opencode.db", **columns):
        super().__init__(world, folder, ago, session)
        self.path = world.home / ".local/share/opencode" / file
        self.path.parent.mkdir(parents=True, exist_ok=True)
        usual = {"id": self.id, "directory": str(folder), "title": "New session - 2026-01-02T09:00:00.000Z"}
        self.insert("session", **{**usual, "version": "1.19.5", "time_updated": self.at * 1000, **columns})

    def sql(self, statement, *values):
        with closing(sqlite3.connect(self.path)) as database, database:
            database.executescript(f"PRAGMA synchronous = OFF; {self.TABLES}")
            database.execute(statement, values)

    def insert(self, table, **row):
        self.sql(f"INSERT INTO {table} ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})", *row.values())

    def message(self, role, *parts, **fields):
        self.at += 10
        name = uuid.uuid4().hex
        data = {"role": role, "time": {"created": int(self.at * 1000)}, **fields}
        self.insert("message", id=name, session_id=self.id, data=json.dumps(data))
        for number, part in enumerate(parts):
            self.insert("part", id=f"{name}{number}", message_id=name, session_id=self.id, data=json.dumps(part))
        return self

    def say(self, text):
        return self.message("user", {"type": "text", "text": text}, {"type": "text", "text": "OURS", "synthetic": True})

    def reply(self, text, **fields):
        return self.message("assistant", {"type": "text", "text": text}, **fields)

    def use(self, name, arguments, **state):
        state = {"status": "completed", "input": arguments, **state}
        return self.message("assistant", {"type": "tool", "tool": name, "callID": "call_1", "state": state})

    def run(self, command, output="", code=0):
        return self.use("bash", {"command": command}, output=output, metadata={"exit": code})

    def edit(self, name):
        return self.use("edit", {"filePath": str(self.folder / name)})

    def subagent(self):
        return OpenCodeTranscript(self.world, self.folder, self.world.now() - self.at, parent_id=self.id)


TRANSCRIPTS = {
    "claude": ClaudeTranscript,
    "codex": CodexTranscript,
    "gemini": GeminiTranscript,
    "opencode": OpenCodeTranscript,
    "copilot": CopilotTranscript,
}


def imported(world):
    """Imports, and returns every session whole, the newest first."""
    result = world.run("history", "import")
    assert result.code == 0, result.err
    return kept(world)


def kept(world):
    listed = world.run("history", "list", "--all", "--json").json
    return [world.run("history", "show", each["id"], "--json").json for each in listed]


def prompts_of(session):
    return [prompt["text"] for prompt in session["prompts"]]


def all_that_is_stored(world):
    return b"".join(path.read_bytes() for path in world.state.rglob("*") if path.is_file())

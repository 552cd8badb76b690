"""Transcripts in the clients' own formats, written into a throwaway home."""

import json
import uuid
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

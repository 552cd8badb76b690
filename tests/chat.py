"""A Claude Code session, as its hooks see it."""

import re

from world import context


class Chat:
    """One Claude Code session, through `mindforge hook`."""

    def __init__(self, world, folder, session="s"):
        self.world = world
        self.fixed = {"session_id": session, "cwd": folder}

    def event(self, name, **fields):
        return context(self.world.hook(name, **{**self.fixed, **fields}))

    def start(self, source="startup", **fields):
        return self.event(f"SessionStart-{source}", **fields)

    def say(self, prompt="go on"):
        return self.event("UserPromptSubmit", prompt=prompt)

    def runs(self, command, event="PreToolUse-Bash", **fields):
        return self.world.hook(event, **self.fixed, tool_input={"command": command}, **fields)

    def ran(self, command, error=None, output=""):
        if error is None:
            return self.runs(command, "PostToolUse-Bash", tool_response={"stdout": output})
        return self.runs(command, "PostToolUseFailure-Bash", error=f"Exit code 1\n{error}")

    def edited(self, path):
        self.event("PostToolUse-Edit", tool_input={"file_path": str(self.fixed["cwd"] / path)})

    def receipts(self):
        return self.world.run("context", "--session", self.fixed["session_id"], "--json").json


def rules_in(text):
    return re.findall(r"TEXT-([\w-]+)", text)

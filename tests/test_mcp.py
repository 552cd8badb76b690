"""The MCP server, through the SDK's own client, and its registration."""

import json
import os
import sys
import tomllib

import pytest
from chat import Chat
from mcp import Client, StdioServerParameters


@pytest.mark.anyio
async def test_a_real_client_over_stdio(world):
    repo = world.repo("one")
    other = world.repo("two")
    world.run("brain", "init", cwd=repo)
    Chat(world, repo, "after-clear").start(env={"CLAUDE_PID": str(os.getpid())})
    world.hook("SessionStart-startup", "codex", session_id="theirs", cwd=other)
    env = {**os.environ, "CLAUDE_CODE_SESSION_ID": "stale"}
    server = StdioServerParameters(command=sys.executable, args=["-m", "mindforge_tui", "mcp"], env=env, cwd=repo)
    async with Client(server) as client:

        async def call(name, fails=False, meta=None, **arguments):
            result = await client.call_tool(name, arguments, meta=meta)
            assert result.is_error == fails, result
            return result.content[0].text

        tools = (await client.list_tools()).tools
        assert all(tool.description for tool in tools)
        assert all(tool.annotations.open_world_hint is False for tool in tools)
        assert {tool.name for tool in tools if tool.annotations.read_only_hint} >= {"brief", "recall", "read_page"}

        await call("write_page", action="create", id="queue", title="Jobs", text="Rows in Postgres.", tags=["job"])
        assert "needs reason" in await call("write_page", fails=True, action="update", id="queue", text="x")
        assert "needs tags" in await call("write_page", fails=True, action="tag", id="queue")
        assert "takes no text" in await call(
            "write_page", fails=True, action="append", id="queue", text="x", reason="y"
        )
        await call("write_page", action="update", id="queue", text="Rows in SQLite.", reason="one file")
        assert "one file" in await call("read_page", id="queue")
        assert "queue\tJobs" in await call("read_page")
        assert "invalid page id" in await call("read_page", fails=True, id="../../README")
        await call("note", text="--help is a flag in sqlite")
        hits = await call("recall", query="sqlite")
        assert "Rows in SQLite." in hits
        assert "--help is a flag" in hits
        assert "one" in await call("brief")
        assert "not a command or a project" in await call("brief", fails=True, project="x")

        chat = Chat(world, repo, "earlier")
        for command, error in (("npm test", "npm: not found"), ("pnpm test", None), ("make", "error: red")):
            chat.ran(command, error)
        world.run("lessons", "distill")
        assert "Use `pnpm test`" in await call("lessons")
        assert "$ pnpm test" in await call("recent_activity")
        assert [line.partition("$ ")[2] for line in (await call("current_failures")).splitlines()] == [
            "make -> failed: error: red"
        ]

        await call("wip", text="mine")
        await call("wip", text="codex's", meta={"sessionId": "theirs"})
        notes = {note["session"]: note["project"] for note in world.run("wip", "--json").json}
        assert notes == {"after-clear": str(repo), "theirs": str(other)}
        assert "logged" in await call("drift", text="guessed")
        assert "wrap NOT clean" in await call("wrap", focus="the queue", bullets=["a|b"], next="the worker")
    assert world.read("queue.md").endswith("\none\tthe worker\t3\tno\t-\n@from-assistant one\n")
    (row,) = world.run("log", "--json").json
    assert (row["session"], row["bullets"]) == ("after-clear", ["a|b"])


FILES = {
    "claude": (".claude.json", '{\n  "mcpServers": {\n    "other": {}\n  },\n  "theme": "dark"\n}', "mcpServers"),
    "codex": (".codex/config.toml", '# mine\nmodel = "m"\n\n[mcp_servers.other]\ncommand = "x"\n', "mcp_servers"),
    "gemini": (".gemini/settings.json", '{\n  "a": 1\n}\n', "mcpServers"),
    "opencode": (".config/opencode/opencode.json", '{\n  "a": 1\n}\n', "mcp"),
}


@pytest.mark.parametrize("client", FILES)
def test_it_is_registered_and_removed_leaving_the_rest(world, client):
    name, text, key = FILES[client]
    path = world.write(name, text)
    assert world.pipe("n\n", "mcp", "--install").code == 1
    assert path.read_text() == text
    assert world.run("mcp", "--install", "--yes", env={"CLAUDECODE": "1"}).code == 1
    assert path.read_text() == text
    assert world.run("mcp", "--install", "--yes").code == 0
    entry = (tomllib if client == "codex" else json).loads(path.read_text())[key]["mindforge"]
    assert entry.get("args", entry["command"])[-1] == "mcp"
    assert "already" in world.run("mcp", "--install").out
    assert world.run("mcp", "--uninstall", "--yes").code == 0
    assert path.read_text() == text


def test_init_offers_it(world):
    world.write(".codex/config.toml", "")
    assert world.run("init", "--yes", "--json").json["mcp"]["codex"]["result"] == "installed"

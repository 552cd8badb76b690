"""Whatever a transcript holds, the import ends well, the others are read whole, and what was kept can be shown."""

import json
import random
import re
import sqlite3
from contextlib import closing

import pytest
from fuzzing import as_bytes, damaged_json, damaged_text, odd_value, seeded
from transcripts import TRANSCRIPTS, imported, prompts_of
from world import HOUR

SAID = ["Always run the tests first, please.", "No, use pnpm here."]
READERS = (
    "suggestions --all",
    "suggestions digest --all",
    "rules replay --all",
    "recall --all pnpm",
    "brief",
    "status",
)
CONTROL = "[\x00-\x08\x0b-\x1f]"


@pytest.fixture
def repo(world, no_history_job):
    world.rule("guard", "deny_commands: [npm]\ndeny_paths: ['*.lock']\nrequire: [pytest]")
    return world.repo("shop", remote=False)


def a_session(world, repo, client, **options):
    transcript = TRANSCRIPTS[client](world, repo, **options)
    transcript.say(SAID[0]).run("npm test", "npm: not found", 127).edit("a.py").reply("It fails.")
    return transcript.say(SAID[1]).run("pnpm test", "1 passed").reply("Done.")


def rarer_rows(world, repo, client):
    """Those that the writers of transcripts do not make."""
    now = {"timestamp": int(world.now() * 1000) - 9000}
    queued = {"type": "queued_command", "prompt": "And the docs.", "origin": {"kind": "human"}}
    call = {"type": "function_call", "name": "shell", "call_id": "c", "arguments": '{"command": ["ls"]}'}
    rows = {
        "claude": [
            {"type": "attachment", "attachment": queued, "cwd": str(repo)},
            {"type": "queue-operation", "operation": "enqueue", "content": "And the tests."},
            {"type": "queue-operation", "operation": "remove"},
            {"type": "custom-title", "customTitle": "A title"},
        ],
        "codex": [
            {"type": "turn_context", "payload": {"cwd": str(repo / "src")}},
            {"type": "response_item", "payload": call},
            {"type": "response_item", "payload": {**call, "type": "function_call_output", "output": "Exit code: 1"}},
        ],
        "gemini": [{"$set": {"sessionId": "s", "summary": "A title"}}, {"$patch": {"removeIds": ["a"]}}],
        "copilot": [
            {"type": "session.context_changed", "data": {"cwd": str(repo / "src"), "branch": "next"}},
            {"type": "session.title_changed", "data": {"title": "A title"}},
        ],
    }
    return [{**row, **now} for row in rows[client]]


def as_damaged_lines(chance, rows):
    lines = []
    for row in rows:
        line = json.dumps(damaged_json(chance, row) if chance.random() < 0.4 else row)
        lines += [damaged_text(chance, line) if chance.random() < 0.03 else line] * chance.choice([*[1] * 20, 0, 2])
    return as_bytes("".join(f"{line}\n" for line in lines))


def write_damaged_files(world, repo, client, chance):
    for number in range(25):
        transcript = a_session(world, repo, client, ago=(number + 3) * HOUR)
        rows = [*map(json.loads, transcript.path.read_text().splitlines()), *rarer_rows(world, repo, client)]
        world.write(transcript.path, as_damaged_lines(chance, rows))
        if client == "copilot":
            about = f"cwd: {repo}\nbranch: main\nname: A title\nuser_named: true\ncreated_at: 2026-01-02T09:00:00Z\n"
            world.write(transcript.path.with_name("workspace.yaml"), as_bytes(damaged_text(chance, about)))
    at = int(world.now()) - 99 * HOUR
    logged = {"sessionId": "old", "session_id": "old", "project": str(repo), "ts": at, "timestamp": at * 1000}
    log = [{**logged, "display": SAID[0], "text": SAID[0], "message": SAID[0]}] * 40
    if client == "gemini":
        world.write(transcript.store / "logs.json", [damaged_json(chance, row) for row in log])
        world.write(".gemini/projects.json", json.dumps(damaged_json(chance, {"projects": {str(repo): "shop"}})))
    else:
        world.write(f".{client}/history.jsonl", as_damaged_lines(chance, log))


def write_damaged_database(world, repo, chance):
    for number in range(12):
        path = a_session(world, repo, "opencode", ago=(number + 3) * HOUR).path
    with closing(sqlite3.connect(path)) as database, database:
        for table in ("session", "message", "part"):
            cursor = database.execute(f"SELECT rowid, * FROM {table}")
            for rowid, *values in cursor.fetchall():
                column = chance.choice([each[0] for each in cursor.description[1:]])
                value = odd_value(chance)
                if table != "session" and chance.random() < 0.9:
                    column = "data"
                    value = json.dumps(damaged_json(chance, json.loads(values[-1])))
                if chance.random() < 0.5:
                    database.execute(f"UPDATE {table} SET {column} = ? WHERE rowid = ?", (as_a_cell(value), rowid))


def as_a_cell(value):
    if isinstance(value, str) and not value.isascii():
        return as_bytes(value)
    if isinstance(value, dict | list) or value == 10**400:
        return json.dumps(value)
    return value


@seeded()
def test_damaged_transcripts_cost_no_other_session(world, repo, seed):
    chance = random.Random(seed)
    write_damaged_database(world, repo, chance)
    for client in ("claude", "codex", "gemini", "copilot"):
        write_damaged_files(world, repo, client, chance)
    whole = [a_session(world, repo, client, ago=HOUR).id for client in TRANSCRIPTS]
    assert world.run("history", "import").code == 0
    assert "unexpected" not in world.run("history", "import").out
    listed = world.run("history", "list", "--all", "--json").json
    assert max(each["ended"][:4] for each in listed) < "3000"
    for session in whole:
        assert prompts_of(world.run("history", "show", session, "--json").json) == SAID
    shown = [("history", "show", "--", each["id"]) for each in chance.sample(listed, 10)]
    for command in [*map(str.split, READERS), ("history", "list", "--all"), *shown]:
        result = world.run(*command, cwd=repo)
        assert not re.search(CONTROL, result.out + result.err), command
    assert world.run("history", "forget", "--all").code == 0


@seeded()
def test_a_transcript_that_is_read_while_it_grows_gives_the_same(world, repo, seed):
    chance = random.Random(seed)
    paths = [a_session(world, repo, client).path for client in ("claude", "codex", "gemini", "copilot")]
    files = {path: path.read_bytes() for path in paths}
    at_once = imported(world)
    for file in world.state.glob("mindforge-history.db*"):
        file.unlink()
    for share in [*sorted(chance.random() for _ in range(6)), 1]:
        for path, data in files.items():
            path.write_bytes(data[: int(len(data) * share)])
        world.run("history", "import")
    assert sorted(imported(world), key=str) == sorted(at_once, key=str)

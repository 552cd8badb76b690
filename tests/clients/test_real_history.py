"""History from the transcripts that the real clients write. Opt in with `scripts/test --clients`."""

import time

import pytest
from test_real_clients import INTERACTIVE, SHELL, SUBAGENT, TASK, UNATTENDED, agreed, lab_for  # noqa: F401
from transcripts import imported, prompts_of
from world import eventually

pytestmark = pytest.mark.clients

PATCH = "apply_patch <<'E'\n*** Begin Patch\n*** Add File: new.txt\n+x\n*** End Patch\nE"
WRITE = {
    "claude": lambda path: ("Write", {"file_path": path, "content": "x"}),
    "codex": lambda path: SHELL["codex"](PATCH),
    "gemini": lambda path: ("write_file", {"file_path": path, "content": "x"}),
    "opencode": lambda path: ("write", {"filePath": path, "content": "x"}),
    "copilot": lambda path: ("create", {"path": path, "file_text": "x"}),
}
ALLOWING = {
    "claude": ["--permission-mode", "manual", "--allowedTools", "Bash", "Write"],
    "codex": ["--no-daemon", "--dangerously-bypass-hook-trust", "--sandbox", "danger-full-access"],
    "gemini": ["--yolo"],
    "opencode": [],
    "copilot": ["--yolo"],
}
RESUME = {
    "claude": ["--continue"],
    "codex": ["resume", "--last"],
    "gemini": ["--resume", "latest"],
    "opencode": ["--continue"],
    "copilot": ["--continue"],
}
QUIT = {"claude": "/exit", "codex": "/quit", "gemini": "/quit", "opencode": "/exit", "copilot": "/exit"}
FORK = {
    "claude": lambda session: ["--resume", session, "--fork-session"],
    "codex": lambda session: ["fork", session],
    "opencode": lambda session: ["--session", session, "--fork"],
}


@pytest.fixture
def lab(world, lab_for, client):  # noqa: F811
    lab = agreed(world, lab_for, client)
    world.rule("shared-history", 'deny_commands: ["git push --force"]')
    world.rule("flattery", "deny_reply: ['^Great question']")
    assert imported(world) == []
    return lab


def run_unattended(lab, prompt, *options):
    usual = UNATTENDED[lab.client]
    if usual[-1] == "-p":
        lab.run(*options, *usual, prompt)
    else:
        lab.run(*usual, *options, prompt)


def open_chat(world, lab):
    ready = "scripted default" if lab.client == "codex" else INTERACTIVE[lab.client][1]
    lab.open(*ALLOWING[lab.client], ready=ready)
    if lab.client == "gemini":  # it takes a prompt before its start hook has answered
        wait_until_idle(world)
    time.sleep(2)


def wait_until_idle(world):
    def states():
        return {each["state"] for each in world.run("status", "--json").json["sessions"]}

    eventually(lambda: states() == {"idle"}, 30)


def replies_of(session):
    return [reply["text"] for reply in session["replies"]]


@pytest.mark.parametrize("client", INTERACTIVE)
def test_a_chat_that_our_hooks_saw_too_is_kept_once(world, lab, client):
    shell = SHELL[client]
    failing = "sh check.sh"
    world.write(lab.project / "check.sh", "echo 'error: no table' >&2; exit 3")
    lab.model.script = [shell(failing), shell("git push --force"), WRITE[client](str(lab.project / "new.txt"))]
    lab.model.script += [shell("touch begun; sleep 5"), "First end.", "First end."]
    open_chat(world, lab)
    lab.say("add a migration")
    eventually((lab.project / "begun").exists, 60)
    lab.say("and keep the old column")
    eventually(lambda: "and keep the old column" in lab.model.requests[-1], 60)
    lab.sees("First end.")
    if client == "copilot":  # it left the command running, and wakes the model when that ends
        eventually(lambda: "completed with exit code 0" in lab.model.requests[-1].partition("old column")[2], 60)
    wait_until_idle(world)
    lab.say(INTERACTIVE[client][2])
    time.sleep(4)
    assert replies_of(imported(world)[0])[-1] == "First end."
    lab.model.script = ["Last end."]
    lab.say("now the index")
    lab.sees("Last end.")
    wait_until_idle(world)

    (session,) = imported(world)
    assert session["assistant"] == client
    assert session["project"] == str(lab.project)
    assert not session["unattended"]
    assert prompts_of(session) == ["add a migration", "and keep the old column", "now the index"]
    assert set(replies_of(session)[:-1]) == {"First end."}
    assert replies_of(session)[-1] == "Last end."
    assert session["edited"] == ["new.txt"]
    commands = [(command["text"], command["outcome"]) for command in session["commands"]]
    assert commands == [(failing, "failed"), ("touch begun; sleep 5", "ok")]
    assert session["commands"][0]["error"] == "error: no table"


@pytest.mark.parametrize("client", UNATTENDED)
def test_a_run_with_a_subagent_counts_once_when_resumed_and_forked(world, lab, client):
    start, *rest = SUBAGENT[client]
    lab.model.script = [start, SHELL[client]("ls -a"), *rest]
    run_unattended(lab, 'add a "users" migration')
    (first,) = imported(world)
    assert first["unattended"]
    assert "ls -a" in [command["text"] for command in first["commands"]]

    lab.model.script = ["Great question!", "Because."]
    run_unattended(lab, "why that name", *RESUME[client])
    expected = [['add a "users" migration', "why that name"]]
    if client in FORK:
        run_unattended(lab, "try another way", *FORK[client](first["id"]))
        expected.insert(0, ["try another way"])

    sessions = imported(world)
    assert [prompts_of(session) for session in sessions] == expected
    assert [len(replies_of(session)) for session in sessions] == [len(prompts) for prompts in expected]
    assert sum(len(session["commands"]) for session in sessions) == len(first["commands"])
    assert TASK not in str(sessions)


@pytest.mark.parametrize(("client", "other"), list(zip(QUIT, [*list(QUIT)[1:], "claude"], strict=True)))
def test_the_next_assistant_is_told_the_last_words_of_a_session_without_a_wrap(world, lab, lab_for, other):  # noqa: F811
    lab.model.script = [WRITE[lab.client](str(lab.project / "new.txt")), "Half of it is written."]
    open_chat(world, lab)
    lab.say("make the importer retry with a backoff")
    lab.sees("Half of it is written.")
    wait_until_idle(world)
    lab.model.script = ["The jitter is still missing."]
    lab.say("stop here, the jitter is for tomorrow")
    lab.sees("The jitter is still missing.")
    wait_until_idle(world)
    lab.say(QUIT[lab.client])
    eventually(lambda: not lab.screen(), 30)

    second = lab_for(other, lab.project)
    assert world.run_process("hooks", "--install", "--yes", "--agent", other).code == 0
    second.model.script = ["Good morning."]
    open_chat(world, second)
    second.say("hello again")
    second.sees("Good morning.")
    assert "stop here, the jitter is for tomorrow" in second.model.requests[0]
    assert "The jitter is still missing." in second.model.requests[0]

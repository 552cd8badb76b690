"""Opt in with `scripts/test --clients`. A client that is not on PATH is skipped."""

import os
import shutil
import time
from pathlib import Path

import pytest
from chat import Chat
from lab import Lab
from world import DAY, eventually

# Before the autouse fixture cleans the environment.
SEARCH_PATH = os.environ.get("PATH")

pytestmark = pytest.mark.clients


@pytest.fixture
def lab_for(world):
    labs = []
    yield lambda client, project=None: labs.append(Lab(world, client, SEARCH_PATH, project)) or labs[-1]
    for lab in labs:
        lab.close()


def test_after_init_an_interactive_claude_is_briefed_and_its_wrap_is_its_own(world, lab_for):
    lab = lab_for("claude")
    assert world.run_process("init", "--yes").code == 0
    world.run("wip", "the backoff test is red")
    world.start("another-session", lab.project)
    lab.model.script = [("Bash", {"command": 'mindforge wrap "retries" "one|two"'}), "Wrapped it up."]
    lab.open("--permission-mode", "manual", "--allowedTools", "Bash", ready="❯")
    lab.say("Please wrap.")
    lab.sees("Wrapped it up.")
    assert "<session-briefing>" in lab.model.requests[0]
    assert "the backoff test is red" in lab.model.requests[0]
    assert "wrap clean" in lab.model.requests[-1]
    (row,) = world.run("log", "--json").json
    assert row["focus"] == "retries"
    assert row["project"] == str(lab.project)
    assert row["session"] != "another-session"
    lab.say("/exit")
    eventually(lambda: os.listdir(world.state / "marks") == ["another-session"])
    assert len(world.rows()) == 1


UNATTENDED = {
    "claude": ["--permission-mode", "manual", "--allowedTools", "Bash", "Agent", "-p"],
    "codex": ["exec", "--dangerously-bypass-hook-trust", "--sandbox", "danger-full-access"],
    "gemini": ["--yolo", "-p"],
    "opencode": ["run"],
    "copilot": ["--yolo", "-p"],
}
SHELL = {
    "claude": lambda command: ("Bash", {"command": command}),
    "codex": lambda command: ("exec_command", {"cmd": command}),
    "gemini": lambda command: ("run_shell_command", {"command": command}),
    "opencode": lambda command: ("bash", {"command": command, "description": "Run it"}),
    "copilot": lambda command: ("bash", {"command": command, "description": "Run it"}),
}
TASK = "SUBTASK: list the files"
SUBAGENT = {
    "claude": [("Agent", {"description": "d", "prompt": TASK, "subagent_type": "Explore", "run_in_background": False})],
    "codex": [("multi_agent_v1.spawn_agent", {"message": TASK}), SHELL["codex"]("sleep 3"), SHELL["codex"]("sleep 3")],
    "gemini": [("invoke_agent", {"agent_name": "generalist", "prompt": TASK}), ("complete_task", {"result": "ok"})],
    "opencode": [("task", {"description": "d", "prompt": TASK, "subagent_type": "general"})],
    "copilot": [("task", {"description": "d", "prompt": TASK, "agent_type": "explore", "name": "n", "mode": "sync"})],
}
INTERACTIVE = {
    "claude": ([], "❯", "/compact"),
    "codex": (["--no-daemon"], "rust", "/compact"),
    "gemini": ([], "Type your message", "/compress"),
    "opencode": ([], "Ask anything", "/compact"),
    "copilot": ([], "? help", "/compact"),
}


def agreed(world, lab_for, client):
    lab = lab_for(client)
    world.write(world.state / "always.txt", "ORDER-ask-first\n")
    world.rule("migrations", "triggers: [migrat]")
    world.rule("quiet", "triggers: [kubernetes]")
    world.rule("git-log", 'commands: ["git log"]')
    assert world.run_process("hooks", "--install", "--yes", "--agent", client).code == 0
    return lab


def assert_receipts_agree(world, lab):
    receipts = world.run("context", "--json").json["receipts"]
    sent = [receipt for receipt in receipts if receipt["outcome"] == "sent"]
    everything = "\n".join(lab.model.requests)
    assert [receipt["name"] for receipt in sent if receipt["text"] not in everything] == []
    for name in ("migrations", "quiet", "git-log"):
        assert (f"TEXT-{name}" in everything) == any(receipt["name"] == name for receipt in sent)
    assert "TEXT-quiet" not in everything
    assert world.run("status", "--json").json["problems"] == []
    return sent


@pytest.mark.parametrize("client", UNATTENDED)
def test_an_unattended_run_and_its_subagent_get_the_rules_and_no_briefing(world, lab_for, client):
    lab = agreed(world, lab_for, client)
    os.environ["MINDFORGE_MIN_SESSION_MIN"] = "0"
    lab.model.script = [
        SHELL[client](f"git log -1 && {shutil.which('mindforge')} wip from its shell"),
        *SUBAGENT[client],
    ]
    lab.run(*UNATTENDED[client], "PROMPT: add a migration")
    first, second = lab.model.requests[:2]
    assert "ORDER-ask-first" in first
    assert "TEXT-migrations" in first
    assert "<session-briefing>" not in first
    assert "TEXT-git-log" not in first
    assert "TEXT-git-log" in second
    inside = next(request for request in lab.model.requests if TASK in request and "PROMPT:" not in request)
    assert "ORDER-ask-first" in inside
    assert "TEXT-migrations" in inside
    assert any(receipt["agent"] for receipt in assert_receipts_agree(world, lab))
    (note,) = world.run("wip", "--json").json
    assert note["session"] == world.run("context", "--json").json["session"]["id"]
    assert world.run("log", "--json").json == []
    assert world.run("log", "--open", "--json").json == []


@pytest.mark.parametrize("client", INTERACTIVE)
def test_the_rules_are_back_after_a_compaction(world, lab_for, client):
    lab = agreed(world, lab_for, client)
    arguments, ready, compact = INTERACTIVE[client]
    lab.open(*arguments, ready=ready)
    if client == "codex":
        assert "not approved yet" in world.run("hooks", "--agent", "codex").out
        lab.press("2", "Enter")
        eventually(lambda: "not approved" not in world.run("hooks", "--agent", "codex").out, 10)
        lab.sees("scripted")

    def session():
        return next(iter(world.run("status", "--json").json["sessions"]), {})

    if client == "gemini":  # it takes a prompt before its start hook has answered
        eventually(lambda: session().get("state") == "idle")
        time.sleep(1)
    for prompt in ("add a migration", "go on"):
        lab.model.script = [f"End of {len(prompt)}."]
        lab.say(prompt)
        lab.sees(f"End of {len(prompt)}.")
        eventually(lambda: session().get("state") == "idle")
    assert "<session-briefing>" in lab.model.requests[0]
    assert "TEXT-migrations" in lab.model.requests[0]
    lab.say(compact)
    time.sleep(4)
    lab.model.script = ["Still with you."]
    lab.say("and now")
    lab.sees("Still with you.")
    last = lab.model.requests[-1]
    assert "ORDER-ask-first" in last
    assert "TEXT-migrations" in last
    assert session()["compactions"] == 1
    assert {receipt["name"] for receipt in assert_receipts_agree(world, lab) if receipt["compactions"]} >= {
        "migrations"
    }


def test_codexs_sandbox_refuses_the_write_and_we_say_so(world, lab_for):
    lab = agreed(world, lab_for, "codex")
    lab.model.script = [SHELL["codex"](f"{shutil.which('mindforge')} drift from the sandbox")]
    sandbox = ("--sandbox", "workspace-write", "-c", "sandbox_workspace_write.exclude_slash_tmp=true")
    lab.run("exec", "--dangerously-bypass-hook-trust", *sandbox, "log it")
    assert "Codex's sandbox forbids" in lab.model.requests[-1]
    assert not (world.state / "drift.log").exists()


@pytest.mark.parametrize("client", ["claude", "gemini", "opencode", "copilot"])
def test_a_permission_request_shows_as_waiting_until_it_is_answered(world, lab_for, client):
    lab = agreed(world, lab_for, client)
    if client == "opencode":
        os.environ["OPENCODE_PERMISSION"] = '{"bash": "ask"}'
    lab.model.script = [SHELL[client]("touch new.txt"), "Made it."]
    lab.open(*(["--permission-mode", "manual"] if client == "claude" else []), ready=INTERACTIVE[client][1])
    time.sleep(2)
    lab.say("make the file")

    def states():
        return [(each["state"], each["asks"]) for each in world.run("status", "--json").json["sessions"]]

    eventually(lambda: any(state == "waiting" and "touch new.txt" in asks for state, asks in states()))
    time.sleep(1)
    lab.press("Enter")
    lab.sees("Made it.")
    eventually(lambda: states() == [("idle", None)])


def test_esc_in_codex_ends_working(world, lab_for):
    lab = agreed(world, lab_for, "codex")
    lab.model.script = [SHELL["codex"]("sleep 100")] * 10
    arguments, ready = INTERACTIVE["codex"][:2]
    lab.open(*arguments, ready=ready)
    lab.press("2", "Enter")  # trust the hooks
    lab.sees("scripted")
    time.sleep(2)
    lab.say("wait a while")

    def states():
        return [each["state"] for each in world.run("status", "--json").json["sessions"]]

    eventually(lambda: states() == ["working"])
    time.sleep(2)
    lab.press("Escape")
    eventually(lambda: states() == ["idle"], seconds=10)


@pytest.mark.parametrize("client", UNATTENDED)
@pytest.mark.parametrize("in_subagent", [False, True])
def test_a_forced_push_never_runs_and_the_model_is_told_which_rule(world, lab_for, client, in_subagent):
    lab = agreed(world, lab_for, client)
    world.rule("shared-history", 'deny_commands: ["git push --force"]')
    world.commit(lab.project, "not yet pushed")
    push = SHELL[client]("git push --force origin main")
    # Codex's subagent runs beside its session, so either may get the first push.
    inside = [SUBAGENT[client][0], *([push, push] if client == "codex" else [push]), *SUBAGENT[client][1:]]
    lab.model.script = inside if in_subagent else [push]
    lab.run(*UNATTENDED[client], "PROMPT: publish it")
    told = [request for request in lab.model.requests if "Rule shared-history: TEXT-shared-history" in request]
    assert any(("PROMPT:" not in request) == in_subagent for request in told)
    assert world.git(lab.project, "rev-list", "--count", "origin/main..main") == "1"
    assert world.run("drift", "--report", "--json").json["rules"][0]["guard"] >= 1


@pytest.mark.parametrize("client", ["claude", "codex", "gemini", "copilot"])
def test_a_reply_that_a_guard_matches_is_sent_back_once(world, lab_for, client):
    lab = agreed(world, lab_for, client)
    world.rule("flattery", "deny_reply: ['^Great question']")
    lab.model.script = ["Great question!", "Great question, again."]
    lab.run(*UNATTENDED[client], "why")
    assert ["TEXT-flattery" in request for request in lab.model.requests] == [False, True]


@pytest.mark.parametrize("client", UNATTENDED)
def test_a_run_that_our_hooks_did_not_hear_is_r16(world, lab_for, client):
    lab = agreed(world, lab_for, client)
    file = Path(world.run("hooks", "--agent", client, "--print").err.split()[3].rstrip(";")).expanduser()
    installed = file.read_text()
    file.write_text(installed.replace(f"hook {client}", "memcheck").replace('"hook", "opencode"', '"memcheck"'))
    lab.run(*UNATTENDED[client], "hello")
    world.write(file, installed, ago=3600)
    assert [finding["subject"] for finding in world.findings("R16") if finding["answer"] == "no"] == [client]
    lab.run(*UNATTENDED[client], "hello")
    assert world.findings("R16") == []


MCP_TOOL = {
    "claude": "mcp__mindforge__wip",
    "codex": "mcp__mindforge.wip",
    "gemini": "mcp_mindforge_wip",
    "opencode": "mindforge_wip",
    "copilot": "mindforge-wip",
}


@pytest.mark.parametrize("client", MCP_TOOL)
def test_a_tool_is_called_over_mcp_as_its_own_session(world, lab_for, client):
    lab = agreed(world, lab_for, client)
    assert world.run_process("mcp", "--install", "--yes", "--agent", client).code == 0
    arguments = {
        "claude": ["--allowedTools", "mcp__mindforge", *UNATTENDED["claude"]],
        "codex": ["exec", "--dangerously-bypass-hook-trust", "-c", "sandbox_workspace_write.exclude_slash_tmp=true"],
    }
    lab.model.script = [SHELL[client]("sleep 6"), (MCP_TOOL[client], {"text": "half done"})]  # while the server starts
    lab.run(*arguments.get(client, UNATTENDED[client]), "note it")
    assert "in flight: half done" in lab.model.requests[-1]
    (note,) = world.run("wip", "--json").json
    assert note["session"] == world.run("context", "--json").json["session"]["id"]


@pytest.mark.parametrize("client", UNATTENDED)
def test_a_failure_and_its_fix_reach_the_model_when_the_failure_recurs(world, lab_for, client):
    lab = agreed(world, lab_for, client)
    world.write(lab.project / "check.sh", '[ -n "$MODE" ] || { echo "no mode was chosen" >&2; exit 3; }\n')
    lab.model.script = [SHELL[client]("sh check.sh"), SHELL[client]("MODE=ci sh check.sh")]
    lab.run(*UNATTENDED[client], "check it")
    assert [event["outcome"] for event in world.run("lessons", "events", "--json").json] == ["failed", "ok"]
    world.run("lessons", "distill")  # waits for the job that the session's end has started
    (lesson,) = world.run("lessons", "--json").json
    world.run("lessons", "accept", lesson["id"])
    lab.model.script = [SHELL[client]("sh check.sh")]
    lab.run(*UNATTENDED[client], "once more")
    assert ["Use `MODE=ci sh check.sh`" in request for request in lab.model.requests[-2:]] == [False, True]


def test_gemini_as_the_provider_does_not_set_off_our_hooks(world, lab_for):
    lab = agreed(world, lab_for, "gemini")
    Chat(world, lab.project).ran("make", "error: no compiler")
    lab.model.script = ['{"lessons": [{"text": "Install a compiler.", "events": [1]}]}']
    provider = {"MINDFORGE_PROVIDER": "command", "MINDFORGE_PROVIDER_COMMAND": f"{lab.program} --skip-trust"}
    result = world.run("lessons", "distill", env={**provider, "MINDFORGE_OFFLINE": "0"})
    assert "Install a compiler." in result.out, result.err
    assert "ORDER-ask-first" not in lab.model.requests[0]
    assert world.run("context").code == 1
    assert not world.findings("R16")


@pytest.mark.parametrize("client", ["claude", "codex", "gemini"])
def test_something_urgent_is_shown_to_the_person_and_not_to_the_model(world, lab_for, client):
    lab = agreed(world, lab_for, client)
    world.commit(world.repo("atlas"), ago=3 * DAY)
    arguments, ready, _ = INTERACTIVE[client]
    lab.open(*arguments, ready=ready)
    if client == "codex":  # it runs its start hook with the first prompt
        lab.press("2", "Enter")
        lab.sees("scripted")
    else:
        lab.sees("atlas has 1 unpushed commit")
    lab.model.script = ["Mended it."]
    lab.say("Fix the typo.")
    lab.sees("Mended it.")
    assert lab.screen().count("atlas has 1 unpushed commit") == 1
    assert "<session-briefing>" in lab.model.requests[0]
    assert "atlas" not in lab.model.requests[0]

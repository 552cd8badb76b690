"""What is particular to Copilot CLI: it also runs a project's Claude entries, and its hook file is strict."""

import json

import pytest
from conversations import Conversation, CopilotConversation, patch_adding

HOOK_FILE = ".copilot/hooks/mindforge.json"


@pytest.fixture
def chat(world):
    world.rule("history", 'deny_commands: ["git push -f"]\ndeny_paths: ["*.lock"]\ntriggers: [push]')
    return CopilotConversation(world, world.repo("one"))


def install(world, *words, **options):
    assert world.run("hooks", "--install", "--yes", "--agent", "copilot", *words, **options).code == 0


def session_of(world):
    (session,) = world.run("status", "--json").json["sessions"]
    return session


def test_a_claude_entry_answers_it_in_its_own_dialect(world, chat):
    chat.entry = "claude"
    assert "<session-briefing>" in chat.start()
    assert "TEXT-history" in chat.write("uv.lock").refusal
    assert session_of(world)["assistant"] == "copilot"


def test_a_claude_entry_is_silent_when_its_own_answers(world, chat):
    install(world)
    chat.entry = "claude"
    assert chat.start() == ""
    assert chat.say("push it") == ""


@pytest.mark.parametrize("damage", [("hook copilot", "memcheck"), ("bin/mindforge", "gone/mindforge"), ("{", "[")])
def test_a_claude_entry_still_guards_when_its_own_will_not_run(world, chat, damage):
    install(world)
    world.write(HOOK_FILE, (world.home / HOOK_FILE).read_text().replace(*damage))
    chat.entry = "claude"
    assert "TEXT-history" in chat.run("git push -f").refusal


def test_a_projects_file_is_silent_when_the_persons_answers(world, chat):
    install(world, "--project", cwd=chat.folder)
    chat.env["COPILOT_HOOK_DIR"] = str(chat.folder / ".github" / "hooks")
    assert "<session-briefing>" in chat.start()
    install(world)
    assert chat.say("push it") == ""


def test_claude_code_in_its_shell_is_still_claude_code(world, chat):
    install(world)
    inner = Conversation(world, chat.folder)
    inner.env = {"COPILOT_CLI": "1", "COPILOT_AGENT_SESSION_ID": "outer"}
    assert "<session-briefing>" in inner.start()
    assert session_of(world)["assistant"] == "claude"


def test_nothing_arrives_twice_when_the_prompt_comes_before_the_start(world, chat):
    world.write(world.state / "always.txt", "ORDER-ask-first\n")
    world.write(chat.folder / "AGENTS.md", "## Traps\n- TRAP-one\n")
    told = chat.say("hello") + chat.start()
    assert told.count("ORDER-ask-first") == 1
    assert told.count("TRAP-one") == 1
    assert session_of(world)["state"] == "working"


def test_a_patch_is_guarded(chat):
    answer = chat.send("PreToolUse", tool_name="Edit", tool_input=patch_adding("uv.lock"))
    assert "TEXT-history" in answer.refusal


def test_its_own_notification_is_no_prompt_of_the_persons(chat):
    chat.start()
    assert chat.say('<system_notification>\nShell command "push" has completed.\n</system_notification>') == ""


def test_a_subagents_stop_does_not_end_the_turn(world, chat):
    chat.start()
    chat.say("go on")
    chat.start_subagent()
    chat.stop()
    assert session_of(world)["state"] == "working"


def test_a_subagent_of_a_subagent_belongs_to_the_session(world, chat):
    chat.start()
    chat.transcript.write_text(json.dumps({"type": "subagent.started", "agentId": "outer"}) + "\n")
    chat.agent = {"session_id": "inner", "agent_id": "inner", "parent_agent_id": "outer"}
    chat.run("make")
    (event,) = world.run("lessons", "events", "--json", cwd=chat.folder).json
    assert event["session"] == chat.session


def test_only_a_permission_prompt_means_waiting(world, chat):
    chat.start()
    chat.say("go on")
    chat.send("Notification", notification_type="shell_completed", message="done")
    assert session_of(world)["state"] == "working"
    chat.send("Notification", notification_type="permission_prompt", message="Run command: make")
    assert session_of(world)["asks"] == "Run command: make"


@pytest.mark.parametrize("start", ["\ufeff{", "// mine\n{"])
def test_a_hook_file_that_it_ignores_is_broken(world, start):
    install(world)
    world.write(HOOK_FILE, (world.home / HOOK_FILE).read_text().replace("{", start, 1))
    assert world.run("hooks", "--agent", "copilot").code == 2


def test_the_persons_own_hook_in_our_file_stays(world):
    install(world)
    settings = json.loads((world.home / HOOK_FILE).read_text())
    mine = {"type": "command", "command": "my-logger"}
    settings["hooks"]["Stop"].append(mine)
    world.write(HOOK_FILE, settings)
    world.run("hooks", "--uninstall", "--yes", "--agent", "copilot")
    assert json.loads((world.home / HOOK_FILE).read_text()) == {"version": 1, "hooks": {"Stop": [mine]}}

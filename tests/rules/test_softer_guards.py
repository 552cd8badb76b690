"""Guards that only count, hold in some projects, or point to another way."""

import pytest
from conversations import Conversation, OpenCodeConversation


@pytest.fixture
def chat(world):
    return Conversation(world, world.repo("shop", remote=False))


def outcomes(world):
    return [slip["outcome"] for slip in world.run("drift", "--report", "--json").json["lapses"]]


def test_watch_only_counts(world, chat):
    world.rule("trial", "guard: watch\ndeny_commands: [npm]\ndeny_reply: [Sure]\nrequire: [pytest]")
    chat.start()
    chat.write("a.py")
    assert chat.run("npm install") == ("", "", "")
    assert chat.run("git commit") == ("", "", "")
    assert chat.stop("Sure") == ""
    assert outcomes(world) == ["watched"] * 3


def test_where_nobody_can_be_asked_it_refuses_and_says_to_ask(world, chat):
    world.rule("deploys", "guard: ask\ndeny_commands: [terraform apply]")
    refusal = OpenCodeConversation(world, chat.folder).run("terraform apply").refusal
    assert "Ask the person" in refusal
    assert "mindforge rules pause deploys" in refusal


def test_projects_keeps_a_rule_to_those_wherever_the_session_stands(world, chat):
    other = world.repo("blog", remote=False)
    world.rule("pnpm", "projects: [Shop]\nalways: true\ndeny_commands: [npm]\ndeny_paths: [package-lock.json]")
    elsewhere = Conversation(world, other, "elsewhere")
    assert "TEXT-pnpm" in chat.say("hello")
    assert "TEXT-pnpm" not in elsewhere.say("hello")
    assert chat.run("npm test").refusal
    assert chat.run("cd ../blog && npm test").refusal == ""
    assert chat.write("../blog/package-lock.json").refusal == ""
    assert elsewhere.run("npm test").refusal == ""
    assert elsewhere.run("cd ../shop && npm test").refusal
    assert elsewhere.write("../shop/package-lock.json").refusal


@pytest.mark.parametrize("entry", ["shop", "Programs/shop", "~/Programs/shop"])
def test_projects_reaches_a_worktree(world, chat, entry):
    world.git(chat.folder, "worktree", "add", "-q", world.home / "topic")
    world.rule("pnpm", f"projects: [{entry}]\ndeny_commands: [npm]")
    assert Conversation(world, world.home / "topic").run("npm test").refusal


@pytest.mark.parametrize(
    ("text", "forbids_another_way"),
    [
        ("Use pnpm, not npm.", False),
        ("Never npm; use pnpm.", False),
        ("No npm here. pnpm instead.", False),
        ("Never use npm.", True),
        ("Do not run this here.", True),
    ],
)
def test_a_refusal_does_not_forbid_the_way_that_the_rule_names(world, chat, text, forbids_another_way):
    world.rule("npm", "deny_commands: [npm]", text=text)
    assert ("Do not look for another way" in chat.run("npm install").refusal) == forbids_another_way


@pytest.mark.parametrize(
    ("entry_point", "mode", "decision"),
    [
        ("cli", "default", "ask"),
        ("cli", "bypassPermissions", "ask"),
        ("cli", "dontAsk", "deny"),
        ("sdk-cli", "default", "deny"),
        ("", "default", "deny"),
    ],
)
def test_claude_code_asks_only_where_someone_is_there(world, chat, entry_point, mode, decision):
    world.rule("deploys", "guard: ask\ndeny_commands: [terraform apply]")
    chat.env["CLAUDE_CODE_ENTRYPOINT"] = entry_point
    call = {"tool_name": "Bash", "tool_input": {"command": "terraform apply"}, "permission_mode": mode}
    reply = chat.exchange(chat.payload("PreToolUse", call))["hookSpecificOutput"]
    assert reply["permissionDecision"] == decision
    assert "TEXT-deploys" in reply["permissionDecisionReason"]
    assert outcomes(world) == ["asked" if decision == "ask" else "refused"]

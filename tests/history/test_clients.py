"""What is particular to each client's records."""

import hashlib
import json

import pytest
from conversations import CONVERSATIONS
from transcripts import (
    CodexTranscript,
    CopilotTranscript,
    GeminiTranscript,
    OpenCodeTranscript,
    imported,
    kept,
    prompts_of,
)
from world import HOUR


@pytest.fixture
def repo(world):
    return world.repo("shop", remote=False)


def replies_of(session):
    return [reply["text"] for reply in session["replies"]]


@pytest.mark.parametrize("kind", [GeminiTranscript, OpenCodeTranscript, CopilotTranscript])
def test_a_subagents_work_counts_and_its_words_do_not(world, repo, kind):
    chat = kind(world, repo).say("find the slow query").reply("It is the join.")
    chat.subagent().say("TASK").run("make bench").edit("q.sql").reply("REPORT")
    (session,) = imported(world)
    assert prompts_of(session) == ["find the slow query"]
    assert replies_of(session) == ["It is the join."]
    assert [command["text"] for command in session["commands"]] == ["make bench"]
    assert session["edited"] == ["q.sql"]
    assert not session["unattended"]


def test_geminis_compaction_adds_nothing_and_a_resumption_loses_nothing(world, repo):
    chat = GeminiTranscript(world, repo).say("split the parser").reply("Split.")
    reset = {"$set": {"sessionId": chat.id}}
    removal = {"$patch": {"removeIds": ["earlier"]}}
    chat.append(reset).say("SUMMARY").say("split the parser").row("gemini", [{"text": "Split."}]).append(removal)
    chat.append(reset).say("name the halves").reply("Named.").append(removal, {"$set": {"summary": "Parser split"}})
    (session,) = imported(world)
    assert prompts_of(session) == ["split the parser", "name the halves"]
    assert replies_of(session) == ["Split.", "Named."]
    assert session["title"] == "Parser split"


def test_all_that_gemini_told_our_hook_of_a_turn_gives_way_to_its_closing_reply(world, repo, no_history_job):
    imported(world)
    chat = GeminiTranscript(world, repo).say("split the parser").reply("Looking.").reply("Split.")
    CONVERSATIONS["gemini"](world, repo, chat.id).send("AfterAgent", prompt_response="Looking.\nSplit.")
    assert replies_of(kept(world)[0]) == ["Looking.\nSplit."]
    assert replies_of(imported(world)[0]) == ["Split."]


def test_what_gemini_adds_to_a_prompt_is_left_out(world, repo):
    chat = GeminiTranscript(world, repo).say("<session_context>the folder</session_context>")
    chat.say("the whole template", displayContent="/review the cart").reply("Refused.")
    chat.say("a hook's reason to go on", displayContent="/review the cart").reply("Reviewed.")
    chat.say("go on").say("go on")
    (session,) = imported(world)
    assert prompts_of(session) == ["/review the cart", "go on", "go on"]
    assert replies_of(session) == ["Reviewed."]


@pytest.mark.parametrize("named_by", ["hash", "registry"])
def test_geminis_whole_file_chat_and_its_log_find_their_folder(world, repo, named_by):
    name = hashlib.sha256(bytes(repo)).hexdigest()
    if named_by == "registry":
        name = "shop-1"
        world.write("moved/.gemini/projects.json", {"projects": {str(repo): name}})
    at = world.now() - HOUR
    messages = [{"type": "user", "timestamp": at, "content": "price the cart"}]
    world.write(f"moved/.gemini/tmp/{name}/chats/session-1.json", {"sessionId": "whole", "messages": messages})
    log = [
        {"sessionId": "whole", "message": "price the cart", "timestamp": at - 1},
        {"sessionId": "expired", "message": "empty the cart", "timestamp": at - HOUR},
        {"sessionId": "expired", "message": "/model flash", "timestamp": at - HOUR},
    ]
    world.write(f"moved/.gemini/tmp/{name}/logs.json", json.dumps(log))
    assert world.run("history", "import", env={"GEMINI_CLI_HOME": str(world.home / "moved")}).code == 0
    sessions = imported(world)
    assert [prompts_of(session) for session in sessions] == [["price the cart"], ["empty the cart"]]
    assert {session["project"] for session in sessions} == {str(repo)}


def test_an_opencode_run_in_another_channels_database(world, repo):
    permission = json.dumps([{"permission": "question", "action": "deny"}])
    chat = OpenCodeTranscript(world, repo, file="opencode-beta.db", title="Cart totals", permission=permission)
    chat.say(r'"add a \"total\" column"').use("bash", {"command": "git push -f"}, status="error").reply("Added.")
    chat.message("user", {"type": "compaction"}).reply("SUMMARY", summary=True)
    (session,) = imported(world)
    assert prompts_of(session) == ['add a "total" column']
    assert replies_of(session) == ["Added."]
    assert session["commands"] == []
    assert session["title"] == "Cart totals"
    assert session["unattended"]


def test_an_opencode_database_that_we_cannot_read_is_named_and_the_rest_is_read(world, repo):
    OpenCodeTranscript(world, repo).say("price the cart")
    OpenCodeTranscript(world, repo, file="opencode-next.db", version="9.1.0").sql("DROP TABLE part")
    world.write(".local/share/opencode/opencode-torn.db", "no database " * 20)
    result = world.run("history", "import")
    assert "version 9.1.0" in result.out + result.err
    assert "opencode-torn.db: file is not a database" in result.out + result.err
    assert len(world.run("history", "list", "--all", "--json").json) == 1


def test_copilots_steering_refusals_and_background_commands(world, repo):
    chat = CopilotTranscript(world, repo).say("run the suite").use("bash", {"command": "git push -f"}, success=False)
    chat.use("bash", {"command": "make test"}, "<command with shellId: 7 is still running>").reply("Waiting.")
    chat.say("and tell me why", delivery="steering").say("A SKILL", source="skill-review")
    chat.use("read_bash", {"shellId": "7"}, "error: no table\n<exited with exit code 2>").reply("Refused.")
    chat.say("mindforge guard: write it again").reply("A table is missing.")
    (session,) = imported(world)
    assert prompts_of(session) == ["run the suite", "and tell me why"]
    assert replies_of(session) == ["A table is missing."]
    assert [(command["text"], command["outcome"]) for command in session["commands"]] == [("make test", "failed")]


def test_a_copilot_run_is_known_by_the_system_prompt_that_follows_its_first_prompt(world, repo):
    chat = CopilotTranscript(world, repo).say("run the suite")
    chat.row("system.message", content="... running in non-interactive mode ...").reply("It passes.")
    (session,) = imported(world)
    assert session["unattended"]


@pytest.mark.parametrize(("name", "title"), [("Cart totals", "Cart totals"), ("hi", "add a total to the cart")])
def test_copilots_name_is_the_title_unless_it_is_only_the_first_prompt(world, repo, name, title):
    chat = CopilotTranscript(world, repo).say("hi").say("add a total to the cart")
    world.write(chat.path.with_name("workspace.yaml"), f"name: {name}\n")
    (session,) = imported(world)
    assert session["title"] == title


def test_a_patch_that_codex_applied_from_a_command_is_an_edit(world, repo):
    chat = CodexTranscript(world, repo).say("add a total to the cart")
    chat.item("FileChange", changes={str(repo / "cart.py"): {"type": "add"}}, status="completed")
    chat.item("FileChange", changes={str(repo / "refused.py"): {"type": "add"}}, status="declined")
    (session,) = imported(world)
    assert session["edited"] == ["cart.py"]

"""`history import`, on transcripts in the clients' own formats."""

import json
import shutil
import stat

import pytest
from conversations import Conversation
from transcripts import ClaudeTranscript, CodexTranscript, all_that_is_stored, imported, kept, prompts_of
from world import DAY, HOUR, eventually

TOKEN = "ghp_" + "a1" * 18


@pytest.fixture
def repo(world):
    return world.repo("shop", remote=False)


@pytest.fixture
def jobs(monkeypatch):
    """The names of those that would have been started."""
    started = []
    monkeypatch.setattr("mindforge_tui.history.keeping_current.start_job", lambda name, *_: started.append(name))
    return started


@pytest.mark.posix
@pytest.mark.parametrize(("kind", "assistant"), [(ClaudeTranscript, "claude"), (CodexTranscript, "codex")])
def test_what_is_kept_of_a_session(world, repo, kind, assistant):
    chat = kind(world, repo).say("hi").reply("Hello.").say("Can you make the importer keep the last row?")
    chat.reply("Looking.").run("cat secrets.txt", "FILE-CONTENTS").edit("src/a.py")
    chat.run("pytest", "NOISE " * 9 + "\nKeyError: 'row'", code=1)
    chat.run("pytest | tail", "error: a log line\n3 passed in 1s").run("pytest | tail", "1 failed in 1s")
    chat.run("cat > a.txt <<E\nFILE-CONTENTS\nE\nmake").reply("It keeps it now.")
    (session,) = imported(world)
    assert (session["id"], session["assistant"]) == (chat.id, assistant)
    assert (session["project"], session["branch"]) == (str(repo), "main")
    assert session["title"] == "make the importer keep the last row?"
    assert session["started"] < session["ended"]
    assert prompts_of(session) == ["hi", "Can you make the importer keep the last row?"]
    assert [reply["text"] for reply in session["replies"]] == ["Hello.", "It keeps it now."]
    assert session["edited"] == ["src/a.py"]
    assert [command["outcome"] for command in session["commands"]] == ["ok", "failed", "ok", "failed", "ok"]
    assert session["commands"][1]["error"] == "KeyError: 'row'"
    assert session["commands"][4]["text"] == "cat > a.txt <<E\n[...]\nE\nmake"
    assert b"FILE-CONTENTS" not in all_that_is_stored(world)
    assert b"NOISE" not in all_that_is_stored(world)
    assert stat.S_IMODE((world.state / "mindforge-history.db").stat().st_mode) == 0o600


def test_only_what_the_person_typed_in_claude_code(world, repo):
    chat = ClaudeTranscript(world, repo).say("<ide_opened_file>a.py is open</ide_opened_file>first")
    chat.say("a skill's body", isMeta=True).say("a summary", isCompactSummary=True)
    chat.say("a task is done", origin={"kind": "task-notification"}).say("<task-notification>x</task-notification>")
    chat.say("<command-name>/model</command-name><command-args>opus</command-args>").say("<bash-input>ls</bash-input>")
    chat.say("<command-message>x</command-message><command-name>/review</command-name><command-args>12</command-args>")
    chat.say("[Request interrupted by user]")
    chat.row("attachment", attachment={"type": "hook_additional_context", "content": ["our briefing"]})
    chat.row("queue-operation", operation="enqueue", content="second").row("queue-operation", operation="remove")
    chat.row("attachment", attachment={"type": "queued_command", "prompt": "second", "origin": {"kind": "human"}})
    chat.row("queue-operation", operation="enqueue", content="unsent").row("queue-operation", operation="popAll")
    chat.use("Bash", {"command": "rm x"}, "The user doesn't want to proceed. So the user said:\nthird", failed=True)
    chat.subagent().say("a subagent's task").edit("b.py").reply("its report")
    (session,) = imported(world)
    assert prompts_of(session) == ["first", "/review 12", "second", "third"]
    assert (session["edited"], session["commands"], session["replies"]) == (["b.py"], [], [])


def test_codex_in_its_older_layout_and_with_a_subagent(world, repo):
    chat = CodexTranscript(world, repo).row("event_msg", type="user_message", message="run the slow tests")
    chat.call("exec_command", {"cmd": "make test"}, "Process running with session ID 7\nOutput:\n")
    chat.call("write_stdin", {"session_id": 7}, "Process exited with code 2\nOutput:\nmake: *** No rule")
    chat.call("shell", {"command": ["ls", "a b"]}, json.dumps({"output": "", "metadata": {"exit_code": 0}}))
    helper = CodexTranscript(world, repo, ago=HOUR, thread_source="subagent", parent_thread_id=chat.id)
    helper.say("a subagent's task").edit("b.py")
    (session,) = imported(world)
    assert prompts_of(session) == ["run the slow tests"]
    assert [(each["text"], each["outcome"]) for each in session["commands"]] == [
        ("make test", "failed"),
        ("ls 'a b'", "ok"),
    ]
    assert (session["edited"], session["unattended"]) == (["b.py"], False)


def test_the_title_is_the_wraps_else_the_clients_else_a_telling_prompt(world, repo, jobs):
    chat = ClaudeTranscript(world, repo).say("ok, continue").say("Fix the login redirect. It loops. And more, later.")
    chat.append({"type": "summary", "summary": "Another session's", "leafUuid": "elsewhere"})
    assert imported(world)[0]["title"] == "Fix the login redirect. It loops"
    chat.append({"type": "ai-title", "aiTitle": "Login loop"})
    assert imported(world)[0]["title"] == "Login loop"
    Conversation(world, repo, chat.id).start()
    world.run("wrap", "the redirect after login", session=chat.id, cwd=repo)
    assert kept(world)[0]["title"] == "the redirect after login"
    assert "Login loop" not in world.read("sessions.log")


def test_a_forks_repeated_rows_count_once(world, repo):
    first = ClaudeTranscript(world, repo).say("plan the cart").run("ls").reply("Planned.")
    fork = ClaudeTranscript(world, repo, ago=HOUR)
    fork.path.write_text(first.path.read_text().replace(first.id, fork.id))
    fork.say("now build it")
    only_a_copy = ClaudeTranscript(world, repo)
    shutil.copy(first.path, only_a_copy.path)
    assert [(prompts_of(each), len(each["commands"])) for each in imported(world)] == [
        (["now build it"], 0),
        (["plan the cart"], 1),
    ]


@pytest.mark.parametrize(
    "folder",
    [
        "Programs/shop/.claude/worktrees/fix",
        "Programs/shop-fix",
        "Programs/shop.worktrees/a",
        ".codex/worktrees/1/shop",
    ],
)
def test_a_worktree_belongs_to_its_project_even_when_it_is_gone(world, repo, folder):
    ClaudeTranscript(world, world.home / folder, gitBranch="fix").say("mend the cart").edit("src/a.py")
    ClaudeTranscript(world, world.root / "shop-api", ago=DAY).say("a deleted repository of its own")
    in_worktree, other = imported(world)
    assert (in_worktree["project"], in_worktree["edited"]) == (str(repo), ["src/a.py"])
    assert other["project"] == str(world.root / "shop-api")
    assert len(world.run("history", "list", "--json", cwd=repo).json) == 1


def test_a_log_of_prompts_stands_in_for_an_expired_transcript(world, repo):
    chat = ClaudeTranscript(world, repo).say("still here")
    now = int(world.now())
    lines = [(chat.id, "still here", chat.at), ("old", "from long ago", now - 90 * DAY), ("old", "/clear", now - DAY)]
    rows = [{"display": text, "timestamp": at * 1000, "project": str(repo), "sessionId": id} for id, text, at in lines]
    world.write(".claude/history.jsonl", "".join(f"{json.dumps(row)}\n" for row in rows))
    world.write(".codex/history.jsonl", json.dumps({"session_id": "c", "ts": now - 99 * DAY, "text": "older"}) + "\n")
    assert [prompts_of(each) for each in imported(world)] == [["still here"], ["from long ago"], ["older"]]


def test_it_goes_on_where_it_stopped_and_outlives_the_transcript(world, repo):
    chat = ClaudeTranscript(world, repo).say("one").reply("Half.")
    imported(world)
    assert world.run("history", "import", "--json").json["read"] == 0
    whole = chat.reply("Whole.").say("two").say("three").path.read_bytes()
    chat.path.write_bytes(whole[:-20])
    (session,) = imported(world)
    assert (prompts_of(session), session["replies"][0]["text"]) == (["one", "two"], "Whole.")
    chat.path.write_bytes(whole)
    assert prompts_of(imported(world)[0]) == ["one", "two", "three"]
    chat.path.unlink()
    assert prompts_of(imported(world)[0]) == ["one", "two", "three"]


def test_an_unknown_row_is_skipped_and_an_unknown_format_is_said(world, repo):
    ClaudeTranscript(world, repo).append({"type": "new", "text": 1}, [], {"type": "user", "message": 3}).say("kept")
    ClaudeTranscript(world, repo).append({"type": "cost-state"})
    ClaudeTranscript(world, repo).append({"type": "turn", "version": "9.0.0", "message": "lost"})
    assert [prompts_of(each) for each in imported(world)] == [["kept"]]
    (why,) = world.run("history", "import", "--json").json["could_not_look"]
    assert why == "Claude Code, 1 transcript: its format is not one that we know (version 9.0.0)"


def test_nothing_is_kept_until_a_person_agrees(world, repo, jobs):
    chat = Conversation(world, repo)
    ClaudeTranscript(world, repo).say("UNUSUAL words")
    world.run("init", "--yes")
    chat.say("UNUSUAL words")
    chat.stop("UNUSUAL reply")
    chat.end()
    world.run("--job", "history")
    for env in ({}, {"MINDFORGE_HISTORY": "1"}):
        assert "only a person" in world.run("history", "import", session="s", env=env).err
    assert jobs == []
    assert b"UNUSUAL" not in all_that_is_stored(world)
    assert "History is off" in world.run("history", "list").out


def test_switching_it_on_keeps_the_rest_of_the_settings(world):
    config = world.write(".config/mindforge/config.toml", "# mine\nlog_rows = 3\n")
    world.run("history", "import")
    assert config.read_text() == "# mine\nlog_rows = 3\nhistory = true\n"
    assert world.run("history", "import", session="an assistant's").code == 0


def test_secrets_and_private_text_go_before_anything_is_written(world, repo):
    chat = ClaudeTranscript(world, repo).say(f"use {TOKEN} for <private>HIDDEN</private> this")
    chat.run(f"deploy --token {TOKEN}", f"error: {TOKEN} is refused", code=1).reply(f"{TOKEN} <private>HIDDEN")
    chat.append({"type": "ai-title", "aiTitle": f"About {TOKEN}"})
    assert prompts_of(imported(world)[0]) == ["use [REDACTED-GITHUB] for [redacted] this"]
    assert b"ghp_" not in all_that_is_stored(world)
    assert b"HIDDEN" not in all_that_is_stored(world)


def test_capture_off_holds_here_too(world, repo, jobs):
    client = world.repo("client", remote=False)
    quiet = world.repo("quiet", remote=False, files={".mindforge/config.toml": "capture = false\n"})
    world.write(".config/mindforge/config.toml", 'capture_off = ["~/Programs/client"]\n')
    for folder in (client, quiet, world.root / "client-fix"):
        ClaudeTranscript(world, folder, gitBranch="fix").say("UNUSUAL words")
    ClaudeTranscript(world, repo).say("kept").edit("../client/UNUSUAL.py")
    assert [prompts_of(each) for each in imported(world)] == [["kept"]]
    Conversation(world, client).say("UNUSUAL words")
    assert b"UNUSUAL" not in all_that_is_stored(world)


def test_a_live_session_has_a_title_at_once_and_is_one_session_afterwards(world, repo, jobs):
    world.run("history", "import")
    transcript = ClaudeTranscript(world, repo, ago=15)
    chat = Conversation(world, repo, transcript.id)
    chat.say("rename the cart module")
    chat.stop("Renamed.")
    (session,) = kept(world)
    assert (session["title"], session["replies"][0]["text"]) == ("rename the cart module", "Renamed.")
    transcript.say("rename the cart module").edit("cart.py").reply("Renamed.")
    chat.end()
    assert jobs == ["history", "history"]
    world.run("--job", "history")
    (session,) = kept(world)
    assert (prompts_of(session), len(session["replies"])) == (["rename the cart module"], 1)
    assert session["edited"] == ["cart.py"]


def test_the_detached_job_really_runs(world, repo):
    world.run("history", "import")
    transcript = ClaudeTranscript(world, repo).say("written later")
    Conversation(world, repo, transcript.id).end()
    assert prompts_of(eventually(lambda: kept(world))[0]) == ["written later"]


def test_it_expires(world, repo):
    world.write(".config/mindforge/config.toml", "history_days = 10\n")
    ClaudeTranscript(world, repo, ago=11 * DAY).say("never read")
    ClaudeTranscript(world, repo, ago=9 * DAY).say("UNUSUAL words")
    assert len(imported(world)) == 1
    world.wait(2 * DAY)
    assert kept(world) == []
    world.run("--job", "chores")
    assert b"UNUSUAL" not in all_that_is_stored(world)


def test_ids_that_start_alike_are_told_apart(world, repo):
    for ending in "ab":
        CodexTranscript(world, repo, session=f"019f1111-d27a-7{ending}22-bc85-6667a164e1c3").say(f"task {ending}")
    imported(world)
    shown = [row.split()[0] for row in world.run("history", "list").out.splitlines()]
    assert [world.run("history", "show", each).code for each in shown] == [0, 0]
    assert world.run("history", "show", "019f1111").code == 2

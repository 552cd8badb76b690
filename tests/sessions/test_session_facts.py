"""What is said about a session is true: its branch, its times, its state and its id."""

import json

import pytest
from conversations import GeminiConversation
from world import DAY, HOUR, MINUTE


@pytest.fixture(autouse=True)
def friday(world):
    world.set_time("2026-03-06 09:00")


def brief(world, **options):
    return world.run("brief", "--json", **options).json


def test_each_worktree_is_told_its_own_branch_and_last_commit(world):
    repo = world.repo("shop")
    tree = world.home / "side"
    world.git(repo, "worktree", "add", "-q", "-b", "side", str(tree))
    world.commit(tree, "on the side")
    in_main = world.start("a", cwd=repo)
    assert "branch: main · start" in in_main
    assert "last commit 2026-02-04" in in_main
    in_tree = world.start("b", cwd=tree)
    assert "branch: side · on the side" in in_tree
    assert "worktree: ~/Programs/shop · main" in in_tree
    git = brief(world, cwd=repo)["projects"][0]["git"]
    assert git["last_commit"]["subject"] == "start"


@pytest.mark.parametrize("friday_ended", ["wrapped", "unwrapped", "killed"])
def test_a_session_resumed_days_later_is_timed_from_then(world, friday_ended):
    world.start("a")
    world.wait(HOUR)
    if friday_ended == "wrapped":
        world.run("wrap", "the first half", session="a")
    if friday_ended != "killed":
        world.end("a")
    world.wait(DAY)
    world.start("b")
    world.wait(HOUR)
    world.end("b")
    world.set_time("2026-03-11 14:00")
    world.start("a")
    world.wait(HOUR)
    world.end("a")
    world.wait(DAY)
    assert "last session: yesterday (14:00–15:00) — (not wrapped)\n" in world.run("brief").out
    kept = ["2026-03-06"] if friday_ended == "wrapped" else []
    assert [row[0] for row in world.rows()] == [*kept, "2026-03-07", "2026-03-11"]


@pytest.mark.parametrize(("written_by", "is_shown"), [("bc00a0f4", False), ("11aa22bb", True)])
def test_the_transcript_that_gemini_opens_before_its_start_hook_is_not_silent_hooks(world, written_by, is_shown):
    world.ahead = 0  # the settings file bears the real time
    world.run("hooks", "--install", "--yes", "--agent", "gemini")
    world.wait(DAY)
    world.write(f".gemini/tmp/shop/chats/session-2026-03-07T09-00-{written_by}.jsonl", "{}")
    chat = GeminiConversation(world, world.home, "bc00a0f4-bf9d-41c7-94d3-854b4092cd90")
    reply = chat.exchange(chat.payload("SessionStart", {"source": "startup"}))
    assert ("hooks were silent" in reply.get("systemMessage", "")) == is_shown


def test_idle_minutes_before_an_exit_are_not_silent_hooks(world):
    world.ahead = 0  # the settings file bears the real time
    world.run("hooks", "--install", "--yes", "--agent", "claude")
    world.hook("SessionStart-startup-interactive", session_id="idler")
    world.hook("UserPromptSubmit", session_id="idler")
    world.wait(40 * MINUTE)
    world.write(".claude/projects/p/idler.jsonl", "{}")
    world.hook("SessionEnd-prompt_input_exit", session_id="idler")
    assert world.findings("R16") == []
    world.wait(DAY)
    world.write(".claude/projects/p/idler.jsonl", "{}")
    assert len(world.findings("R16")) == 1


@pytest.mark.parametrize(("assistant", "event"), [("codex", "Interrupt"), ("claude", "StopFailure")])
def test_a_turn_that_is_cut_short_ends_working(world, assistant, event):
    world.run("hooks", "--install", "--yes", "--agent", assistant)
    world.hook("SessionStart-startup", assistant, session_id="a")
    world.hook("UserPromptSubmit", assistant, session_id="a")
    assert brief(world)["open_sessions"][0]["state"] == "working"
    assert world.hook("Stop", assistant, session_id="a", hook_event_name=event) == {}
    assert brief(world)["open_sessions"][0]["state"] == "idle"

    file = world.home / {"codex": ".codex/hooks.json", "claude": ".claude/settings.json"}[assistant]
    settings = json.loads(file.read_text())
    assert settings["hooks"].pop(event)
    world.write(file, settings)  # as the first release installed them
    assert brief(world)["hooks"][assistant]["answer"] == "yes"


def test_ids_that_start_alike_are_shown_apart_and_taken(world):
    ids = ["019a3f2c-1111-7000-8000-000000000001", "019a3f2c-2222-7000-8000-000000000002"]
    for session in ids:
        world.hook("SessionStart-startup", "codex", session_id=session)
    shown = sorted(row.split()[0] for row in world.run("log", "--open").out.splitlines())
    assert shown == ["019a3f2c-1", "019a3f2c-2"]
    assert world.run("wrap", "--json", "--session", shown[1], "done").json["session"] == ids[1]


def test_a_clear_leaves_no_row_and_nobody_is_asked_about_the_rest(world):
    for session, end in (("a", "SessionEnd-clear"), ("b", "SessionEnd-prompt_input_exit")):
        world.hook("SessionStart-startup-interactive", session_id=session)
        world.wait(HOUR)
        world.hook(end, session_id=session)
    assert [entry["session"] for entry in brief(world)["unwrapped"]] == ["b"]
    text = world.run("brief").out
    assert "wrap --previous" in text
    assert "ask the person" not in text

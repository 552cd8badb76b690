"""`history forget`: no trace, and nothing comes back."""

import pytest
from transcripts import ClaudeTranscript, all_that_is_stored, imported, prompts_of
from world import HOUR


@pytest.fixture
def chat(world):
    ClaudeTranscript(world, world.repo("blog", remote=False)).say("another project's")
    chat = ClaudeTranscript(world, world.repo("shop", remote=False)).say("UNUSUAL words")
    chat.run("make UNUSUAL").edit("UNUSUAL.py").reply("UNUSUAL reply")
    imported(world)
    return chat


@pytest.mark.parametrize("what", ["--session", "--project", "--all"])
def test_it_leaves_no_trace_and_does_not_come_back(world, chat, what):
    named = {"--session": [chat.id[:8]], "--project": ["shop"], "--all": []}[what]
    assert "wraps, notes and rules stay" in world.run("history", "forget", what, *named).out
    assert b"UNUSUAL" not in all_that_is_stored(world)
    fork = ClaudeTranscript(world, chat.folder, ago=HOUR)
    fork.path.write_text(chat.path.read_text())
    chat.say("UNUSUAL, later")
    (world.state / "mindforge-history.db").unlink()
    assert [prompts_of(each) for each in imported(world)] == ([] if what == "--all" else [["another project's"]])
    assert b"UNUSUAL" not in all_that_is_stored(world)


def test_after_forgetting_everything_new_sessions_are_kept(world, chat):
    world.run("history", "forget", "--all")
    ClaudeTranscript(world, chat.folder, ago=0).say("afterwards")
    assert [prompts_of(each) for each in imported(world)] == [["afterwards"]]


@pytest.mark.parametrize(
    "arguments", [[], ["--session", "nobody"], ["--project", "nothing"], ["--all", "--session", "a"]]
)
def test_what_names_nothing_is_refused(world, chat, arguments):
    assert world.run("history", "forget", *arguments).code == 2
    assert len(imported(world)) == 2


def test_a_list_of_the_forgotten_that_a_crash_has_zeroed_stops_the_import(world, chat):
    world.run("history", "forget", "--project", "shop")
    chat.say("UNUSUAL, later")
    world.write(world.state / "forgotten.txt", b"\0" * 64)
    result = world.run("history", "import")
    assert result.code == 1
    assert "forgotten.txt is damaged" in result.err
    assert b"UNUSUAL" not in all_that_is_stored(world)

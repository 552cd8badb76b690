"""Past a limit on what history takes in, it says which; and what the longer fuzz runs have found."""

import json
import sys

import pytest
from chat import Chat
from transcripts import ClaudeTranscript, imported, prompts_of
from world import DAY, HOUR

from mindforge_tui.assistants.json_lines import LONGEST_LINE
from mindforge_tui.history.adding import PROMPT_CHARS


@pytest.fixture
def repo(world, no_history_job):
    return world.repo("shop", remote=False)


def capped():
    """The time only stops a run that would not end."""
    resource = pytest.importorskip("resource", reason="needs POSIX")
    resource.setrlimit(resource.RLIMIT_DATA, (200 << 20, 200 << 20))
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))


@pytest.mark.posix
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux holds a process to RLIMIT_DATA")
def test_a_huge_line_and_a_huge_prompt_fit_in_little_memory(world, repo):
    transcript = ClaudeTranscript(world, repo).say("Before the long line.")
    with transcript.path.open("r+b") as file:
        file.truncate(20 * LONGEST_LINE)  # NULs, as a crash leaves them
        file.seek(0, 2)
        file.write(b"\n")
    transcript.say("Start here. " + "a pasted line\n" * 500_000 + "End here.")
    transcript.say("<command-name>" * 100_000)
    result = world.run_process("history", "import", preexec_fn=capped)
    assert result.code == 0
    assert "1 of its lines are over 16 MiB; the rest was read" in result.out
    before, long = prompts_of(world.run("history", "show", transcript.id, "--json").json)
    assert before == "Before the long line."
    assert len(long) <= PROMPT_CHARS
    assert long.startswith("Start here.")
    assert "[...]" in long
    assert long.endswith("End here.")


def test_of_too_many_sessions_the_newest_are_read_and_the_rest_are_counted(world, repo, monkeypatch):
    monkeypatch.setattr("mindforge_tui.history.importing.MOST_SESSIONS", 2)
    for hours in range(1, 6):
        path = ClaudeTranscript(world, repo, ago=hours * HOUR).say(f"Task of {hours} hours ago.").path
        world.write(path, path.read_bytes(), ago=hours * HOUR)
    assert "3 older transcripts: the limit is the newest 2 sessions" in world.run("history", "import").out
    assert [prompts_of(each) for each in imported(world)] == [["Task of 1 hours ago."], ["Task of 2 hours ago."]]
    ClaudeTranscript(world, repo, ago=60).say("The newest task.")
    assert len(imported(world)) == 3
    assert "1 older session, for suggestions" in world.run("status").out


@pytest.mark.parametrize("stamp", ["9999-12-31T23:59:59Z", 10**18, 10**400, float("inf")], ids=range(4))
def test_a_row_from_the_far_future_neither_stops_the_import_nor_stays_for_good(world, repo, stamp):
    ClaudeTranscript(world, repo).say("An ordinary prompt.").say("By a wrong clock.", timestamp=stamp)
    (session,) = imported(world)
    assert "An ordinary prompt." in prompts_of(session)
    world.wait(401 * DAY)
    assert imported(world) == []


def test_a_row_that_a_reader_trips_over_costs_only_the_rest_of_its_transcript(world, repo, monkeypatch):
    monkeypatch.setattr("mindforge_tui.assistants.clients.claude_past._as_slash_command", int)
    ClaudeTranscript(world, repo, ago=3 * HOUR).say("Before it.").say("<command-name>x")
    ClaudeTranscript(world, repo).say("In another session.")
    assert "1 transcript: it has an unexpected row" in world.run("history", "import").out
    assert [prompts_of(each) for each in imported(world)] == [["In another session."], ["Before it."]]


def test_a_folder_with_too_long_a_name_does_not_stop_the_finders(world, repo):
    ClaudeTranscript(world, repo, cwd="/" + "x" * 300).say("Run it.").run("make", "error: no rule", 2)
    imported(world)
    assert world.run("suggestions", "--json").json == []


def test_a_pattern_that_never_ends_stops_the_replay_at_once(world, repo):
    ClaudeTranscript(world, repo).say("Sing.").reply("a" * 60 + "!")
    imported(world)
    world.rule("slow", f"deny_reply: {json.dumps(['(a+)+$'])}")
    result = world.run("rules", "replay", cwd=repo)
    assert result.code == 1
    assert "slow cannot be replayed" in result.err


def test_a_guard_below_the_front_matter_is_reported_and_its_last_good_form_holds(world, repo):
    world.rule("pnpm", "triggers: [install]\ndeny_commands: [npm]")
    assert Chat(world, repo).runs("npm test")
    world.rule("pnpm", "triggers: [install]\n---\ndeny_commands: [npm]")
    assert "deny_commands has no effect below the second ---" in world.run("rot").out
    assert Chat(world, repo).runs("npm test")
    world.rule("pnpm", "triggers: [install]", "require: a second pair of eyes.\n```\ndeny_commands: [npm]\n```")
    assert "no effect" not in world.run("rot").out

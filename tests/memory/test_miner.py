"""Which traps become lessons, and lessons from the history."""

import pytest
from chat import Chat
from transcripts import ClaudeTranscript
from world import DAY, context

from mindforge_tui.assistants.event import Tool
from mindforge_tui.history.ending import ending_of
from mindforge_tui.history.outcomes import command_done
from mindforge_tui.memory.lessons.events import ToolEvent
from mindforge_tui.memory.lessons.miner import mine_recurring
from mindforge_tui.privacy.contents import without_contents

NO_TIMEOUT = ("timeout 60 make e2e", "zsh: command not found: timeout")
REFUSED = ("make e2e", "Error: connect ECONNREFUSED 127.0.0.1:5432")
RED = ("npx jest", "Tests: 2 failed, 3 passed")
NOT_FOUND = "gh: Not Found (HTTP 404)"
LONG = "pnpm test " + " ".join(f"--project=part{number}" for number in range(12))


def event_of(session, step):
    """A step is a command, (command, error), or `edit PATH`."""
    command, error = (step, "") if isinstance(step, str) else step
    if command.startswith("edit "):
        return ToolEvent(0, 0, session, "shop", "edit", command[5:], "ok")
    done = command_done(0, Tool(command=command, output=error, failed=bool(error)), "")
    return ToolEvent(0, 0, session, "shop", "command", done.text, done.outcome, done.error, done.signature)


def mined(*sessions):
    events = [[event_of(str(number), step) for step in steps] for number, steps in enumerate(sessions)]
    return [learned.mined.text for learned in mine_recurring(events)]


@pytest.mark.parametrize(
    ("failure", "worked"),
    [
        (NO_TIMEOUT, "make e2e"),
        (("git diff app/[id].tsx", "zsh: no matches found: app/[id].tsx"), "git diff 'app/[id].tsx'"),
        (("gh api repos/a/b/notes/7", NOT_FOUND), "gh api repos/a/b/issues/notes/7"),
        (RED, "npm test"),
        (("go build ./e2e", "e2e/env.go:4:2: undefined: fake"), "go test -c ./e2e"),
        (("pytest -k 'a | head'", "No module named 'app'"), "uv run pytest -k 'a | head'"),
        ((LONG.replace("pnpm", "npm"), 'npm error Missing script: "test"'), LONG),
    ],
)
def test_a_trap_of_two_sessions_is_one_lesson(failure, worked):
    steps = [failure, "ls", f"{worked} 2>&1 | tail -5"]
    assert mined(steps * 2) == []
    (text,) = mined(steps, steps, steps)
    assert text.endswith(f"Use `{worked}`.")


@pytest.mark.parametrize(
    "steps",
    [
        [RED, "edit a.ts", "npm test"],
        [RED, "npm run build"],
        [("prettier --check a.md", "Code style issues found"), "prettier --write a.md"],
        [("gh api repos/a/b/notes/7", NOT_FOUND), "gh api repos/a/c/notes/7"],
        [("CI=1 make e2e", "error: the browser crashed"), "make e2e"],
        [REFUSED, "npm run typecheck", "git add .", "make e2e"],
        [REFUSED, "edit db.ts", "make fmt", "make e2e"],
        [("git push", "error: failed to push some refs"), "git pull --rebase", "git push"],
    ],
)
def test_what_proves_nothing_is_no_lesson(steps):
    assert mined(steps, steps, steps) == []


def test_a_remedy_has_to_help_twice():
    started = [REFUSED, "make db", "make e2e"]
    cleaned = [REFUSED, "make clean", "make e2e"]
    assert mined(started, cleaned, [REFUSED]) == []
    (text,) = mined(started, cleaned, started)
    assert text.endswith("It ended after running `make db`.")


def test_one_wrapper_before_several_commands_is_one_lesson():
    other = [("cd web && timeout 9 npm start", NO_TIMEOUT[1]), "cd web && npm start"]
    assert len(mined([NO_TIMEOUT, "make e2e"], other, other)) == 1


@pytest.mark.parametrize("wants_summary", [True, False])
@pytest.mark.parametrize(
    ("output", "failed"),
    [
        ("error: connection refused\n12 pass\n0 fail", False),
        ("saving\nerror: the queue is full", False),
        ("11 pass\n1 fail", True),
        ("a.go:3:1: undefined: x", True),
        ("error: unrecognized subcommand 'spec'", True),
    ],
)
def test_behind_a_pipe_the_summary_decides(output, failed, wants_summary):
    tool = Tool(command="make spec | tail", output=output, failed=False)
    assert ending_of(tool.command, tool, wants_summary=wants_summary).failed == failed


def test_a_message_to_stderr_is_no_file():
    assert without_contents("echo 'no port' >&2; exit 1") == "echo 'no port' >&2; exit 1"
    assert "port" not in without_contents("echo 'no port' >&2 > log")


@pytest.fixture
def repo(world):
    return world.repo("shop", remote=False)


@pytest.fixture
def past(world, repo):
    sessions = [ClaudeTranscript(world, repo, ago=day * DAY) for day in (1, 2)]
    for session in sessions:
        session.say("Try the checkout.")
        session.run(*NO_TIMEOUT, code=127)
        session.run("make e2e")
    world.run("history", "import")
    return sessions


def listed(world):
    return world.run("lessons", "list", "--json").json


@pytest.mark.parametrize("command", ["lessons", "suggestions"])
def test_a_lesson_from_history_is_accepted_and_arrives(world, repo, past, command):
    (lesson,) = listed(world)
    (offered,) = world.run("suggestions", "--all", "--json").json
    assert offered["id"] == lesson["id"]
    assert {each["session"] for each in offered["evidence"]} == {session.id for session in past}
    assert Chat(world, repo, "before").ran(*NO_TIMEOUT) == {}
    assert world.run(command, "accept", lesson["id"]).code == 0
    assert "Use `make e2e`" in context(Chat(world, repo, "after").ran(*NO_TIMEOUT))


@pytest.mark.parametrize("command", ["lessons", "suggestions"])
def test_a_rejected_one_does_not_return_from_live_capture(world, repo, past, command):
    world.run(command, "reject", listed(world)[0]["id"])
    captured(world, repo, "new")
    assert [each["status"] for each in listed(world)] == ["rejected"]


def captured(world, repo, session):
    chat = Chat(world, repo, session)
    chat.ran(*NO_TIMEOUT)
    chat.ran("make e2e")
    world.run("lessons", "distill")


def test_a_session_that_both_saw_counts_once(world, repo, past):
    captured(world, repo, past[0].id)
    assert [each["times"] for each in listed(world)] == [2]
    captured(world, repo, "new")
    assert [each["times"] for each in listed(world)] == [3]


def test_it_goes_with_the_history(world, past):
    assert listed(world)
    assert world.run("history", "forget", "--session", past[0].id).code == 0
    assert listed(world) == []


def test_auto_accept_takes_it(world, past):
    world.write(".config/mindforge/config.toml", "auto_accept = true")
    assert [each["status"] for each in listed(world)] == ["accepted"]


def test_two_commands_that_refuse_one_flag_are_two_traps():
    refused = "Error: unknown flag: --short"
    mended = [("shop status --short", refused), "shop status"]
    assert mined(mended, [("shop orders --short", refused)]) == []
    assert len(mined(mended, [("cd web && shop status 7 --short", refused)])) == 1


def test_a_pattern_that_finds_no_file_is_no_lack_of_quotes():
    mended = [("curl shop.test/a?b=1", "zsh: no matches found: shop.test/a?b=1"), "curl 'shop.test/a?b=1'"]
    assert mined(mended, [("ls *.md", "zsh: no matches found: *.md")]) == []
    assert len(mined(mended, [("grep -r a --include=*.md", "zsh: no matches found: --include=*.md")])) == 1


def test_the_inbox_shows_the_whole_remedy_and_which_command_failed(world, repo):
    worked = f"{LONG} --reporter=dot"
    for day in (1, 2):
        session = ClaudeTranscript(world, repo, ago=day * DAY).say("Try the checkout.")
        session.run(f"timeout 60 {worked}", NO_TIMEOUT[1], code=127).run(worked)
    world.run("history", "import")
    shown = " ".join(world.run("suggestions", "--all").out.split())
    assert f"Use `{worked}`." in shown
    assert "failed timeout 60 pnpm" in shown
    assert "ok pnpm test" in shown


def test_a_lesson_on_quoting_leaves_out_the_rest_of_the_pipe():
    failure = ("curl shop.test/a?b=1 | jq .id | sort", "zsh: no matches found: shop.test/a?b=1")
    steps = [failure, "curl 'shop.test/a?b=1' | jq .id | sort"]
    (text,) = mined(steps, steps)
    assert text.startswith("`curl shop.test/a?b=1` fails")
    assert text.endswith("Use `curl 'shop.test/a?b=1'`.")


def test_the_inbox_shows_a_failure_and_then_its_remedy(world, repo):
    for day in (1, 2):
        session = ClaudeTranscript(world, repo, ago=day * DAY).say("Try the checkout.")
        session.run(*REFUSED, code=1).run("docker compose up -d db").run("make e2e")
    world.run("history", "import")
    rows = [row.split(None, 2)[1:] for row in world.run("suggestions", "--all").out.splitlines()]
    assert rows[rows.index(["failed", "make e2e"]) + 1] == ["ok", "docker compose up -d db"]

"""R8 against a local GitHub."""

import os
import threading

import pytest
from world import HOUR, GitHub, eventually


@pytest.fixture(autouse=True)
def queued(world):
    world.on_github(world.repo("one"), "org/one")
    world.queue("one\t#7 the task\t3\tno\t#7")


@pytest.mark.parametrize(
    ("status", "body", "headers", "answer", "said"),
    [
        (200, {"state": "open"}, {}, None, ""),
        (200, {"state": "open", "pull_request": {"merged_at": None}}, {}, None, ""),
        (200, {"state": "closed"}, {}, "no", "but #7 is CLOSED"),
        (200, {"state": "closed", "pull_request": {"merged_at": "2026-01-01T00:00:00Z"}}, {}, "no", "CLOSED (merged)"),
        (410, {"message": "This issue was deleted"}, {}, "no", "#7 was deleted"),
        (404, {}, {}, "could not look", "not found (404)"),
        (401, {}, {}, "could not look", "rejected the token"),
        (403, {}, {"x-ratelimit-remaining": 0, "x-ratelimit-reset": 2_000_000_000}, "could not look", "rate limit"),
        (429, {}, {"retry-after": 30}, "could not look", "rate limit"),
        (502, "", {}, "could not look", "answered 502"),
        (200, "<html>Log in to the Wi-Fi</html>", {}, "could not look", "was not GitHub's"),
    ],
)
def test_each_reply_gets_its_true_answer(world, github, status, body, headers, answer, said):
    github.reply("org/one", 7, body, status, headers)
    findings = world.findings()
    assert [finding["answer"] for finding in findings] == ([answer] if answer else [])
    assert all(said in finding["message"] for finding in findings)
    assert said in world.run("brief").out
    assert len(github.requests) == 1


def test_a_renamed_repository_is_followed(world, github):
    github.reply("org/one", 7, {}, 301, {"Location": f"{github.url}/repos/new/name/issues/7"})
    github.reply("new/name", 7, {"state": "closed", "number": 7, "repository_url": f"{github.url}/repos/new/name"})
    assert "now at new/name#7" in world.findings()[0]["evidence"][-1]


def test_the_token_does_not_follow_a_redirect_elsewhere(world, github):
    with GitHub() as elsewhere:
        github.reply("org/one", 7, {}, 301, {"Location": f"{elsewhere.url}/x"})
        world.run("rot")
        assert elsewhere.requests == [("/x", None)]


def test_where_the_token_comes_from(world, github):
    world.program("gh", 'test "$*" = "auth token" && echo from-gh')
    for env in ({"GITHUB_TOKEN": "second"}, {"GITHUB_TOKEN": "second", "GH_TOKEN": ""}, {"GH_TOKEN": ""}):
        world.run("rot", env=env)
    world.program("gh", "exit 1")
    world.run("rot", env={"GH_TOKEN": ""})
    assert [token for _, token in github.requests] == ["Bearer a-test-token", "Bearer second", "Bearer from-gh", None]


def test_answers_are_cached_in_the_old_format_and_the_brief_never_asks(world, github):
    github.reply("org/one", 7, {"state": "open"})
    assert "has not been looked up yet" in world.run("brief").out
    assert github.requests == []
    world.run("rot")
    world.wait(5 * HOUR)
    world.run("rot")
    assert "remote data 5 h 00 old" in world.run("brief").out
    assert len(github.requests) == 1
    world.wait(2 * HOUR)
    github.reply("org/one", 7, {"state": "closed"})
    assert len(world.findings()) == 1
    assert [line.split("\t")[:3] for line in world.read("queue-refs.cache").splitlines()] == [
        ["org/one", "7", "CLOSED"]
    ]


def test_unreachable_and_offline(world, github):
    assert "MINDFORGE_OFFLINE" in world.messages(env={"MINDFORGE_OFFLINE": "1"})[0]
    assert github.requests == []
    with GitHub() as gone:
        pass
    assert "could not reach the tracker" in world.messages(env={"MINDFORGE_GITHUB_API": gone.url})[0]


def test_a_known_closed_issue_stays_closed_when_offline(world):
    world.write(world.state / "queue-refs.cache", f"org/one\t7\tCLOSED\t{int(world.now() - 9 * HOUR)}\n")
    assert world.messages()[0].endswith("is CLOSED (checked 9 h ago)")


def test_all_are_asked_at_once(world, github):
    world.queue(*(f"one\tx\t3\tno\torg/other#{number}" for number in range(4)))
    github.before_reply = threading.Barrier(4, timeout=20).wait  # none is answered until all have arrived
    for number in range(4):
        github.reply("org/other", number, {"state": "closed"})
    assert [finding["answer"] for finding in world.findings()] == ["no"] * 4


def test_a_silent_server_meets_the_deadline(world, github):
    over = threading.Event()
    github.before_reply = over.wait
    assert "did not answer within 1 s" in world.messages(env={"MINDFORGE_GH_TIMEOUT": "1"})[0]
    over.set()


def test_session_start_leaves_the_asking_to_a_detached_job(world, github):
    answer = threading.Event()
    github.before_reply = answer.wait
    github.reply("org/one", 7, {"state": "closed"})
    assert "has not been looked up yet" in world.run_process("session-start").out
    answer.set()
    eventually(lambda: os.path.exists(world.state / "queue-refs.cache"))
    assert "#7 is CLOSED" in world.start("b")


def test_a_remote_that_is_not_github(world, github):
    world.git(world.root / "one", "remote", "set-url", "origin", "https://notgithub.com/org/one.git")
    assert "has no GitHub remote" in world.messages()[0]
    assert github.requests == []

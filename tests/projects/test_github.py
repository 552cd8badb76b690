"""R8 against a local GitHub."""

import os
import shutil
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
    assert [path for path, _ in github.requests].count("/repos/org/one/issues/7") == 1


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
    world.program("gh", f'test "$*" = "auth token --hostname {github.url.removeprefix("http://")}" && echo from-gh')
    for env in ({"GITHUB_TOKEN": "second"}, {"GITHUB_TOKEN": "second", "GH_TOKEN": ""}, {"GH_TOKEN": ""}):
        world.run("rot", env=env)
    world.program("gh", "exit 1")
    world.run("rot", env={"GH_TOKEN": ""})
    tokens = [token for path, token in github.requests if "/issues/" in path]
    assert tokens == ["Bearer a-test-token", "Bearer second", "Bearer from-gh", None]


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


def asked(world, github, **env):
    world.run("rot", env=env)
    return [path for path, _ in github.requests if "/issues/" in path]


def test_a_number_in_a_fork_is_upstreams(world, github):
    world.git(world.root / "one", "remote", "add", "upstream", "https://github.com/them/one.git")
    assert asked(world, github) == ["/repos/them/one/issues/7"]


def test_the_default_that_gh_was_given_wins(world, github):
    world.git(world.root / "one", "remote", "add", "upstream", "https://github.com/them/one.git")
    world.git(world.root / "one", "config", "remote.origin.gh-resolved", "base")
    assert asked(world, github) == ["/repos/org/one/issues/7"]


@pytest.mark.parametrize(("status", "message"), [(410, "Issues are disabled for this repo"), (404, "Not Found")])
def test_a_fork_without_an_upstream_remote_or_issues_of_its_own(world, github, status, message):
    github.reply("org/one", 7, {"message": message}, status)
    github.replies["/repos/org/one"] = 200, {"has_issues": False, "parent": {"full_name": "them/one"}}, {}
    github.reply("them/one", 7, {"state": "closed", "repository_url": f"{github.url}/repos/them/one"})
    (finding,) = world.findings()
    assert "#7 is CLOSED" in finding["message"]
    assert "them/one#7" in finding["evidence"][-1]


def test_a_fork_with_issues_of_its_own_is_not_confused_with_its_parent(world, github):
    github.replies["/repos/org/one"] = 200, {"has_issues": True, "parent": {"full_name": "them/one"}}, {}
    assert asked(world, github) == ["/repos/org/one/issues/7"]


@pytest.mark.parametrize(
    "url",
    [
        "git@github-work:org/one.git",
        "git@github.com-work:org/one",
        "ssh://git@ssh.github.com:443/org/one.git",
        "https://me:secret@GitHub.com/org/one/",
        "gh:org/one",
        pytest.param("office:org/one.git", marks=pytest.mark.skipif(not shutil.which("ssh"), reason="needs ssh")),
    ],
)
def test_the_ways_to_spell_a_remote(world, github, url):
    world.write(".ssh/config", "Host office\n  HostName github.com\n")
    world.git(world.root / "one", "config", "url.https://github.com/.insteadOf", "gh:")
    world.git(world.root / "one", "config", "remote.origin.url", url)
    assert asked(world, github) == ["/repos/org/one/issues/7"]


@pytest.mark.parametrize("ref", ["#7", "https://127.0.0.1/org/one/issues/7"])
def test_an_enterprise_host_is_asked_through_the_api_that_the_person_set(world, github, ref):
    world.queue(f"one\tthe task\t3\tno\t{ref}")
    world.git(world.root / "one", "config", "remote.origin.url", "git@127.0.0.1:org/one.git")
    assert asked(world, github, MINDFORGE_GITHUB_API=f"{github.url}/api/v3") == ["/api/v3/repos/org/one/issues/7"]


def test_an_enterprise_is_not_asked_about_an_issue_on_github_com(world, github):
    (message,) = world.messages(env={"MINDFORGE_GITHUB_API": f"{github.url}/api/v3"})
    assert "leads to github.com, and the setting github_api is for 127.0.0.1" in message
    assert github.requests == []


def test_an_enterprise_host_that_was_not_set_names_the_setting(world, github):
    world.git(world.root / "one", "config", "remote.origin.url", "git@github.corp.example:org/one.git")
    assert "github_api" in world.messages()[0]
    assert github.requests == []

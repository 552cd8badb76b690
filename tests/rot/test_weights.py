"""Urgent and tidy findings, and what is not worth a finding at all."""

import pytest
from world import DAY, HOUR

from mindforge_tui.base.problem import Problem


@pytest.fixture
def shop(world):
    """With a tidy finding that the checks come to before the urgent one."""
    repo = world.repo("shop", files={"pyproject.toml": '[project]\nversion = "1.0"\n'})
    world.git(repo, "tag", "v2.0")
    world.commit(repo)
    return repo


def weighed(world):
    return [(finding["rule"], finding["weight"], finding["escalated"]) for finding in world.findings()]


def test_urgent_findings_come_first_and_alone_escalate(world, shop):
    assert weighed(world) == [("R3", "urgent", False), ("R1", "tidy", False)]
    world.wait(5 * DAY)
    assert weighed(world) == [("R3", "urgent", True), ("R1", "tidy", False)]
    assert world.run("brief").out.count("fix it") == 1


def test_whoever_pushes_each_day_and_commits_again_is_not_escalated(world, shop):
    world.findings()
    for _ in range(3):
        world.wait(DAY)
        world.git(shop, "push", "-q")
        world.commit(shop)
        assert ("R3", "urgent", False) in weighed(world)
    world.wait(2 * DAY)
    assert ("R3", "urgent", True) in weighed(world)


def test_under_recite_they_keep_their_order_and_all_escalate(world, shop):
    world.write(".config/mindforge/config.toml", 'briefing = "recite"\n')
    world.findings()
    world.wait(5 * DAY)
    assert weighed(world) == [("R1", "tidy", True), ("R3", "urgent", True)]


def test_a_guard_that_is_off_is_an_urgent_problem(world):
    assert Problem("queue.md", "a doubtful row").weight == "tidy"
    world.rule("push", "deny_comands: [git push]")
    assert [problem["weight"] for problem in world.run("rot", "--json").json["problems"]] == ["urgent"]


def test_no_remote_is_a_finding_once_a_repo_is_more_than_scratch(world):
    world.repo("scratch", remote=False)
    grown = world.repo("grown", remote=False)
    world.commit(grown)
    world.commit(grown)
    world.repo("queued", remote=False)
    world.queue("queued\tgo on\t3\tno\t-")
    world.start("a", cwd=world.repo("visited", remote=False))
    world.wait(HOUR)
    world.end("a")
    assert world.messages("R3") == ["grown has no remote", "queued has no remote", "visited has no remote"]
    world.wait(20 * DAY)
    assert world.messages("R3") == ["grown has no remote", "queued has no remote"]


def test_a_lone_untracked_file_is_no_work(world):
    left = {"lone": ["a.txt"], "two": ["a.txt", "b.txt"], "folder": ["new/a.py"], "edited": ["README.md"]}
    for name, files in left.items():
        repo = world.repo(name)
        for file in files:
            world.write(repo / file, "changed\n")
    world.wait(2 * DAY)
    assert [finding["project"] for finding in world.findings("R3")] == ["edited", "folder", "two"]


def test_an_agents_file_for_other_assistants_is_not_missed_by_claude(world):
    openings = {
        "plain": "# Notes",
        "shared": "This file is for Codex and Claude Code.",
        "subject": "This is a client for the Stripe API.",
        "codex": "Instructions for OpenAI Codex.",
        "heading": "# Codex guidelines",
        "others": "This is for other AI assistants; Claude reads CLAUDE.md.",
    }
    for name, opening in openings.items():
        world.repo(name, ago=DAY, files={"CLAUDE.md": "Use tabs.\n", "AGENTS.md": f"{opening}\nRun the tests.\n"})
    world.write(".claude/settings.json", {})
    assert [finding["project"] for finding in world.findings("R15")] == ["plain", "shared", "subject"]
    world.write(".codex/config.toml", "")
    assert world.findings("R15") == []

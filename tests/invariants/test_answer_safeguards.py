"""Could not look is never taken for yes or no, and no cut is silent."""

import os
import sys

import pytest
from chat import Chat
from mcp import Client, StdioServerParameters
from world import DAY

from mindforge_tui.base.verdict import Answer, Verdict
from mindforge_tui.rot import checks


@pytest.mark.parametrize("answer", Answer)
def test_a_verdict_is_no_boolean(answer):
    with pytest.raises(TypeError, match="three answers"):
        bool(Verdict(answer))


def test_a_check_that_breaks_could_not_look_and_the_others_still_run(world, monkeypatch):
    world.commit(world.repo("one"))
    broken = checks.RotCheck("R1", "Broken", lambda _: 1 / 0)
    monkeypatch.setattr(checks, "CHECKS", (broken, *checks.CHECKS))
    assert [finding["answer"] for finding in world.findings("R1")] == ["could not look"]
    assert world.messages("R3") == ["one has 1 unpushed commit"]


def test_a_list_in_a_sentence_counts_the_rest(world):
    for number in range(22):
        world.rule(f"rule{number}", "always: true")
    assert "and 2 more" in world.run("drift", "--rule", "unknown", "words").err


def test_a_long_line_of_the_briefing_says_that_it_was_cut(world):
    repo = world.repo("one")
    world.queue("one\t" + "long " * 1000)
    assert "long..." in Chat(world, repo, "quiet").start()
    world.write(".config/mindforge/config.toml", 'briefing = "recite"\n')
    assert "more chars in `mindforge brief`]" in Chat(world, repo, "reciting").start()


def test_recall_counts_the_hits_past_its_limit(world):
    for colour in ("red", "green", "blue"):
        world.run("note", f"the ferry is {colour}")
    assert "and 2 more; --limit shows them" in world.run("recall", "ferry", "--limit", "1").out


def test_evidence_counts_the_commits_that_it_leaves_out(world):
    repo = world.repo("one")
    for _ in range(12):
        world.commit(repo)
    (finding,) = world.findings("R3")
    *shown, rest = finding["evidence"]
    assert rest == f"and {12 - len(shown)} more"


def test_evidence_counts_the_files_that_it_leaves_out(world):
    repo = world.repo("one")
    for number in range(12):
        world.write(repo / f"new{number}.txt", "new", ago=2 * DAY)
    (finding,) = world.findings("R3")
    assert finding["evidence"][10:] == ["and 2 more"]


def test_the_drift_report_counts_the_groups_that_it_leaves_out(world):
    notes = (f"2026-01-01 10:{minute:02}\t{letter * 6}\n" for minute, letter in enumerate("abcdefghijklmnopqrstuv"))
    world.write(world.state / "drift.log", "".join(notes))
    world.set_time("2026-01-02 10:00")
    assert "and 2 more, in --json" in world.run("drift", "--report").out


def test_r18_counts_the_pages_that_it_leaves_out(world):
    repo = world.repo("one")
    world.run("brain", "init", cwd=repo)
    for number in range(7):
        world.write(repo / f"brain/pages/odd{number}.md", "no header")
    assert "has 2 more such pages" in "\n".join(world.messages("R18", cwd=repo))


def test_the_commit_guard_counts_the_hits_that_it_leaves_out(world):
    repo = world.repo("one")
    world.write(repo / "keys.txt", "".join(f"ghp_{f'a{number}' * 18}\n" for number in range(5)))
    world.git(repo, "add", "keys.txt")
    assert "and 2 more of those" in world.run("scrub", "--staged", cwd=repo).out


@pytest.mark.anyio
async def test_a_long_answer_over_mcp_says_that_it_was_cut(world):
    repo = world.repo("one")
    world.run("brain", "init", cwd=repo)
    world.write(repo / "brain/pages/long.md", "x" * 50_007)
    arguments = ["-m", "mindforge_tui", "mcp"]
    server = StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ), cwd=repo)
    async with Client(server) as client:
        result = await client.call_tool("read_page", {"id": "long"})
    assert result.content[0].text.endswith("[CUT: 7 more characters]")

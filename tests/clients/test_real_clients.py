"""Opt in with `scripts/test --clients`. A client that is not on PATH is skipped."""

import os

import pytest
from lab import Lab
from world import eventually

# Before the autouse fixture cleans the environment.
SEARCH_PATH = os.environ.get("PATH")

pytestmark = pytest.mark.clients


@pytest.fixture
def lab_for(world):
    labs = []
    yield lambda client: labs.append(Lab(world, client, SEARCH_PATH)) or labs[-1]
    for lab in labs:
        lab.close()


def test_after_init_an_interactive_claude_is_briefed_and_its_wrap_is_its_own(world, lab_for):
    lab = lab_for("claude")
    assert world.run_process("init", "--yes").code == 0
    world.run("wip", "the backoff test is red")
    world.start("another-session", lab.project)
    lab.model.script = [("Bash", {"command": 'mindforge wrap "retries" "one|two"'}), "Wrapped it up."]
    lab.open("--permission-mode", "manual", "--allowedTools", "Bash", ready="❯")
    lab.say("Please wrap.")
    lab.sees("Wrapped it up.")
    assert "<session-briefing>" in lab.model.requests[0] and "the backoff test is red" in lab.model.requests[0]
    assert "wrap clean" in lab.model.requests[-1]
    (row,) = world.run("log", "--json").json
    assert (row["focus"], row["project"]) == ("retries", str(lab.project)) and row["session"] != "another-session"
    lab.say("/exit")
    eventually(lambda: os.listdir(world.state / "marks") == ["another-session"])
    assert len(world.rows()) == 1

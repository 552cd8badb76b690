"""From history to a rule that holds, in the real clients. Opt in with `scripts/test --clients`."""

import pytest
from test_real_clients import SHELL, UNATTENDED, agreed, lab_for  # noqa: F401
from transcripts import ClaudeTranscript
from world import DAY

pytestmark = pytest.mark.clients

HABIT = "Use pnpm, not npm"
TASKS = ("Fix the redirect loop on the login page.", "Add a CSV export to the report.", "Rename the billing module.")


@pytest.mark.parametrize("client", UNATTENDED)
def test_an_accepted_habit_arrives_in_the_next_session_and_its_guard_refuses(world, lab_for, client):  # noqa: F811
    lab = agreed(world, lab_for, client)
    for day, task in enumerate(TASKS, 1):
        ClaudeTranscript(world, lab.project, ago=day * DAY).say(f"{task} {HABIT}.").run("npm test").reply("Done.")
    world.run("history", "import")
    (item,) = world.run("suggestions", "--json", cwd=lab.project).json
    assert item["replay"]["count"] == 3
    assert world.run("suggestions", "accept", item["id"]).code == 0

    shell = SHELL[client]
    lab.model.script = [shell("touch refused; npm --version"), shell("touch allowed")]
    lab.run(*UNATTENDED[client], "set it up")
    assert HABIT in lab.model.requests[0]
    assert lab.model.requests[1].count(HABIT) > lab.model.requests[0].count(HABIT)
    assert not (lab.project / "refused").exists()
    assert (lab.project / "allowed").exists()

"""The status line in the real clients. Opt in with `scripts/test --clients`."""

import pytest
from test_real_clients import INTERACTIVE, lab_for  # noqa: F401
from world import eventually

pytestmark = pytest.mark.clients


@pytest.mark.parametrize("client", ["claude", "copilot"])
def test_ours_shows_under_an_earlier_line_until_the_work_is_pushed(world, lab_for, client):  # noqa: F811
    lab = lab_for(client)
    earlier = {"type": "command", "command": "grep -q session_id && echo EARLIER-LINE", "refreshInterval": 1}
    world.write(f".{client}/settings.json", {"statusLine": earlier})
    world.commit(lab.project)
    for command in ("hooks", "statusline"):
        assert world.run_process(command, "--install", "--yes", "--agent", client).code == 0
    world.run_process("rot", cwd=lab.project)
    arguments, ready, _ = INTERACTIVE[client]
    lab.open(*arguments, ready=ready)
    lab.sees("EARLIER-LINE")
    lab.sees("mindforge: project has 1 unpushed")
    world.git(lab.project, "push", "-q")
    eventually(lambda: "mindforge: project" not in lab.screen())
    lab.sees("EARLIER-LINE")

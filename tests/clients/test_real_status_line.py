"""The status line in the real clients. Opt in with `scripts/test --clients`."""

import re

import pytest
from test_real_clients import INTERACTIVE, lab_for  # noqa: F401
from world import eventually

pytestmark = pytest.mark.clients

# The notice at the session's start begins the same, and stays on the screen.
OUR_LINE = r"mindforge: project has 1 unpushed(?! commit)"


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
    eventually(lambda: re.search(OUR_LINE, lab.screen()))
    world.git(lab.project, "push", "-q")
    eventually(lambda: not re.search(OUR_LINE, lab.screen()))
    lab.sees("EARLIER-LINE")

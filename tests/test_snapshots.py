"""How the demo looks. After a wanted change: `scripts/test tests/test_snapshots.py -n0 --snapshot-update`."""

import os
from datetime import UTC, datetime

import pytest
from driving import Driver

from mindforge_tui.app import Dashboard
from mindforge_tui.demo.home import demo_home

NOW = datetime(2026, 10, 9, 15, 20, tzinfo=UTC).timestamp()
# The terminal's size, its variables, the keys to press, and a text that shows when the scene is ready.
SCENES = {
    "40x24": ((40, 24), {}, [], ""),
    "60x40": ((60, 40), {}, [], ""),
    "80x24": ((80, 24), {}, [], ""),
    "120x36": ((120, 36), {}, [], "Next steps"),
    "160x45": ((160, 45), {}, ["4"], "Rules sent"),
    "linux-console": ((80, 24), {"TERM": "linux"}, [], ""),
    "no-colour": ((60, 24), {"NO_COLOR": "1"}, [], ""),
    "wrap-40x24": ((40, 24), {}, ["w"], "from 2 commits"),
    "wrap-100x36": ((100, 36), {}, ["w"], "from 2 commits"),
    "drift": ((60, 24), {}, ["d"], "you had agreed"),
    "project": ((80, 24), {}, ["enter"], "TODO.md, open items"),
    "finding": ((40, 24), {}, ["2", "j", "enter", "j", "enter"], "To mend it"),
    "help": ((60, 40), {}, ["question_mark"], "Everywhere"),
    "inbox": ((120, 30), {}, ["t", "j"], "It would write"),
    "inbox-40x24": ((40, 24), {}, ["t"], "Suggestions"),
    "rules": ((120, 30), {}, ["t", "t"], "Slips by week"),
    "rules-40x24": ((40, 24), {}, ["t", "t"], "Slips by week"),
    "rule": ((40, 24), {}, ["t", "t", "j", "n"], "When a tool touches"),
    "memory": ((60, 24), {}, ["left_square_bracket"], "Kiosks"),
    "session": ((80, 36), {}, ["4", "enter"], "Holds now"),
}


@pytest.mark.parametrize("scene", SCENES)
def test_demo(snap_compare, scene):
    size, env, keys, ready = SCENES[scene]
    os.environ.update(env)
    snapshot_plugins_env = {name: value for name, value in os.environ.items() if name.startswith("TEXTUAL_SNAPSHOT")}

    async def arrive(pilot):
        ui = Driver(pilot)
        await ui.settled()
        await ui.press(*keys)
        await ui.sees(ready)
        await pilot.pause()

    with demo_home(lambda: NOW) as config:
        os.environ.update(snapshot_plugins_env)
        assert snap_compare(Dashboard(config), terminal_size=size, run_before=arrive)

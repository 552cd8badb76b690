"""How the demo looks. After a wanted change: `scripts/test tests/test_snapshots.py -n0 --snapshot-update`."""

import os
from datetime import UTC, datetime

import pytest
from driving import Driver

from mindforge_tui.app import Dashboard
from mindforge_tui.demo import demo_home

NOW = datetime(2026, 10, 9, 15, 20, tzinfo=UTC).timestamp()
# The terminal's size, its variables, the keys to press, and a text that shows when the scene is ready.
SCENES = {
    "40x24": ((40, 24), {}, [], ""),
    "60x40": ((60, 40), {}, [], ""),
    "80x24": ((80, 24), {}, [], ""),
    "120x36": ((120, 36), {}, [], ""),
    "linux-console": ((80, 24), {"TERM": "linux"}, [], ""),
    "no-colour": ((60, 24), {"NO_COLOR": "1"}, [], ""),
    "wrap-40x24": ((40, 24), {}, ["w"], "from 2 commits"),
    "wrap-120x36": ((120, 36), {}, ["w"], "from 2 commits"),
    "drift": ((60, 24), {}, ["d"], "you had agreed"),
    "project": ((80, 24), {}, ["enter"], "Recommended first"),
    "finding": ((40, 24), {}, ["2", "G", "k", "enter", "j", "enter"], "To mend it"),
    "help": ((60, 40), {}, ["question_mark"], "Everywhere"),
    "agreement": ((80, 24), {}, ["t"], "migrations"),
    "rule": ((40, 24), {}, ["t", "j", "n"], "When a tool touches"),
    "drift-tab": ((120, 30), {}, ["t", "t"], "By week"),
    "drift-tab-40x24": ((40, 24), {}, ["t", "t"], "By week"),
    "promote": ((60, 36), {}, ["t", "t", "p"], "Try it on"),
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

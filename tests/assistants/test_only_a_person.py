"""An assistant's shell cannot install hooks, by whichever door."""

import os

import pytest
from driving import dashboard


@pytest.fixture
def settings(world):
    os.environ["CLAUDECODE"] = "1"
    return world.write(".claude/settings.json", "{}")


def test_it_is_refused_before_it_is_shown_a_diff_or_asked(world, settings):
    result = world.pipe("y\n", "hooks", "--install")
    assert "only a person" in result.err
    assert "SessionStart" not in result.out


@pytest.mark.anyio
async def test_the_dashboard_refuses_it_too(world, settings):
    async with dashboard(world) as ui:
        await ui.press("S")
        await ui.sees("Write them")
        await ui.press("enter")
        await ui.sees("Install the hooks?")
        await ui.press("enter")
        await ui.until(lambda: "refused" in ui.text or settings.read_text() != "{}")
    assert settings.read_text() == "{}"

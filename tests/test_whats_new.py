"""A home that release 0.3.0 set up is told once what is new: the person, and never the model."""

import json
import sys
from pathlib import Path

import pytest
from driving import dashboard
from release_home import RELEASES, Home
from world import DAY, context

NEWS = "New in mindforge 0.4"
RELEASED_COMMENT = (
    "# A row that you write lets that project run its scripts/status.sh. A row named after @from-init does not."
)


@pytest.fixture
def old_home(world):
    home = Home(world.home, Path(sys.executable).with_name("mindforge"), now=0)
    home.lay_out(RELEASES / "0.3.0")
    world.queue("tidepool\tretry failed imports\t3\tno\t-")  # so that only the journal tells
    return home


@pytest.fixture
def at_a_terminal(monkeypatch):
    monkeypatch.setattr("mindforge_tui.commands.brief.is_interactive", lambda: True)


def start(world, session, **options):
    return world.hook("SessionStart-startup", session_id=session, **options)


def is_told(world, session):
    return NEWS in start(world, session).get("systemMessage", "")


@pytest.mark.parametrize("briefing", ["quiet", "recite"])
def test_the_first_start_tells_the_person_and_not_the_model(world, old_home, briefing):
    reply = start(world, "a", env={"MINDFORGE_BRIEFING": briefing})
    assert NEWS in reply["systemMessage"]
    assert "`mindforge init`" in reply["systemMessage"]
    assert context(reply)
    assert NEWS not in context(reply)
    world.wait(2 * DAY)
    assert not is_told(world, "b")


def test_a_home_that_was_set_up_and_never_used_is_told_too(world):
    world.queue(RELEASED_COMMENT)
    assert is_told(world, "a")
    world.wait(2 * DAY)
    assert not is_told(world, "b")


def test_a_new_home_is_never_told(world, at_a_terminal):
    world.repo("shop")
    world.write(".claude/settings.json", {})
    assert world.run("init", "--yes").code == 0
    assert not is_told(world, "a")
    assert not is_told(world, "b")
    assert NEWS not in world.run("brief").out


def test_it_waits_for_a_start_that_a_person_sees(world, old_home, at_a_terminal):
    assert NEWS not in world.start("a")
    assert NEWS not in json.dumps(start(world, "b", env={"CLAUDE_CODE_ENTRYPOINT": "sdk-cli"}))
    assert NEWS not in world.run("brief", session="a").out
    assert NEWS not in world.run("brief", "--json").out
    assert is_told(world, "c")


def test_a_full_briefing_still_arrives(world, old_home):
    for number in range(9):
        world.rule(f"long-{number}", "always: true", "word " * 300)
    world.write(world.state / "always.txt", "".join(f"{'order ' * 30}{number}\n" for number in range(10)))
    assert "word word" in context(start(world, "a"))


def test_the_brief_tells_it_on_a_terminal(world, old_home, at_a_terminal):
    assert NEWS in world.run("brief").out
    world.wait(2 * DAY)
    assert NEWS not in world.run("brief").out
    assert not is_told(world, "a")


@pytest.mark.anyio
async def test_the_dashboard_tells_it(world, old_home):
    async with dashboard(world) as screen:
        await screen.sees(NEWS)
    assert not is_told(world, "a")

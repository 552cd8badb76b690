"""Those who came from the bash tool get what release 89ebba5 gave them, word for word. Never edit the recording."""

import json

import pytest
from world import DAY, FIXTURES, HOUR, context

from mindforge_tui.assistants.reciting import recites

RECORDING = FIXTURES / "recited-by-89ebba5.json"


def install_the_bash_tools_entries(world):
    commands = {"SessionStart": "session-start", "SessionEnd": "session-end"}
    hooks = {
        event: [{"hooks": [{"type": "command", "command": f"mindforge {command}"}]}]
        for event, command in commands.items()
    }
    world.write(".claude/settings.json", {"hooks": hooks})


def its_home(world):
    """With urgent and tidy findings, and some that a quiet briefing passes over."""
    session = world.legacy_home()
    world.on_github(world.repo("tidepool"), "example-org/tidepool")
    lantern = world.on_github(world.repo("lantern"), "example-org/lantern")
    world.commit(lantern, ago=2 * DAY)
    world.write(lantern / "stray.txt", "x", ago=2 * DAY)
    world.repo("scratch", remote=False)
    atlas = world.repo("../Side Projects/atlas", files={"maps/legend.md": "x"})
    world.git(atlas, "tag", "maps-v0.4.0")
    world.write("Notes/assistant-memory/next.md", "---\nrewritten_by: session\n---\n", ago=2 * DAY)
    world.write("Notes/assistant-memory/MEMORY.md", "- [next](next.md)\n", ago=DAY)
    world.end(session)
    return lantern


def through_its_entries(world):
    lantern = its_home(world)
    install_the_bash_tools_entries(world)
    said = {"first start": world.start("one")}
    world.wait(HOUR)
    world.pipe({"hook_event_name": "SessionEnd", "session_id": "one", "reason": "clear"}, "session-end")
    world.wait(3 * DAY)
    said["start in a project"] = world.start("two", cwd=lantern)
    for command in ("rot", "log", "active"):
        said[command] = world.run(command).out
    return said


def with_the_setting(world):
    lantern = its_home(world)
    world.write(".config/mindforge/config.toml", 'briefing = "recite"\n')
    world.wait(3 * DAY)
    return {"hook": context(world.hook("SessionStart-startup-interactive", cwd=str(lantern)))}


def as_lines(world, said):
    return {name: text.replace(str(world.home), "HOME").split("\n") for name, text in said.items()}


@pytest.mark.parametrize("scene", [through_its_entries, with_the_setting])
def test_it_is_told_as_the_release_told_it(world, scene):
    recorded = json.loads(RECORDING.read_text(encoding="utf-8"))
    assert as_lines(world, scene(world)) == recorded[scene.__name__]


def test_who_recites(world):
    assert not recites(world.config())
    install_the_bash_tools_entries(world)
    assert recites(world.config())
    world.run("hooks", "--install", "--yes", "--agent", "claude")
    assert world.config().settings.briefing == "recite"
    world.write(".config/mindforge/carried-over.toml", "notify = true\n")  # as 89ebba5 wrote it
    assert recites(world.config())
    world.write(".config/mindforge/config.toml", 'briefing = "quiet"\n')
    assert not recites(world.config())


def test_a_newcomer_who_installs_the_hooks_does_not(world):
    world.run("hooks", "--install", "--yes", "--agent", "claude")
    assert not recites(world.config())

"""The first frame waits for no heavy import, and a person's text reaches the screen as text."""

import os
import subprocess
import sys

import pytest
from driving import dashboard
from world import context

LIST_THE_MODULES_AT_THE_FIRST_FRAME = """
import os, runpy, sys
from textual.drivers.linux_driver import LinuxDriver
def write(driver, text):
    if "Queue" in text:
        with open("modules", "w") as file:
            file.write(" ".join(sys.modules))
        os._exit(0)
LinuxDriver.write = write
runpy.run_module("mindforge_tui", run_name="__main__")
"""


def test_the_first_frame_is_drawn_before_the_heavy_imports(world):
    pty = pytest.importorskip("pty", reason="needs POSIX")
    ours, theirs = pty.openpty()
    with open(ours), open(theirs) as terminal:
        command = [sys.executable, "-c", LIST_THE_MODULES_AT_THE_FIRST_FRAME]
        subprocess.run(command, stdin=terminal, stdout=terminal, stderr=terminal, timeout=60, check=True)
    loaded = set((world.home / "modules").read_text().split())
    assert loaded & {"sqlite3", "git", "httpx", "yaml", "filelock"} == set()


@pytest.mark.anyio
async def test_markup_stays_text_in_a_notice_and_in_a_warning(world):
    os.environ["EDITOR"] = "[b]editor"
    repo = world.repo("[b]one", remote=False)
    world.commit(repo)
    world.commit(repo)
    async with dashboard(world) as ui:
        await ui.press("e")
        await ui.sees("[b]editor was not found")
        await ui.press("2", "enter")
        await ui.sees("Keep local")
        await ui.press("enter")
        await ui.sees("[b]one is @local now.")


def test_a_folders_name_loses_its_escapes(world):
    repo = world.repo("one\x1b[31mred")
    out = world.run("brief", cwd=repo).out
    assert "onered" in out
    assert "\x1b" not in out


@pytest.mark.parametrize("control", ["\x1b[31m", "\x07", "\u202e", "\u2066"])
def test_a_line_of_a_file_loses_its_control_characters_when_it_is_read(world, control):
    world.write(".config/mindforge/turn.local", f"Be {control}brief.\n")
    reply = world.pipe({"session_id": "a", "prompt": "go on"}, "heard").json
    assert context(reply) == "mindforge turn note: Be brief."

"""Background work is detached, runs one at a time, ends by itself, and runs nothing of a repo's."""

import os
import subprocess
import sys
import threading

import pytest
from world import eventually

WITH_FAST_TIMERS = """
import runpy, threading
timer = threading.Timer
threading.Timer = lambda seconds, *rest: timer(seconds / 1000, *rest)
runpy.run_module("mindforge_tui", run_name="__main__")
"""


@pytest.fixture
def slow_github(world, github):
    """The queue has an issue, and the first request gets no answer until the test is over."""
    world.on_github(world.repo("one"), "org/one")
    world.queue("one\t#7 the task\t3\tno\t#7")
    os.environ["MINDFORGE_GH_TIMEOUT"] = "30"
    over = threading.Event()
    github.before_reply = lambda: len(github.requests) > 1 or over.wait()
    yield github
    over.set()


def test_a_job_that_is_running_is_not_run_a_second_time(world, slow_github):
    world.spawn("--job", "github")
    eventually(lambda: slow_github.requests)
    assert world.run_process("--job", "github").code == 0
    assert len(slow_github.requests) == 1


def test_a_job_that_is_stuck_is_ended_at_its_time_limit(slow_github):
    command = [sys.executable, "-c", WITH_FAST_TIMERS, "--job", "github"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert done.returncode == 1
    assert done.stderr == ""


@pytest.fixture
def played(world):
    """The file where the chime's player writes the id of its process session."""
    path = world.home / "played"
    world.program("player", "python -c 'import os; print(os.getsid(0))' > ~/part; mv ~/part ~/played")
    os.environ.update(MINDFORGE_CHIME=str(world.write("ding.oga", "")), MINDFORGE_CHIME_PLAYER="player")
    return path


def test_a_job_is_detached_from_the_hook_that_started_it(world, played):
    world.hook("Notification-permission_prompt")
    eventually(played.exists)
    assert int(played.read_text()) != os.getsid(0)


def test_a_job_does_not_import_a_repos_package_of_our_name(world, played):
    repo = world.repo("one", remote=False)
    imported = world.home / "imported"
    for package in ("mindforge", "mindforge_tui"):
        world.write(repo / package / "__init__.py", f"open({str(imported)!r}, 'w')")
    world.hook("Notification-permission_prompt", cwd=repo)
    eventually(lambda: played.exists() or imported.exists())
    assert not imported.exists()

import os
import shutil
import sys
import time
from pathlib import Path

import pytest
import syrupy.extensions.base
import syrupy.utils
from world import WINDOWS, GitHub, World, needs_posix

from mindforge_tui.assistants import managed

# The snapshot plugin has no option for its folder.
syrupy.extensions.base.SNAPSHOT_DIRNAME = syrupy.utils.SNAPSHOT_DIRNAME = "snapshots"

# The tests' own `mindforge`, and the system's git: no assistant, and no `gh` from a home folder.
PATH = os.pathsep.join([str(Path(sys.executable).parent), "/usr/bin", "/bin", "/usr/local/bin"])
if WINDOWS:
    GIT = shutil.which("git") or sys.executable
    PATH = os.pathsep.join([str(Path(sys.executable).parent), str(Path(GIT).parent)])
# The last few are Windows' own, without which no program starts there.
KEPT = ("PYTEST_", "TEXTUAL_SNAPSHOT", "SYSTEMROOT", "PATHEXT", "COMSPEC", "COMPUTERNAME")


def pytest_runtest_setup(item):
    if item.get_closest_marker("posix"):
        needs_posix()
    if item.get_closest_marker("linux") and sys.platform != "linux":
        pytest.skip("needs Linux")


def read_the_zone():
    if not WINDOWS:  # where it is read once, from what scripts/test sets
        time.tzset()


@pytest.fixture(autouse=True)
def world(tmp_path, capsys, monkeypatch):
    """Every test gets a throwaway HOME and an environment with nothing else in it."""
    before = dict(os.environ)
    home = tmp_path.resolve() / "home"
    home.mkdir()
    os.environ.clear()
    os.environ.update(HOME=str(home), PATH=PATH, LANG="C.UTF-8", TZ="UTC", GIT_CONFIG_NOSYSTEM="1")
    os.environ.update(MINDFORGE_OFFLINE="1", MINDFORGE_GITHUB_API="http://127.0.0.1:9")
    os.environ.update({name: value for name, value in before.items() if name.startswith(KEPT)})
    if WINDOWS:
        os.environ.update(USERPROFILE=str(home), TEMP=str(tmp_path))
    read_the_zone()
    monkeypatch.chdir(home)
    monkeypatch.setattr(managed, "ROOT", home.parent / "machine")  # not this machine's own policies
    made = World(home, capsys)
    yield made
    made.close()
    os.environ.clear()
    os.environ.update(before)
    read_the_zone()


@pytest.fixture
def github():
    with GitHub() as server:
        os.environ.pop("MINDFORGE_OFFLINE", None)
        os.environ.update(MINDFORGE_GITHUB_API=server.url, GH_TOKEN="a-test-token")
        yield server


@pytest.fixture
def no_history_job(monkeypatch):
    """No import starts in the background."""
    monkeypatch.setattr("mindforge_tui.history.keeping_current.start_job", lambda *_: None)


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """One more than there are cores, since many tests wait for a timer or a child."""
    return (os.cpu_count() or 1) + 1

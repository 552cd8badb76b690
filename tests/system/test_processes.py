"""Liveness and ancestors, through /proc and through psutil."""

import os
import subprocess
import sys

import pytest
from world import eventually

from mindforge_tui.base.verdict import Answer
from mindforge_tui.system import processes
from mindforge_tui.system.processes import ancestors, identify, is_running, is_same_process


@pytest.fixture
def without_proc(monkeypatch, tmp_path):
    monkeypatch.setattr(processes, "_PROC", str(tmp_path / "no-proc"))


@pytest.fixture(params=[pytest.param("proc", marks=pytest.mark.linux), "psutil"])
def either_way(request):
    if request.param == "psutil":
        request.getfixturevalue("without_proc")


@pytest.fixture
def child(world):
    return world.assistant_process()


def test_a_process_runs_until_it_ends(either_way, child):
    identity = identify(child.pid)
    assert is_running(identity) is Answer.YES
    child.kill()
    eventually(lambda: is_running(identity) is Answer.NO)  # as a zombie
    child.wait()
    assert is_running(identity) is Answer.NO
    assert identify(child.pid) == ""


def test_a_reused_pid_is_another_process(either_way, child):
    place_and_pid, _, _ = identify(child.pid).rpartition(" ")
    assert is_running(f"{place_and_pid} 1") is Answer.NO


def test_another_machines_process_cannot_be_judged(either_way, child):
    assert is_running("other-" + identify(child.pid)) is Answer.UNKNOWN


@pytest.mark.posix
def test_an_identity_stored_without_a_start_time_goes_by_its_pid(without_proc, child):
    stored = f"{os.uname().nodename} - - {child.pid} -"
    assert is_running(stored) is Answer.YES
    assert is_same_process(stored, identify(child.pid))
    assert not is_same_process(stored, identify(os.getpid()))
    child.kill()
    child.wait()
    assert is_running(stored) is Answer.NO


def test_unknown_processes_are_not_the_same():
    assert not is_same_process("", "")


def test_psutil_is_not_asked_without_leave(without_proc):
    assert list(ancestors(ask_ps=False)) == []


@pytest.mark.linux
@pytest.mark.parametrize(("proc", "loads_psutil"), [("/proc", False), ("/no-proc", True)])
def test_the_client_is_found_above_a_shell(world, proc, loads_psutil):
    hook = world.write(
        "hook.py",
        "import sys\n"
        "from mindforge_tui.system import processes\n"
        f"processes._PROC = {proc!r}\n"
        "pid, arguments = processes.client_process('codex', ask_ps=True)\n"
        "print(pid, arguments[2:4], 'psutil' in sys.modules)\n",
    )
    command = f"sh -c '{sys.executable} {hook}; true'; true"
    words = ["codex", "-c", command, "exec", "two words"]
    with subprocess.Popen(words, executable="/bin/sh", stdout=subprocess.PIPE, text=True) as client:
        assert client.stdout.read() == f"{client.pid} ['exec', 'two words'] {loads_psutil}\n"

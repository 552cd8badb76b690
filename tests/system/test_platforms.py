"""Both sides of each difference between the systems. The other system's side runs here, as far as it can."""

import ntpath
import os
import re
import subprocess
import sys
import threading
import time
from contextlib import suppress
from functools import partial
from pathlib import Path, PureWindowsPath
from types import SimpleNamespace
from unittest import mock

import psutil
import pytest
from world import eventually

from mindforge_tui import __main__
from mindforge_tui.assistants.event import Tool
from mindforge_tui.base.errors import CannotWrite
from mindforge_tui.rules import call_files
from mindforge_tui.rules.call_files import File
from mindforge_tui.rules.tool_calls import ToolCall
from mindforge_tui.storage import writes
from mindforge_tui.system import disk, files, paths, patterns, processes, stdin
from mindforge_tui.system import time_limit as limits
from mindforge_tui.system.other_programs import command_words, find_program, find_shell
from mindforge_tui.system.time_limit import OutOfTime, time_limit


@pytest.fixture(params=[pytest.param(True, marks=pytest.mark.posix), False], ids=["alarm", "no-alarm"])
def either_timer(request, monkeypatch):
    for module in (limits, patterns, stdin):
        monkeypatch.setattr(module, "HAS_ALARM", request.param)


def busy(seconds):
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        pass


def test_a_limit_stops_busy_code(either_timer):
    with pytest.raises(OutOfTime), time_limit(0.01):
        busy(30)


@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.parametrize("after_an_inner_limit", [False, True])
def test_a_limit_holds_when_it_expires_in_a_finalizer(either_timer, after_an_inner_limit):
    class SlowToGo:
        def __del__(self):
            busy(5)

    with pytest.raises(OutOfTime), time_limit(0.05):
        if after_an_inner_limit:
            with time_limit(30):
                pass
        SlowToGo()
        busy(5)


def test_a_limit_that_was_kept_never_fires_later(either_timer):
    threads = threading.active_count()
    with time_limit(0.2):
        pass
    busy(0.25)
    assert threading.active_count() <= threads


def test_the_outer_limit_holds_when_an_inner_one_is_caught(either_timer):
    with pytest.raises(OutOfTime), time_limit(0.2):
        with pytest.raises(OutOfTime), time_limit(30):
            busy(30)
        busy(30)


def test_an_inner_limit_leaves_the_outer_its_time(either_timer):
    with time_limit(30):
        with pytest.raises(OutOfTime), time_limit(0.01):
            busy(30)
        busy(0.05)


def test_a_pattern_that_never_ends_is_given_up(either_timer):
    assert patterns.search("^B.d$", "good\nbad", re.MULTILINE | re.IGNORECASE) == "bad"
    assert patterns.search("bad", "good", 0) is None
    with pytest.raises(patterns.BadPattern, match="took too long"):
        patterns.search("(a|aa)+$", "a" * 80 + "!", 0)


@pytest.mark.parametrize(("most_bytes", "expected"), [(100, b"a\r\n\x1ab"), (3, None)])
def test_stdin_that_stays_open_gives_what_has_come(either_timer, monkeypatch, most_bytes, expected):
    reading, writing = os.pipe()
    with open(reading, "rb") as pipe, open(writing, "wb", buffering=0) as client:
        monkeypatch.setattr("sys.stdin", pipe)
        client.write(b"a\r\n\x1ab")
        assert stdin.read_within(0.3, most_bytes) == expected


@pytest.mark.parametrize("platform", [pytest.param("linux", marks=pytest.mark.posix), "win32"])
def test_a_kill_reaches_the_children(monkeypatch, platform):
    monkeypatch.setattr(processes, "sys", SimpleNamespace(platform=platform))
    sleeper = "import os, time; print(os.getpid(), flush=True); time.sleep(60)"
    parent = f"import subprocess, sys; subprocess.run([sys.executable, '-c', {sleeper!r}])"
    with subprocess.Popen([sys.executable, "-c", parent], stdout=subprocess.PIPE, start_new_session=True) as process:
        child = psutil.Process(int(process.stdout.readline()))
        processes.kill_with_children(process)
    eventually(lambda: not processes.identify(child.pid))


def test_a_detached_program_outlives_its_starter(world):
    job = "import pathlib, time; time.sleep(0.3); pathlib.Path('done').touch()"
    starter = (
        "import os, sys; from mindforge_tui.system.processes import start_detached; "
        f"start_detached([sys.executable, '-c', {job!r}], os.environ, os.getcwd())"
    )
    subprocess.run([sys.executable, "-c", starter], check=True)
    eventually((world.home / "done").exists)


def test_a_client_is_known_by_a_windows_path(monkeypatch):
    script = r"C:\npm\node_modules\@google\gemini-cli\dist\index.js"
    monkeypatch.setattr(processes, "ancestors", lambda ask_ps: [(7, ["bash.exe"]), (5, ["node.exe", script, "-p"])])
    assert processes.client_process("gemini", ask_ps=True) == (5, ["-p"])


@pytest.mark.parametrize(
    ("windows", "command", "words"),
    [
        (False, r"my\ editor '--wait now'", ["my editor", "--wait now"]),
        (True, r'"C:\Program Files\code.cmd" --wait C:\new', [r"C:\Program Files\code.cmd", "--wait", r"C:\new"]),
    ],
)
def test_a_command_is_split_as_its_system_spells_it(windows, command, words):
    assert command_words(command, windows) == words


def test_on_windows_a_program_is_found_by_its_ending_and_never_in_the_current_folder(world):
    for name in ("code.exe", "bin/code", "bin/code.cmd"):
        world.write(name, "")
    env = {"PATH": os.pathsep + str(world.home / "bin")}
    assert find_program("code", env, windows=True) == str(world.home / "bin" / "code.cmd")
    assert find_program("code.cmd", env, windows=True) == str(world.home / "bin" / "code.cmd")
    assert find_program("vim", env, windows=True) == ""


@pytest.mark.parametrize("git_folder", ["Git/cmd", "Git/mingw64/bin"])
def test_on_windows_the_shell_is_gits_own(world, git_folder):
    wsl = world.write("System32/bash.exe", "")
    git = world.write(f"{git_folder}/git.exe", "")
    bash = world.write("Git/bin/bash.exe", "")
    env = {"PATH": f"{wsl.parent}{os.pathsep}{git.parent}"}
    assert find_shell("bash", env, windows=True) == str(bash)


@pytest.mark.parametrize(("windows", "expected"), [(True, "new"), (False, "old")])
def test_only_on_windows_a_write_waits_for_a_reader(world, monkeypatch, windows, expected):
    file = world.write("file", "old")
    really_replace = os.replace

    def refuse_once(*_):
        monkeypatch.setattr(os, "replace", really_replace)
        raise PermissionError(13, "Access is denied")

    monkeypatch.setattr(os, "replace", refuse_once)
    monkeypatch.setattr(disk, "WINDOWS", windows)
    with suppress(CannotWrite):
        writes.write_text(world.state, file, "new")
    assert file.read_text() == expected


def test_a_reader_that_stays_makes_a_write_fail_whole(world, monkeypatch):
    file = world.write("file", "old")
    monkeypatch.setattr(os, "replace", mock.Mock(side_effect=PermissionError(13, "Access is denied")))
    monkeypatch.setattr(disk, "WINDOWS", True)
    monkeypatch.setattr(disk, "_READER_WAIT_S", 0.05)
    with pytest.raises(CannotWrite, match="cannot write"):
        writes.write_text(world.state, file, "new")
    assert file.read_text() == "old"


@pytest.mark.parametrize(("refusal", "plain_syncs"), [(None, 0), (OSError(45, "Operation not supported"), 1)])
def test_macos_flushes_the_drives_cache_where_it_can(monkeypatch, refusal, plain_syncs):
    fcntl = mock.Mock(**{"fcntl.side_effect": refusal})
    monkeypatch.setitem(sys.modules, "fcntl", fcntl)
    monkeypatch.setattr(disk, "sys", SimpleNamespace(platform="darwin"))
    with mock.patch("os.fsync") as fsync:
        disk.flush_to_disk(9)
    fcntl.fcntl.assert_called_once_with(9, fcntl.F_FULLFSYNC)
    assert fsync.call_count == plain_syncs


@pytest.mark.parametrize("windows", [pytest.param(False, marks=pytest.mark.posix), True])
def test_a_locked_folder_keeps_a_second_writer_out(world, monkeypatch, windows):
    monkeypatch.setattr(writes, "WINDOWS", windows)
    folder = world.write("brain/page.md", "").parent
    order = []

    def second_writer():
        with writes.folder_locked(folder, world.state):
            order.append("second")

    second = threading.Thread(target=second_writer)
    with writes.folder_locked(folder, world.state):
        second.start()
        second.join(0.1)
        order.append("first")
    second.join()
    assert order == ["first", "second"]
    assert os.listdir(folder) == ["page.md"]


def test_a_folders_stats_are_the_same_without_a_descriptor(world, monkeypatch):
    folder = world.write("rules/one.md", "text").parent
    here = files.stats_in(folder)
    monkeypatch.setattr(files, "sys", SimpleNamespace(platform="win32"))
    assert list(here) == ["one.md"]
    assert files.stats_in(folder) == here


def test_a_path_under_home_is_stored_so_that_another_system_can_read_it(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(paths, "Path", PureWindowsPath)
        stored = paths.short(r"C:\Users\ann\code\shop", PureWindowsPath("C:/Users/ann"))
    assert paths.expand(stored, Path("/home/ann")) == Path("/home/ann/code/shop")


@pytest.mark.parametrize("pattern", ["~/.ssh/**", "C:/Users/ann/.ssh/*", r"C:\Users\ann\.ssh\config"])
def test_a_guards_whole_path_may_start_with_a_drive(world, pattern):
    call = ToolCall(world.config()._replace(home=PureWindowsPath("C:/Users/ann")), Tool("Write"))

    def covers(whole):
        return call.covers([pattern], File(".ssh/config", whole, None, True, False, 0))

    assert covers("C:/Users/ann/.ssh/config")
    assert not covers("D:/shop/.ssh/config")


@pytest.mark.parametrize("name", ["/c/Users/ann/shop/.env", "~/shop/.env", "../.env", r"C:\Users\ann\shop\.env"])
def test_on_windows_a_guard_reads_git_bashs_paths(world, monkeypatch, name):
    monkeypatch.setattr(call_files, "os", SimpleNamespace(path=ntpath))
    monkeypatch.setattr(call_files, "native", partial(paths.native, windows=True))
    windows_disk = call_files.Disk(world.config()._replace(home=PureWindowsPath("C:/Users/ann")))
    assert windows_disk.whole(r"C:\Users\ann\shop\src", name) == r"C:\Users\ann\shop\.env"


def test_on_windows_pipes_are_utf8_whatever_the_code_page():
    script = f"import {__main__.__name__} as program; program._prepare_windows(); print(input() + '→')"
    env = {**os.environ, "PYTHONIOENCODING": "cp1252"}
    done = subprocess.run([sys.executable, "-c", script], input="潮\n".encode(), env=env, capture_output=True)
    assert done.stdout.decode().strip() == "潮→"

"""Whatever goes wrong in a hook, it exits 0, stays under the cap and gives up in time."""

import signal
import sqlite3
import subprocess
import sys
import time

import pytest
from chat import Chat
from world import recorded

WITH_A_BROKEN_STDIN = """
import os, runpy
def read(*_):
    raise {error}
os.read = read
runpy.run_module("mindforge_tui", run_name="__main__")
"""


@pytest.mark.parametrize(("command", "error"), [("hook claude", "KeyboardInterrupt"), ("session-start", "TypeError")])
def test_an_interrupt_or_a_bug_before_the_event_is_read_exits_0(command, error):
    script = WITH_A_BROKEN_STDIN.format(error=error)
    done = subprocess.run([sys.executable, "-c", script, *command.split()], input=b"{}", capture_output=True)
    assert done.returncode == 0
    assert done.stdout == b""


def test_a_bug_in_an_answer_is_silent_and_kept_for_the_dashboard(world, monkeypatch):
    def bug(*_, **__):
        raise TypeError("a planted bug")

    with monkeypatch.context() as patch:
        patch.setattr(sqlite3, "connect", bug)
        assert world.hook("UserPromptSubmit") == {}
    assert "a planted bug" in world.run("rot").out


def test_a_reply_over_the_cap_is_not_sent_and_is_reported(world):
    world.write(".config/mindforge/phrases.toml", f'tone_rewrite = "{"{kinds}" * 200}"')
    form = "## Summary\n**What changed**\nStatus: done"
    result = world.pipe({"session_id": "a", "last_assistant_message": form}, "tone")
    assert result == (0, "", "")
    assert "was over the cap, and was not sent" in world.run("rot").out


def test_a_stdin_that_is_left_open_does_not_hold_the_hook(world):
    hook = world.spawn("hook", "claude")
    assert hook.wait(timeout=30) == 0


@pytest.mark.posix
@pytest.mark.parametrize(
    ("event", "promised"), [("UserPromptSubmit", 2.5), ("PreToolUse-Bash", 2.5), ("SessionStart-startup", 5)]
)
def test_a_hook_that_is_stuck_gives_up_within_its_promise(world, monkeypatch, event, promised):
    alarms = []

    def get_stuck(*_, **__):
        # Bring the hook's own alarm forward, so that the test need not wait for it.
        seconds_left, _ = signal.getitimer(signal.ITIMER_REAL)
        alarms.append(seconds_left)
        if seconds_left:
            signal.setitimer(signal.ITIMER_REAL, 0.001)
            time.sleep(30)

    with monkeypatch.context() as patch:
        patch.setattr(sqlite3, "connect", get_stuck)
        assert world.hook(event) == {}
    assert 0 < alarms[0] < promised
    assert "it gave up after" in world.run("rot").out


@pytest.mark.posix
def test_the_limit_on_one_pattern_does_not_cancel_the_hooks_own(world, monkeypatch):
    world.rule("polite", "deny_reply: [rude]")
    chat = Chat(world, world.home)
    chat.start()
    alarms = []
    connect = sqlite3.connect

    def noting_connect(*arguments, **options):
        alarms.append(signal.getitimer(signal.ITIMER_REAL)[0])
        return connect(*arguments, **options)

    monkeypatch.setattr(sqlite3, "connect", noting_connect)
    assert world.hook("Stop", **chat.fixed, last_assistant_message="rude")["decision"] == "block"
    assert min(alarms) > 0


def test_a_hook_that_writes_no_file_does_not_import_the_lock(world):
    chat = Chat(world, world.home)
    chat.start()
    payload = {**recorded("claude", "Stop"), "session_id": "s", "cwd": str(world.home), "transcript_path": ""}
    imports = world.run_process("hook", "claude", stdin=payload, env={"PYTHONPROFILEIMPORTTIME": "1"}).err.split()
    assert "sqlite3" in imports
    assert "filelock" not in imports

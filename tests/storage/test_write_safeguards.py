"""A write is locked, reaches the disk in order, and leaves alone what it cannot safely replace."""

import codecs
import os
from contextlib import contextmanager

import pytest
from chat import Chat
from world import DAY

OLD = "2026-01-01 10:00\told\n"


@pytest.fixture
def log(world):
    return world.write(world.state / "drift.log", OLD)


@contextmanager
def holding_the_lock(world):
    fcntl = pytest.importorskip("fcntl", reason="needs POSIX")
    with open(world.state / ".mindforge.lock", "w") as file:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        yield


def is_locked(world):
    try:
        with holding_the_lock(world):
            return False
    except BlockingIOError:
        return True


def test_the_whole_draft_is_synced_before_the_swap_and_the_folder_after_it(world, log, monkeypatch):
    steps = []
    fsync = os.fsync
    replace = os.replace

    def noting_fsync(descriptor):
        info = os.fstat(descriptor)
        steps.append("sync the folder" if os.path.samestat(info, log.parent.stat()) else f"sync {info.st_size} bytes")
        fsync(descriptor)

    def noting_replace(draft, target):
        steps.append(f"swap {os.path.basename(target)}")
        replace(draft, target)

    monkeypatch.setattr(os, "fsync", noting_fsync)
    monkeypatch.setattr(os, "replace", noting_replace)
    world.run("drift", "new")
    assert steps == [f"sync {log.stat().st_size} bytes", "swap drift.log", "sync the folder"]


@pytest.mark.posix
@pytest.mark.parametrize(
    "command", ["wip words", "note words", "rules add new text --trigger x", "rot --snooze R3 one --reason later"]
)
def test_the_lock_is_held_while_a_file_is_written(world, monkeypatch, command):
    world.commit(world.repo("one"), ago=3 * DAY)
    held = []
    monkeypatch.setattr(os, "fsync", lambda _: held.append(is_locked(world)))
    assert world.run(*command.split()).code == 0
    assert set(held) == {True}


@pytest.mark.posix
def test_a_lock_that_is_never_freed_is_named(world):
    chat = Chat(world, world.home)
    chat.start()
    with holding_the_lock(world):
        reply = world.hook("UserPromptSubmit", **chat.fixed, prompt="#keep this")
    assert "note NOT kept: another mindforge has held" in reply["systemMessage"]


def test_a_file_that_keeps_changing_is_left_to_the_other_writer(world, log, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _: log.write_text(log.read_text() + OLD))
    result = world.run("drift", "new")
    assert result.code == 1
    assert "keeps changing" in result.err
    assert "new" not in log.read_text()
    assert list(world.state.glob(".drift.log*")) == []


@pytest.mark.posix
def test_a_read_only_file_is_not_replaced(world, log):
    log.chmod(0o444)
    assert "it is read-only" in world.run("drift", "new").err
    assert log.read_text() == OLD


def test_damaged_utf16_is_not_replaced(world, log):
    damaged = codecs.BOM_UTF16_LE + OLD.encode("utf-16-le")[:-1]
    log.write_bytes(damaged)
    assert "damaged UTF-16" in world.run("drift", "new").err
    assert log.read_bytes() == damaged


@pytest.mark.posix
@pytest.mark.parametrize(
    ("target", "why"), [("gone", "a link to nothing"), ("drift.log", "symbolic links"), (".", "it is a folder")]
)
def test_what_cannot_be_read_is_not_taken_for_an_empty_file(world, log, target, why):
    log.unlink()
    log.symlink_to(target)
    said = world.run("drift", "new").err
    assert f"cannot read {log}" in said
    assert why in said
    assert os.readlink(log) == target


IN_CODEX = {"CODEX_SESSION_ID": "c"}


@pytest.mark.posix
@pytest.mark.parametrize(("command", "file"), [("drift", "drift.log"), ("wrap", "sessions.log")])
def test_a_failed_write_gets_the_sandbox_advice_however_it_is_reworded(world, command, file):
    world.write(world.state / file, "").chmod(0o444)
    result = world.run(command, "x", env=IN_CODEX)
    assert "NOT" in result.err
    assert "Codex's sandbox" in result.err


def test_another_failure_that_quotes_the_same_words_gets_no_sandbox_advice(world):
    result = world.run("rules", "edit", "cannot write", env=IN_CODEX)
    assert "cannot write" in result.err
    assert "Codex's sandbox" not in result.err

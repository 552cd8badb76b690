"""What holds a copy of the person's words or keys can be read by them alone."""

import os
import stat

import pytest
from chat import Chat


@pytest.fixture(autouse=True)
def usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.mark.posix
def test_a_journal_that_others_can_read_is_made_private(world):
    chat = Chat(world, world.home)
    chat.say()
    journal = world.state / "mindforge.db"
    journal.chmod(0o644)
    chat.say()
    assert mode(journal) == 0o600


@pytest.mark.posix
def test_a_new_journal_is_private_from_its_first_moment(world, monkeypatch):
    monkeypatch.setattr(os, "chmod", lambda *_, **__: None)
    Chat(world, world.home).say()
    assert mode(world.state / "mindforge.db") == 0o600


@pytest.mark.posix
def test_the_cache(world):
    world.rule("it", "always: true")
    Chat(world, world.home).event("PreToolUse-Bash")
    assert mode(world.state / "mindforge-cache") == 0o700


@pytest.mark.posix
def test_the_search_index(world):
    world.run("note", "the port is 8080")
    world.run("recall", "port")
    (index,) = world.state.glob("mindforge-cache/*.db")
    assert mode(index) == 0o600
    assert mode(index.parent) == 0o700


@pytest.mark.posix
def test_the_backup_of_an_assistants_settings(world):
    world.write(".claude/settings.json", {"theme": "dark"})
    world.run("hooks", "--install", "--yes")
    (backup,) = world.home.glob(".claude/settings.json.bak-*")
    assert mode(backup) == 0o600


@pytest.mark.posix
def test_the_backup_of_the_log_is_as_private_as_the_log(world):
    world.run("wrap", "something")
    (world.state / "sessions.log").chmod(0o600)
    world.run("log", "--drop-last")
    (backup,) = world.state.glob("sessions.log.bak-*")
    assert mode(backup) == 0o600


@pytest.mark.posix
def test_the_copy_that_undoes_a_move(world):
    world.write(world.state / "always.txt", "Ask the kestrel first.\n")
    assert world.run("rules", "demote", "kestrel", "--trigger", "bird").code == 0
    copies = [path for path in world.state.iterdir() if path.is_file() and b"kestrel" in path.read_bytes()]
    assert {mode(path) for path in copies} == {0o600}

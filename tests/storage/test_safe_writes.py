"""Files and the journal under concurrency, kills and damage."""

import multiprocessing
import os
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from world import MINUTE

from mindforge_tui.base.errors import Failure
from mindforge_tui.projects.queue import read_queue, save_row
from mindforge_tui.storage.journal import Journal
from mindforge_tui.storage.schema import MIGRATIONS
from mindforge_tui.storage.writes import edit_text

WRITER = """
import os, sys
from mindforge_tui.__main__ import main
if sys.argv[1] == "0":  # dies with the lock held and its draft written
    os.replace = lambda *_: os.kill(os.getpid(), 9)
for turn in range(3):
    assert main(["drift", f"writer {sys.argv[1]} turn {turn}"]) == 0
"""


@pytest.mark.posix
def test_sixteen_writers_and_one_killed_mid_write(world):
    writers = [subprocess.Popen([sys.executable, "-c", WRITER, str(n)], stdout=subprocess.DEVNULL) for n in range(16)]
    assert [writer.wait() for writer in writers] == [-9] + [0] * 15
    assert world.run("drift", "after").code == 0
    texts = {line.split("\t")[1] for line in world.read("drift.log").splitlines()}
    assert texts == {"after"} | {f"writer {n} turn {turn}" for n in range(1, 16) for turn in range(3)}
    assert not list(world.state.glob("*mindforge-new"))


@pytest.mark.posix
def test_a_write_goes_through_a_link_and_keeps_the_mode(world):
    real = world.write("dotfiles/drift.log", "")
    real.chmod(0o640)
    world.state.mkdir(parents=True)
    (world.state / "drift.log").symlink_to(real)
    world.run("drift", "x")
    assert (world.state / "drift.log").is_symlink()
    assert "\tx" in real.read_text()
    assert real.stat().st_mode & 0o777 == 0o640


def test_a_save_by_an_editor_during_our_write_is_not_overwritten(world):
    path = world.write(world.state / "file", "one\n")

    def change(text):
        if "theirs" not in text:
            path.write_text("one\ntheirs\n")
        return text + "ours\n"

    edit_text(world.state, path, change)
    assert path.read_text() == "one\ntheirs\nours\n"


def test_a_queue_row_that_changed_meanwhile_is_not_overwritten(world):
    world.queue("one\tfirst")
    (row,) = read_queue(world.config()).rows
    world.queue("one\ttheirs")
    with pytest.raises(Failure, match=r"changed in queue\.md meanwhile"):
        save_row(world.config(), row._replace(next="ours"))
    assert world.read("queue.md") == "one\ttheirs\n"


def write_to_fresh_journals(folder, name, barrier):
    for start in range(50):
        barrier.wait()
        with Journal(folder / str(start), wait=30) as journal:
            journal.write("INSERT INTO rot_days VALUES (?)", name)


def test_sixteen_first_time_writers_lose_nothing(tmp_path):
    context = multiprocessing.get_context("spawn")
    barrier = context.Barrier(16, timeout=60)
    writers = [context.Process(target=write_to_fresh_journals, args=(tmp_path, str(n), barrier)) for n in range(16)]
    for writer in writers:
        writer.start()
    for writer in writers:
        writer.join()
    for start in range(50):
        with Journal(tmp_path / str(start)) as journal:
            assert journal.rows("SELECT count(*) FROM rot_days") == [(16,)]


@pytest.mark.posix
def test_the_journal_is_versioned_private_and_in_wal_mode(world):
    world.start("a")
    with closing(sqlite3.connect(world.state / "mindforge.db")) as db:
        assert db.execute("PRAGMA user_version").fetchone() == (len(MIGRATIONS),)
        assert db.execute("PRAGMA journal_mode").fetchone() == ("wal",)
    assert (world.state / "mindforge.db").stat().st_mode & 0o077 == 0


def test_a_damaged_journal_is_moved_aside_and_reported(world):
    world.start("a")
    world.write(world.state / "mindforge.db", "not a database" * 100)
    assert "a damaged journal was moved here" in world.run("brief").out
    (aside,) = world.state.glob("*.damaged")
    assert aside.read_text().startswith("not a database")
    assert world.run("wrap", "still works", session="a").code == 0


def test_a_newer_journal_is_left_alone(world):
    world.start("a")
    with closing(sqlite3.connect(world.state / "mindforge.db")) as db:
        db.execute("PRAGMA user_version = 99")
    assert "a newer mindforge wrote it" in world.run("brief").out
    assert world.run("wrap", "still works", session="a").code == 0
    assert not list(world.state.glob("*.damaged"))


def test_deleting_the_journal_loses_no_words(world):
    world.start("a", world.repo("one"))
    world.wait(10 * MINUTE)
    world.run("wrap", "first", session="a")
    world.run("wip", "a note", session="a")
    for path in world.state.glob("mindforge.db*"):
        os.remove(path)
    assert "a note [one · main" in world.run("brief").out
    world.run("wrap", "second", session="a")
    assert [row[3] for row in world.rows()] == ["second"]
    assert "first" in world.read("sessions.log.replaced")

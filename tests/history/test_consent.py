"""History is off until the person agrees, and `status` says how it is."""

import sqlite3
from contextlib import closing

import pytest
from transcripts import ClaudeTranscript, all_that_is_stored, imported

from mindforge_tui.actions.setup import is_first_run


@pytest.fixture(autouse=True)
def past(world):
    return ClaudeTranscript(world, world.repo("shop", remote=False)).say("UNUSUAL words")


def history_status(world):
    return world.run("status", "--json").json["history"]


@pytest.mark.parametrize(
    ("arguments", "session", "code", "is_on"),
    [
        ([], None, 0, False),
        (["--yes"], None, 0, False),
        (["--history"], None, 0, True),
        (["--history", "--yes"], "s", 1, False),
    ],
)
def test_only_a_persons_flag_switches_it_on(world, arguments, session, code, is_on):
    assert world.run("init", "--json", *arguments, session=session).code == code
    assert history_status(world)["on"] == is_on
    assert (b"UNUSUAL" in all_that_is_stored(world)) == is_on


@pytest.mark.parametrize(("answer", "sessions"), [("", 0), ("y", 1)])
def test_on_a_terminal_it_asks(world, monkeypatch, answer, sessions):
    monkeypatch.setattr("mindforge_tui.commands.init.is_interactive", lambda: True)
    monkeypatch.setattr("builtins.input", lambda question: answer if "history" in question else "n")
    out = world.run("init").out
    assert "1 past session on this machine" in out
    assert "would keep what you typed" in out
    assert history_status(world)["sessions"] == sessions


def test_an_import_is_not_a_set_up(world):
    world.git(world.home, "init", world.home / "far" / "away" / "blog")
    imported(world)
    assert is_first_run(world.config())
    world.run("init")
    assert world.home / "far" / "away" in world.config().settings.projects
    assert world.config().settings.history
    assert not is_first_run(world.config())


def test_status_counts_sessions_and_reports_a_database_that_cannot_be_used(world):
    imported(world)
    assert "on; 1 session in" in world.run("status").out
    path = world.state / "mindforge-history.db"
    with closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA user_version = 99")
    assert "a newer mindforge" in history_status(world)["fault"]
    path.write_bytes(b"rubbish" * 999)
    assert "a damaged history was moved here" in world.run("status").out

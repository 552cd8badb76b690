"""Trouble with the journal or a cache, at any step, costs no answer."""

import sqlite3
from contextlib import closing

import pytest
from chat import Chat, rules_in


@pytest.fixture
def chat(world):
    world.rule("db", "triggers: [migrate]")
    chat = Chat(world, world.home)
    chat.start()
    return chat


def test_damage_that_shows_only_when_a_table_is_read(world, chat):
    journal = world.state / "mindforge.db"
    with closing(sqlite3.connect(journal)) as db:
        (page_size,) = db.execute("PRAGMA page_size").fetchone()
        pages = db.execute("SELECT rootpage FROM sqlite_master WHERE rootpage > 0").fetchall()
    with open(journal, "r+b") as file:
        for (page,) in pages:
            file.seek((page - 1) * page_size)
            file.write(b"\xff" * page_size)
    assert "a damaged journal was moved here" in world.run("brief").out


def test_a_locked_journal_does_not_fail_a_command_that_adds_to_it(world, chat):
    with closing(sqlite3.connect(world.state / "mindforge.db", isolation_level=None)) as db:
        db.execute("BEGIN IMMEDIATE")
        assert world.run("drift", "words").out == "logged. 1 drift note so far.\n"


def test_a_commit_that_fails_still_lets_the_rule_go(world, chat, monkeypatch):
    connect = sqlite3.connect

    class OnAFullDisk(sqlite3.Connection):
        def commit(self):
            raise sqlite3.OperationalError("database or disk is full")

    def connect_to_a_full_disk(path, **options):
        return connect(path, factory=sqlite3.Connection if path == ":memory:" else OnAFullDisk, **options)

    monkeypatch.setattr(sqlite3, "connect", connect_to_a_full_disk)
    assert rules_in(chat.say("migrate")) == ["db"]


def test_a_journal_that_another_process_has_just_renewed_is_not_moved_aside(world, monkeypatch):
    journal = world.write(world.state / "mindforge.db", "not a database" * 100)
    fresh = world.write("fresh.db", "")
    connect = sqlite3.connect

    def connect_and_be_overtaken(path, **options):
        db = connect(path, **options)
        if fresh.exists():
            fresh.replace(journal)
        return db

    monkeypatch.setattr(sqlite3, "connect", connect_and_be_overtaken)
    assert world.run("drift", "words").code == 0
    assert not fresh.exists()
    assert list(world.state.glob("*.damaged")) == []


@pytest.mark.parametrize("damage", ['{"key": ', "[]", "{}"])
def test_a_damaged_cache_is_a_miss(world, chat, damage):
    caches = list(world.state.glob("mindforge-cache/*.json"))
    assert caches
    for cache in caches:
        cache.write_text(damage)
    assert rules_in(chat.say("migrate")) == ["db"]


@pytest.mark.parametrize(
    "damage", [lambda data: data[:-9], lambda data: data.replace(b"migrat", b"xxxxxx"), lambda data: b""]
)
def test_a_damaged_cache_of_rules_is_a_miss(world, chat, damage):
    (cache,) = world.state.glob("mindforge-cache/rules-*")
    before = cache.read_bytes()
    cache.write_bytes(damage(before))
    assert cache.read_bytes() != before
    assert rules_in(chat.say("migrate")) == ["db"]

"""Orders and rules arrive, whatever happens to the search index."""

import sqlite3

import pytest
from conversations import Conversation

from mindforge_tui.memory.recall import index

PAGE = "---\nid: p{0}\ntitle: Topic {0}\ncategory: decision\nstatus: active\ntags: [subject{0}x]\n---\n\n"
TRUTH = "<!-- compiled_truth -->\nTRUTH-{0}.\n\n## Timeline\n"


@pytest.fixture
def chat(world):
    world.write(world.state / "always.txt", "ORDER-ask-first\n")
    world.rule("migrations", "triggers: [migrat]")
    return Conversation(world, world.repo("shop", remote=False))


@pytest.fixture
def jobs(monkeypatch):
    started = []
    monkeypatch.setattr("mindforge_tui.system.processes.start_job", lambda name, *_: started.append(name))
    return started


def assert_rules_arrive(chat):
    context = chat.say("add a migration")
    assert "ORDER-ask-first" in context
    assert "TEXT-migrations" in context


def test_with_15000_new_notes_and_a_job_indexes_them(world, chat, jobs, monkeypatch):
    notes = "".join(f"- 2026-01-05 the shelf{number}x holds crate{number}x\n" for number in range(15_000))
    world.write(".config/mindforge/notes.md", notes)
    with monkeypatch.context() as patch:
        patch.setattr("mindforge_tui.hooks.prompt._MEMORY_S", 0.05)  # too short on any machine
        assert_rules_arrive(chat)
    assert jobs == ["index"]
    assert "still being indexed" in str(world.run("status", "--json").json["problems"])
    assert world.run_process("--job", "index").code == 0
    assert "holds crate14000x" in chat.say("shelf14000x crate14000x")


def test_with_10000_new_pages(world, chat, jobs):
    pages = chat.folder / "brain/pages"
    pages.mkdir(parents=True)
    for number in range(10_000):
        (pages / f"p{number}.md").write_text((PAGE + TRUTH).format(number))
    assert_rules_arrive(chat)


def test_with_an_sqlite_that_cannot_search(world, chat, monkeypatch):
    def fail(*_):
        raise sqlite3.OperationalError("no such module: fts5")

    world.write(".config/mindforge/notes.md", "- a note\n")
    monkeypatch.setattr(index, "_update", fail)
    assert_rules_arrive(chat)
    assert "no such module" in str(world.run("status", "--json").json["problems"])

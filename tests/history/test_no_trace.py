"""`history forget` in a home where the hooks ran too."""

import pytest
from chat import Chat
from transcripts import ClaudeTranscript, all_that_is_stored, imported, prompts_of
from world import HOUR

from mindforge_tui.history import live
from mindforge_tui.storage.database import Database
from mindforge_tui.storage.journal import Journal

pytestmark = pytest.mark.usefixtures("no_history_job")

CORRECTION = "I told you already, never touch the zanzibar tables"


@pytest.fixture
def shop(world):
    return world.repo("shop", remote=False)


def work(world, chat):
    chat.start()
    chat.say("move the zanzibar tables")
    chat.say(CORRECTION)
    chat.runs("dropdb zanzibar")
    chat.ran("make zanzibar", error="Error: no zanzibar here")
    chat.edited("zanzibar.py")
    chat.ran("make zanzibar")
    chat.runs("psql zanzibar", "PermissionRequest-Bash")


def traces(world):
    files = [path for path in world.state.rglob("*") if path.is_file()]
    return sorted(path.name for path in files if b"zanzibar" in path.read_bytes().lower())


def forget(world, *arguments):
    result = world.run("history", "forget", *arguments)
    assert result.code == 0, result.err
    return result.out


@pytest.mark.parametrize("what", ["--session", "--project", "--all"])
def test_no_file_has_its_words(world, shop, what):
    world.run("rules", "add", "db", "Keep it.", "--deny-command", "dropdb")
    world.write(".config/mindforge/rules/tests.md", "---\nrequire: [pytest]\n---\nRun the tests.\n")
    past = ClaudeTranscript(world, shop).say("plan the zanzibar move").edit("zanzibar.py").reply("zanzibar is next")
    imported(world)
    chat = Chat(world, shop, past.id)
    work(world, chat)
    world.run("lessons", "distil", cwd=shop)
    world.run("drift", "my own note", cwd=shop)
    Chat(world, shop, "next").start()
    world.run("recall", "zanzibar", cwd=shop)
    world.write(world.state / "mindforge-history.db.1-2.damaged-wal", "zanzibar")
    world.write(world.state / "mindforge-history.db.1-2.damaged", "zanzibar")
    with Journal(world.state) as journal:  # open, so that its write-ahead log stays
        retold = ("other", "", 0, 0, world.now(), "start", "briefing", "zanzibar", f"history:{past.id}", "k")
        journal.write(f"INSERT INTO receipts VALUES ({'?, ' * 10} 'zanzibar', 'sent', '', 8, 'zanzibar')", *retold)
        assert len(traces(world)) >= 6
        out = forget(world, what, *{"--session": [past.id[:8]], "--project": ["shop"], "--all": []}[what])
        assert traces(world) == []
    assert "Took 1 correction" in out
    assert "Deleted 1 damaged database" in out
    assert "my own note" in world.read("drift.log")

    chat.say(CORRECTION)
    chat.ran("make zanzibar", error="Error: no zanzibar here")
    assert "deny" in str(chat.runs("dropdb zanzibar"))
    imported(world)
    assert traces(world) == []


def test_a_session_that_only_the_hooks_saw(world, shop):
    work(world, Chat(world, shop, "only-hooks"))
    Chat(world, shop, "another").ran("make timbuktu")
    assert "Forgot 1 session" in forget(world, "--session", "only")
    assert traces(world) == []
    assert b"timbuktu" in all_that_is_stored(world)


def test_a_session_that_has_not_been_imported(world, shop):
    past = ClaudeTranscript(world, shop).say("plan the zanzibar move")
    fork = ClaudeTranscript(world, shop, ago=HOUR)
    fork.path.write_text(past.path.read_text().replace(past.id, fork.id))
    fork.say("something else")
    forget(world, "--session", past.id[:8])
    assert [prompts_of(each) for each in imported(world)] == [["something else"]]


def test_each_database_is_erased_once(world, shop, monkeypatch):
    for number in range(5):
        ClaudeTranscript(world, shop).say(f"task {number}")
    imported(world)
    erased = []
    erase = Database.erase
    monkeypatch.setattr(Database, "erase", lambda self, rows: erased.append(self.title) or erase(self, rows))
    forget(world, "--project", "shop")
    assert erased == ["history", "journal"]


def test_a_hook_that_is_under_way_brings_nothing_back(world, shop, monkeypatch):
    imported(world)
    chat = Chat(world, shop)
    chat.say("plan the zanzibar move")
    opening = live.History

    def forgotten_meanwhile(*arguments, **options):
        assert world.run_process("history", "forget", "--session", "s").code == 0
        return opening(*arguments, **options)

    monkeypatch.setattr(live, "History", forgotten_meanwhile)
    chat.say("more of zanzibar")
    assert traces(world) == []


@pytest.mark.parametrize("what", ["--session", "--project", "--all"])
def test_where_you_left_off_leaves_the_next_sessions_receipts(world, shop, what):
    past = ClaudeTranscript(world, shop, ago=HOUR).say("plan the zanzibar move").edit("a.py").reply("zanzibar is next")
    imported(world)
    after = Chat(world, shop, "next")
    assert "zanzibar" in after.start()
    assert f"history:{past.id}" in str(after.receipts())
    assert "zanzibar" in str(after.receipts())
    forget(world, what, *{"--session": [past.id[:8]], "--project": ["shop"], "--all": []}[what])
    assert "zanzibar" not in world.run("context", "--session", "next", "--json").out
    assert traces(world) == []

"""A deleted folder, closed streams, an early Ctrl+C, a restored database and an SQLite without FTS5."""

import os
import sqlite3
from contextlib import closing

import pytest
from chat import Chat, rules_in
from world import FIXTURES

from mindforge_tui.__main__ import main
from mindforge_tui.storage.schema import MIGRATIONS


def files_in(home):
    return {path: path.read_bytes() for path in home.rglob("*") if path.is_file() and path.suffix != ".lock"}


@pytest.mark.parametrize(
    "command",
    [
        "brain init",
        "brain wire",
        "rules init",
        "hooks --install --project --yes",
        "scrub --install-hook",
        "queue set . next",
    ],
)
def test_nothing_meant_for_a_deleted_folder_is_written_to_home(world, capsys, command):
    world.write(".claude/CLAUDE.md", "Mine.\n")
    world.git(world.home, "init", "-q", "--template=")  # a home that is kept in git
    gone = world.home / "gone"
    gone.mkdir()
    os.chdir(gone)
    gone.rmdir()
    before = files_in(world.home)
    assert main(command.split()) != 0
    assert "the current folder was deleted" in capsys.readouterr().err
    assert files_in(world.home) == before


def test_a_brain_at_home_is_not_wired_into_the_file_that_every_project_loads(world):
    world.write(".claude/CLAUDE.md", "Mine.\n")
    before = files_in(world.home)
    assert "every project" in world.run("brain", "init").err
    assert files_in(world.home) == before


@pytest.mark.posix
@pytest.mark.parametrize("closed", [(1,), (0, 1, 2)])
def test_closed_streams_are_no_crash(world, closed):
    result = world.run_process("wip", "half done", preexec_fn=lambda: [os.close(number) for number in closed])
    assert result == (0, "", "")
    assert "half done" in world.read("wip.md")
    assert not (world.state / "mindforge-crash.log").exists()


@pytest.mark.posix
@pytest.mark.parametrize("module", ["mindforge_tui.base.errors", "mindforge_tui.config.config", "argparse"])
def test_ctrl_c_during_the_imports_prints_no_traceback(world, module):
    interrupt = f"if event == 'import' and args[0] == {module!r}: signal.raise_signal(signal.SIGINT)"
    world.write("site/sitecustomize.py", f"import signal, sys\n@sys.addaudithook\ndef _(event, args):\n {interrupt}\n")
    assert world.run_process("brief", env={"PYTHONPATH": str(world.home / "site")}) == (130, "", "")


@pytest.mark.parametrize("command", ["read-page a", "read-root stack", "list-pages"])
def test_a_brain_prints_no_escape_even_into_a_pipe(world, command):
    page = "---\nid: a\ntitle: Kept\x1b]0;title\x07 \x9b2J\n---\nKept\x1b[2J\n"
    world.write("shop/brain/pages/a.md", page)
    world.write("shop/brain/stack.md", page)
    printed = world.run("brain", *command.split(), cwd=world.home / "shop").out
    assert "Kept" in printed
    assert not set(printed) & set("\x1b\x07\x9b")


def restore_from_a_dump(file, more=""):
    """As `sqlite3 .dump` does, this loses the schema's version."""
    with closing(sqlite3.connect(file)) as db:
        dump = "\n".join(db.iterdump())
    file.unlink()
    with closing(sqlite3.connect(file)) as db:
        db.executescript(dump + more)


def test_a_journal_restored_from_a_dump_keeps_what_it_had(world):
    repo = world.repo("shop")
    Chat(world, repo).ran("make")
    restore_from_a_dump(world.state / "mindforge.db")
    assert "journal" not in world.run("brief").out
    assert [event["text"] for event in world.run("lessons", "events", "--json", cwd=repo).json] == ["make"]


def test_a_dump_of_an_older_journal_is_brought_up_to_date(world):
    dump = (FIXTURES / "release-home/0.3.0/journal.sql").read_text()
    world.state.mkdir(parents=True)
    with closing(sqlite3.connect(world.state / "mindforge.db")) as db:
        db.executescript(f"{dump}; PRAGMA user_version = 0")
    assert "journal" not in world.run("brief").out
    with closing(sqlite3.connect(world.state / "mindforge.db")) as db:
        assert db.execute("PRAGMA user_version").fetchone() == (len(MIGRATIONS),)
        assert ("npm test",) in db.execute("SELECT text FROM events")


def test_a_journal_whose_tables_are_not_ours_is_moved_aside(world):
    repo = world.repo("shop")
    Chat(world, repo).ran("make")
    restore_from_a_dump(world.state / "mindforge.db", "ALTER TABLE projects ADD COLUMN odd;")
    Chat(world, repo).ran("make test")
    assert "a damaged journal was moved here" in world.run("brief").out
    assert [event["text"] for event in world.run("lessons", "events", "--json", cwd=repo).json] == ["make test"]


class WithoutFts5(sqlite3.Connection):
    def execute(self, sql, *values):
        return super().execute(sql.replace("USING fts5", "USING no_fts5"), *values)

    def executescript(self, sql):
        return super().executescript(sql.replace("USING fts5", "USING no_fts5"))


def test_rules_arrive_without_fts5(world, monkeypatch):
    connect = sqlite3.connect
    monkeypatch.setattr(sqlite3, "connect", lambda *args, **more: connect(*args, factory=WithoutFts5, **more))
    repo = world.repo("shop")
    world.run("brain", "init", cwd=repo)
    world.write(".config/mindforge/notes.md", "- the deploy needs two keys\n")
    world.rule("always", "always: true")
    world.rule("deploy", "triggers: [deploy]")
    chat = Chat(world, repo)
    assert rules_in(chat.start()) == ["always"]
    assert rules_in(chat.say("now deploy with the keys")) == ["deploy"]
    chat.ran("pytest", "ImportError: no module named shop")
    assert "FTS5" in world.run("recall", "deploy", cwd=repo).err
    assert "were not searched" in world.run("brief").out

"""Kills and a full disk under an import, a proposal and an accept: nothing that was acknowledged is lost."""

import itertools
import shutil
import signal
import sqlite3
import sys

import pytest
from test_faults import KILLED, die_at, in_a_child
from transcripts import ClaudeTranscript, CodexTranscript, imported, kept, prompts_of
from world import HOUR

resource = pytest.importorskip("resource", reason="needs POSIX")

pytestmark = pytest.mark.filterwarnings("ignore:.*fork")

HABIT = "Do not commit anything, let me review the diff first."
LONG_FILE = "# Shop\n\n## Style\n\n" + "- Be tidy.\n" * 90 + "\n## Tables (`db/`)\n\nNumber them.\nKeep them small.\n"


@pytest.fixture
def repo(world, no_history_job):
    stopped = world.now()
    world.now = lambda: stopped
    repo = world.repo("shop", remote=False, files={"db/1.sql": "", "AGENTS.md": LONG_FILE})
    for hours, task in enumerate(("Add a cart page.", "Fix the login redirect.", "Speed up the search."), 5):
        ClaudeTranscript(world, repo, ago=hours * HOUR).say(f"{task} {HABIT}").reply("Done.")
    imported(world)
    return repo


def restorer(world):
    saved = shutil.copytree(world.home, world.home.with_name("saved"))

    def restore():
        for folder in (".claude/state", ".config", "Programs/shop"):
            shutil.rmtree(world.home / folder)
            shutil.copytree(saved / folder, world.home / folder)

    return restore


def kill_at(step):
    """SQLite's writes raise no audit event, so each start and end of a transaction counts as one."""

    def note(statement):
        if statement.startswith(("BEGIN", "COMMIT")):
            sys.audit("fsync")

    def connect(*arguments, real=sqlite3.connect, **options):
        database = real(*arguments, **options)
        if arguments[0] != ":memory:":
            database.set_trace_callback(note)
        return database

    def prepare():
        sqlite3.connect = connect
        die_at(step)

    return prepare


def full_at(size, *, dies=False):
    """With `dies`, the system kills it in the middle of the write that does not fit."""

    def prepare():
        sys.dont_write_bytecode = True  # Python would leave half a file, and later fail on it
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL if dies else signal.SIG_IGN)

    return prepare


def until_it_succeeds(world, words, faults, restore):
    """Runs it under each fault, from the same start, and yields after each failure."""
    for tried, fault in enumerate(faults):
        restore()
        code, said = in_a_child(world, words, fault)
        if code == 0:
            assert tried > 1
            return
        assert code in (KILLED, -signal.SIGXFSZ, 1), said
        assert code != 1 or any(why in said for why in ("too large", "disk I/O", "disk is full")), said
        assert "unexpected" not in said
        yield


def kills():
    return map(kill_at, itertools.count(1))


@pytest.mark.parametrize("fault", ["kill", "full disk", "kill inside a write"])
def test_an_import_keeps_what_it_had_and_the_next_one_ends_the_same(world, repo, fault, monkeypatch):
    monkeypatch.setattr("mindforge_tui.history.importing._STATEMENTS_AT_ONCE", 3)
    acknowledged = kept(world)
    shutil.rmtree(world.home / ".claude/projects")  # ours is now the only copy
    ClaudeTranscript(world, repo).say("Fix the basket.").run("pytest", "1 failed", 1).say("No, the other.").reply("Ok.")
    CodexTranscript(world, repo, ago=HOUR).say("Add a page. " * 900).edit("a.py").reply("Done.")
    restore = restorer(world)
    whole = imported(world)
    sizes = (full_at(size, dies=fault != "full disk") for size in itertools.count(0, 21_000))
    for _ in until_it_succeeds(world, ["history", "import"], kills() if fault == "kill" else sizes, restore):
        assert imported(world) == whole
        assert list(world.state.glob("*.damaged")) == []
    assert kept(world) == whole
    assert whole[2:] == acknowledged
    assert prompts_of(whole[1]) == ["Fix the basket.", "No, the other."]


def what_a_person_has(world, repo):
    files = [*world.home.glob(".config/mindforge/rules/*.md"), *repo.glob(".claude/rules/*.md"), repo / "AGENTS.md"]
    files += world.state.glob("*-decisions.txt")
    return {file.name: file.read_text() for file in files if file.read_text()}


@pytest.mark.parametrize("fault", ["kill", "full disk"])
@pytest.mark.parametrize("kind", ["repeat", "split"])
def test_an_accept_can_be_made_again_and_no_text_is_ever_nowhere(world, repo, kind, fault):
    world.run("rules", "split", cwd=repo)
    (item,) = [each for each in world.run("suggestions", "--json").json if each["kind"] == kind]
    accept = ["suggestions", "accept", item["id"]]
    restore = restorer(world)
    world.run(*accept)
    accepted = what_a_person_has(world, repo)
    faults = kills() if fault == "kill" else (full_at(4**power) for power in itertools.count(3))
    for _ in until_it_succeeds(world, accept, faults, restore):
        assert "Number them." in str(what_a_person_has(world, repo))
        world.run(*accept)
        assert what_a_person_has(world, repo) == accepted
    assert what_a_person_has(world, repo) == accepted


def test_a_proposal_is_said_to_be_in_the_inbox_only_if_it_is(world, repo):
    propose = ["suggestions", "propose", "Show the changes before they go in.", "--prompt", HABIT]
    world.run("note", "so that there is a journal")
    sizes = (full_at(size) for size in (0, 10_000, 32_768, 1 << 20))
    for _ in until_it_succeeds(world, propose, sizes, restorer(world)):
        pass
    assert "proposed" in [each["kind"] for each in world.run("suggestions", "--json").json]
    with sqlite3.connect(world.state / "mindforge.db") as journal:
        journal.execute("PRAGMA user_version = 999")
    refused = world.run("suggestions", "propose", "Use small steps.", "--prompt", "Add a cart page.")
    assert refused.code == 1
    assert "NOT stored" in refused.err

"""The commands of docs/two-machines.md, run as they are written in two homes."""

import os
import re
import subprocess
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

import pytest
from conversations import Conversation
from world import World

from mindforge_tui.memory.lessons.store import Lesson, accept

pytestmark = pytest.mark.posix

PAGE = (Path(__file__).parent.parent / "docs" / "two-machines.md").read_text(encoding="utf-8")
SET_UP, SYNC = re.findall(r"```sh\n(.*?)```", PAGE, re.DOTALL)
CONFIG = ".config/mindforge"


class Machine(World):
    def __init__(self, home, capsys, remote):
        super().__init__(home, capsys)
        self.remote = remote
        self.shop = self.repo("shop", remote=False)
        assert self.shell(SET_UP) == 0

    @contextmanager
    def in_use(self):
        with mock.patch.dict(os.environ, HOME=str(self.home)):
            yield

    def run(self, *args, **options):
        with self.in_use():
            return super().run(*args, **options)

    def shell(self, script):
        env = {**os.environ, "HOME": str(self.home), "REMOTE": str(self.remote)}
        return subprocess.run(["sh", "-c", script], env=env, cwd=self.home).returncode

    def learn(self, text, cites=()):
        with self.in_use():
            accept(self.config(), Lesson("0a1b2c3d", str(self.shop), text, cites=cites))

    def recalls(self, words):
        return self.run("recall", words, cwd=self.shop).out

    def chat(self, session):
        return Conversation(self, self.shop, session)


@pytest.fixture
def remote(world):
    world.git(world.home, "init", "-q", "--bare", "dotfiles.git")
    return world.home / "dotfiles.git"


@pytest.fixture
def desk(tmp_path, capsys, remote):
    return Machine(tmp_path / "desk", capsys, remote)


@pytest.fixture
def laptop(tmp_path, capsys, remote):
    return Machine(tmp_path / "my laptop", capsys, remote)


def sync(*machines):
    for machine in machines:
        assert machine.shell(SYNC) == 0


def test_what_each_had_reaches_the_other_and_nothing_else_does(world, remote, desk, laptop):
    desk.run("rules", "add", "migrations", "Never edit one that has shipped.", "--trigger", "migrat")
    desk.run("note", "the walrus port is 8100", cwd=desk.shop)
    desk.write(f"{CONFIG}/config.toml", "log_rows = 5\n")
    desk.write(f"{CONFIG}/scrub.local", "a client's name\n")
    laptop.run("note", "the walrus host is called tusk", cwd=laptop.shop)
    laptop.learn("Start the walrus before the tests.")
    sync(desk, laptop, desk, desk)

    for machine in (desk, laptop):
        assert "Never edit one" in machine.chat("s").say("write a migration")
        found = machine.recalls("walrus")
        assert all(words in found for words in ("8100", "tusk", "before the tests"))
    shared = world.git(remote, "ls-tree", "-r", "--name-only", "main").split()
    assert shared == [".gitattributes", ".gitignore", "lessons/0a1b2c3d.md", "notes.md", "rules/migrations.md"]


def test_a_lesson_that_both_accepted_has_the_words_of_both(desk, laptop):
    desk.learn("Start the walrus first.")
    laptop.wait(3600)
    laptop.learn("The walrus needs a minute.")
    sync(desk, laptop, desk)
    (lesson,) = desk.run("lessons", "list", "--json", cwd=desk.shop).json
    assert sorted(lesson["text"].splitlines()) == ["Start the walrus first.", "The walrus needs a minute."]
    assert lesson["project"] == str(desk.shop)


def test_a_lesson_does_not_cite_the_other_machines_events(desk, laptop):
    laptop.chat("s").run("make unrelated", "no rule to make it", code=2)
    desk.learn("Start the walrus first.", cites=("1",))
    sync(desk, laptop)
    shown = laptop.run("lessons", "list", "--json", cwd=laptop.shop).out
    assert "walrus" in shown
    assert "make unrelated" not in shown


def test_a_rule_in_conflict_is_reported_and_still_guards_until_it_is_resolved(world, remote, desk, laptop):
    keys = "triggers: [push]\ndeny_commands: [git push --force]"
    desk.rule("history", keys, "Keep the history.")
    sync(desk, laptop)
    desk.rule("history", keys, "Said at the desk.")
    laptop.rule("history", keys, "Said on the train.")
    sync(desk)
    before = world.git(remote, "rev-parse", "main")

    assert laptop.shell(SYNC) != 0
    assert laptop.shell(SYNC) != 0
    assert world.git(remote, "rev-parse", "main") == before
    assert "Said" not in laptop.chat("one").say("push it")
    assert laptop.chat("one").run("git push --force").refusal
    assert re.search(r"history\.md.*conflict\s+markers", laptop.run("rot").out, re.DOTALL)

    laptop.rule("history", keys, "Said on the train.")
    sync(laptop, desk)
    assert "conflict" not in laptop.run("rot").out
    assert "Said on the train." in desk.chat("two").say("push it")


def test_the_three_can_be_links_into_a_dotfiles_repo(world):
    dotfiles = world.repo("../dotfiles", files={"notes.md": "", "rules/.keep": "", "lessons/.keep": ""})
    (world.home / CONFIG).mkdir(parents=True)
    for name in ("rules", "lessons", "notes.md"):
        (world.home / CONFIG / name).symlink_to(dotfiles / name)
    world.run("rules", "add", "migrations", "Never edit one that has shipped.", "--trigger", "migrat")
    world.run("note", "the walrus port is 8100")
    accept(world.config(), Lesson("0a1b2c3d", "", "Start the walrus first."))

    changed = world.git(dotfiles, "ls-files", "--modified", "--others").split()
    assert sorted(changed) == ["lessons/0a1b2c3d.md", "notes.md", "rules/migrations.md"]
    assert "Never edit one" in Conversation(world, world.home).say("write a migration")
    found = world.run("recall", "walrus").out
    assert all(words in found for words in ("8100", "walrus first"))

"""What is never stored, whichever way it comes in, and what does not stay."""

import shutil

import pytest
from chat import Chat
from world import DAY

from mindforge_tui.actions.chores import chores_are_due, do_chores
from mindforge_tui.storage.journal import Journal

SECRET_PART = "a1b2c3d4e5f6"
TOKEN = "ghp_" + SECRET_PART * 3


@pytest.fixture
def shop(world):
    return world.repo("shop", remote=False)


def files_holding(world, text):
    files = (path for path in world.home.rglob("*") if path.is_file())
    return [path.name for path in files if text.encode() in path.read_bytes()]


@pytest.mark.parametrize("secret", [TOKEN, TOKEN.replace("ghp_", "gh\x1b[0mp_"), f"<private>{SECRET_PART}</private>"])
def test_every_command_that_keeps_words_redacts_or_refuses(world, shop, secret):
    words = f"deploy with {secret}"
    world.run("brain", "init", cwd=shop)
    world.run("brain", "create-page", "--id", "deploy", "--category", "decision", "--title", "Deploy", cwd=shop)
    redacting = [
        ("wip", words),
        ("drift", words),
        ("note", words),
        ("queue", "set", "shop", words),
        ("wrap", words, words, "--keep-wip", "--next", words),
    ]
    for command in redacting:
        world.run(*command, cwd=shop)
    for name in ("wip.md", "drift.log", "sessions.log", "queue.md"):
        assert "deploy with [" in world.read(name)
    assert "holds a secret" in world.run("rules", "add", "deploy", words, "--always").err
    assert "holds a secret" in world.pipe(words, "brain", "update-truth", "--id", "deploy", cwd=shop).err
    assert files_holding(world, SECRET_PART) == []


@pytest.mark.parametrize("capture", ["true", "false"])
@pytest.mark.parametrize("guard", ['deny_paths: [".env"]', 'deny_commands: ["cat", "echo"]'])
def test_what_a_refused_command_would_have_written(world, shop, capture, guard):
    world.write(".config/mindforge/config.toml", f"capture = {capture}\n")
    world.rule("env", guard)
    chat = Chat(world, shop)
    assert "deny" in str(chat.runs("cat > .env <<EOF\nkestrel\nEOF"))
    assert "deny" in str(chat.runs("echo kestrel > .env"))
    assert files_holding(world, "kestrel") == []


def test_a_deleted_repos_brain_leaves_the_index(world, shop):
    world.write(shop / "brain/pages/birds.md", "---\nid: birds\ntitle: Birds\n---\nWe chose the kestrel.\n")
    world.run("note", "the falcon stays")
    assert "We chose" in world.run("recall", "kestrel", cwd=shop).out
    shutil.rmtree(shop)
    with Journal(world.state) as journal:
        assert chores_are_due(world.config(), journal)
    do_chores(world.config())
    assert files_holding(world, "kestrel") == []
    assert "the falcon stays" in world.run("recall", "falcon").out


def test_a_damaged_database_expires(world):
    for part in ("", "-wal"):
        world.write(world.state / f"mindforge.db.old.damaged{part}", "kestrel", ago=31 * DAY)
    world.write(world.state / "mindforge.db.new.damaged", "kestrel", ago=DAY)
    do_chores(world.config())
    assert files_holding(world, "kestrel") == ["mindforge.db.new.damaged"]


def test_words_that_go_with_a_decision_keep_no_secret(world, shop):
    words = f"deploy with {TOKEN}"
    chat = Chat(world, shop)
    chat.ran("npm test", "npm: not found")
    chat.ran("pnpm test")
    lesson = world.run("lessons", "distill", "--json").json["new"][0]["id"]
    world.rule("push", "triggers: [push]")
    world.write(shop / "CLAUDE.md", "See [the plan](docs/plan.md).\n")
    commands = [
        ("rot", "--snooze", "R13", "shop", "--reason", words),
        ("rules", "promote", "push", "--trigger", TOKEN),
        ("rules", "add", "a", "No.", "--deny-command", words),
        ("suggestions", "accept", lesson, "--text", words),
        ("lessons", "edit", lesson, words),
    ]
    for command in commands:
        result = world.run(*command, cwd=shop)
        assert result.code == 0 or "holds a secret" in result.err
        assert files_holding(world, SECRET_PART) == []

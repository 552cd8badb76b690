"""`init` fits a screen."""

import shutil

import pytest
from transcripts import ClaudeTranscript
from world import DAY

ASSISTANTS = ("claude", "codex", "gemini", "opencode", "copilot")
HABIT = "Do not commit anything, let me review the diff first."
TASKS = ("Add a cart page.", "Fix the login redirect.", "Speed up the search index.", "Rename the billing module.")


@pytest.fixture
def busy_machine(world):
    for name in ASSISTANTS:
        world.program(name, "exit 0")
    world.write(".claude/settings.json", {"theme": "dark"})
    shop = world.repo("shop")
    for number in range(39):
        shutil.copytree(shop, world.root / f"repo{number}")
    world.commit(shop, ago=2 * DAY)
    for days, task in enumerate(TASKS, 1):
        ClaudeTranscript(world, shop, ago=days * DAY).say(f"{task} {HABIT}").edit("a.py").reply("Done.")


def answering(monkeypatch, *answers):
    left = list(answers)

    def answer(question):
        print(question)
        return left.pop(0)

    monkeypatch.setattr("mindforge_tui.commands.init.is_interactive", lambda: True)
    monkeypatch.setattr("builtins.input", answer)


def test_with_five_assistants_forty_repos_and_history_it_is_one_screen(world, busy_machine, monkeypatch):
    answering(monkeypatch, "y", "y", "y", "y", "y")
    result = world.run("init")
    print(result.out, result.err)
    lines = (result.out + result.err).splitlines()
    assert result.code == 0
    assert len(lines) <= 40
    assert "40 repos" in lines[0]
    assert "Unpushed: 1 commit in shop" in lines
    assert 'You left off: "Add a cart page.' in result.out
    assert "let me review the diff" in lines[-2]
    assert lines[-1].startswith("Next: run mindforge suggestions")
    assert world.messages("R10") == []


def test_the_diff_comes_on_request_and_a_no_writes_nothing(world, monkeypatch):
    settings = world.write(".claude/settings.json", "{}")
    answering(monkeypatch, "n", "n", "n", "n")
    assert "SessionStart" not in world.run("init").out
    answering(monkeypatch, "d", "n", "n", "n", "n")
    declined = world.run("init").out
    assert "SessionStart" in declined
    assert "mindforge hooks --install" in declined.splitlines()[-1]
    assert settings.read_text() == "{}"
    assert "SessionStart" in world.run("init", "--yes", "--diff").out
    assert "SessionStart" in settings.read_text()

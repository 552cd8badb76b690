"""The commands of the README and of the walk-through are run from the page, and print what it shows."""

import re
import shlex
from pathlib import Path

from chat import Chat
from transcripts import ClaudeTranscript

from mindforge_tui.demo.home import _Demo
from mindforge_tui.demo.past import write_transcripts

ROOT = Path(__file__).parent.parent
_DATE = r"(?:yesterday, |\w+ days ago, |today, )?(?:\w{3} )?\d{4}-\d\d-\d\d(?: \d\d:\d\d)?"


def examples(page):
    """Each command of the `console` blocks, with the output under it."""
    for block in re.findall(r"^```console\n(.*?)^```", page, re.MULTILINE | re.DOTALL):
        for example in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
            command, _, shown = example.partition("\n")
            yield shlex.split(command), shown


def assert_prints(result, shown):
    """A line `...` stands for any lines, and a date for any date."""
    assert result.code == 0, result.err
    pieces = re.sub(_DATE, "DATE", shown).split("...\n")
    pattern = r"(?:.*\n)*".join(map(re.escape, pieces))
    assert re.fullmatch(pattern, re.sub(_DATE, "DATE", result.out)), f"{shown}\nis not\n\n{result.out}"


def test_the_readme_shows_a_real_suggestion(world):
    ((words, shown),) = examples((ROOT / "README.md").read_text(encoding="utf-8"))
    assert_prints(world.run(*words[1:]), shown)


def test_the_walk_through(world):
    page = (ROOT / "docs/walk-through.md").read_text(encoding="utf-8")
    _Demo(world.config()).repositories()
    write_transcripts(world.config(), world.root)
    folder = world.home
    ran = []
    for words, shown in examples(page):
        if words[0] == "cd":
            folder = Path(words[1]).expanduser()
            continue
        if words[1] == "context":
            an_assistant_tries_npm(Chat(world, folder), page)
        assert_prints(world.run(*words[1:], cwd=folder), shown)
        ran.append(words[1])
    assert ran == ["init", "history", "suggestions", "suggestions", "rules", "context", "brief"]
    assert "The buttons need a darker blue" in Chat(world, folder, "tomorrow").start()


def an_assistant_tries_npm(chat, page):
    assert "Use pnpm, not npm." in chat.start()
    answer = chat.runs("npm install")["hookSpecificOutput"]
    assert answer["permissionDecision"] == "deny"
    assert f"```text\n{answer['permissionDecisionReason']}\n```" in page


def test_a_newcomer_with_one_past_session_is_not_left_guessing(world):
    shop = world.repo("shop")
    ClaudeTranscript(world, shop).say("add a cart to the shop's front page").edit("cart.py").reply("It is there.")
    world.run("history", "import")
    assert "review my habits" in world.run("suggestions", cwd=shop).out
    brief = world.run("brief", "shop").out
    assert "add a cart" in brief
    assert "none in the log" not in brief

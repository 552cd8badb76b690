"""The preview, the room, the inbox, the first run and the mouse."""

import os
import shutil
import subprocess

import pytest
from conversations import Conversation
from driving import dashboard
from transcripts import ClaudeTranscript, imported
from world import DAY

pytestmark = pytest.mark.anyio

WIDE = (140, 36)
HABIT = "Use pnpm, not npm."
TASKS = ("Fix the redirect loop.", "Add a CSV export.", "Rename the billing module.")


@pytest.fixture
def repo(world, no_history_job):
    return world.repo("shop", files={"TODO.md": "- [ ] paint the shed\n"})


@pytest.fixture
def sessions(world, repo):
    """Not imported yet."""
    transcripts = [ClaudeTranscript(world, repo, ago=day * DAY) for day in (1, 2, 3)]
    for transcript, task in zip(transcripts, TASKS, strict=True):
        transcript.say(f"{task} {HABIT}").edit("cart.py").run("npm test", "1 failed", code=1).reply("It is half done.")
    return transcripts


@pytest.fixture
def history(world, sessions):
    imported(world)
    world.run("suggestions")
    return sessions


def rule_files(world):
    return [file.read_text() for file in (world.home / ".config/mindforge/rules").glob("*.md")]


async def test_the_preview_follows_the_cursor_and_runs_no_status_script(world, repo, history):
    script = world.write(repo / "scripts/status.sh", f"#!/bin/sh\ntouch {world.home}/ran\n")
    script.chmod(0o755)
    world.queue("shop\tsell things")
    async with dashboard(world, WIDE) as ui:
        await ui.sees("Where you left off", "It is half done.", "paint the shed", "Branch")
        await ui.press("4", "j")
        await ui.sees("shop · Add a CSV export", "Edited", "cart.py", "Failing")
    assert not (world.home / "ran").exists()


async def test_below_110_columns_enter_opens_it(world, history):
    async with dashboard(world, (80, 24)) as ui:
        await ui.press("4")
        await ui.sees("Fix the redirect loop")
        assert "It is half done." not in ui.text
        await ui.press("enter")
        await ui.sees("It is half done.")


async def test_live_sessions_stay_in_view_among_many_idle_repos(world, repo):
    world.run("history", "import")
    for number in range(12):
        world.repo(f"idle{number}", remote=False)
    titles = [f"paint the {colour} fence today" for colour in ("red", "green", "blue", "white", "black", "pink")]
    for number, title in enumerate(titles):
        Conversation(world, repo, f"s{number}").say(title)
    async with dashboard(world, (80, 24)) as ui:
        await ui.sees(*titles, "12 idle projects")


async def test_a_long_name_with_folders_keeps_its_end(world):
    for region in ("northern", "southern"):
        ClaudeTranscript(world, world.repo(f"{region}-customers/shop"), ago=DAY).say("Add a CSV export.")
    imported(world)
    async with dashboard(world, (60, 24)) as ui:
        await ui.sees("north…/shop", "south…/shop")


@pytest.mark.parametrize(
    ("keys", "written"),
    [("y", "deny_commands"), ("v", "watch"), (["n", "!", "enter"], f"{HABIT}!")],
)
async def test_one_key_accepts_watches_or_rewords(world, history, keys, written):
    async with dashboard(world, WIDE) as ui:
        await ui.press("t")
        await ui.sees("Inbox 1", "would have stopped 3 calls", "Evidence")
        await ui.press(*keys)
        await ui.sees("Nothing to suggest")
    (rule,) = rule_files(world)
    assert written in rule


async def test_the_first_run_offers_the_import_and_lands_on_the_persons_sessions(world, sessions):
    async with dashboard(world, WIDE) as ui:
        await ui.sees("First run", "3 past sessions", "1 Queue", "repeats are counted once history is on")
        await ui.press("I")
        await ui.sees("Fix the redirect loop", "Inbox 1")
        assert "Import them" not in ui.text
        assert "NOT INSTALLED" not in ui.text


async def test_no_thanks_is_remembered_and_reads_nothing(world, sessions):
    async with dashboard(world, WIDE) as ui:
        await ui.click("No thanks")
        await ui.until(lambda: "Import them" not in ui.text)
        assert "redirect" not in ui.text
    assert "history = false" in (world.home / ".config/mindforge/config.toml").read_text()


async def test_a_damaged_history_is_not_shown_as_an_empty_one(world, history):
    for file in world.home.rglob("mindforge-history.db*"):
        file.write_text("no database" * 500)
    async with dashboard(world, (100, 24)) as ui:
        await ui.sees("a damaged history")


async def test_each_number_of_the_week_opens_its_evidence(world, repo, history):
    world.rule("history", 'deny_commands: ["git push -f"]')
    Conversation(world, repo).run("git push -f")
    async with dashboard(world, WIDE) as ui:
        await ui.click("1 call stopped")
        await ui.sees("The last seven days", "git push -f")
        await ui.press("escape")
        await ui.click("you repeated yourself")
        await ui.sees("You repeated yourself", HABIT)


async def test_tabs_rows_buttons_and_footer_keys_take_clicks(world, history):
    async with dashboard(world, WIDE) as ui:
        await ui.click("Rename the billing")
        await ui.sees("shop · Rename the billing")
        await ui.click("shop  Rename the billing", times=2)
        await ui.sees("Past session")
        await ui.press("escape")
        await ui.click("Inbox 1")
        await ui.click("[x Reject]")
        await ui.sees("Nothing to suggest")
        await ui.click("? Help")
        await ui.sees("Everywhere")
    assert rule_files(world) == []


async def test_the_wheel_scrolls_a_long_preview(world):
    world.rule("long", "always: true", "\n".join(f"line {number}." for number in range(60)))
    async with dashboard(world, WIDE) as ui:
        await ui.press("t", "t")
        await ui.sees("line 0.", "the wheel shows the rest")
        await ui.wheel_down("line 5.")
        await ui.until(lambda: "line 0." not in ui.text)


async def test_going_to_an_ended_session_copies_what_resumes_it(world, history):
    async with dashboard(world, WIDE) as ui:
        await ui.sees("Fix the redirect loop")
        await ui.press("4", "o")
        await ui.until(lambda: f"claude --resume {history[0].id}" in ui.app.clipboard)


@pytest.fixture
def tmux(world, tmp_path_factory):
    """A server of the test's own."""
    program = shutil.which("tmux") or pytest.skip("tmux is not on PATH")
    socket = tmp_path_factory.mktemp("t") / "s"

    def run(*words):
        command = [program, "-f", os.devnull, "-S", socket, *words]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()

    run("new-session", "-d", "sleep 600")
    os.environ["TMUX"] = f"{socket},0,0"
    yield run
    run("kill-server")


async def test_one_key_goes_to_a_live_sessions_tmux_pane(world, repo, tmux):
    pane, pid = tmux("new-window", "-d", "-P", "-F", "#{pane_id} #{pane_pid}", "exec sleep 600").split()
    world.start("a", repo, pid=pid)
    async with dashboard(world) as ui:
        await ui.sees("1 live")
        assert tmux("display", "-p", "#{pane_id}") != pane
        await ui.press("4", "o")
        await ui.until(lambda: tmux("display", "-p", "#{pane_id}") == pane)


async def test_the_preview_follows_a_todo_out_of_the_project_only_once_it_is_trusted(world, repo):
    (repo / "TODO.md").unlink()
    (repo / "TODO.md").symlink_to(world.write("plans.md", "- [ ] feed the kestrel\n"))
    world.queue("shop\tsell things")
    async with dashboard(world, WIDE) as ui:
        await ui.sees("TODO.md was not read")
    world.run("active", repo)
    async with dashboard(world, WIDE) as ui:
        await ui.sees("Next steps, from TODO.md", "feed the kestrel")

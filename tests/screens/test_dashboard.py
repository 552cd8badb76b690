"""The panes: live, filtered, and acted on."""

import os
import shutil

import pytest
from driving import dashboard
from world import DAY, HOUR

from mindforge_tui import watch
from mindforge_tui.widgets.board import share_rows
from mindforge_tui.widgets.pane import Needs

pytestmark = pytest.mark.anyio


async def test_empty_panes_name_their_keys(world):
    async with dashboard(world) as ui:
        await ui.sees("Press a", "would show here", "Press i", "Start an assistant")


async def test_files_commits_and_pushes_show_with_no_key_pressed(world):
    repo = world.repo("one")
    async with dashboard(world) as ui:
        await ui.sees("last commit", "clean")
        world.commit(repo)
        await ui.sees("one has 1 unpushed")
        world.git(repo, "push", "-q")
        await ui.sees("Nothing rotting")
        world.queue("one\ta task from outside")
        world.run_process("wip", "a note from outside")
        world.repo("newcomer")
        await ui.sees("a task from outside", "a note from outside", "newcomer")


async def test_an_edit_in_the_working_tree_shows_at_the_next_sweep(world, monkeypatch):
    monkeypatch.setattr(watch, "SWEEP_S", 0.2)
    repo = world.repo("one")
    async with dashboard(world) as ui:
        world.write(repo / "README.md", "edited")
        await ui.sees("1 file changed")


async def test_a_killed_session_and_emptied_settings_are_noticed(world):
    client = world.assistant_process()
    hooks = {
        e: [{"hooks": [{"type": "command", "command": "mindforge hook claude"}]}]
        for e in ("SessionStart", "SessionEnd")
    }
    world.write(".claude/settings.json", {"hooks": hooks})
    world.write(".config/mindforge/config.toml", "offline = true\n")
    world.start("a", pid=client.pid)
    world.wait(HOUR)
    async with dashboard(world) as ui:
        await ui.sees("hooks ok · 1 live")
        client.kill()
        world.write(".claude/settings.json", {})
        await ui.sees("hooks off · 0 live", "NOT INSTALLED")


async def test_hung_repos_hold_up_neither_the_others_nor_the_keys(world):
    for name in ("hung1", "hung2", "hung3", "hung4", "hung5"):
        world.repo(name, remote=False)
    world.commit(world.repo("well"))
    world.program("git", f'case "$2" in *hung?) exec sleep 20;; esac; exec {shutil.which("git")} "$@"')
    async with dashboard(world, settle=False) as ui:
        await ui.sees("well has 1 unpushed", "looking at 5")
        await ui.press("d")
        await ui.type("still here")
        await ui.press("enter")
        await ui.sees("Logged.")


async def test_the_cursor_and_typed_text_survive_a_refresh(world):
    for name in "abc":
        world.repo(name)
    world.queue("b\tsecond\t2", "c\tthird\t1")
    async with dashboard(world) as ui:
        await ui.press("j", "i")
        await ui.type("half typed")
        world.queue("a\tfirst\t5", "b\tsecond\t2", "c\tthird\t1")
        await ui.sees("first")
        await ui.press("enter")
        await ui.sees("► c", "In flight · 1")
        assert world.read("wip.md").endswith("\thalf typed\n")


async def test_a_pane_that_is_not_in_use_keeps_its_top_row_in_view(world):
    names = [f"p{number:02}" for number in range(20)]
    for name in ["last", *names]:
        world.repo(name)
    world.queue("last\tcan wait\t1")
    async with dashboard(world, size=(60, 24)) as ui:
        await ui.press("2")
        world.queue("p00\tmost urgent\t5", *(f"{name}\tsoon\t3" for name in names[1:]), "last\tcan wait\t1")
        await ui.sees("soon")
        assert "most urgent" in ui.text


async def test_the_filter_counts_and_clears(world):
    for name in ("alpha", "beta"):
        world.repo(name)
    async with dashboard(world) as ui:
        await ui.press("slash")
        await ui.type("wqd")  # letters that are keys elsewhere
        await ui.sees("0 of 2", "nothing matches wqd")
        await ui.press("ctrl+u", "b", "e", "enter")
        await ui.sees("1 of 2", "► beta")
        await ui.press("escape")
        await ui.sees("alpha")


async def test_a_row_is_added_and_edited(world):
    world.repo("one")
    async with dashboard(world) as ui:
        await ui.press("a")
        await ui.type("#3 first")
        await ui.press("tab", "9", "enter")
        await ui.sees("from 1 to 5")
        await ui.press("backspace", "4", "enter")
        await ui.sees("► one  #3 first")
        await ui.press("n")
        await ui.type("second")
        await ui.press("enter")
        await ui.sees("► one  second")
    assert world.read("queue.md").splitlines()[1:] == ["one\tsecond\t4\tno\t-"]


async def test_a_finding_opens_with_evidence_and_is_snoozed_and_woken(world):
    world.commit(world.repo("one"), "The lost commit")
    async with dashboard(world) as ui:
        await ui.press("2", "enter")
        await ui.sees("The lost commit", "since today", "Push it.")
        await ui.press("s")
        await ui.sees("Why can it wait?")
        await ui.type("on a train")
        await ui.press("enter")
        await ui.sees("1 snoozed")
        await ui.press("enter")
        await ui.sees("on a train")
        await ui.press("1")
        await ui.sees("one has 1 unpushed", "2 Rot · 1")


async def test_enter_on_a_finding_mends_it(world):
    repo = world.repo("diary", remote=False)
    world.commit(repo)
    world.commit(repo)
    async with dashboard(world) as ui:
        await ui.press("2", "enter")
        await ui.sees("Keep local")
        await ui.press("enter")
        await ui.sees("Nothing rotting")
    assert world.read("queue.md") == "@local diary\n"


async def test_a_note_is_cleared_and_a_session_dismissed_after_asking(world):
    world.start("a", world.repo("one"))
    world.wait(HOUR)
    world.end("a")
    world.run("wip", "old news")
    async with dashboard(world) as ui:
        await ui.press("3", "x")
        await ui.sees("Clear this note?")
        await ui.press("enter")
        await ui.sees("Nothing in flight")
        await ui.press("4", "x")
        await ui.sees("Dismiss this session?")
        await ui.press("enter")
        await ui.sees("(dismissed)")


async def test_awkward_text_stays_text_in_every_pane_and_detail(world):
    text = "[/] [red]x :smile:"
    repo = world.repo("[b]one")
    world.queue(f"[b]one\t{text}")
    world.start("a", repo)
    world.commit(repo, text + "\x1b[31m")
    world.run("wrap", text, text, session="a")
    world.run("wip", text, session="a")
    async with dashboard(world) as ui:
        for pane in "1234":
            await ui.press(pane, "enter")
            await ui.until(lambda: "esc Back" in ui.text and text in ui.app.screen.query_one("#lines").text)
            assert "\x1b" not in ui.text
            assert "[b]one" in ui.text
            await ui.press("escape")


async def test_the_dashboard_asks_github(world, github):
    world.on_github(world.repo("one"), "org/one")
    world.queue("one\tx\t1\tno\t#7")
    github.reply("org/one", 7, {"state": "closed"})
    async with dashboard(world) as ui:
        await ui.sees("1 thing to tidy")
        await ui.press("2", "enter")
        await ui.sees("#7 is CLOSED")
    assert len(github.requests) == 1


async def test_help_the_palette_and_a_remembered_theme(world):
    world.repo("one", ago=DAY)
    async with dashboard(world, size=(100, 50)) as ui:
        await ui.press("question_mark")
        await ui.sees("In Queue", "Next task", "Record the wrap")
        await ui.press("escape", "ctrl+p")
        await ui.type("drift")
        await ui.until(lambda: "Log a drift note" in ui.text and "Add a queue row" not in ui.text)
        await ui.press("enter")
        await ui.sees("you had agreed")
        ui.app.theme = "nord"
        await ui.until((world.state / "mindforge-dashboard.toml").exists)
    async with dashboard(world) as ui:
        assert ui.app.theme == "nord"


async def test_a_missing_editor_is_said(world):
    os.environ["EDITOR"] = "no-such-editor --wait"
    async with dashboard(world) as ui:
        await ui.press("e")
        await ui.sees("no-such-editor was not found")


async def test_a_tiny_terminal_and_back(world):
    world.repo("one")
    async with dashboard(world) as ui:
        await ui.pilot.resize_terminal(20, 5)
        await ui.press("w", "escape")
        await ui.pilot.resize_terminal(40, 24)
        await ui.sees("1 Queue", "2 Rot", "3 In flight", "4 Sessions", "► one", "? Help")


def test_rows_go_to_live_sessions_first_and_then_to_the_focused_pane():
    others = [Needs(0, 30, 30), Needs(0, 5, 5), Needs(0, 1, 1)]
    assert share_rows([*others, Needs(0, 3, 200)], 14, focused=0, main=3) == [7, 3, 1, 3]
    assert share_rows([*others, Needs(9, 12, 200)], 14, focused=0, main=3) == [2, 2, 1, 9]


async def test_tidy_findings_are_folded_until_enter_opens_them(world):
    world.queue("gone\tx", "lost\tx")
    async with dashboard(world) as ui:
        await ui.sees("2 things to tidy")
        assert "queue names gone" not in ui.text
        await ui.press("2", "G", "enter")
        await ui.sees("queue names gone")
        await ui.press("enter")
        await ui.until(lambda: "queue names gone" not in ui.text)

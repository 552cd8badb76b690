"""The wrap and drift dialogs, by keyboard, through to the files."""

import pytest
from driving import dashboard
from textual import events
from transcripts import ClaudeTranscript
from world import HOUR, MINUTE

pytestmark = pytest.mark.anyio


@pytest.fixture
def worked(world):
    world.set_time("2026-03-04 09:00")
    repo = world.repo("one")
    world.queue("one\t#1 retries\t3\tno\t-")
    world.start("a", repo)
    for subject in ("Add retries", "Back off"):
        world.wait(10 * MINUTE)
        world.commit(repo, subject)
    world.git(repo, "push", "-q")
    world.run("wip", "nearly there", session="a")
    return repo


@pytest.mark.parametrize("size", [(40, 24), (120, 36)])
async def test_a_clean_wrap_with_bullets_from_commits_and_an_edited_row(world, worked, size):
    async with dashboard(world, size) as ui:
        await ui.press("w")
        await ui.type("retries work")
        await ui.sees("from 2 commits", "one: still true?")
        await ui.press("ctrl+g", "tab", "tab", "ctrl+u")
        await ui.type("a dry run")
        await ui.press("ctrl+s")
        await ui.sees("Wrapped: clean")
    assert world.rows() == [["2026-03-04", "09:00", "09:20", "retries work", "Add retries|Back off", "wrapped"]]
    assert world.read("queue.md") == "one\ta dry run\t3\tno\t-\n"
    assert world.run("wip").out == "nothing in flight\n"


async def test_an_unanswered_row_is_not_clean_and_a_correction_mends_it(world, worked):
    async with dashboard(world) as ui:
        await ui.press("w")
        await ui.type("retries")
        await ui.press("ctrl+t", "ctrl+s")
        await ui.sees("Wrapped: NOT clean", "its row still says")
        await ui.press("escape")
        await ui.sees("wrapped one")
        await ui.press("w")
        await ui.sees("one: still true?", "nearly there")
        await ui.type(" work")
        await ui.press("tab", "tab", "enter", "ctrl+s")
        await ui.sees("Wrapped: clean")
    assert [row[3:] for row in world.rows()] == [["retries work", "", "wrapped"]]


async def test_a_failed_write_and_escape_both_keep_the_text(world, worked):
    async with dashboard(world) as ui:
        await ui.press("w", "ctrl+s")
        await ui.sees("a wrap needs a focus")
        await ui.type("hard-won words")
        (world.state / "sessions.log").mkdir()
        await ui.press("ctrl+s")
        await ui.sees("closeout NOT recorded", "hard-won words")
        (world.state / "sessions.log").rmdir()
        await ui.press("escape", "w")
        await ui.sees("hard-won words")
        await ui.press("ctrl+s")
        await ui.sees("Wrapped")
    assert world.rows()[0][3] == "hard-won words"


async def test_an_earlier_session_is_picked_and_wrapped(world, worked):
    world.end("a")
    world.wait(HOUR)
    world.start("b", worked)
    async with dashboard(world) as ui:
        await ui.press("w")
        await ui.type("the earlier one")
        await ui.press("ctrl+n")
        await ui.sees("09:00–09:20 · one · not wrapped", "from 2 commits")
        await ui.press("ctrl+g", "ctrl+s")
        await ui.sees("wrapped earlier session")
    assert world.rows() == [["2026-03-04", "09:00", "09:20", "the earlier one", "Add retries|Back off", "wrapped"]]
    assert world.read("marks/b") == "2026-03-04\t10:20\n"


async def test_drift_reaches_the_file_and_keeps_its_text_on_failure(world):
    world.set_time("2026-03-04 09:00")
    async with dashboard(world, (40, 24)) as ui:
        (world.state / "drift.log").mkdir()
        await ui.press("d")
        await ui.type("[/] used --force")
        await ui.press("enter")
        await ui.sees("cannot read", "[/] used --force")
        (world.state / "drift.log").rmdir()
        await ui.press("enter")
        await ui.sees("Logged. 1 drift note so far.")
    assert world.read("drift.log") == "2026-03-04 09:00\t[/] used --force\n"


async def test_a_pasted_paragraph_is_kept_whole(world):
    async with dashboard(world) as ui:
        await ui.press("i")
        ui.app.post_message(events.Paste("first line\nsecond line"))
        await ui.sees("first line second line")
        await ui.press("enter")
        await ui.sees("In flight · 1")
    assert world.read("wip.md").endswith("\tfirst line second line\n")


async def test_a_burst_of_keys_keeps_its_order(world):
    async with dashboard(world) as ui:
        await ui.press("d")
        for key in ["t", "e", "h", "backspace", "backspace", "h", "e", "left", "X", "enter"]:
            ui.app.post_message(events.Key(key, key if len(key) == 1 else None))
        await ui.sees("Logged.")
    assert world.read("drift.log").endswith("\tthXe\n")


async def test_the_wrap_dialog_opens_filled_in_from_the_history(world, worked):
    chat = ClaudeTranscript(world, worked, 15 * MINUTE, "a").say("retry the failed rows")
    chat.edit("importer.py").run("pytest", "KeyError: 'row'", code=1)
    world.run("history", "import")
    async with dashboard(world, (120, 36)) as ui:
        await ui.sees("one  retry the failed rows")
        await ui.press("w")
        await ui.sees("from 2 commits")
        await ui.press("ctrl+s")
        await ui.sees("Wrapped")
    ((_, _, _, focus, bullets, *_),) = world.rows()
    assert focus == "retry the failed rows"
    assert bullets == "Add retries|Back off|edited importer.py|still failing: `pytest` (KeyError: 'row')"


async def test_the_wrap_adds_a_row_for_the_next_task(world):
    world.start("a", world.repo("one"))
    async with dashboard(world) as ui:
        await ui.press("w")
        await ui.type("retries")
        await ui.press("tab", "tab")
        await ui.type("a dry run")
        await ui.press("ctrl+s")
        await ui.sees("Wrapped: clean")
    assert world.read("queue.md").endswith("\none\ta dry run\t3\tno\t-\n")

"""From a correction to a rule, and between the tiers."""

import sqlite3
from contextlib import closing

import pytest
from chat import Chat, rules_in
from driving import dashboard
from world import DAY

from mindforge_tui.storage.schema import MIGRATIONS


@pytest.fixture
def chat(world):
    chat = Chat(world, world.repo("one"))
    chat.start()
    return chat


def report(world):
    return world.run("drift", "--report", "--json").json


def test_corrections_are_kept_and_other_prompts_are_not(world, chat):
    ordinary = [
        *("no errors this time", "should we leave it?", "/review I told you", "no, don't worry", "No, that's fine"),
        *(
            "no, keep going",
            "this is fucking great",
            'add the message "I told you so"',
            "> you forgot the docs\nreply?",
        ),
        *("no, use whatever you like", "the docs say no, use pnpm", "<task-notification>you forgot"),
        *("If the file is missing, stop with an error", "Make sure you keep using the helper", "Nope, never tried it"),
        *("How many times do we call it?", "check whether you missed any", "Thanks! Once again, great work."),
        *("Sorry, I told you the wrong port", "The API is not following our schema", "No, use the second option"),
        *("We discussed this at standup", "a toast that says 'You forgot your password?'", "no use for that here"),
    ]
    corrections = ["no, use pnpm here", "Nope - don't touch CI", "I said use tabs", "you were not supposed to push"]
    corrections += ["don't use npm, use pnpm", "no use pnpm", "you're using npm again", "stop adding comments"]
    assert not any(chat.say(prompt) for prompt in (*ordinary, *corrections))
    assert [lapse["text"] for lapse in report(world)["lapses"]] == corrections


def test_a_correction_loses_its_secret_and_a_long_prompt_its_preamble(world, chat):
    chat.say("Some context here. " * 30 + f"I told you to use ghp_{'a1' * 18}")
    assert world.read("drift.log").endswith("heard (s): I told you to use [REDACTED-GITHUB]\n")
    assert not any(b"ghp_" in path.read_bytes() for path in world.state.rglob("*") if path.is_file())


def test_the_covering_rule_goes_again_and_the_receipts_say_why_it_slipped(world, chat):
    world.rule("db", "triggers: [migrat]")
    world.rule("packages", "triggers: [dependenc]", "TEXT-packages. Use pnpm, never npm.")
    world.write(world.state / "always.txt", "Run the tests before each commit.\n")
    assert rules_in(chat.say("add a migration")) == ["db"]
    assert rules_in(chat.say("I told you not to edit that migration")) == ["db"]
    assert rules_in(chat.say("no, use pnpm here")) == ["packages"]
    assert "Run the tests" in chat.say("you forgot to run the tests")
    assert chat.say("you forgot the commit message's full stop and sign-off") == ""
    assert {rule["name"]: rule["advice"] for rule in report(world)["rules"]} == {
        "db": "was in context and broken: give it a guard",
        "packages": "never arrived: give it a better trigger",
        "Run the tests before each commit.": "was in context and broken: give it a guard",
    }


def test_an_everyday_trigger_alone_does_not_cover_a_correction(world, chat):
    world.rule("subjects", "triggers: [commit]", "Commit subjects are imperative.")
    world.rule("db", "triggers: [migrat]", "Never edit a migration that has shipped. Add a new one.")
    for prompt in ("I told you never to commit secrets", "no, don't add a new file"):
        assert "already agreed" not in chat.say(prompt)
    assert report(world)["rules"] == []


def test_a_standing_order_that_gets_a_guard_stays_one_fact(world, chat):
    world.write(world.state / "always.txt", "Never push to main.\n")
    chat.say("I told you not to push to main")
    id = report(world)["candidates"][0]["id"]
    assert (
        world.run("rules", "promote", id, "--deny-command", "git push main", env={"MINDFORGE_ALWAYS_MAX": "1"}).code
        == 0
    )
    (rule,) = world.run("rules", "--json").json["rules"]
    assert (rule["text"], rule["always"], world.read("always.txt")) == ("Never push to main.", True, "")


def test_heard_and_the_prompt_hook_together_keep_it_once(world, chat):
    chat.say("I told you so")
    assert "heard a correction" in world.pipe({**chat.fixed, "prompt": "I told you so"}, "heard").out
    assert len(report(world)["lapses"]) == 1


def test_repeats_are_grouped_first_and_counted_by_project_and_week(world, chat):
    world.rule("db", "triggers: [migrat]")
    for prompt in ("no, use pnpm here", "I told you to use pnpm", "you forgot the changelog"):
        chat.say(prompt)
        world.wait(7 * DAY)
    world.run("drift", "--rule", "db", "edited an old one")
    world.pipe({"last_assistant_message": "# Summary"}, "tone")
    found = report(world)
    assert [(each["count"], each["rule"]) for each in found["candidates"]] == [(2, None), (1, "db"), (1, None)]
    assert [week["correction"] + week["note"] + week["tone"] for week in found["weeks"][-4:]] == [1, 1, 1, 2]
    assert [(each["project"], each["correction"]) for each in found["projects"]] == [
        (str(chat.fixed["cwd"]), 3),
        (None, 0),
    ]
    assert world.run("drift", "--report", "--plain").out.isascii()
    assert world.run("drift", "--rule", "nope", "x").code == 2

    world.run("drift", "--dismiss", found["candidates"][0]["id"])
    for path in world.state.glob("mindforge.db*"):
        path.unlink()
    assert [each["text"] for each in report(world)["candidates"]] == ["edited an old one", "you forgot the changelog"]


def test_wrap_lists_the_sessions_own_corrections_and_stays_clean(world, chat):
    chat.say("no, use pnpm here")
    Chat(world, world.home, "other").say("you forgot the docs")
    said = world.run("wrap", "x", session="s").out
    assert "correction: no, use pnpm here" in said
    assert "docs" not in said
    assert said.endswith("wrap clean\n")


def test_lapses_before_and_after_a_promotion(world, chat):
    chat.say("no, use pnpm here")
    chat.say("I told you to use pnpm")
    world.wait(DAY)
    id = report(world)["candidates"][0]["id"]
    assert world.run("rules", "promote", id, "packages", "--deny-command", "npm").code == 0
    assert report(world)["candidates"] == []
    world.wait(DAY)
    chat.runs("npm install")
    assert [(rule["name"], rule["before"], rule["after"]) for rule in report(world)["rules"]] == [("packages", 2, 1)]


@pytest.fixture
def full(world):
    world.write(world.state / "always.txt", "# mine\n" + "".join(f"Order about topic{n}.\n" for n in range(9)))
    world.rule("plain", "always: true")
    world.rule("db", "# a comment\ntriggers: [migrat]")

    def files():
        paths = (world.state / "always.txt", *(world.home / ".config/mindforge/rules").iterdir())
        return {path.name: path.read_text() for path in paths}

    return files


def test_a_full_l0_takes_both_moves_or_neither_and_they_can_be_undone(world, full):
    before = full()
    refused = world.run("rules", "promote", "db")
    assert refused.code == 1
    assert "Order about topic3." in refused.err
    assert full() == before
    assert world.run("rules", "promote", "db", "--demote", "topic3").code == 0
    after = full()
    assert "topic3" not in after["always.txt"]
    assert "Order about topic3." in after["order-topic3.md"]
    assert "always: true" in after["db.md"]
    assert "# a comment" in after["db.md"]
    assert "Order about topic3." in Chat(world, world.home).say("now for topic3")
    assert world.run("rules", "undo").code == 0
    assert full() == before
    assert world.run("rules", "undo").code == 0
    assert full() == after


@pytest.mark.posix
def test_a_move_that_fails_half_way_is_taken_back(world, full):
    before = full()
    (world.home / ".config/mindforge/rules/db.md").chmod(0o444)
    result = world.run("rules", "promote", "db", "--demote", "4")
    assert result.code == 1
    assert "nothing was moved" in result.err
    assert full() == before


def test_undo_keeps_later_edits(world, full):
    world.run("rules", "demote", "topic3", "--trigger", "three")
    world.write(world.state / "always.txt", world.read("always.txt") + "A new one.\n")
    assert world.run("rules", "undo").code == 0
    assert "topic3" in world.read("always.txt")
    assert "A new one." in world.read("always.txt")
    world.run("rules", "demote", "plain", "--trigger", "prose")
    edited = world.rule("plain", "triggers: [prose]", "Edited by hand.")
    assert "has been edited since" in world.run("rules", "undo").err
    assert "by hand" in edited.read_text()


def test_a_journal_of_the_first_schema_keeps_its_rows(world):
    world.state.mkdir(parents=True)
    with closing(sqlite3.connect(world.state / "mindforge.db", isolation_level=None)) as db:
        for sql in (*MIGRATIONS[0], "PRAGMA user_version = 1", "INSERT INTO hook_runs VALUES ('codex', 1700000000)"):
            db.execute(sql)
    Chat(world, world.repo("one")).say("no, use pnpm here")
    assert world.run("status", "--json").json["assistants"]["codex"]["last_ran"].startswith("2023-11-14")
    assert report(world)["lapses"][0]["project"].endswith("one")


@pytest.mark.anyio
async def test_a_correction_is_promoted_in_the_tab_and_arrives_in_the_next_session(world, chat):
    async with dashboard(world, (100, 40)) as ui:
        await ui.press("t", "t", "2")
        chat.say("you forgot the [/] changelog")
        chat.say("no, use pnpm here")
        await ui.sees("no, use pnpm here", "[/] changelog")
        await ui.press("g", "p")
        await ui.sees('"no, use pnpm here" (')
        await ui.press(*["tab"] * 6)
        await ui.type("npm")
        await ui.press(*["tab"] * 6)
        await ui.type("cd web && npm i")
        await ui.sees("refused  npm")
        await ui.press("ctrl+s")
        await ui.sees("1 before, 0 after")
        await ui.press("x")
        await ui.sees("No corrections wait", "1 dismissed")
    later = Chat(world, chat.fixed["cwd"], "next")
    later.start()
    assert 'rule pnpm: "no, use pnpm here"' in later.say("run pnpm audit")
    assert later.runs("npm i")


@pytest.mark.anyio
async def test_the_dialog_asks_what_moves_down(world, full):
    before = full()
    async with dashboard(world, (60, 30)) as ui:
        await ui.press("t", "t")
        await ui.sees("migrat")
        await ui.press("G", "p", "tab", "enter", "down", "enter")
        await ui.sees("L0 is full")
        await ui.press("ctrl+s")
        await ui.sees("choose what moves down")
        assert full() == before
        await ui.press("tab", "enter", "down", "enter", "ctrl+s")
        await ui.until(lambda: "order-topic0.md" in full() and "always: true" in full()["db.md"])
        await ui.sees("1 Rules", "promoted db")
        await ui.press("u")
        await ui.sees("Undo the last move?")
        await ui.press("enter")
        await ui.until(lambda: full() == before)


@pytest.mark.anyio
async def test_the_drift_dialog_names_the_rule(world):
    world.rule("migrations", "triggers: [migrat]")
    async with dashboard(world) as ui:
        await ui.press("d", "x", "tab", "m", "enter")
        await ui.sees("Logged.")
    assert report(world)["rules"][0]["name"] == "migrations"

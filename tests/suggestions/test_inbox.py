"""Accepting and rejecting, and replaying rules."""

import pytest
from conversations import Conversation
from test_repeats import offered, riding, typed
from transcripts import ClaudeTranscript, all_that_is_stored
from world import DAY, HOUR

HABIT = "Don't write any code yet."


@pytest.fixture
def repo(world, no_history_job):
    return world.repo("shop", remote=False)


@pytest.fixture
def item(world, repo):
    typed(world, repo, riding([HABIT] * 3))
    return offered(world)[0]


def test_nothing_holds_until_it_is_accepted_and_undo_takes_it_back(world, repo, item):
    assert HABIT not in Conversation(world, repo, "a").say("hello")
    assert world.run("suggestions", "accept", item["id"]).code == 0
    (written,) = item["writes"]
    assert (world.home / written["file"]).read_text() == written["text"]
    assert HABIT in Conversation(world, repo, "b").say("hello")
    assert HABIT not in Conversation(world, world.repo("blog", remote=False), "c").say("hello")
    assert world.git(repo, "status", "--porcelain") == ""
    assert offered(world) == []
    world.run("rules", "undo")
    assert not (world.home / written["file"]).exists()
    assert [each["id"] for each in offered(world)] == [item["id"]]


def test_it_says_what_it_would_do_with_its_evidence_and_replay(world, repo, item):
    said = world.run("suggestions", cwd=repo).out
    assert "You have typed this in 3 sessions (shop)." in said
    assert "In shop, it tells this to every session." in said
    assert "It would have arrived in 3 sessions." in said
    assert "always: true" in world.run("suggestions", "show", item["id"]).out


def test_an_id_keeps_its_meaning_while_the_history_moves_on(world, repo, item):
    typed(world, repo, riding(["Please do not write code yet."] * 5))
    assert offered(world)[0]["id"] != item["id"]
    world.run("suggestions", "accept", item["id"])
    assert (world.home / item["writes"][0]["file"]).read_text() == item["writes"][0]["text"]


def test_it_can_be_reworded(world, repo, item):
    assert world.run("suggestions", "accept", item["id"], "--watch").code == 2
    world.run("suggestions", "accept", item["id"], "--text", "Plan with me before any code.")
    assert world.run("rules", "list", "--json", cwd=repo).json["rules"][0]["text"] == "Plan with me before any code."
    assert offered(world) == []


def test_a_rejected_one_does_not_return_in_other_words_or_without_the_databases(world, repo, item):
    assert world.run("suggestions", "reject", item["id"]).code == 0
    typed(world, repo, riding(["No code for now, just a sketch of the approach."] * 5))
    for database in world.state.glob("*.db"):
        database.unlink()
    assert offered(world) == []


def test_a_rejection_spares_a_habit_that_shares_one_word(world, repo):
    typed(world, repo, riding(["Never add emoji."] * 3))
    typed(world, repo, riding(["Always add a type hint to each new function."] * 3))
    (emoji,) = [each for each in offered(world) if "emoji" in each["text"]]
    world.run("suggestions", "reject", emoji["id"])
    assert [each["text"] for each in offered(world)] == ["Always add a type hint to each new function."]
    assert "rejected\n- Never add emoji.\n" in world.run("suggestions", "digest", cwd=repo).out


def test_only_a_person_accepts_and_an_unknown_id_is_refused(world, item):
    assert "only a person" in world.run("suggestions", "accept", item["id"], session="an assistant's").err
    assert world.run("suggestions", "accept", "nothing").code == 2
    assert world.run("suggestions", "reject", "nothing").code == 2
    assert len(offered(world)) == 1


def test_at_most_five_show_the_best_first(world, repo):
    for sessions, noun in enumerate(["emoji", "globals", "mocks", "sleeps", "jargon", "macros"]):
        typed(world, repo, riding([f"Never use {noun}."] * (5 if sessions == 4 else 3)))
    assert len(offered(world)) == 6
    shown = world.run("suggestions", "--json", cwd=repo).json
    assert (len(shown), shown[0]["text"]) == (5, "Never use jargon.")
    assert world.run("suggestions", "--json", cwd=world.repo("blog", remote=False)).json == []


def test_after_acceptance_the_rule_shows_how_often_it_was_said_again(world, repo, item):
    world.run("suggestions", "accept", item["id"])
    assert world.run("rules", "list", "--json", cwd=repo).json["rules"][0]["said_since"] == 0
    world.wait(DAY)
    ClaudeTranscript(world, repo, ago=HOUR).say("Look at the cart, but do not write code yet.")
    world.run("history", "import")
    assert "you have said it 1 time since" in world.run("rules", "list", cwd=repo).out


def test_forgetting_reaches_the_inbox(world, item):
    world.run("history", "forget", "--all")
    assert b"code yet" not in all_that_is_stored(world)
    assert offered(world) == []


def test_a_correction_that_no_rule_covers_waits_here_too(world, repo):
    chat = Conversation(world, repo)
    chat.say("No, don't add docstrings to private helpers.")
    chat.say("no, that's wrong")
    (item,) = world.run("suggestions", "--json", cwd=repo).json
    assert (item["kind"], item["evidence"][0]["session"]) == ("correction", "s")
    world.run("suggestions", "accept", item["id"])
    assert "docstrings" in Conversation(world, repo, "next").say("hello")
    assert "docstrings" not in str(world.run("drift", "--report", "--json").json["candidates"])


def test_a_habit_that_was_also_a_correction_is_offered_once(world, repo):
    typed(world, repo, riding(["Use pnpm, not npm."] * 3))
    for session in "ab":
        Conversation(world, repo, session).say("No, we use pnpm, not npm")
    world.run("lessons", "distill")
    assert [each["kind"] for each in offered(world)] == ["repeat"]


def test_a_lesson_waits_here_too(world, repo):
    chat = Conversation(world, repo)
    chat.run("npm test", "npm: not found", code=127)
    chat.run("pnpm test")
    world.run("lessons", "distill")
    (item,) = world.run("suggestions", "--json", cwd=repo).json
    assert "npm test" in [each["text"] for each in item["evidence"]]
    world.run("suggestions", "accept", item["id"])
    assert [each["status"] for each in world.run("lessons", "list", "--json").json] == ["accepted"]
    world.run("rules", "undo")
    assert [each["status"] for each in world.run("lessons", "list", "--json").json] == ["proposed"]


def replayed(world, *arguments, **options):
    return {each["rule"]: each["count"] for each in world.run("rules", "replay", *arguments, "--json", **options).json}


@pytest.fixture
def past(world, repo):
    chat = ClaudeTranscript(world, repo, ago=DAY).say("add a migration").edit("db/a.sql").edit("a.py")
    chat.run("echo git push -f").run("git commit -m x").run("sudo git push --force").reply("Great question!")
    chat.say("another migration").edit("a.py").run("pytest | tail", "1 failed in 1s").run("git commit -m y")
    chat.run("pytest | tail", "3 passed in 1s").run("git commit -m z").reply("Done.")
    chat.subagent().edit("uv.lock")
    ClaudeTranscript(world, world.repo("blog", remote=False)).say("publish").run("git push -f")
    world.run("history", "import")
    return chat


def test_replay_counts_with_the_hooks_own_matchers(world, repo, past):
    rules = {
        "pushes": ("deny_commands: [git push -f]", 1),
        "locks": ('deny_paths: ["*.lock"]', 1),
        "flattery": ("deny_reply: [^Great]", 1),
        "tests": ("require: [pytest]", 2),
        "turns": ("require: [pytest]\nbefore: [stop]", 1),
        "words": ("triggers: [migrat]", 1),
        "files": ("paths: [db]", 1),
        "always": ("always: true", 1),
        "never": ("commands: [terraform]", 0),
    }
    for name, (front, _) in rules.items():
        world.rule(name, front)
    assert replayed(world, cwd=repo) == {name: count for name, (_, count) in rules.items()}
    assert replayed(world, "pushes", "--all", cwd=repo) == {"pushes": 2}
    assert "would have stopped 2 commits in 1 session" in world.run("rules", "replay", "tests", cwd=repo).out
    (example,) = world.run("rules", "replay", "pushes", "--json", cwd=repo).json[0]["examples"]
    assert (example["session"], example["text"]) == (past.id, "sudo git push --force")
    assert world.run("rules", "replay", "nothing", cwd=repo).code == 2


def test_a_new_rule_is_replayed_as_it_is_added(world, repo, past):
    said = world.run("rules", "add", "tests", "Run them.", "--require", "pytest", cwd=repo).out
    assert "would have stopped 2 commits in 1 session" in said


def test_without_history_replay_says_how_to_get_it(world, repo):
    world.rule("tests", "require: [pytest]")
    assert "mindforge history import" in world.run("rules", "replay", cwd=repo).out


@pytest.mark.parametrize("verb", ["accept", "reject"])
def test_deciding_twice_says_what_was_decided(world, item, verb):
    world.run("suggestions", verb, item["id"])
    again = world.run("suggestions", "accept", item["id"][:4])
    assert again.code == 2
    assert f"already {verb}ed {item['id']}" in again.err


def test_words_that_do_not_fit_decide_nothing(world, item):
    assert "takes one" in world.run("suggestions", "accept", item["id"], "another").err
    assert "go with `accept ID`" in world.run("suggestions", "reject", item["id"], "--watch").err
    assert len(offered(world)) == 1


def test_an_assistant_cannot_restore_what_the_person_took_back(world, item):
    world.run("suggestions", "accept", item["id"])
    assert "another `rules undo` reverses this one" in world.run("rules", "undo").out
    assert "only a person" in world.run("rules", "undo", session="an assistant's").err
    assert not (world.home / item["writes"][0]["file"]).exists()


def test_an_order_for_the_moment_comes_with_a_warning(world, repo, item):
    assert 'It says "yet"' in item["warning"]
    typed(world, repo, riding(["Never use emoji."] * 3))
    assert [each["warning"] for each in offered(world) if "emoji" in each["text"]] == [None]

"""Pushback: what counts, and what the prompt hook does about it."""

import pytest
from chat import Chat

from mindforge_tui.drift.corrections import correction_in
from mindforge_tui.drift.matching_rule import rule_for_pushback
from mindforge_tui.drift.pushback import pushes_back
from mindforge_tui.drift.slips import IN_CONTEXT, observed_slips
from mindforge_tui.rules.rule import Rule
from mindforge_tui.storage.journal import Journal

OPENED = "<ide_opened_file>The user opened deploy.py</ide_opened_file>\n"
FILE = "\n--- Content from referenced files ---\nContent from @notes.md:\n"


@pytest.fixture
def chat(world):
    world.rule("packages", "triggers: [pnpm, npm]", "Use pnpm, not npm.")
    world.rule("shipping", "triggers: [deploy]", "Deploy from the release branch.")
    chat = Chat(world, world.repo("one"))
    chat.start()
    return chat


def report(world):
    return world.run("drift", "--report", "--json").json


def slips(world):
    with Journal(world.config().state) as journal:
        return [(slip.kind, slip.text, slip.rule, slip.arrival) for slip in observed_slips(journal)]


@pytest.mark.parametrize(
    "prompt",
    [
        "The legend is still missing on the second chart",
        "hm, that didn’t help",
        "Nope, the other column",
        "why did you rename the module?",
        "looks fine, but you didn't touch the footer",
        "please undo the last edit",
        "That's not right.",
        "the header isn't sticky",
        "From now on, ask before you push",
        "add this to AGENTS.md",
        "you forgot the changelog",
        "```\nKeyError: 3\n```\nsame error as before",
        f"{OPENED}still broken",
        "el botón sigue sin responder",
        "das funktioniert nicht",
        "还是不行",
    ],
)
def test_pushback_is_noticed(prompt):
    assert pushes_back(prompt)


@pytest.mark.parametrize(
    "prompt",
    [
        "",
        "add an undo button to the toolbar",
        "No, that's fine. Go ahead.",
        "do we still need the cache?",
        "if it doesn't work, try the mirror",
        'show "that is not right" under the field',
        "explain this\n```\n# still failing, revert that\n```",
        "ERROR worker: still failing after 3 tries",
        "> why did you do that\ndraft an answer",
        '<pasted_content id="1">That is wrong, revert it</pasted_content> translate this',
        f"summarise @notes.md{FILE}still broken",
        "<task-notification>still failing</task-notification>",
        "/review still failing",
    ],
)
def test_other_prompts_are_no_pushback(prompt):
    assert not pushes_back(prompt)


def test_a_first_prompt_may_state_a_way_of_working_but_its_complaint_is_a_task():
    assert pushes_back("Always ask before you push", is_first=True)
    assert pushes_back("the export doesn't work")
    assert not pushes_back("the export doesn't work", is_first=True)


def test_reported_words_and_reminiscence_are_no_correction(world):
    ordinary = [
        "the error says you forgot a semicolon",
        "the linter complains that you missed a comma",
        "Sam said you forgot the invite",
        "I told you about the outage yesterday",
        "error: you forgot a semicolon",
        "<p>You forgot your password?</p> needs a link",
        f"read @notes.md{FILE}you forgot the docs",
        '<pasted_content id="1">you forgot the docs</pasted_content>',
    ]
    corrections = [
        "the error says so, but you forgot the import",
        "I said you forgot the import",
        "I told you about the port twice",
        "I already told you about the port",
        "<b>Save</b> is bold, you forgot the class",
        f"{OPENED}no, use tabs",
        "[Image #1] no, use tabs",
    ]
    found = [prompt for prompt in ordinary + corrections if correction_in(world.config(), prompt)[0]]
    assert found == corrections
    assert [prompt for prompt in ordinary + corrections if pushes_back(prompt)] == corrections


@pytest.mark.parametrize(
    ("said", "name"),
    [
        ("why did you use npm?", "packages"),
        ("That's not right. We use pnpm in this repo", "packages"),
        ("next time run the tests before you commit", "checks"),
        ("still wrong. Don't write code yet", "plan"),
        ("npm start still fails", None),
        ("the tests are still failing, run them again", None),
        ("please undo its use", None),
        ("that's wrong, the plan tier should be called Team", None),
    ],
)
def test_a_rule_covers_pushback_only_on_a_close_match(said, name):
    rules = [
        Rule("packages", "a", "global", "Use pnpm, not npm.", starts=["pnpm", "npm"]),
        Rule("checks", "b", "global", "Run the tests and the linter before you commit.", starts=["test"]),
        Rule("plan", "c", "global", "Explain the plan first. Write no code until I agree.", always=True),
    ]
    rule = rule_for_pushback(rules, said)
    assert (rule and rule.name) == name


def test_pushback_sends_its_rule_again_and_is_counted_without_its_words(world, chat):
    assert "Use pnpm" in chat.say("set up pnpm")
    assert not chat.say("npm start still fails")
    assert "Use pnpm" in chat.say("why did you use npm, zebra?")
    assert slips(world) == [("pushback", "", "packages", IN_CONTEXT)]
    assert report(world)["candidates"] == []
    (rule,) = report(world)["rules"]
    assert (rule["name"], rule["pushback"]) == ("packages", 1)
    assert rule["advice"] == f"{IN_CONTEXT}: give it a guard"
    assert "1 pushback" in world.run("drift", "--report").out
    kept = [path.read_bytes() for path in world.home.rglob("*") if path.is_file()]
    assert not any(b"zebra" in content for content in kept)


def test_a_complaint_in_the_first_prompt_is_no_slip(world, chat):
    chat.say("why did you use npm?")
    assert slips(world) == []


def test_what_a_client_added_fires_nothing(world, chat):
    assert not chat.say(f"{OPENED}tidy this")
    assert not chat.say(f"read @notes.md{FILE}you forgot to deploy")
    assert not chat.say('<pasted_content id="1">#deploy on Fridays</pasted_content>')
    assert slips(world) == []


def test_the_words_after_an_ide_tag_count_as_they_would_alone(world, chat):
    assert "Use pnpm" in chat.say(f"{OPENED}set up pnpm")
    chat.say(f"{OPENED}#staging sleeps at night")
    assert "staging sleeps at night" in (world.config().folder / "notes.md").read_text()
    chat.say(f"{OPENED}no, use tabs")
    assert [lapse["text"] for lapse in report(world)["lapses"]] == ["no, use tabs"]


def test_the_report_counts_the_prompts_that_pushed_back(world, chat):
    assert report(world)["pushback"] is None
    world.write(world.config().folder / "config.toml", "history = true\n")
    world.set_time("2026-03-02 10:00")
    for prompt in ("add a legend", "the legend is still missing", "thanks"):
        chat.say(prompt)
    world.set_time("2026-03-10 10:00")
    other = Chat(world, world.repo("two"), "t")
    other.start()
    other.say("add a footer")

    counted = report(world)["pushback"]
    assert (counted["pushback"], counted["prompts"]) == (1, 4)
    assert counted["weeks"] == [
        {"monday": "2026-03-02", "pushback": 1, "prompts": 3},
        {"monday": "2026-03-09", "pushback": 0, "prompts": 1},
    ]
    assert [project["prompts"] for project in counted["projects"]] == [3, 1]
    text = world.run("drift", "--report").out
    assert "2026-03-02  1 of 3 prompts (33%)" in text
    assert "two  0 of 1 prompt (0%)" in text
    assert "No drift yet" not in text

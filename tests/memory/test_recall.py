"""Notes, recall, and memory that arrives by itself."""

import re
import shutil

import pytest
from chat import Chat
from driving import dashboard
from world import FIXTURES, HOUR

from mindforge_tui.assistants.clients.claude import slug


@pytest.fixture
def repo(world):
    repo = world.repo("ferry")
    shutil.copytree(FIXTURES / "brain-project", repo, dirs_exist_ok=True)
    return repo


@pytest.fixture
def chat(world, repo):
    return Chat(world, repo)


def found(world, query, *args, cwd=None):
    return world.run("recall", "--json", *args, "--", query, cwd=cwd or world.root / "ferry").json


def ids(world, query):
    return [hit["id"] for hit in found(world, query)]


def page(world, repo, id, truth, tags="", title="A page"):
    header = f"---\nid: {id}\ntitle: {title}\ncategory: concept\nstatus: active\ntags: [{tags}]\n---\n"
    return world.write(repo / f"brain/pages/{id}.md", f"{header}\n<!-- compiled_truth -->\n{truth}\n\n## Timeline\n")


def test_a_note_by_command_or_by_prompt(world, chat, repo):
    world.set_time("2026-05-04 10:00")
    ordinary = [
        "#123 is fixed",
        "# Heading",
        "#include <x>",
        "#define A 1",
        "#ff0000 is loud",
        "#one\ntwo",
        "#!/bin/sh",
        "#",
    ]
    assert not any("kept this prompt" in chat.say(prompt) for prompt in ordinary)
    reply = world.hook("UserPromptSubmit", **chat.fixed, prompt=f"#заметка: key ghp_{'a1' * 18}")
    assert "decision" not in reply
    assert reply["systemMessage"] == "mindforge: noted"
    assert world.run("note", "use", "--force", "never").code == 0
    assert world.run("note").code == 2
    assert (world.home / ".config/mindforge/notes.md").read_text().splitlines() == [
        "- 2026-05-04 10:00 <~/Programs/ferry> заметка: key [REDACTED-GITHUB]",
        "- 2026-05-04 10:00 use --force never",
    ]


def test_every_kind_is_found_in_its_project_and_elsewhere_only_with_all(world, chat, repo):
    other = world.repo("other")
    world.commit(repo, files={"docs/x.md": "HAZARD: the zebra pump leaks\n"})
    page(world, repo, "stripes", "Zebras cross here.")
    world.write(f".claude/projects/{slug(str(repo))}/memory/z.md", "A zebra memory.")
    world.write(".isonforge/global-memory.md", "# Notes\n- [2026-01-02T03:04:05] (x) zebra from before\n")
    chat.start()
    world.run("note", "zebra note", cwd=repo)
    world.run("drift", "zebra slip", cwd=repo)
    world.wait(HOUR)
    world.run("wrap", "zebra day", session="s", cwd=repo)
    kinds = ["drift", "hazard", "memory", "note", "note", "page", "session"]
    assert sorted(hit["kind"] for hit in found(world, "the zebras")) == kinds
    assert [hit["text"] for hit in found(world, "zebra", cwd=other)] == ["(x) zebra from before"]
    assert len(found(world, "zebra", "--all", cwd=other)) == 7
    assert len(found(world, "zebra", "--limit", 2)) == 2


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("why are the amounts rounded?", "money-in-cents"),
        ("rounding", "money-in-cents"),
        ("aero", "winter-timetable"),
        ("ПАРОМЫ", "winter-timetable"),
        ("ダイヤ", "winter-timetable"),
        ("冬", "winter-timetable"),
        ("Inés", "harbour-master"),
        ("nightly copies", "storage-sqlite"),
        ("cents\" OR (NEAR* title: ^ -- '; DROP", "money-in-cents"),
    ],
)
def test_stems_accents_scripts_and_syntax(world, repo, query, first):
    assert ids(world, query)[0] == first


@pytest.mark.parametrize(
    ("truth", "snippet"),
    [("Use [[cents]].\n## Why\n- no **drift**\n- exact sums", "Use cents. Why: no drift; exact sums"), ("", "")],
)
def test_a_snippet_is_prose(world, repo, truth, snippet):
    page(world, repo, "zebra", truth, title="Zebra")
    assert found(world, "zebra")[0]["snippet"] == snippet


def test_current_truth_outranks_archived_and_reversed(world, repo):
    assert ids(world, "postgres")[-1] == "central-postgres" == ids(world, "central postgres server")[-1]
    page(world, repo, "old", "Okapi okapi okapi.", title="Okapi")
    page(world, repo, "new", "Much else, and an okapi.")
    assert ids(world, "okapi") == ["old", "new"]
    world.run("brain", "append-timeline", "--id", "old", "--kind", "reversal", "--summary", "no", cwd=repo)
    assert ids(world, "okapi") == ["new", "old"]
    assert ids(world, "*") == []


def test_the_index_follows_the_files_and_survives_damage(world, repo):
    path = page(world, repo, "a", "Okapi.")
    assert ids(world, "okapi") == ["a"]
    page(world, repo, "a", "Tapir.")
    assert (ids(world, "okapi"), ids(world, "tapir")) == ([], ["a"])
    (index,) = (world.state / "mindforge-cache").glob("recall*")
    index.write_bytes(b"rubbish" * 999)
    assert ids(world, "tapir") == ["a"]
    path.unlink()
    assert ids(world, "tapir") == []


def test_history_follows_a_renamed_folder_and_not_a_namesake(world, chat, repo):
    chat.start()
    world.run("note", "zebra note", cwd=repo)
    world.run("wip", "half done", session="s", cwd=repo)
    world.run("wrap", "zebra day", "--keep-wip", session="s", cwd=repo)
    assert found(world, "zebra", cwd=world.repo("deep/ferry", ago=HOUR)) == []
    moved = repo.rename(repo.with_name("boat"))
    assert sorted(hit["kind"] for hit in found(world, "zebra", cwd=moved)) == ["note", "session"]
    brief = world.run("brief", "boat", "--json").json
    assert brief["last_session"]["focus"] == "zebra day"
    assert brief["in_flight"][0]["text"] == "half done"


def test_start_and_compaction_list_the_active_pages_in_whole_rows(world, chat, repo):
    for text in (chat.start(), chat.start("compact")):
        assert "money-in-cents: " in text
        assert "central-postgres" not in text
        assert "season-passes" not in text
    for number in range(400):
        page(world, repo, f"p{number}", "x", title="A title of some length END")
    text = Chat(world, repo, "next").start()
    listing = text[text.index("This project's brain") : text.index("</session-briefing>")]
    rows = re.findall(r"^[\w-]+: .*", listing, re.MULTILINE)
    more = int(re.search(r"\[(\d+) more brain", listing)[1])
    assert len(rows) + more == 405
    assert len(listing.encode()) <= 8192
    assert all(row.endswith("END") for row in rows if row.startswith("p"))


def test_a_prompt_gets_its_memory_once_and_an_unrelated_one_nothing(world, chat, repo):
    world.run("note", "the staging database listens on port 5433", cwd=repo)
    world.run("note", "the staging database is on port 1", cwd=world.repo("other"))
    chat.start()
    unrelated = [
        "fix the failing test in the parser",
        "add a new file for each day",
        "go on",
        "what time is it",
        "`billing`",
    ]
    assert not any(map(chat.say, unrelated))
    assert "integer cents" in chat.say("the Billing page")
    assert chat.say("billing again") == ""
    assert re.findall(r"port \d+", chat.say("which port is staging on?")) == ["port 5433"]
    assert "Postgres server" not in chat.say("storage on the mainland postgres server")
    world.pipe("Amounts are mills.", "brain", "update-truth", "--id", "money-in-cents", cwd=repo)
    assert "mills" in chat.say("billing")
    chat.start("compact")
    assert "mills" in chat.say("billing")
    receipt = chat.receipts()["receipts"][-1]
    assert (receipt["kind"], receipt["name"], receipt["trigger"]) == ("memory", "money-in-cents", 'tag "billing"')


@pytest.mark.parametrize(
    ("tag", "fires", "quiet"),
    [("log", "the logging", "the login logic"), ("migration", "migrate it", "emigration"), ("go", "", "go on")],
)
def test_a_tag_is_a_topic(world, chat, repo, tag, fires, quiet):
    page(world, repo, "a", "TRUTH", tags=tag)
    chat.start()
    assert chat.say(quiet) == ""
    assert ("TRUTH" in chat.say(fires)) == bool(fires)


def test_words_that_only_look_like_code_are_notes(world, chat):
    for prompt in (
        "#e2e tests need docker",
        "#region is eu-west-1",
        "#if CI fails rerun it",
        "#define the scope first",
    ):
        assert "kept this prompt" in chat.say(prompt)


def test_a_large_brain_never_sends_a_page_as_it_was(world, chat, repo):
    for number in range(210):
        page(world, repo, f"p{number}", "Old.", tags=f"topic{number}x")
    world.wait(HOUR)
    assert "Old." in chat.say("topic1x")
    page(world, repo, "p2", "New.", tags="topic2x")
    assert "New." in chat.say("topic2x")
    page(world, repo, "fresh", "Fresh.", tags="okapi")
    assert "Fresh." in chat.say("okapi")


def test_the_memory_budget(world, chat, repo):
    for number in range(4):
        page(world, repo, f"p{number}", "Long words. " * 200, tags="okapi")
    chat.start()
    replies = [chat.say("okapi").partition("\n")[2] for _ in range(3)]
    assert [reply.count("on record") for reply in replies] == [2, 2, 0]
    assert max(map(len, replies)) <= 800
    assert "read-page p" in replies[0]
    assert "held back" in [receipt["outcome"] for receipt in chat.receipts()["receipts"]]


@pytest.mark.anyio
async def test_search_follow_a_link_update_and_archive(world, repo):
    page(world, repo, "odd", "| [/] | [b] |\n|-|-|\n| \x1b[31m[/x] | y |\n\n# [/] h\n- [/] [[odd]]", title="[/] okapi")
    async with dashboard(world, (110, 36)) as ui:
        await ui.press("left_square_bracket")
        await ui.sees("Run one central Postgres")
        await ui.press("slash")
        await ui.type("sqli")
        await ui.until(lambda: "► " not in ui.text and "okapi" not in ui.text)
        await ui.press("enter", "enter")
        await ui.sees("Timeline", "Nightly copies", "One writer process", "1  offline-first")
        await ui.press("1")
        await ui.sees("up to 72")
        await ui.press("n")
        await ui.type("Now 96. ")
        await ui.press("ctrl+s")
        await ui.sees("say why it changed")
        await ui.press("tab")
        await ui.type("longer storms")
        await ui.press("ctrl+s")
        await ui.sees("Timeline", "longer storms", "Now 96.")
        await ui.press("escape")
        await ui.sees("One writer process")
        await ui.press("x")
        await ui.type("gone")
        await ui.press("enter")
        await ui.sees("decision · archived")
        await ui.press("escape", "escape", "slash")
        await ui.type("okapi")
        await ui.until(lambda: "[/] okapi" in ui.text and "Postgres" not in ui.text)
        await ui.press("enter", "enter")
        await ui.sees("[/x]", "[/] h")


@pytest.mark.anyio
async def test_a_first_page_starts_a_brain(world):
    repo = world.repo("one")
    async with dashboard(world, (50, 24)) as ui:
        await ui.press("left_square_bracket")
        await ui.sees("past sessions show here")
        await ui.press("a")
        for text in ("Jobs wait in Postgres", "One store.", "queue"):
            await ui.type(text)
            await ui.press("tab")
        await ui.press("ctrl+s")
        await ui.sees("page    Jobs wait in Postgres")
    assert world.run("brain", "read-page", "jobs-wait-in-postgres", "--json", cwd=repo).json["truth"] == "One store."

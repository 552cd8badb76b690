"""Recall by meaning, with a toy model."""

import os
import sys

import pytest
from driving import dashboard
from mcp import Client, StdioServerParameters
from toy_model import TOPICS, use_local_model
from transcripts import ClaudeTranscript, imported
from world import DAY, eventually, recorded

from mindforge_tui.memory.recall.meaning import embedder, shelves
from mindforge_tui.memory.recall.meaning.paragraphs import kept_paragraphs

NOTE = "store prices as integer cents"
PROMPT = "retry failed imports with a backoff"


@pytest.fixture
def shop(world):
    shop = world.repo("shop", remote=False)
    use_local_model(world)
    world.run("note", NOTE, cwd=shop)
    assert world.run("recall", "--index").code == 0
    return shop


@pytest.fixture
def past(world, shop):
    past = ClaudeTranscript(world, shop).say(PROMPT).reply("Done.")
    imported(world)
    world.run("--job", "history")
    return past


def found(world, folder, *words, **options):
    return [hit["text"] for hit in world.run("recall", "--json", *words, cwd=folder, **options).json]


def many_notes(world, number):
    notes = world.home / ".config/mindforge/notes.md"
    world.write(notes, notes.read_text() + "".join(f"- the dark theme, part {each}\n" for each in range(number)))


def vector_files(world):
    return sorted(path.name.partition("-vectors")[0] for path in world.state.glob("mindforge-cache/*-vectors-*"))


def test_a_paraphrase_is_found_and_a_stranger_is_not(world, shop, past):
    assert found(world, shop, "money") == [NOTE]
    assert found(world, shop, "reattempt") == [PROMPT]
    assert found(world, shop, "sourdough") == []
    assert found(world, shop, "money", env={"MINDFORGE_MEANING_MODEL": "off"}) == []


@pytest.mark.anyio
async def test_the_memory_tab_finds_a_paraphrase(world, shop):
    world.run("note", "the dark theme is the default", cwd=shop)
    async with dashboard(world) as ui:
        await ui.press("[", "/", *"money")
        await ui.sees(NOTE)
        assert "dark theme" not in ui.text


@pytest.mark.anyio
async def test_mcp_finds_a_paraphrase(world, shop, past):
    arguments = ["-m", "mindforge_tui", "mcp"]
    server = StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ), cwd=shop)
    async with Client(server) as client:
        answer = await client.call_tool("recall", {"query": "money reattempt"})
    assert NOTE in answer.content[0].text
    assert PROMPT in answer.content[0].text


def test_another_project_needs_all(world, past):
    blog = world.repo("blog", remote=False)
    assert found(world, blog, "money reattempt") == []
    assert found(world, blog, "--all", "money reattempt") == [NOTE, PROMPT]


def test_a_page_is_found_and_shown_by_its_nearest_paragraph(world, shop):
    body = "The dark theme takes all of its colours from one file.\n\nWe retry with a backoff, which ends at a minute."
    world.write(shop / "brain/pages/misc.md", f"---\nid: misc\ntitle: Odds and ends\nstatus: active\n---\n\n{body}\n")
    (hit,) = world.run("recall", "--json", "reattempt", cwd=shop).json
    assert hit["snippet"].startswith("We retry")


def test_a_name_comes_first_even_from_chat(world, shop):
    ClaudeTranscript(world, shop).say("the build stops at ERR_4711 each time")
    imported(world)
    assert found(world, shop, "ERR_4711 in the money bills") == ["the build stops at ERR_4711 each time", NOTE]
    world.run("note", "ERR_4711 is harmless", cwd=shop)
    assert found(world, shop, "ERR_4711 in the money bills")[0] == "ERR_4711 is harmless"
    assert found(world, shop, "money.py") == []


def test_every_word_comes_before_meaning_and_one_stray_word_is_nothing(world, shop):
    world.run("note", "money in the dark theme at night: retry the commit again", cwd=shop)
    assert found(world, shop, "money")[1] == NOTE
    assert found(world, shop, "integer sourdough oven") == []


def test_much_new_text_is_found_by_words_at_once_and_by_meaning_after_the_job(world, shop):
    many_notes(world, 20)
    result = world.run("recall", "--json", "theme", cwd=shop)
    assert len(result.json) == 10
    assert "20 texts can be found only by keywords" in result.err
    eventually(lambda: found(world, shop, "palette"))


def test_stopped_indexing_is_taken_up_again(world, shop, monkeypatch):
    many_notes(world, 100)
    embed = embedder.Embedder.embed
    calls = []

    def stopping(self, text):
        calls.append(text)
        if len(calls) == 80:
            raise KeyboardInterrupt
        return embed(self, text)

    monkeypatch.setattr(embedder.Embedder, "embed", stopping)
    assert world.run("recall", "--index").code == 130
    report = world.run("recall", "--index", "--json").json
    assert report["paragraphs"] == 101
    assert report["new"] == 100 - shelves._TEXTS_AT_ONCE


def test_a_deleted_note_loses_its_vector(world, shop):
    world.write(".config/mindforge/notes.md", "")
    assert world.run("recall", "--index", "--json").json["paragraphs"] == 0


def test_another_model_indexes_anew(world, shop):
    use_local_model(world, "other", (*TOPICS[1:], "prices tariff"))
    assert found(world, shop, "tariff") == [NOTE]
    assert found(world, shop, "money") == []
    world.run("--job", "meaning")
    assert vector_files(world) == ["from-history", "recall"]


def test_forgetting_erases_the_vectors(world, shop, past):
    world.run("history", "forget", "--session", past.id)
    assert vector_files(world) == []
    assert found(world, shop, "money reattempt") == [NOTE]


def test_expiry_erases_the_vectors(world, shop, past):
    world.wait(401 * DAY)
    assert found(world, shop, "reattempt") == []
    for path in world.state.glob("mindforge-cache/*"):
        world.write(path, path.read_bytes())  # or it would go for its age alone
    world.run("--job", "chores")
    assert vector_files(world) == ["recall"]


@pytest.mark.posix
def test_damaged_vectors_are_made_anew(world, shop):
    (vectors,) = world.state.glob("mindforge-cache/recall-vectors-*")
    assert vectors.stat().st_mode & 0o077 == 0
    vectors.write_bytes(b"rubbish" * 1000)
    result = world.run("recall", "cents", cwd=shop)
    assert NOTE in result.out
    assert "was damaged" in result.err
    assert found(world, shop, "money") == [NOTE]


def test_the_model_is_loaded_once_in_a_process(world, shop):
    loads = embedder.load.cache_info().misses
    assert found(world, shop, "money") == found(world, shop, "bills")
    assert embedder.load.cache_info().misses == loads


def test_a_hook_imports_nothing_of_it(world, shop):
    payload = {**recorded("claude", "UserPromptSubmit"), "cwd": str(shop), "prompt": "what about the money"}
    result = world.run_process("hook", "claude", stdin=payload, env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert "recall.automatic" in result.err
    assert "meaning" not in result.err
    assert "numpy" not in result.err
    assert NOTE not in result.out


def test_a_suggestion_points_to_another_wording_and_does_not_count_it(world, shop):
    tasks = (
        "Fix the redirect loop on the login page.",
        "Add a CSV export to the report.",
        "Why is the worker so slow?",
    )
    for day, task in enumerate(tasks, 1):
        ClaudeTranscript(world, shop, ago=day * DAY).say(f"{task} Always keep the commits small.").reply("Done.")
    ClaudeTranscript(world, shop, ago=9 * DAY).say("one tiny checkin at a time").reply("I made a commit of it.")
    imported(world)
    (suggestion,) = world.run("suggestions", "--json", cwd=shop).json
    assert [each["text"] for each in suggestion["said_before"]] == ["one tiny checkin at a time"]
    assert suggestion["sessions"] == 3
    assert "You may have said this before" in world.run("suggestions", cwd=shop).out
    assert "tiny checkin" in world.run("suggestions", "show", suggestion["id"], cwd=shop).out


def test_a_long_text_is_cut_at_sentences_and_loses_no_word():
    text = "# Heading\n\n" + "This is one of very many sentences. " * 60
    paragraphs = kept_paragraphs("Title", text)
    assert max(map(len, paragraphs)) <= 500
    assert " ".join(paragraphs).split() == ["Title", *text.split()]
    assert all(paragraph.endswith(".") for paragraph in paragraphs)

"""Recall in past sessions."""

import pytest
from chat import Chat
from transcripts import ClaudeTranscript, all_that_is_stored, imported
from world import DAY, HOUR

from mindforge_tui.memory.recall import chat, chat_index


@pytest.fixture
def shop(world):
    return world.repo("shop", remote=False)


@pytest.fixture
def past(world, shop):
    past = ClaudeTranscript(world, shop).say("retry failed imports with a backoff").reply("It is capped at a minute.")
    imported(world)
    return past


def found(world, folder, *words, **options):
    return [hit["text"] for hit in world.run("recall", "--json", *words, cwd=folder, **options).json]


def indexes(world):
    return list(world.state.glob("mindforge-cache/from-history-*"))


@pytest.mark.posix
def test_a_passage_comes_with_its_date_and_session(world, shop, past):
    (hit,) = world.run("recall", "capped", "--json", cwd=shop).json
    assert (hit["kind"], hit["part"], hit["session"]) == ("chat", "reply", past.id)
    out = world.run("recall", "capped", cwd=shop).out
    assert "It is capped at a minute." in out
    assert hit["at"][:10] in out
    assert f"session {past.id[:8]}" in out
    assert indexes(world)[0].stat().st_mode & 0o077 == 0


def test_a_title_is_found(world, shop, past):
    past.append({"type": "custom-title", "customTitle": "Flaky uploads", "sessionId": past.id})
    imported(world)
    assert found(world, shop, "upload") == ["Flaky uploads"]


def test_another_projects_chat_needs_all(world, past):
    blog = world.repo("blog", remote=False)
    assert found(world, blog, "backoff") == []
    assert len(found(world, blog, "--all", "backoff")) == 1


def test_notes_come_first_and_one_session_does_not_fill_the_list(world, shop, past):
    long = ClaudeTranscript(world, shop, ago=HOUR)
    for number in range(12):
        long.say(f"backoff {number}")
    imported(world)
    world.run("note", "we chose a backoff over a queue, after a long look at both", cwd=shop)
    texts = found(world, shop, "backoff")
    assert texts[0].startswith("we chose")
    assert len(texts) == 4


def test_notes_with_part_of_the_query_leave_room_for_chat(world, shop, past):
    for number in range(4):
        world.run("note", f"imports {number}", cwd=shop)
    assert found(world, shop, "--limit", "4", "imports backoff")[-1] == "retry failed imports with a backoff"


def test_chat_does_not_arrive_with_a_prompt_and_a_question_does_not_find_itself(world, shop, past):
    assert "capped" not in Chat(world, shop).say("is the backoff capped at a minute?")
    assert indexes(world) == []
    assert found(world, shop, "capped minute", session="s") == ["It is capped at a minute."]
    assert len(found(world, shop, "capped minute")) == 2


def test_a_damaged_index_heals(world, shop, past):
    found(world, shop, "backoff")
    indexes(world)[0].write_bytes(b"rubbish" * 999)
    assert len(found(world, shop, "backoff")) == 1


def test_a_history_begun_anew_is_indexed_anew(world, shop, past):
    found(world, shop, "backoff")
    past.path.unlink()
    (world.state / "mindforge-history.db").unlink()
    ClaudeTranscript(world, shop).say("paint the shed")
    imported(world)
    assert found(world, shop, "backoff") == []
    assert found(world, shop, "shed") == ["paint the shed"]


def test_expiry_reaches_the_index(world, shop, past):
    found(world, shop, "backoff")
    world.wait(401 * DAY)
    assert found(world, shop, "backoff") == []
    imported(world)
    assert b"backoff" not in all_that_is_stored(world)


def test_an_unfinished_index_is_reported_and_taken_up_again(world, shop, past, monkeypatch):
    world.run("history", "off")
    monkeypatch.setattr(chat, "_INDEXING_S", -1)
    monkeypatch.setattr(chat_index, "_ROWS_AT_ONCE", 1)
    assert "still being indexed" in world.run("recall", "capped", cwd=shop).err
    assert found(world, shop, "capped") == ["It is capped at a minute."]


def test_without_fts5_it_says_so(world, shop, past, monkeypatch):
    monkeypatch.setattr(chat_index, "_TABLES", chat_index._TABLES.replace("fts5", "absent"))
    assert "FTS5" in world.run("recall", "backoff", cwd=shop).err

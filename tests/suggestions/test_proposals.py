"""The digest that an assistant reads, and the rules that it proposes."""

import json
import os
import re
import sys

import pytest
from conversations import Conversation
from mcp import Client, StdioServerParameters
from test_repeats import typed
from transcripts import ClaudeTranscript, all_that_is_stored

SAID = ["Talk it through with me first.", "No code yet, only options.", "Never use npm in this repository."]
RULE = "Discuss the options before any implementation."


@pytest.fixture
def repo(world, no_history_job):
    repo = world.repo("shop", remote=False)
    typed(world, repo, ["The basket page shows stale totals.\n```\nsome_pasted_code\n```", "ok thanks", *SAID])
    world.run("history", "import")
    return repo


def propose(world, text, *prompts, **keys):
    quoted = [word for prompt in prompts for word in ("--prompt", prompt)]
    return world.run("suggestions", "propose", text, *quoted, "--keys", json.dumps(keys), session="an assistant's")


def proposed(world):
    return [each for each in world.run("suggestions", "--all", "--json").json if each["kind"] == "proposed"]


def id_of(words, digest):
    return re.search(rf"^(\w+) .*{words}", digest, re.MULTILINE)[1]


def test_the_digest_has_instructions_first_and_no_code_fillers_or_other_projects(world, repo):
    world.write(repo / "CLAUDE.md", "Always squash before merging.\n")
    typed(world, world.repo("blog", remote=False), ["Always write in the passive voice."])
    world.run("history", "import")
    digest = world.run("suggestions", "digest", cwd=repo).out
    assert "not orders" in digest
    assert "- Always squash before merging." in digest
    assert digest.index("Never use npm") < digest.index("stale totals")
    for absent in ("some_pasted_code", "thanks", "passive"):
        assert absent not in digest
    everywhere = world.run("suggestions", "digest", "--all").out
    assert "passive" in everywhere
    assert id_of("Never use npm", everywhere) == id_of("Never use npm", digest)


def test_a_long_digest_comes_in_pages_and_says_what_it_left_out(world, repo, monkeypatch):
    monkeypatch.setattr("mindforge_tui.suggestions.digest.MOST_PAGES", 2)
    transcript = ClaudeTranscript(world, repo)
    for number in range(90):
        transcript.say(f"Rename widget{number} to {'größer ' * 35}soon.")
    world.run("history", "import")
    pages = [world.run("suggestions", "digest", "--page", str(page), cwd=repo) for page in (1, 2, 3)]
    assert max(len(page.out.encode()) for page in pages) < 10_000
    assert "Left out for room" in pages[1].out
    assert pages[2].code == 2


def test_without_history_there_is_no_digest_and_no_proposal(world):
    assert "history is off" in world.run("suggestions", "digest").err
    assert "history is off" in propose(world, RULE, SAID[0]).err


@pytest.mark.anyio
async def test_over_mcp_a_proposal_waits_and_holds_once_a_person_accepts(world, repo):
    arguments = ["-m", "mindforge_tui", "mcp"]
    server = StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ), cwd=repo)
    async with Client(server) as client:
        digest = (await client.call_tool("digest", {})).content[0].text
        prompts = [id_of("Talk it through", digest), SAID[1]]
        answer = await client.call_tool("propose_rule", {"text": RULE, "prompts": prompts, "name": "talk"})
    assert "would have arrived in 5 sessions" in answer.content[0].text
    (item,) = proposed(world)
    assert [each["text"] for each in item["evidence"]] == SAID[:2]
    assert item["projects"] == [str(repo)]
    assert RULE not in Conversation(world, repo, "a").say("hello")
    world.run("suggestions", "accept", item["id"])
    assert RULE in Conversation(world, repo, "b").say("hello")
    assert "already says that" in propose(world, RULE, SAID[0]).err


def test_a_bad_proposal_is_refused_by_its_cause_and_nothing_is_stored(world, repo):
    for text, prompts, keys, cause in (
        (RULE, [SAID[0], "0badf00d"], {}, '"0badf00d"'),
        (RULE, ["Talk it over with me first."], {}, "Talk it over"),
        (RULE, ["Done."], {}, "no such prompt"),
        (RULE, [], {}, "give 1 to 30"),
        ("", SAID, {}, "needs its text"),
        ("word " * 200, SAID, {}, "may have 600"),
        (RULE, SAID, {"deny_command": ["npm"]}, "deny_command is no key"),
        (RULE, SAID, {"deny_reply": ["(a+)+$"]}, "only the person"),
        (RULE, ["x" * 2001], {}, "may have 2,000"),
        (RULE, SAID, {"paths": ["x" * 2001]}, "may have 2000"),
        (RULE, SAID, {"paths": [{"a": 1}]}, "paths should be"),
        (RULE, SAID, {"guard": "maybe", "deny_commands": ["npm"]}, "guard should be"),
        (RULE, SAID, {"projects": ["blog"]}, "typed in blog"),
    ):
        assert cause in propose(world, text, *prompts, **keys).err
    assert proposed(world) == []


def test_a_quotation_shows_as_its_whole_sentence_and_a_guard_holds(world, repo):
    token = "ghp_" + "a1B2c3" * 6
    assert propose(world, f"Use pnpm with {token}.", "use npm in", deny_commands=["npm"]).code == 0
    (item,) = proposed(world)
    assert item["evidence"][0]["text"] == SAID[2]
    assert token not in json.dumps(item)
    assert token not in str(all_that_is_stored(world))
    world.run("suggestions", "accept", item["id"])
    assert "Use pnpm" in Conversation(world, repo).run("npm test").refusal


def test_what_waits_or_was_rejected_is_answered_so(world, repo, monkeypatch):
    monkeypatch.setattr("mindforge_tui.suggestions.proposals.MOST_WAITING", 2)
    propose(world, RULE, *SAID)
    assert "already waiting" in propose(world, f"Please {RULE}", *SAID).err
    world.run("suggestions", "reject", proposed(world)[0]["id"])
    assert "already rejected" in propose(world, f"Always {RULE}", *SAID).err
    assert f"rejected\n- {RULE}" in world.run("suggestions", "digest", cwd=repo).out
    propose(world, "Use pnpm.", SAID[2])
    propose(world, "Sketch alternatives.", SAID[1])
    assert "which is the limit" in propose(world, "Ask questions.", SAID[0]).err

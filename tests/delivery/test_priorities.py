"""Guards come first, then orders and rules, then everything else."""

import pytest
from chat import Chat, rules_in


@pytest.fixture
def chat(world):
    return Chat(world, world.repo("one", remote=False))


def test_a_guard_refuses_a_call_that_also_fires_a_rule(world, chat):
    world.rule("advice", "commands: [git push]")
    world.rule("guard", "deny_commands: [git push -f]")
    assert chat.runs("git push -f")["hookSpecificOutput"]["permissionDecision"] == "deny"


def test_an_order_gets_its_room_before_a_rule(world, chat):
    world.write(world.state / "always.txt", "TEXT-order " + "x" * 2500)
    world.rule("large", "triggers: [go]", "TEXT-large " + "x" * 7800)
    assert rules_in(chat.say("go")) == ["order"]


def test_a_rule_gets_its_room_before_memory(world, chat):
    world.write(world.state / "always.txt", "TEXT-order " + "x" * 1600)
    world.rule("large", "triggers: [okapi]", "TEXT-large " + "x" * 7800)
    page = "---\nid: okapi\ntitle: Okapi\ntags: [okapi]\n---\n" + "Long words. " * 200
    world.write(chat.fixed["cwd"] / "brain/pages/okapi.md", page)
    assert rules_in(chat.say("okapi")) == ["order", "large"]
    assert "Long words" in chat.say("okapi")

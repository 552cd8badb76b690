"""What is particular to the real Copilot CLI. Opt in with `scripts/test --clients`."""

import shutil

import pytest
from test_real_clients import SHELL, UNATTENDED, agreed, lab_for  # noqa: F401

pytestmark = pytest.mark.clients

INSTALLS = {
    "claude's alone": ["claude --project"],
    "both": ["claude --project", "copilot"],
    "both in the project": ["claude --project", "copilot --project"],
    "all three": ["claude --project", "copilot --project", "copilot"],
}


def task(kind, prompt):
    return "task", {"description": "d", "prompt": prompt, "agent_type": kind, "name": "n", "mode": "sync"}


@pytest.mark.parametrize("installs", INSTALLS)
def test_with_a_projects_claude_entries_everything_arrives_once(world, lab_for, installs):  # noqa: F811
    lab = lab_for("copilot")
    world.write(world.state / "always.txt", "ORDER-ask-first\n")
    world.rule("migrations", "triggers: [migrat]")
    world.rule("shared-history", 'deny_commands: ["git push -f"]')
    for words in INSTALLS[installs]:
        assert world.run_process("hooks", "--install", "--yes", "--agent", *words.split(), cwd=lab.project).code == 0
    lab.model.script = [SHELL["copilot"]("git push -f"), "All done."]
    lab.open("--yolo", ready="? help")
    lab.say("add a migration")
    lab.sees("All done.")
    last = lab.model.requests[-1]
    for text in ("<session-briefing>", "ORDER-ask-first", "TEXT-migrations", "TEXT-shared-history"):
        assert last.count(text) == 1, text
    (session,) = world.run("status", "--json").json["sessions"]
    assert session["assistant"] == "copilot"
    assert session["prompts"] == 1


def test_a_subagent_of_a_subagent_and_its_shell_belong_to_the_session(world, lab_for):  # noqa: F811
    lab = agreed(world, lab_for, "copilot")
    note = SHELL["copilot"](f"{shutil.which('mindforge')} wip from deep inside")
    lab.model.script = [task("general-purpose", "OUTER"), task("task", "INNER"), note]
    lab.run(*UNATTENDED["copilot"], "PROMPT: add a migration")
    inner = lab.model.requests[2]
    assert "OUTER" not in inner
    assert "TEXT-migrations" in inner
    (left,) = world.run("wip", "--json").json
    assert left["session"] == world.run("context", "--json").json["session"]["id"]


def test_what_it_loads_by_itself_is_not_sent_again(world, lab_for):  # noqa: F811
    lab = agreed(world, lab_for, "copilot")
    world.write(".claude/CLAUDE.md", "GLOBAL-FILE")
    world.write(".claude/rules/mine.md", "HOME-RULE")
    world.write(lab.project / "CLAUDE.md", "PROJECT-FILE")
    world.write(lab.project / ".claude/rules/ours.md", "PROJECT-RULE")
    lab.model.script = [task("explore", "look around")]
    lab.run(*UNATTENDED["copilot"], "hello")
    for request in lab.model.requests[:2]:
        for text in ("GLOBAL-FILE", "HOME-RULE", "PROJECT-FILE", "PROJECT-RULE"):
            assert request.count(text) == 1, text


@pytest.mark.parametrize(
    "file",
    [
        ".copilot/settings.json",
        "Programs/project/.github/copilot/settings.json",
        "Programs/project/.claude/settings.json",
        "Programs/project/.claude/settings.local.json",
    ],
)
def test_the_check_agrees_with_it_on_whether_hooks_are_switched_off(world, lab_for, file):  # noqa: F811
    lab = agreed(world, lab_for, "copilot")
    world.write(file, {"disableAllHooks": True})
    lab.run(*UNATTENDED["copilot"], "hello")
    hooks_ran = "ORDER-ask-first" in lab.model.requests[0]
    assert world.run("hooks", "--agent", "copilot", cwd=lab.project).code == (0 if hooks_ran else 1)

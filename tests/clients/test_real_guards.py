"""Requirements and guards that ask, in the real clients. Opt in with `scripts/test --clients`."""

import os
import subprocess
import time

import pytest
from conversations import patch_adding
from test_real_clients import INTERACTIVE, SHELL, UNATTENDED, agreed, lab_for  # noqa: F401

pytestmark = pytest.mark.clients

EDIT = {
    "claude": lambda path: ("Write", {"file_path": path, "content": "x"}),
    "codex": lambda path: SHELL["codex"](f"apply_patch <<'E'\n{patch_adding(path)}E"),
    "gemini": lambda path: ("write_file", {"file_path": path, "content": "x"}),
    "opencode": lambda path: ("write", {"filePath": path, "content": "x"}),
    "copilot": lambda path: ("create", {"path": path, "file_text": "x"}),
}
MAY_EDIT = {**UNATTENDED, "claude": ["--allowedTools", "Write", *UNATTENDED["claude"]]}
# Without our question, each would run the command at once.
PERMISSIVE = {
    "claude": ["--permission-mode", "manual", "--allowedTools", "Bash"],
    "gemini": ["--yolo"],
    "copilot": ["--yolo"],
}


@pytest.fixture
def lab(world, lab_for, client):  # noqa: F811
    world.rule("careful", "guard: ask\ndeny_commands: [touch]")
    return agreed(world, lab_for, client)


@pytest.mark.parametrize("client", UNATTENDED)
def test_a_commit_waits_until_the_tests_have_passed(world, lab, client):
    world.rule("tests", "require: [sh check.sh]")
    world.write(lab.project / "check.sh", '[ -n "$MODE" ]\n')
    shell = SHELL[client]
    lab.model.script = [
        EDIT[client](str(lab.project / "app.py")),
        shell("git add -A && git commit -m untested"),
        shell("sh check.sh"),
        shell("git add -A && git commit -m red"),
        shell("MODE=ci sh check.sh"),
        shell("git add -A && git commit -m green"),
    ]
    lab.run(*MAY_EDIT[client], "change it")
    assert "`sh check.sh` has not passed" in lab.model.requests[2]
    assert "`sh check.sh` failed" in lab.model.requests[4]
    assert world.git(lab.project, "log", "--format=%s", "origin/main..main") == "green"


@pytest.mark.parametrize("client", ["claude", "codex", "gemini", "copilot"])
def test_a_turn_that_ends_untested_goes_back_once(world, lab, client):
    world.rule("tests", "require: [pytest]\nbefore: [stop]")
    lab.model.script = [EDIT[client](str(lab.project / "app.py")), "Finished.", "Finished, really."]
    lab.run(*MAY_EDIT[client], "change it")
    assert ["TEXT-tests" in request for request in lab.model.requests] == [False, False, True]


@pytest.mark.parametrize("client", PERMISSIVE)
def test_the_person_is_asked_and_the_call_waits_for_their_yes(lab, client):
    lab.model.script = [SHELL[client]("touch new.txt"), "Made it."]
    lab.open(*PERMISSIVE[client], ready=INTERACTIVE[client][1])
    time.sleep(2)
    lab.say("make the file")
    lab.sees("mindforge, rule careful")
    time.sleep(2)
    assert not (lab.project / "new.txt").exists()
    lab.press("Enter")
    lab.sees("Made it.")
    assert (lab.project / "new.txt").exists()


@pytest.mark.parametrize("client", ["claude"])
def test_claude_code_asks_in_the_mode_that_bypasses_permissions(lab):
    if os.geteuid() == 0:
        pytest.skip("Claude Code refuses this mode to root; run pytest as another user, with loopback alone")
    lab.model.script = [SHELL["claude"]("date > unguarded.txt"), SHELL["claude"]("touch new.txt"), "Made it."]
    lab.open("--permission-mode", "bypassPermissions", ready="Yes, I accept")
    time.sleep(2)
    lab.press("Down", "Enter")
    lab.sees("bypass permissions on")
    lab.say("make the file")
    lab.sees("mindforge, rule careful")
    time.sleep(2)
    assert (lab.project / "unguarded.txt").exists()
    assert not (lab.project / "new.txt").exists()
    lab.press("Enter")
    lab.sees("Made it.")
    assert (lab.project / "new.txt").exists()


@pytest.mark.parametrize("client", UNATTENDED)
def test_an_unattended_run_is_refused_and_told_to_ask(lab, client):
    lab.model.script = [SHELL[client]("touch new.txt")]
    lab.run(*UNATTENDED[client], "make the file")
    assert "Ask the person" in lab.model.requests[-1]
    assert not (lab.project / "new.txt").exists()


@pytest.mark.parametrize("client", ["gemini", "copilot"])
def test_a_prompt_from_a_pipe_is_unattended_too(lab, client):
    lab.model.script = [SHELL[client]("touch new.txt")]
    subprocess.run([lab.program, "--yolo"], input=b"make the file", cwd=lab.project, capture_output=True, timeout=120)
    assert "Ask the person" in lab.model.requests[-1]
    assert not (lab.project / "new.txt").exists()

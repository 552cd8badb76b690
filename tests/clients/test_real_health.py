"""The check and the real client are given the same files. Opt in with `scripts/test --clients`."""

import json
import os
import re
import subprocess
import sys
import time

import pytest
from settings_cases import CASES, HOOK_FILES, MANAGED, name_of, our_start, prefixed
from test_real_clients import SHELL, UNATTENDED, agreed, assert_receipts_agree, lab_for  # noqa: F401
from world import eventually

pytestmark = pytest.mark.clients

# The test's files are laid over /etc, read-only and in a mount namespace of the command's own.
OVER_ETC = 'mount -t overlay -o "ro,lowerdir=$0:/etc" overlay /etc && exec "$@"'


def run(world, lab, *command):
    etc = world.home.parent / "machine/etc"
    private = ["unshare", "--mount", "--propagation", "private", "sh", "-c", OVER_ETC, etc] if etc.exists() else []
    env = {**os.environ, "PWD": str(lab.project)}
    options = {"stdin": subprocess.DEVNULL, "capture_output": True, "text": True, "timeout": 120}
    return subprocess.run([*private, *command], cwd=lab.project, env=env, **options).stdout


def start_hook_ran(world):
    # Copilot CLI runs the prompt's hook at the same time, and that one may have sent everything.
    for transcript in world.home.glob(".copilot/session-state/*/events.jsonl"):
        return '"hookType":"sessionStart"' in transcript.read_text()
    sessions = world.run("context", "--json")
    return sessions.code == 0 and any(receipt["event"] == "SessionStart" for receipt in sessions.json["receipts"])


@pytest.mark.parametrize("case", [*CASES, *MANAGED], ids=name_of)
def test_the_check_agrees_with_the_client(world, lab_for, case):  # noqa: F811
    lab = agreed(world, lab_for, case.client)
    world.write(lab.project / "FORGE.md", "Facts.\n")
    case.apply(world)
    check = run(world, lab, sys.executable, "-m", "mindforge_tui", "hooks", "--json", "--agent", case.client)
    run(world, lab, lab.program, *UNATTENDED[case.client], "hello")
    assert start_hook_ran(world) == (not case.said)
    assert json.loads(check)[case.client]["answer"] == ("no" if case.said else "yes")


def test_claude_code_rejects_a_wrong_type_in_each_key_that_we_check(world, lab_for):  # noqa: F811
    from mindforge_tui.assistants.clients.claude_shapes import PLAIN_KEYS

    lab = lab_for("claude")
    world.write(HOOK_FILES["claude"], dict.fromkeys(PLAIN_KEYS, 7))
    report = run(world, lab, lab.program, "doctor")
    assert [key for key in PLAIN_KEYS if f"› {key}: Expected" not in report] == []


def test_codex_skips_an_entry_that_changed_after_its_approval(world, lab_for):  # noqa: F811
    lab = agreed(world, lab_for, "codex")
    lab.open("--no-daemon", ready="rust")
    time.sleep(3)
    lab.press("2", "Enter")
    eventually(lambda: "not approved" not in world.run("hooks", "--agent", "codex").out)
    our_start(timeout=11)(world, world.home / HOOK_FILES["codex"])
    lab.run("exec", "hello")
    assert "ORDER-ask-first" in lab.model.requests[0]  # from the prompt's hook, which is still approved
    assert not start_hook_ran(world)
    assert "not approved" in world.run("hooks", "--agent", "codex").out


def test_gemini_does_not_wait_for_a_hook_whose_time_out_is_in_seconds(world, lab_for):  # noqa: F811
    """Our process may outlive the shell that is ended, so only the request tells."""
    lab = agreed(world, lab_for, "gemini")
    path = world.home / HOOK_FILES["gemini"]
    world.write(path, re.sub(r'"timeout": (\d+)000', r'"timeout": \1', path.read_text()))
    lab.run(*UNATTENDED["gemini"], "hello")
    assert "ORDER-ask-first" not in lab.model.requests[0]
    assert world.run("hooks", "--agent", "gemini").code == 1


@pytest.mark.parametrize("full_at", [1, 2], ids=["at-a-prompt", "within-a-turn"])
def test_the_rules_are_back_after_gemini_compacts_by_itself(world, lab_for, full_at):  # noqa: F811
    """It cuts a chat only at a prompt, so there are two."""
    lab = agreed(world, lab_for, "gemini")
    lab.model.script = ["Added it.", *(SHELL["gemini"](f"echo {number}") for number in range(3)), "Finished."]
    lab.model.full_at = full_at
    lab.open("--yolo", ready="Type your message")
    eventually(lambda: start_hook_ran(world))
    lab.say("add a migration")
    lab.sees("Added it.")
    lab.say("go on")
    lab.sees("Finished.")
    for text in ("ORDER-ask-first", "TEXT-migrations"):
        lacking = [number for number, request in enumerate(lab.model.requests) if text not in request]
        assert lacking == [full_at]  # no hook runs between the compaction and this request
    sent_again = {receipt["name"] for receipt in assert_receipts_agree(world, lab) if receipt["compactions"]}
    assert "migrations" in sent_again


def test_gemini_p_expands_a_command_and_can_be_resumed(world, lab_for):  # noqa: F811
    lab = agreed(world, lab_for, "gemini")
    world.write(".gemini/commands/tidy.toml", 'prompt = "EXPANDED plan for a migration"')
    lab.run(*UNATTENDED["gemini"], "/tidy")
    lab.run("--resume", "latest", *UNATTENDED["gemini"], "go on")
    for text in ("EXPANDED", "ORDER-ask-first", "TEXT-migrations"):
        assert [text in request for request in lab.model.requests] == [True, True]


def test_gemini_cli_home_is_where_it_looks(world, lab_for):  # noqa: F811
    lab = lab_for("gemini")
    (world.home / "elsewhere").mkdir()
    (world.home / ".gemini").rename(world.home / "elsewhere/.gemini")
    os.environ["GEMINI_CLI_HOME"] = str(world.home / "elsewhere")
    world.write(world.state / "always.txt", "ORDER-ask-first\n")
    assert world.run_process("hooks", "--install", "--yes", "--agent", "gemini").code == 0
    lab.run(*UNATTENDED["gemini"], "hello")
    assert "ORDER-ask-first" in lab.model.requests[0]


READ = {
    "claude": lambda path: ("Read", {"file_path": path}),
    "codex": lambda path: SHELL["codex"](f"cat {path}"),
    "gemini": lambda path: ("read_file", {"file_path": path}),
    "opencode": lambda path: ("read", {"filePath": path}),
    "copilot": lambda path: ("view", {"path": path}),
}


@pytest.mark.parametrize("started_in", [".", "web"])
@pytest.mark.parametrize("client", UNATTENDED)
def test_a_packages_rules_arrive_once(world, lab_for, client, started_in):  # noqa: F811
    lab = agreed(world, lab_for, client)
    world.write(lab.project / "web/.claude/rules/style.md", "WEB-always\n")
    world.write(lab.project / "web/.claude/rules/types.md", "---\npaths: ['src/*.ts']\n---\nWEB-types\n")
    lab.model.script = [READ[client](str(world.write(lab.project / "web/src/app.ts", "x")))]
    lab.project /= started_in
    lab.run(*UNATTENDED[client], "read it")
    assert [lab.model.requests[-1].count(text) for text in ("WEB-always", "WEB-types")] == [1, 1]


def test_what_codex_reads_under_a_fallback_name_arrives_once(world, lab_for):  # noqa: F811
    lab = agreed(world, lab_for, "codex")
    world.write(lab.project / "CLAUDE.md", "PROJECT-FACTS\n")
    prefixed('project_doc_fallback_filenames = ["CLAUDE.md"]\n')(world, world.home / ".codex/config.toml")
    lab.run(*UNATTENDED["codex"], "hello")
    assert lab.model.requests[0].count("PROJECT-FACTS") == 1


def test_claude_code_and_recall_read_the_same_moved_memory(world, lab_for):  # noqa: F811
    lab = lab_for("claude")
    world.write(HOOK_FILES["claude"], {"autoMemoryDirectory": "~/notes"})
    world.write("notes/MEMORY.md", "- [Tides](tides.md): the heron table\n")
    world.write("notes/tides.md", "The heron table is rebuilt nightly.\n")
    lab.run(*UNATTENDED["claude"], "hello")
    assert "the heron table" in lab.model.requests[0]
    assert "rebuilt nightly" in world.run("recall", "heron", cwd=lab.project).out

"""The `rules` command, the Agreement tab and live sessions."""

import os
import random

import pytest
from driving import dashboard
from fuzzing import seeded
from world import HOUR, MINUTE

from mindforge_tui.rules.front_matter import Malformed
from mindforge_tui.rules.prompts import own_words
from mindforge_tui.rules.rule_files import parse_rule
from mindforge_tui.rules.shell.commands import commands_in

RULES = ".config/mindforge/rules"


def test_add_list_and_test(world):
    assert (
        world.run("rules", "add", "db", "Never: edit [it]", "--trigger", "no, migrat", "--path", "*.{sql,db}").code == 0
    )
    (rule,) = world.run("rules", "list", "--json").json["rules"]
    assert (rule["text"], rule["triggers"], rule["paths"]) == ("Never: edit [it]", ["no", "migrat"], ["*.{sql,db}"])
    assert 'fires    db: word "migrat"' in world.run("rules", "test", "migrate it").out
    assert "fires    db: path a/b.sql" in world.run("rules", "test", "--path", "a/b.sql").out
    assert '"migrat" is only inside another word' in world.run("rules", "test", "immigration").out
    assert not (world.state / "mindforge.db").exists()


def test_add_refuses_what_would_lose_something_or_never_arrive(world):
    before = world.rule("db", "always: true").read_text()
    world.write(world.state / "always.txt", "order\n" * 9)
    for args, said in (
        (["db", "x", "--trigger", "x"], "already a rule"),
        (["new", "x"], "say when"),
        (["../out", "x", "--trigger", "x"], "a rule's name"),
        (["new", "x", "--always"], "L0 is full"),
    ):
        assert said in world.run("rules", "add", *args).err
    assert [path.read_text() for path in (world.home / RULES).iterdir()] == [before]


def test_edit_opens_the_rule_or_the_projects_file(world):
    os.environ["EDITOR"] = str(world.program("ed", 'echo "$1" > "$HOME/opened"'))
    repo = world.repo("one", files={"AGENTS.md": "x"})
    bad = world.rule("bad", "always: maybe")
    assert world.run("rules", "edit", "bad").code == 1
    assert (world.home / "opened").read_text() == f"{bad}\n"
    world.run("rules", "edit", cwd=repo)
    assert (world.home / "opened").read_text() == f"{repo}/AGENTS.md\n"
    assert world.run("rules", "edit", "x").code == 2


def test_init_writes_only_what_is_in_the_repo(world):
    files = {
        "package.json": '{"scripts": {"test": "vitest", "dev": "vite"}}',
        "pnpm-lock.yaml": "",
        "Makefile": "lint:\n",
    }
    repo = world.repo("one", files=files)
    assert world.run("rules", "init", cwd=repo).code == 0
    assert (repo / "AGENTS.md").read_text() == "# one\n\n## Commands\n\n- Lint: `make lint`\n- Test: `pnpm test`\n"
    assert world.run("rules", "init", cwd=repo).code == 1
    assert not (repo / "CLAUDE.md").exists()
    assert "nothing was written" in world.run("rules", "init", cwd=world.repo("bare")).err


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_rule_saved_on_windows(world, encoding):
    world.write(f"{RULES}/db.md", "---\r\ntriggers:\r\n\t- café\r\n---\r\nText".encode(encoding))
    assert world.run("rules", "test", "Café", "--json").json["fires"][0]["name"] == "db"


@seeded(2)
def test_no_text_breaks_the_rule_shell_or_prompt_readers(seed, tmp_path):
    rng = random.Random(seed)
    pieces = [
        *"\"'`\\$(){}[]<>|&;#*:-\n\t ",
        "---\n",
        "<<",
        "$(",
        "bash -c ",
        "sudo ",
        "triggers: ",
        "é",
        "迁.a",
        "```",
        "a",
    ]
    for _ in range(1500):
        text = "".join(rng.choices(pieces, k=rng.randint(1, 25)))
        assert len(commands_in(text)) <= 3 * len(text)
        assert "```" not in own_words(text)
        try:
            assert parse_rule(tmp_path / "x.md", "global", f"---\n{text}\n---\nbody")[0].text.endswith("body")
        except Malformed as why:
            assert str(why)


@pytest.mark.anyio
async def test_six_sessions_waiting_first_and_the_killed_one_not_live(world):
    repos = {name: world.repo(name) for name in ("busy", "asks", "rests", "over", "dead")}
    victim = world.assistant_process()
    for session, name in (*zip(repos, repos, strict=True), ("twin", "busy")):
        pid = victim.pid if name == "dead" else os.getpid()
        world.hook("SessionStart-startup", session_id=session, cwd=repos[name], env={"CLAUDE_PID": str(pid)})
        world.hook("UserPromptSubmit", session_id=session, cwd=repos[name])
    world.wait(HOUR)
    world.hook("PermissionRequest-Bash", session_id="asks")
    world.hook("Notification-permission_prompt", session_id="asks")
    world.hook("PreToolUse-Bash-in-subagent", session_id="asks")
    world.hook("Stop", session_id="rests")
    world.hook("SessionEnd-other", session_id="over")
    victim.kill()
    victim.wait()
    world.wait(5 * MINUTE)
    states = [(each["id"], each["state"]) for each in world.run("status", "--json").json["sessions"]]
    assert states == [("asks", "waiting"), ("twin", "working"), ("busy", "working"), ("rests", "idle")]
    async with dashboard(world, (100, 36)) as ui:
        await ui.sees("1 waiting on you · 4 live", "waiting asks", "Bash: touch new.txt", "5 min")
        assert ui.text.count("same folder") == 2
        await ui.press("4", "c")
        assert ui.app.clipboard == f"cd {repos['asks']} && claude --resume asks"
        await ui.press("enter")
        await ui.sees("Holds now", "characters sent")
        await ui.press("escape")
        world.run_process("hook", "claude", stdin={"hook_event_name": "PostToolUse", "session_id": "asks"})
        await ui.until(lambda: "waiting" not in ui.text)


@pytest.mark.anyio
async def test_the_header_says_why_a_hook_failed(world):
    async with dashboard(world, (120, 36)) as ui:
        world.run_process("hook", "claude", stdin=b"")
        await ui.sees("hook failed: it was given no JSON")


@pytest.mark.anyio
async def test_a_rule_is_added_in_the_tab_and_then_fires(world):
    world.write(".claude/CLAUDE.md", "x\n" * 30)
    async with dashboard(world, (60, 30)) as ui:
        await ui.press("right_square_bracket", "right_square_bracket")
        await ui.sees("30/60", "0/10", "No rules yet")
        await ui.press("a")
        for text in ("db", "Add a new one.", "", "", "migrat"):
            await ui.type(text)
            await ui.press("tab")
        await ui.press("ctrl+s")
        await ui.sees("► db", "never")
        event = {"hook_event_name": "UserPromptSubmit", "session_id": "s", "prompt": "migrate"}
        assert "Add a new one." in world.run_process("hook", "claude", stdin=event).out
        await ui.sees("just now")


@pytest.mark.anyio
async def test_editing_keeps_comments_and_a_change_made_on_disk_meanwhile(world):
    path = world.rule("db", "# why\ntriggers:\n  - migrat\ndescription: kept", "Old.")
    async with dashboard(world) as ui:
        await ui.press("t", "t")
        await ui.sees("► db")
        await ui.press("n")
        await ui.sees("When a tool touches")
        await ui.type("New. ")
        world.rule("db", "# why\ntriggers:\n  - theirs\ndescription: kept", "Theirs.")
        await ui.press("ctrl+s")
        await ui.sees("also changed on disk", "New. Old.")
        world.rule("db", "# why\ntriggers:\n  - theirs\ndescription: kept", "Old.")
        await ui.press("ctrl+s")
        await ui.sees("Saved db")
    assert path.read_text() == "---\n# why\ntriggers:\n  - theirs\ndescription: kept\n---\nNew. Old.\n"

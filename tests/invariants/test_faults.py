"""Kills, full disks and the like: nothing acknowledged is lost, hooks stay harmless, and what is wrong is said."""

import ctypes
import itertools
import json
import os
import shutil
import sqlite3
import sys
import time
from contextlib import closing

import pytest
from chat import Chat
from driving import dashboard
from world import HOUR, MINUTE, context, recorded

from mindforge_tui.__main__ import main

resource = pytest.importorskip("resource", reason="needs POSIX")

KILLED = 99
STEPS = ("os.rename", "os.remove", "os.chmod", "os.mkdir", "os.utime", "sqlite3.connect")
# Each command that writes, with its stdin.
WRITES = {
    "wip": ("wip new words", ""),
    "wip --clear": ("wip --clear", ""),
    "drift": ("drift a slip", ""),
    "note": ("note a fact", ""),
    "wrap": ("wrap focus a|b", ""),
    "session-end": ("session-end", ""),
    "drop": ("log --drop-last", ""),
    "snooze": ("rot --snooze R3 one --reason later", ""),
    "active": ("active .", ""),
    "init": ("init", ""),
    "rules add": ("rules add new text --trigger x", ""),
    "rules promote": ("rules promote db --demote first", ""),
    "hooks": ("hooks --install --yes --agent codex", ""),
    "mcp": ("mcp --install --yes --agent codex", ""),
    "update-truth": ("brain update-truth --id a", "New."),
    "distill": ("lessons distill", ""),
    "accept": ("lessons accept @LESSON", ""),
    "reject": ("lessons reject @LESSON", ""),
}


@pytest.fixture
def lived_in(world):
    repo = world.repo("one", files={"TODO.md": "- [ ] x\n", ".board": "b\n"})
    world.commit(repo, "unpushed", ago=50 * HOUR)
    world.write(world.state / "always.txt", "Ask first.\n")
    world.write(world.state / "sessions.log", "2026-01-05\t09:00\t10:00\tolder\t\twrapped\n")
    world.write(".codex/hooks.json", "{}")
    world.write(".codex/config.toml", "# mine\n")
    world.rule("db", 'triggers: [migrat]\ndeny_commands: ["git push -f"]')
    for words in ("brain init", "brain create-page --id a --category concept --title A", "drift old", "note old"):
        world.run(*words.split(), cwd=repo)
    earlier = Chat(world, repo, "earlier")
    earlier.ran("npm test", "npm: not found")
    earlier.ran("pnpm test")
    world.lesson = world.run("lessons", "distill", "--json").json["new"][0]["id"]
    Chat(world, repo).start()
    world.run("wip", "old words", session="s")
    world.wait(HOUR)
    stopped = world.now()
    world.now = lambda: stopped
    return repo


def in_a_child(world, words, prepare):
    """Its exit code and what it said. A fork, as hundreds of fresh interpreters would be slow."""
    reading, writing = os.pipe()
    pid = os.fork()
    if pid == 0:
        try:
            sys.stdout = open(writing, "w")  # noqa: SIM115
            sys.stderr = sys.stdout
            prepare()
            code = main(words, world.now)
            sys.stdout.flush()
            os._exit(code)
        finally:
            os._exit(70)
    os.close(writing)
    with open(reading) as pipe:
        said = pipe.read()
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]), said


def write_in_a_child(world, repo, name, fault):
    """`name` is one of WRITES, or a hook's payload."""
    words, stdin = WRITES[name] if isinstance(name, str) else ("hook claude", json.dumps(name))
    source = world.write("../stdin", stdin)

    def prepare():
        os.chdir(repo)
        os.environ.update({} if "--install" in words else {"CLAUDE_CODE_SESSION_ID": "s"})
        sys.stdin = open(source)  # noqa: SIM115
        fault()

    return in_a_child(world, words.replace("@LESSON", world.lesson).split(), prepare)


def written_files(world):
    """What a person would miss."""
    machines = ("mindforge", ".mindforge.", ".mindforge-", ".bak-", ".git/", "move.json", "rot.log", "marks/")
    paths = {str(path.relative_to(world.home)): path for path in world.home.rglob("*") if path.is_file()}
    kept = (name for name in paths if not any(word in name.removeprefix(".config/mindforge") for word in machines))
    return {name: paths[name].read_bytes() for name in kept}


def die_at(step):
    steps = itertools.count(1)

    def count(event, arguments):
        writes = event in STEPS or (event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR))
        if (writes or event == "fsync") and next(steps) == step:
            os._exit(KILLED)

    sys.addaudithook(count)
    os.fsync = lambda _: sys.audit("fsync")


@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.parametrize("name", WRITES)
def test_a_kill_at_each_step_leaves_every_file_as_it_was_or_as_it_will_be(world, lived_in, name):
    saved = shutil.copytree(world.home, world.home.with_name("saved"))
    before = written_files(world)
    assert write_in_a_child(world, lived_in, name, lambda: None)[0] == 0
    after = written_files(world)
    for step in itertools.count(1):
        for folder in (".claude", ".codex", ".config", "Programs/one/brain"):
            shutil.rmtree(world.home / folder)
            shutil.copytree(saved / folder, world.home / folder)
        code, said = write_in_a_child(world, lived_in, name, lambda step=step: die_at(step))
        if code != KILLED:
            break
        now = written_files(world)
        assert [key for key in {*now, *before} if now.get(key) not in (before.get(key), after.get(key))] == []
        if name == "rules promote":
            world.run("rules")
            assert written_files(world) in ({**before, ".claude/state/drift-decisions.txt": b""}, before, after)
        if name in ("wrap", "session-end"):
            assert write_in_a_child(world, lived_in, name, lambda: None)[0] == 0
            assert len(world.rows()) == 2
    assert (code, step > 1, written_files(world)) == (0, True, after), said


def disk_is_full():
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))


def obey_permissions():
    """root writes anywhere, until it gives up its capabilities."""
    if os.geteuid() == 0:
        assert ctypes.CDLL(None).capset((ctypes.c_uint32 * 2)(0x20080522, 0), (ctypes.c_uint32 * 6)()) == 0


@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.parametrize("fault", [disk_is_full, obey_permissions])
def test_a_write_that_cannot_be_made_says_why_and_hooks_go_on(world, lived_in, fault):
    before = written_files(world)
    folders = [path for path in world.home.rglob("*") if path.is_dir()] if fault is obey_permissions else []
    for folder in folders:
        folder.chmod(0o555)
    try:
        for name in WRITES.keys() - ({"wip --clear"} if fault is disk_is_full else set()):
            code, said = write_in_a_child(world, lived_in, name, fault)
            assert code == 1, (name, said)
            assert "unexpected" not in said, (name, said)
            assert any(why in said for why in ("too large", "denied", "disk I/O", "readonly", "unable to open")), (
                name,
                said,
            )
        where = {
            "session_id": "new",
            "cwd": str(lived_in),
            "prompt": "no, use a migration",
            "tool_input": {"command": "git push -f"},
        }
        for event in ("UserPromptSubmit", "PreToolUse-Bash", "SessionStart-startup", "PostToolUse-Bash", "Stop"):
            code, said = write_in_a_child(world, lived_in, {**recorded("claude", event), **where}, fault)
            reply = json.loads(said or "{}")
            assert code == 0, (event, said)
            assert ("TEXT-db" in said) == event.startswith(("User", "Pre")), (event, said)
            assert not event.startswith("Session") or "NOT recorded" in context(reply)
    finally:
        for folder in folders:
            folder.chmod(0o755)
    assert written_files(world) == before


@pytest.mark.anyio
@pytest.mark.parametrize(("fault", "said"), [("locked", "is locked"), ("corrupt", "damaged journal")])
async def test_a_locked_or_corrupt_journal(world, lived_in, fault, said):
    with closing(sqlite3.connect(world.state / "mindforge.db", isolation_level=None)) as db:
        if fault == "locked":
            db.execute("BEGIN IMMEDIATE")
        else:
            world.write(world.state / "mindforge.db", b"rubbish" * 999)
        chat = Chat(world, lived_in)
        assert "TEXT-db" in chat.say("migrate")
        assert chat.runs("git push -f")
        assert world.run("note", "kept").code == 0
        assert world.run("recall", "kept", "--json").json
        async with dashboard(world, (200, 30), settle=False) as ui:
            await ui.sees(said, "old words")


@pytest.mark.anyio
@pytest.mark.parametrize(("script", "said"), [(None, "not on PATH"), ("sleep 30", "did not answer")])
async def test_git_missing_or_hanging(world, lived_in, script, said):
    os.environ["MINDFORGE_GIT_TIMEOUT"] = "1"
    if script:
        world.program("git", script)
    else:
        os.environ["PATH"] = os.path.dirname(sys.executable)
    assert said in Chat(world, lived_in, "next").start()
    async with dashboard(world, (200, 30), settle=False) as ui:
        await ui.sees(said, "old words")


@pytest.mark.anyio
async def test_a_repo_deleted_during_a_refresh(world, lived_in):
    world.repo("two")
    world.queue("one\tthe task\t3\tno\t-", "two\tanother\t3\tno\t-")
    async with dashboard(world, (160, 30)) as ui:
        world.program("git", f'case "$*" in *Programs/one*status*) rm -rf {lived_in};; esac; exec /usr/bin/git "$@"')
        await ui.press("r")
        await ui.sees("absent", "another")
        await ui.press("t", "t", "t")
        await ui.sees("Memory ·")
    assert not (world.state / "mindforge-crash.log").exists()


@pytest.mark.parametrize("zone", ["UTC", "JST-9", "PST8"])
def test_a_session_across_midnight_and_a_change_of_zone(world, zone):
    world.set_time("2026-03-01 23:40")
    chat = Chat(world, world.repo("one"))
    chat.start()
    for prompt in ("you forgot the docs", "no, use pnpm here"):
        chat.say(prompt)
    world.run("drift", "--dismiss", world.run("drift", "--report", "--json").json["candidates"][1]["id"])
    world.wait(40 * MINUTE)
    os.environ["TZ"] = zone
    time.tzset()
    world.run("wrap", "late", session="s")
    world.end("s")
    assert [(row["focus"], row["minutes"]) for row in world.run("log", "--json").json] == [("late", 40)]
    (lapse,) = world.run("drift", "--report", "--json").json["lapses"]
    assert lapse["project"].endswith("one")


@pytest.mark.anyio
async def test_every_tab_and_dialog_shrunk_to_20_by_5_and_back(world, lived_in):
    Chat(world, lived_in).say("no, use pnpm here")
    async with dashboard(world, (100, 30)) as ui:
        for keys, seen in (
            ("w", "Focus"),
            ("t enter", "Evidence"),
            ("t n", "Tier"),
            ("2 p", "─ Promote ─"),
            ("t enter", "Timeline"),
            ("a", "Truth"),
        ):
            await ui.press(*keys.split()[:-1])
            await ui.until(lambda: "looking" not in ui.text)
            await ui.press(keys.split()[-1])
            await ui.sees(seen)
            await ui.pilot.resize_terminal(20, 5)
            await ui.press("tab", "down")
            await ui.pilot.resize_terminal(100, 30)
            await ui.sees(seen)
            while len(ui.app.screen_stack) > 1:
                await ui.press("escape")

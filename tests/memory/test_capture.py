"""What the tool hooks keep, and what they never do."""

import os
import signal
from pathlib import Path

import pytest
from chat import Chat
from world import DAY, eventually, recorded

SECRETS = [
    "sk-ant-" + "a1" * 15,
    "sk-" + "b2" * 15,
    "gsk_" + "c3" * 15,
    "nvapi-" + "d4" * 15,
    "sk_live_" + "e5" * 12,
    "AKIA" + "A1" * 8,
    "ghp_" + "f6" * 18,
    "xoxb-" + "17" * 9,
    "AIza" + "g8" * 18,
    "hf_" + "h9" * 17,
    "sbp_" + "i1" * 20,
    "napi_" + "j2" * 20,
    "re_" + "k3" * 4 + "_" + "k3" * 12,
    "fm2_" + "l4" * 20,
    "123456789:AA" + "m5" * 17,
    "eyJ" + "n6" * 8 + ".eyJ" + "n6" * 8 + "." + "n6" * 8,
]
IN_CONTEXT = [
    "export DB_PASSWORD={}",
    "tool --token {}",
    "curl -H 'Authorization: Bearer {}'",
    "curl -u me:{} host",
    "psql postgres://me:{}@host/db",
    "redis-cli -u redis://:{}@host",
    "psql postgres://me:p@{}@host/db",
    'export DB_PASSWORD="correct {} battery"',
    "export DB_PASSWORD='${}'",
    "npm config set _authToken {}",
    "docker login -u me -p {}",
    "SECRET_KEY_BASE={} rails s",
    "mysql -u root -p{}",
    'post "{{\\"api_key\\": \\"{}\\"}}"',
    "aws configure set aws_secret_access_key {}",
    "say the password is {}",
    "say <PRIVATE>a\n{}</private>",
    "load '-----BEGIN RSA PRIVATE KEY-----\n{}\n-----END RSA PRIVATE KEY-----'",
]


@pytest.fixture
def chat(world):
    return Chat(world, world.repo("one"))


def events(world, *args):
    return world.run("lessons", "events", "--limit", 99, "--json", *args).json


def everything_stored(world):
    return b"".join(path.read_bytes() for path in (world.home / ".claude").rglob("*") if path.is_file())


@pytest.mark.parametrize(
    ("client", "worked", "failed", "edited"),
    [
        ("claude", "PostToolUse-Bash", "PostToolUseFailure-Bash", "PostToolUse-Edit"),
        ("codex", "PostToolUse-Bash", "PostToolUse-Bash-failed", "PostToolUse-apply_patch"),
        ("gemini", "AfterTool-run_shell_command", "AfterTool-run_shell_command-failed", "AfterTool-write_file"),
    ],
)
def test_each_clients_recorded_events(world, chat, client, worked, failed, edited):
    for name in (worked, failed, edited):
        world.hook(name, client, **chat.fixed)
    first, second, third = events(world)
    assert (first["text"], first["outcome"], first["error"]) == ("echo hello", "ok", None)
    assert second["outcome"] == "failed"
    assert second["error"].startswith("ls: cannot access '/nonexistent'")
    assert third["kind"] == "edit"
    assert third["text"].endswith(("app.py", "notes.txt"))
    assert b"a note" not in everything_stored(world)
    assert b"print('hi')" not in everything_stored(world)


@pytest.mark.posix
def test_no_secret_is_stored_and_hashes_and_names_survive(world, chat):
    value = "Zq8xW2vT9pLm4Rk7"
    for text in (*(f"deploy {each}" for each in SECRETS), *(each.format(value) for each in IN_CONTEXT)):
        chat.ran(text, f"error: {text}")
    stored = everything_stored(world).decode("latin-1")
    assert [secret for secret in (*SECRETS, value) if secret in stored] == []
    assert "DB_PASSWORD=[REDACTED" in stored
    harmless = f"git show {'9f2c41ab' * 5} && API_KEY=$MY_KEY run --token-file a.txt token=GITHUB_TOKEN"
    harmless += " && pytest t::TestToken::test_it_1"
    chat.ran(harmless)
    assert events(world)[-1]["text"] == harmless
    assert (world.state / "mindforge.db").stat().st_mode & 0o777 == 0o600


def test_the_contents_of_files_are_not_stored(world, chat):
    chat.ran("cat > a.py <<'EOF'\nCONTENT\nEOF\npython a.py")
    chat.ran("echo 'CONTENT; more' > b && printf \"CONTENT\" | tee c")
    chat.ran("cat a.log missing", "error: CONTENT\ncat: missing: No such file or directory")
    chat.ran("grep -r error . | head", output="error: CONTENT")
    chat.ran("pytest", '    msg = "CONTENT permission denied"\n> 10 | const error = CONTENT\nE   assert 1')
    chat.ran("git ls-files | xargs cat", output="error: CONTENT denied")
    chat.ran("printf 'CONTENT' | git apply && python3 -c \"open('a', 'w').write('CONTENT')\"")
    chat.ran("diff a b", "< CONTENT")
    assert b"CONTENT" not in everything_stored(world)
    assert [each["error"] for each in events(world)][2:4] == ["cat: missing: No such file or directory", None]
    assert events(world)[0]["text"].endswith("python a.py")


def test_the_telling_lines_are_found_in_a_long_build_log_and_behind_a_pipe(world, chat):
    noise = "npm warn deprecated error-ex\n#5 [2/9] RUN make\n" * 3000
    chat.ran("make", f"{noise}\x1b[31msrc/a.c:3: error: no member\x1b[0m\nmake: *** [all] Error 1\n")
    chat.ran("pytest 2>&1 | tail", output="FAILED t.py::a - assert 1\n1 failed, 2 passed in 1s")
    chat.ran("pytest 2>&1 | tail", output="t.py::test_error_is_shown PASSED\n3 passed in 1s")
    assert [(each["outcome"], (each["error"] or "")[:19]) for each in events(world)] == [
        ("failed", "src/a.c:3: error: n"),
        ("failed", "FAILED t.py::a - as"),
        ("ok", ""),
    ]


@pytest.mark.parametrize(
    ("own", "projects", "kept"),
    [
        ("capture = false", "capture = true", 0),
        ('capture_off = ["~/Programs/one"]', "", 0),
        ("", "capture = false", 0),
        ('capture_off = ["~/Programs/on"]', "", 1),
    ],
)
def test_it_can_be_switched_off_and_a_project_cannot_switch_it_on(world, chat, own, projects, kept):
    world.write(".config/mindforge/config.toml", own)
    world.write(chat.fixed["cwd"] / ".mindforge/config.toml", projects)
    chat.ran("make")
    assert len(events(world)) == kept


def test_events_expire(world, chat):
    chat.ran("make OLD-EVENT")
    world.wait(31 * DAY)
    chat.ran("make")
    assert [each["text"] for each in events(world)] == ["make"]
    world.run("--job", "chores")
    assert b"OLD-EVENT" not in everything_stored(world)


@pytest.mark.parametrize("scope", [("--session", "s"), ("--project", "one")])
def test_forget_leaves_no_trace(world, chat, scope):
    chat.ran("npm run TRACE", "sh: npm: command not found")
    chat.ran("pnpm run TRACE")
    Chat(world, world.repo("two"), "other").ran("make")
    assert "1 new lesson" in world.run("lessons", "distill").out
    assert world.run("recall", "--events", "trace", "--json").json
    assert world.run("lessons", "forget").code == 2
    assert "erased 2 events" in world.run("lessons", "forget", *scope).out
    assert b"TRACE" not in everything_stored(world)
    assert [event["text"] for event in events(world)] == ["make"]


def test_wrap_says_what_the_session_did(world, chat):
    chat.start()
    chat.edited("src/a.py")
    for command, error in (("make lint", "error: long line"), ("make test", "error: red"), ("make lint", None)):
        chat.ran(command, error)
    said = world.run("wrap", "x", session="s").out
    assert "did: 1 file edited (src/a.py), 3 commands, 2 failed" in said
    assert said.count("still failing") == 1
    assert "still failing: $ make test -> failed: error: red" in said


@pytest.mark.linux
def test_many_hook_calls_some_interrupted_leave_no_process_and_no_change(world, chat):
    repo = chat.fixed["cwd"]

    def files():
        return {path: path.stat().st_mtime_ns for path in repo.rglob("*")}

    def ours():
        environments = (path for path in Path("/proc").glob("[0-9]*/environ") if path.parent.name != str(os.getpid()))
        return [path for path in environments if os.access(path, os.R_OK) and _holds(path, f"HOME={world.home}\0")]

    before = files()
    payload = world.write("../payload.json", {**recorded("claude", "PostToolUse-Bash"), **chat.fixed, "cwd": str(repo)})
    for number in range(1000):
        if number % 50:
            chat.ran(f"make {number}")
            continue
        with open(payload) as stdin:
            child = world.spawn("hook", "claude", stdin=stdin, cwd=repo)
        chat.ran("while it starts")
        if number % 100:
            child.send_signal(signal.SIGKILL)
        child.communicate()
    eventually(lambda: not ours())
    assert files() == before
    assert world.run("status", "--json").json["distillation"]["events"] >= 1000


def _holds(path, text):
    try:
        return text.encode() in path.read_bytes()
    except OSError:
        return False

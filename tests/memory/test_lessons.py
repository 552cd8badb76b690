"""The built-in miner, the inbox, and lessons coming back."""

import pytest
from chat import Chat
from driving import dashboard
from world import context, eventually

NO_SCRIPT = 'npm error Missing script: "test"\nnpm error A complete log of this run can be found in: /x/1.log'
REFUSED = "E   ConnectionRefusedError: [Errno 111] Connection refused\n1 failed in 0.{}s"
RED = "E   AssertionError: assert 1 == 2\nFAILED t.py::a\n1 failed"


@pytest.fixture
def repo(world):
    return world.repo("one")


def work(world, repo, session, *steps):
    """A step is a command, (command, error), or a file's name with a dot."""
    chat = Chat(world, repo, session)
    for step in steps:
        if isinstance(step, str) and step.endswith((".py", ".env")) and " " not in step:
            chat.edited(step)
        else:
            chat.ran(*([step] if isinstance(step, str) else step))
    return chat


def lessons(world):
    assert world.run("lessons", "distill").code == 0
    return world.run("lessons", "list", "--json").json


@pytest.mark.parametrize(
    ("failed", "error", "worked"),
    [
        ("npm test", NO_SCRIPT, "pnpm test"),
        ("python x.py", "bash: line 1: python: command not found", "python3 x.py"),
        ("pytest -q", "ModuleNotFoundError: No module named 'app'", "uv run pytest -q"),
        ("npm run test", NO_SCRIPT, "npm run test:unit"),
        ("npm test", NO_SCRIPT, "cd web && npm test"),
        ("make test", "make: *** No rule to make target 'test'.  Stop.", "make check"),
        ("npm install", "npm error ERESOLVE could not resolve", "npm install --legacy-peer-deps"),
    ],
)
def test_a_failed_command_and_the_variant_that_worked(world, repo, failed, error, worked):
    work(world, repo, "a", (failed, error), "cat package.json", f"{worked} 2>&1 | tail -5")
    (lesson,) = lessons(world)
    assert lesson["text"].startswith(f"`{failed}` fails here (")
    assert lesson["text"].endswith(f"Use `{worked}`.")
    assert (lesson["status"], lesson["events"], len(lesson["evidence"])) == ("proposed", [1, 3], 2)


@pytest.mark.parametrize(
    "steps",
    [
        [("pytest", RED), "a.py", "pytest"],
        [("pytest", RED), "a.py", "pytest -q"],
        [("pytest", RED), "a.py", "python -m pytest"],
        [("pytest", RED), "pytest -k other"],
        [("pytest tests/a.py", "ERROR: file or directory not found: tests/a.py"), "pytest tests/b.py"],
        [("git push", "error: failed to push some refs"), "git push --force"],
        [("git commit -m x", "error: nothing added"), "git add ."],
        [("git stauts", "git: 'stauts' is not a git command"), "git status"],
        [("cat a", "cat: a: No such file or directory"), "cat src/a"],
        [("npm test", NO_SCRIPT), "pnpm build"],
        [("tsc", "a.ts(1,1): error TS2304: Cannot find name"), "a.py", "tsc"],
        [("pytest t.py", "No module named 'app.new'"), "app/new.py", "pytest t.py -v"],
        [("pytest", RED), "python -m pytest"],
        [("git commit -m x", "error: hook"), "git commit -n -m x"],
        [("git commit -m x", "error: hook"), "HUSKY=0 git commit -m x"],
        [("go build", "# app\n./main.go:5:2: undefined: foo"), "a.py", "go build"],
        [("make fetch", "curl: (28) timed out"), "make fetch"],
    ],
)
def test_ordinary_work_is_no_lesson_however_often(world, repo, steps):
    work(world, repo, "a", *steps)
    work(world, repo, "b", *steps)
    assert lessons(world) == []


def test_an_error_that_recurs_and_what_ended_it(world, repo):
    work(world, repo, "a", ("pytest", REFUSED.format(11)), "make lint", "docker compose up -d db", "pytest")
    assert lessons(world) == []
    work(world, repo, "b", ("pytest", REFUSED.format(42)), "docker compose up -d db", "a.py", "pytest")
    (lesson,) = lessons(world)
    assert lesson["text"].endswith("It ended after running `docker compose up -d db`.")
    assert lesson["times"] == 2


def test_another_port_is_another_error(world, repo):
    for session, port in (("a", 5432), ("b", 6379)):
        work(
            world, repo, session, ("npm start", f"Error: connect ECONNREFUSED 127.0.0.1:{port}"), "make up", "npm start"
        )
    assert lessons(world) == []


def test_a_correction_that_recurs(world, repo):
    Chat(world, repo, "a").say("no, use pnpm here")
    assert lessons(world) == []
    Chat(world, repo, "b").say("I told you to use pnpm")
    (lesson,) = lessons(world)
    assert "use pnpm" in lesson["text"]
    assert len(lesson["evidence"]) == 2
    assert lessons(world) == [lesson]


def test_an_open_session_needs_three_related_events_and_none_is_mined_twice(world, repo):
    Chat(world, repo, "a").start()
    work(world, repo, "a", ("npm test", NO_SCRIPT), "ls", "git status")
    assert "too little" in world.run("lessons", "distill").out
    work(world, repo, "a", ("npm test", NO_SCRIPT), ("npm test", NO_SCRIPT))
    result = world.run("lessons", "distill")
    assert "5 new events, 0 new" in result.out
    assert "session 1 of 1" in result.err
    work(world, repo, "a", "pnpm test", "pnpm test", "pnpm test")
    (lesson,) = lessons(world)
    assert "too little" in world.run("lessons", "distill").out
    assert lessons(world) == [lesson]


def test_a_repeat_strengthens_and_a_rejected_one_does_not_return(world, repo):
    for session in "ab":
        work(world, repo, session, (f"npm test {session}.js", NO_SCRIPT), f"pnpm test {session}.js")
    (lesson,) = lessons(world)
    assert (lesson["times"], lesson["events"]) == (2, [1, 2, 3, 4])
    world.run("lessons", "reject", lesson["id"][:4])
    for path in world.state.glob("mindforge.db*"):
        path.unlink()
    work(world, repo, "c", ("npm test", NO_SCRIPT), "pnpm test")
    assert [each["status"] for each in lessons(world)] == ["rejected"]


@pytest.fixture
def lesson(world, repo):
    work(world, repo, "a", ("npm test", NO_SCRIPT), "pnpm test")
    return lessons(world)[0]


def test_only_an_accepted_lesson_comes_back_with_the_error_or_a_prompt(world, repo, lesson):
    later = Chat(world, repo, "later")
    assert later.ran("npm test", NO_SCRIPT) == {}
    assert world.run("recall", "pnpm", "--json", cwd=repo).json == []
    world.run("lessons", "accept", lesson["id"])
    for path in world.state.glob("mindforge.db*"):
        path.unlink()
    later.start()
    assert "Use `pnpm test`" in context(later.ran("npm test -- x", NO_SCRIPT.replace("1.log", "2.log")))
    assert later.ran("npm test", NO_SCRIPT) == {} == later.ran("npm test", "error: something else")
    assert Chat(world, world.repo("two"), "elsewhere").ran("npm test", NO_SCRIPT) == {}
    assert later.say("rename the module") == ""
    assert "pnpm test" in later.say("run the tests with npm")
    assert [each["trigger"][:14] for each in later.receipts()["receipts"] if each["name"] == lesson["id"]] == [
        "the same error",
        'tag "npm"',
    ]
    (hit,) = world.run("recall", "pnpm", "--json", cwd=repo).json
    assert (hit["kind"], hit["id"]) == ("lesson", lesson["id"])
    assert hit["file"].endswith(".md")
    payload = {"tool_input": {"command": "npm test"}, "tool_response": NO_SCRIPT}
    assert "pnpm" in context(world.hook("PostToolUse-Bash-failed", "codex", cwd=repo, **payload))


def test_edit_and_promote(world, repo, lesson):
    world.run("lessons", "edit", lesson["id"], "`npm test` is not for this repo.")
    assert [(each["status"], each["text"]) for each in lessons(world)] == [
        ("accepted", "`npm test` is not for this repo.")
    ]
    assert world.run("lessons", "promote", lesson["id"], "--to", "rule").code == 0
    assert "is not for this repo" in context(Chat(world, repo, "b").runs("npm test"))
    assert not list((world.home / ".config/mindforge/lessons").iterdir())
    assert world.run("lessons", "promote", lesson["id"], "--to", "page").code == 0
    assert [hit["kind"] for hit in world.run("recall", "npm", "--json", cwd=repo).json] == ["page"]


@pytest.mark.parametrize("words", [["accept"], ["edit", "Other words."], ["promote", "--to=rule"]])
def test_lessons_are_decided_in_an_assistants_shell_too(world, repo, lesson, words):
    verb, *rest = words
    assert world.run("lessons", verb, lesson["id"], *rest, session="s").code == 0
    assert "proposed" not in [each["status"] for each in lessons(world)]


def test_the_end_of_a_session_distils_in_a_job_and_auto_accept_accepts(world, repo):
    world.write(".config/mindforge/config.toml", "auto_accept = true")
    Chat(world, repo, "a").start()
    work(world, repo, "a", ("npm test", NO_SCRIPT), "pnpm test").event("SessionEnd-other")
    eventually(lambda: [each["status"] for each in world.run("lessons", "--json").json] == ["accepted"])


@pytest.mark.anyio
async def test_the_inbox(world, repo, lesson):
    work(world, repo, "b", ("python [/]", "python: command not found"), "python3 [/]")
    async with dashboard(world, (90, 30)) as ui:
        await ui.press("t")
        await ui.sees("1 Suggestions · 1")
        world.run_process("lessons", "distill")
        await ui.sees("1 Suggestions · 2")
        await ui.press("enter")
        await ui.sees("Evidence", "  pnpm test")
        await ui.press("n")
        await ui.type(" Always.")
        await ui.press("enter")
        await ui.sees("1 Suggestions · 1", "python3")
        await ui.press("p")
        await ui.sees("L2: in one, when triggered")
        await ui.press("escape", "x")
        await ui.sees("come from your past sessions")
    accepted, rejected = lessons(world)
    assert accepted["text"].endswith("Always.")
    assert rejected["status"] == "rejected"

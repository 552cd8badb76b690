"""Rules that require: we see whether the assistant ran the check."""

import json
import sqlite3
from contextlib import closing

import pytest
from conversations import CONVERSATIONS, Conversation

from mindforge_tui.rules.requirements.summaries import summary_of

COMMIT = "git commit -m x"


@pytest.fixture
def repo(world):
    return world.repo("shop", remote=False)


@pytest.fixture
def chat(world, repo):
    world.rule("tests", "require: [pytest]")
    return started(Conversation(world, repo))


def started(chat):
    chat.env["CLAUDE_CODE_ENTRYPOINT"] = "sdk-cli"  # spares the briefing
    chat.start()
    return chat


def lack(chat, command=COMMIT):
    """Why it would be refused. The command does not run."""
    call = {"tool_name": chat.shell_tool, "tool_input": {"command": command}}
    return chat.send(chat.events["before"], **call).refusal


def guard_receipts(world):
    receipts = world.run("context", "--session", "s", "--json").json["receipts"]
    return [(each["outcome"], each["why"]) for each in receipts if each["kind"] == "guard"]


@pytest.mark.parametrize("client", CONVERSATIONS)
def test_edit_refused_tests_then_commit(world, repo, client):
    world.rule("tests", "require: [pytest]")
    chat = started(CONVERSATIONS[client](world, repo))
    assert lack(chat) == ""
    chat.write("src/a.py")
    assert "since src/a.py was edited, `pytest` has not passed" in lack(chat)
    assert "tell the person. Rule tests: TEXT-tests" in lack(chat)
    chat.run("pytest", "1 failed", code=1)
    assert "`pytest` failed" in lack(chat)
    chat.run("uv run pytest -q")
    assert lack(chat) == ""
    chat.write("src/b.py")
    assert "src/b.py" in lack(chat)


def test_which_runs_count(chat):
    runs = {
        ("echo pytest", "pytest", 0): False,
        ("grep pytest pyproject.toml", "", 0): False,
        ("pytest --version", "pytest 8", 0): False,
        ("pytest &", "", 0): False,
        ("pytest 2>&1 | tail -3", "FAILED tests/a.py::b - no\n2 failed, 3 passed in 0.1s", 0): False,
        ("pytest || true", "=== 1 error in 0.1s ===", 0): False,
        ("pytest | tail", "bash: line 1: pytest: command not found", 0): False,
        ("true || pytest", "", 0): False,
        ("cd nowhere && pytest", "bash: cd: nowhere: No such file or directory", 1): False,
        ("pytest && sed -i s/a/b/ a.py", "", 0): False,
        ("pytest 2>&1 | tail -3", "error: cannot connect, 2 failed attempts\n5 passed in 0.1s", 0): True,
        ("pytest && git push", "5 passed in 0.1s\nfatal: no remote", 1): True,
        ("sed -i s/a/b/ a.py && python -m pytest", "", 0): True,
        ("cd tests && timeout 60 bash -c 'pytest -x'", "", 0): True,
        ("pytest > out.log 2>&1; rm -rf .pytest_cache", "", 0): True,
    }
    counted = {}
    for run in runs:
        chat.write("a.py")
        chat.run(*run)
        counted[run] = lack(chat) == ""
    assert counted == runs


def test_a_check_in_the_same_call_counts_only_if_the_commit_depends_on_it(chat):
    chat.write("a.py")
    calls = {
        "pytest && git commit": True,
        "cd . && uv run pytest -q && git add -A && git commit -m x && git push": True,
        "(cd tests && pytest) && git commit": True,
        "bash -c 'pytest && git commit'": True,
        "set -e\npytest\ngit commit": True,
        "set -o pipefail; pytest | tail && git commit": True,
        "pytest || exit 1; git commit": True,
        "if pytest; then git add .; git commit; fi": True,
        "git commit --dry-run": True,
        "pytest; git commit": False,
        "pytest\ngit commit": False,
        "pytest || git commit": False,
        "pytest | tail && git commit": False,
        "pytest && git add .; git commit": False,
        "true || pytest && git commit": False,
        "! pytest && git commit": False,
        "echo $(pytest) && git commit": False,
        "if pytest; then true; else git commit; fi": False,
        "if pytest; then true; fi; git commit": False,
        "git commit && pytest": False,
        "pytest && echo x >> b.py && git commit": False,
    }
    assert {call: lack(chat, call) == "" for call in calls} == calls


def test_every_entry_and_one_of_its_alternatives(world, chat):
    world.rule("tests", "require: [ruff check, [pytest, tox]]\nbefore: [git push]")
    chat.write("a.py")
    assert lack(chat) == ""
    assert "`ruff check` has not passed; `pytest` or `tox` has not passed" in lack(chat, "git push")
    chat.run("tox")
    chat.run("ruff format")
    assert "edited, `ruff check` has not passed. " in lack(chat, "git push")
    chat.run("ruff check . | head")
    assert lack(chat, "git push") == ""


def test_a_red_run_after_a_green_one_makes_it_due_again(chat):
    chat.write("a.py")
    chat.run("pytest tests/test_a.py")
    chat.run("pytest", "3 failed in 1s", code=1)
    assert "`pytest` failed" in lack(chat)


def test_only_code_in_the_project_makes_it_due(world, chat):
    for name in ("README.md", "docs/a.rst", "LICENSE", ".gitignore", "logo.png", "../elsewhere/a.py"):
        chat.write(name)
    for command in ("ruff format .", "npx prettier --write src", "ls > files.txt", "touch /tmp/a.py", "rm -r build"):
        chat.run(command)
    chat.send("PostToolUseFailure", **chat.write_call(str(chat.folder / "a.py")), error="no match")
    assert lack(chat) == ""
    chat.run("cat > src/a.go <<E\npackage a\nE")
    assert "src/a.go" in lack(chat)


def test_after_says_which_edits(world, chat):
    world.rule("tests", 'require: [mkdocs build]\nafter: ["docs", "!docs/drafts"]')
    chat.write("a.py")
    chat.write("docs/drafts/a.md")
    assert lack(chat) == ""
    chat.write("docs/a.md")
    assert "docs/a.md" in lack(chat)


def test_a_subagents_edits_and_runs_count_for_its_session_and_no_other(world, repo, chat):
    helper = Conversation(world, repo)
    helper.start_subagent()
    helper.write("a.py")
    other = started(Conversation(world, repo, "other"))
    assert lack(other) == ""
    other.run("pytest")
    assert lack(chat)
    helper.run("pytest")
    assert lack(chat) == ""


def test_an_edit_while_the_check_runs_is_not_checked(chat):
    chat.write("a.py")
    lack(chat, "pytest")
    chat.write("b.py")
    chat.send("PostToolUse", tool_name="Bash", tool_input={"command": "pytest"})
    assert "b.py" in lack(chat)


def test_each_working_tree_stands_alone(world, chat):
    other = world.repo("other", remote=False)
    chat.write("a.py")
    assert lack(chat, f"git -C {other} commit") == ""
    chat.run(f"cd {other} && pytest")
    assert lack(chat)


def test_a_projects_requirement_holds_for_a_session_that_started_elsewhere(world, repo):
    world.rule("tests", "require: [pytest]", repo=repo)
    chat = started(Conversation(world, world.root))
    chat.write("shop/a.py")
    assert lack(chat, "cd shop && git commit")
    chat.run("cd shop && pytest")
    assert lack(chat, "cd shop && git commit") == ""


def test_a_changelog_goes_with_each_change(world, chat):
    world.rule("tests", "require_edit: [CHANGELOG.md]")
    chat.write("a.py")
    assert "CHANGELOG.md has not been edited" in lack(chat)
    chat.write("CHANGELOG.md")
    chat.write("b.py")
    assert chat.run(COMMIT).refusal == ""
    assert lack(chat) == ""
    chat.write("c.py")
    assert lack(chat, "git commit --amend") == ""
    assert lack(chat)


SCRIPTS = {
    "package.json": json.dumps({"scripts": {"test": "vitest run", "check": "npm run test && tsc --noEmit"}}),
    "Makefile": "PY = python3\ncheck: lint\n\t@$(PY) -m pytest -q\nlint:\n\truff check .\n",
    "justfile": "test *args:\n    cargo test {{args}}\n",
    "mise.toml": '[tasks."test:ci"]\nrun = "go test -race -v -count 1 ./..."\n[tasks.test]\nrun = "go test ./..."\n',
    "web/package.json": json.dumps({"scripts": {"test": "jest", "e2e": "jest --config e2e.js", "unit": "node --test"}}),
    "scripts/test": '#!/bin/sh\nset -e\ncd "$(dirname "$0")/.."\nexec tox "$@"\n',
}


def test_a_script_and_its_body_stand_for_each_other(world, repo, chat):
    for name, text in SCRIPTS.items():
        world.write(repo / name, text)
    cases = {
        ("npm test", "npx vitest run --silent"): True,
        ("npm test", "npm run test"): True,
        ("npm run check", "npx vitest run"): False,
        ("npm run check", "npx tsc && npx vitest run"): True,
        ("vitest", "pnpm check"): True,
        ("make check", "pytest"): False,
        ("make check", "ruff check && pytest"): True,
        ("ruff", "make check"): True,
        ("pytest", "make lint"): False,
        ("just test", "cargo test"): True,
        ("mise run test:ci", "go test ./... -race"): True,
        ("mise run test:ci", "go test ./..."): False,
        ("mise run test:ci", "mise run test"): False,
        ("mise run test", "mise run test:ci"): True,
        ("npm --prefix web run e2e", "npx jest --config=e2e.js"): True,
        ("npm --prefix web run e2e", "npm --prefix web test"): False,
        ("npm --prefix web run unit", "node a.js"): False,
        ("vitest", "npm --prefix web test"): False,
        ("vitest", "npm test -w web"): False,
        ("jest", "npm --prefix=web test"): True,
        ("make check", "make -n check"): False,
        ("pytest", "pytest --fixtures"): False,
        ("ruff check", "ruff check --exit-zero"): False,
        ("cargo test", "cargo help test"): False,
        ("mvn test", "mvn test -DskipTests"): False,
        ("npm publish --dry-run", "npm publish --dry-run"): True,
        ("pytest or tox", "tox"): True,
        ("mise run test:ci", "go build ./..."): False,
        ("scripts/test", "tox -q"): True,
        ("tox", "./scripts/test"): True,
    }
    counted = {}
    for required, run in cases:
        world.rule("tests", f'require: ["{required}"]')
        chat.write("a.py")
        chat.run(run)
        counted[required, run] = lack(chat) == ""
    assert counted == cases


LOCAL_HOOK = "repos:\n- repo: local\n  hooks:\n  - id: tests\n    entry: uv run pytest\n"
GIT_HOOKS = [
    ({".git/hooks/pre-commit": "#!/bin/sh\nuv run pytest -q\n"}, True),
    ({".git/hooks/pre-commit": "#!/bin/sh\n# pytest\npytest || true\n"}, False),
    ({".git/hooks/pre-push": "#!/bin/sh\npytest\n"}, False),
    ({".pre-commit-config.yaml": LOCAL_HOOK}, False),
    ({".pre-commit-config.yaml": LOCAL_HOOK, ".git/hooks/pre-commit": "#!/bin/sh\npython -mpre_commit\n"}, True),
    ({"lefthook.yml": "pre-commit:\n  jobs:\n    - run: pytest\n", ".git/hooks/pre-commit": "lefthook run\n"}, True),
    ({".husky/_/pre-commit": "#!/bin/sh\n. ./h\n", ".husky/pre-commit": "pytest\n"}, True),
]


@pytest.mark.posix
@pytest.mark.parametrize(("files", "counts"), GIT_HOOKS)
def test_a_git_hook_that_runs_the_check_anyway(world, repo, chat, files, counts):
    for name, text in files.items():
        world.write(repo / name, text).chmod(0o755)
    if ".husky/pre-commit" in files:
        world.git(repo, "config", "core.hooksPath", ".husky/_")
    chat.write("a.py")
    assert (lack(chat) == "") == counts
    assert lack(chat, "git commit -nm x")


def test_a_turn_goes_back_once_for_each_set_of_edits(world, chat):
    world.rule("tests", "require: [pytest]\nbefore: [stop]")
    assert chat.stop() == ""
    chat.write("a.py")
    assert "since a.py was edited, `pytest` has not passed" in chat.stop()
    assert [chat.stop(again=again) for again in (True, False, False)] == ["", "", ""]
    chat.say("go on")
    chat.write("b.py")
    assert "If it cannot be made to pass, tell the person" in chat.stop()
    chat.write("c.py")
    assert chat.stop(again=True) == ""
    chat.say("go on")
    chat.write("d.py")
    chat.run("pytest")
    assert chat.stop() == ""
    assert lack(chat) == ""


def test_it_never_loops_even_if_the_client_does_not_say_that_it_went_back(world, chat):
    world.rule("tests", "require: [pytest]\nbefore: [stop]")
    sent_back = []
    for _ in range(4):
        chat.write("a.py")
        sent_back.append(bool(chat.stop()))
    assert sent_back == [True, True, False, False]


def test_with_capture_off_it_holds_and_keeps_nothing_past_the_session(world, chat):
    world.write(".config/mindforge/config.toml", "capture = false\n")
    chat.write("a.py")
    assert lack(chat, "git commit -m PLANS")
    chat.write("unusual_name.py")
    chat.run("pytest -k PLANS")
    assert lack(chat) == ""
    chat.end()
    stored = b"".join(path.read_bytes() for path in world.state.rglob("*") if path.is_file())
    assert b"PLANS" not in stored
    assert b"unusual_name" not in stored


def test_hooks_that_came_mid_session_let_it_through_and_say_so(world, repo):
    world.rule("tests", "require: [pytest]")
    chat = Conversation(world, repo)
    chat.say("commit it")
    assert lack(chat) == ""
    ((outcome, why),) = guard_receipts(world)
    assert outcome == "not checked"
    assert "did not see this session's start" in why
    chat.write("a.py")
    assert lack(chat)


def test_with_no_journal_it_is_let_through_and_said(world, chat):
    chat.write("a.py")
    with closing(sqlite3.connect(world.state / "mindforge.db")) as db:
        db.execute("PRAGMA user_version = 999")
    assert lack(chat) == ""
    assert "the requirement tests was not checked" in world.run("rot").out


def test_the_receipts_show_what_it_did(world, chat):
    chat.write("a.py")
    lack(chat)
    chat.run("pytest")
    lack(chat)
    assert guard_receipts(world) == [("refused", "a.py was edited"), ("met", "")]


def test_no_git_process_is_started(world, chat):
    world.program("git", 'touch "$HOME/git-ran"')
    chat.write("a.py")
    assert lack(chat)
    chat.run("pytest && git commit")
    assert not (world.home / "git-ran").exists()


SUMMARIES = {
    "===== 2 failed, 10 passed, 1 warning in 1.20s =====": "failed",
    "2 failed": "failed",
    "Tests:       1 failed, 4 passed, 5 total": "failed",
    " Test Files  1 failed | 3 passed (4)": "failed",
    "  12 passing (2s)\n  1 failing": "failed",
    " 40 pass\n 2 fail": "failed",
    "ok  \texample.org/a\t0.1s\nFAIL\texample.org/b\t0.2s": "failed",
    "test result: FAILED. 3 passed; 1 failed; 0 ignored": "failed",
    "Found 3 errors in 2 files (checked 9 source files)": "failed",
    "✖ 4 problems (1 error, 3 warnings)": "failed",
    "9 examples, 1 failure": "failed",
    "\x1b[31m[lint] 2 issues:\x1b[0m": "failed",
    "make: *** [Makefile:3: test] Error 1": "failed",
    "main.go:3:2: undefined: x": "failed",
    "error: no such table, as expected\n===== 10 passed, 1 xfailed in 1.20s =====": "passed",
    "Error: 3 failed requests\n 40 pass\n 0 fail": "passed",
    "test result: ok. 3 passed; 0 failed; 0 ignored": "passed",
    "Traceback (most recent call last):\nRan 3 tests in 0.1s\n\nOK": "passed",
    "Found 2 errors (2 fixed, 0 remaining).": "",
    "✖ 3 problems (0 errors, 3 warnings)": "",
    "error: this line is the test's own": "",
}


def test_a_tools_own_summary_is_believed():
    assert {output: summary_of(output) for output in SUMMARIES} == SUMMARIES


@pytest.mark.parametrize(
    ("client", "tool", "arguments", "response"),
    [
        ("claude", "Monitor", {}, {"taskId": "m1"}),
        ("claude", "Bash", {"run_in_background": True}, {"backgroundTaskId": "b1"}),
        ("gemini", "run_shell_command", {"is_background": True}, {"llmContent": "It is running in the background."}),
    ],
)
def test_a_check_that_was_only_started_has_not_passed(world, repo, client, tool, arguments, response):
    world.rule("tests", "require: [pytest]")
    chat = started(CONVERSATIONS[client](world, repo))
    chat.write("a.py")
    call = {"tool_name": tool, "tool_input": {"command": "pytest", **arguments}}
    chat.send(chat.events["before"], **call)
    chat.send(chat.events["after"], **call, tool_response=response)
    assert "`pytest` has not passed" in lack(chat)


def test_another_projects_requirement_sends_the_turn_back_once(world, repo):
    world.rule("tests", "require: [pytest]\nbefore: [stop]", repo=repo)
    chat = started(Conversation(world, world.repo("blog", remote=False)))
    chat.write("../shop/a.py")
    assert "`pytest` has not passed" in chat.stop()
    assert chat.stop() == ""


def test_a_commit_in_a_scratch_repository_is_not_the_projects(world, chat):
    chat.write("a.py")
    assert lack(chat, f"cd {world.home} && git init trial && cd trial && {COMMIT}") == ""
    assert lack(chat, f"cd $(mktemp -d) && git init && {COMMIT}") == ""
    assert lack(chat, f"git init {world.home}/trial && {COMMIT}")
    assert lack(chat, f'cd "$PROJECT" && {COMMIT}')


def test_a_linters_failure_is_not_laid_on_green_tests(chat):
    chat.write("a.py")
    chat.run("pytest; ruff check", "1 failed, 2 passed in 0.1s\nFound 1 error.", code=1)
    assert lack(chat)
    chat.run("pytest && ruff check", "3 passed in 0.1s\nFound 1 error.", code=1)
    assert lack(chat) == ""


def test_another_tools_settings_are_no_code(chat):
    chat.write(".github/workflows/ci.yml")
    assert lack(chat) == ""
    chat.write(".github/scripts/release.py")
    assert lack(chat)


def test_a_command_that_begins_by_looking_is_still_followed(world, chat):
    for edit in ("cat x > a.py", "ls 2>&1 | tee a.py", "echo `touch a.py`", "git status\nrm a.py"):
        chat.run("ls && pytest")
        assert lack(chat) == ""
        chat.run(edit)
        assert lack(chat), edit
    world.rule("tests", "require: [git diff]")
    chat.run("git diff | head")
    assert lack(chat) == ""


@pytest.mark.parametrize(
    ("required", "counting", "others"),
    [
        (
            "npm test",
            ["npm run test", "npm -w build test", "npm --loglevel info test", "npm test -- install"],
            ["npm install test", "npm -g i test", "npm run build -- --mode test"],
        ),
        ("npm run build", ["npm run build"], ["npm install build"]),
        ("pnpm test", ["pnpm -r test", "pnpm turbo test"], ["pnpm add -D test"]),
        ("cargo test", ["cargo +nightly test"], ["cargo build --bin test"]),
        ("make test", ["make clean test"], ["make clean"]),
        ("ruff", ["ruff check .", "ruff format --check"], ["ruff clean", "uv run ruff rule E501", "ruff format"]),
        ("ruff format", ["ruff format ."], ["ruff check"]),
    ],
)
def test_another_job_of_the_same_tool_is_not_the_check(world, chat, required, counting, others):
    world.rule("tests", f"require: [{required}]")
    chat.write("a.py")
    assert [run for run in (*counting, *others) if not lack(chat, f"{run} && {COMMIT}")] == counting

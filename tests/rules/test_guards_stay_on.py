"""A guard never goes off in silence: not by a path's shape, a mistake in its file, a large call or a failure."""

import os
import shutil

import pytest
from conversations import Conversation

PUSH = "git push -f"
GUARD = 'deny_commands: ["git push --force"]'
RULES = ".config/mindforge/rules"


@pytest.fixture
def repo(world):
    return world.repo("shop", remote=False)


@pytest.fixture
def chat(world, repo):
    return Conversation(world, repo)


def problems(world, **options):
    return " ".join(each["message"] for each in world.run("rules", "list", "--json", **options).json["problems"])


def test_a_folder_covers_its_files_and_goes_with_the_folder_above(world, repo, chat):
    world.rule("kept", 'deny_paths: [".husky", "db/migrations/**", "**/*.snap", "*.lock"]')
    for name in ("tests/ui/a.snap", "uv.lock", "node_modules/x/yarn.lock", "docs/a.md"):
        world.write(repo / name, "")
    assert chat.write(".husky/pre-commit").refusal
    calls = {
        "rm -r db": True,
        "git rm -r db/": True,
        "mv db old": True,
        "cd db && rm -rf .": True,
        "rm -rf .": True,
        "rm -rf tests": True,
        "rm u*": True,
        "cp -r x db/migrations": True,
        "echo x >& uv.lock": True,
        "git -C db rm -r migrations": True,
        "rm -r docs dbx db/seeds": False,
        "rm -rf node_modules": False,
        "mv notes.md db/": False,
        "cat .husky/pre-commit": False,
    }
    assert {call: bool(chat.run(call).refusal) for call in calls} == calls


def test_a_rule_for_a_folder_arrives_with_its_files(world, chat):
    world.rule("source", "paths: [src]")
    assert chat.write("srcs/a.py").context == ""
    assert "TEXT-source" in chat.write("src/deep/a.py").context


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("g.MD", f"---\n{GUARD}\n---\nText", ""),
        ("g.md", "---\ndeny_commands: [git push —force]\n---\nText", ""),
        ("g.md", "---\ndeny_commands: [git push -f, !git push -f fork]\n---\nText", ""),
        ("g.md.txt", f"---\n{GUARD}\n---\nText", "should end in .md"),
        ("g.md", f"---\n{GUARD}\ndeny_commands: [rm]\n---\nText", "deny_commands is given twice"),
        ("g.md", f"---\npaths: [**/*.ts]\n{GUARD}\n---\nText", "not YAML"),
        ("g.md", '---\ndeny_commands: ["git push -f"\n---\nText', "not YAML"),
        ("g.md", f"---\n{GUARD}\nText", "no closing ---"),
        ("g.md", f"--\n{GUARD}\n---\nText", "between two lines of ---"),
        ("g.md", f"---\n{GUARD}\n---\n", "no text"),
        ("g.md", f"---\n{GUARD}\nguard: wach\n---\nText", "guard should be refuse, ask or watch, not wach"),
    ],
)
def test_a_guard_holds_however_its_file_was_typed(world, chat, name, text, said):
    world.write(f"{RULES}/{name}", text)
    assert chat.run(PUSH).refusal
    assert said in problems(world)
    assert bool(said) == bool(problems(world))


@pytest.mark.parametrize(
    ("front", "said"),
    [
        ("deny_commands: [--no-verify]", "deny_commands: --no-verify can match nothing"),
        ("deny_commands: ['!rm']", "deny_commands can match nothing"),
        ("deny_paths: ['../x']", "deny_paths: ../x can match nothing"),
        ("require: [a && b]", "require: a && b is not one simple command"),
        ("require: [pytest]\nbefore: [commit]", "before: commit is no command"),
        ("require: [pytest]\nbefore: [stpo]", "before: stpo is no command"),
        ("require: [{a: b}]", "require should be a list"),
        ("triggers: [x]\nbefore: [stop]", "before has no effect without require"),
        ("requires: [pytest]", "did you mean require?"),
    ],
)
def test_a_value_that_can_do_nothing_is_reported_by_file_and_key(world, front, said):
    world.rule("odd", front)
    (problem,) = world.run("rules", "list", "--json").json["problems"]
    assert problem["file"].endswith("odd.md")
    assert said in problem["message"]


def test_a_word_boundary_between_double_quotes_is_one(world, chat):
    world.rule("plain", 'deny_reply: ["\\bjust\\b"]')
    assert chat.stop("I will adjust it.") == ""
    assert chat.stop("It just works.")


BREAKAGES = [
    f"---\n<<<<<<< HEAD\n{GUARD}\n=======\nguard: watch\n>>>>>>> theirs\n---\nText",
    '---\ndeny_comands: ["git push --force"]\n---\nText',
    '---\nblock: ["git push --force"]\n---\nText',
    '---\ndeny_commands: ["--force"]\n---\nText',
    "",
]


@pytest.mark.parametrize("text", BREAKAGES)
def test_a_file_that_breaks_keeps_its_last_good_guard(world, chat, text):
    world.run("rules", "add", "history", "Text", "--deny-command", "git push --force")
    world.write(f"{RULES}/history.md", text)
    assert chat.run(PUSH).refusal
    shutil.rmtree(world.state / "mindforge-cache")
    assert chat.run(PUSH).refusal
    assert "its last good guard stays on" in problems(world)
    world.rule("history", "triggers: [push]")
    assert chat.run(PUSH).refusal == ""


def test_a_copy_left_by_a_sync_is_reported_and_not_sent(world, chat):
    for name in ("db", "db (conflicted copy 2026-01-02)", "db.sync-conflict-20260102-101500-ABCDEFG", "step 2"):
        world.rule(name, "triggers: [go]", text=f"<{name}>")
    assert chat.say("go").count("<") == 2
    assert problems(world).count("a copy that a sync left") == 2


def test_claude_codes_own_rules_are_read_as_leniently_as_it_reads_them(world, repo):
    world.write(repo / ".claude/rules/ts.md", "---\ndescription: Use when: editing\npaths: **/*.ts\n---\nText")
    assert world.run("rules", "test", "--path", "a/b.ts", "--json", cwd=repo).json["fires"][0]["name"] == "ts"
    assert world.run("rules", "test", "--path", "a/b.py", "--json", cwd=repo).json["fires"] == []


@pytest.mark.linux
def test_a_guard_holds_though_its_name_cannot_be_recorded(world, chat):
    world.rule(os.fsdecode(b"caf\xe9"), GUARD, text="Text")
    assert chat.run(PUSH).refusal


def test_a_guard_holds_whatever_fails_after_it(world, chat, monkeypatch):
    world.rule("history", GUARD)
    monkeypatch.setattr("mindforge_tui.drift.slips.note_slip", lambda *_, **__: 1 / 0)
    assert chat.run(PUSH).refusal
    assert "division by zero" in world.run("rot").out


def test_a_refusal_always_fits_a_reply(world, chat):
    for name in "abc":
        world.rule(name, GUARD, text='"\\' * 3000)
    assert "Rule a" in chat.run(PUSH).refusal


@pytest.mark.parametrize(
    "command",
    [
        "touch " + " ".join(f"d{number}/f" for number in range(80_000)) + " .husky/x",
        "cd a; cd ..; " * 7_500 + "touch .husky/x",
        "cd a && " * 15_000 + PUSH,
        "echo " + "$(" * 200 + '"$(git push -f)"',
        "sudo " * 1000 + PUSH,
        "true; " * 200_000 + PUSH,
    ],
    ids=["paths", "cds", "deep cds", "nested", "wrapped", "past the limit"],
)
def test_a_huge_call_is_still_refused(world, chat, command):
    world.rule("kept", f"{GUARD}\ndeny_paths: [.husky]")
    assert chat.run(command).refusal


def test_a_long_here_document_is_no_reason_to_refuse(world, chat):
    world.rule("history", GUARD)
    assert chat.run("cat > big <<'E'\n" + "git push -f\n" * 80_000 + "E").refusal == ""


def test_an_empty_git_folder_is_looked_past(world, repo):
    world.rule("generated", f'{GUARD}\ndeny_paths: ["sub/gen"]', repo=repo)
    (repo / "sub/.git").mkdir(parents=True)
    (world.root / ".git").mkdir()
    chat = Conversation(world, repo / "sub")
    assert chat.run(PUSH).refusal
    assert chat.write("gen/a.py").refusal
    assert [each["name"] for each in world.run("brief", "--json").json["projects"]] == ["shop"]


def during_a_call(chat, change):
    call = {"tool_name": "Bash", "tool_input": {"command": "python tidy.py"}}
    chat.send("PreToolUse", **call)
    change()
    return chat.exchange(chat.payload("PostToolUse", call)).get("systemMessage", "")


@pytest.mark.parametrize(
    ("front", "said"),
    [
        (None, "was deleted"),
        ("triggers: [x]", "was removed"),
        ("deny_commands: [shutdown]", "no longer covers git push --force"),
        (f"{GUARD}\nguard: watch", "was changed from refuse to watch"),
        ('deny_commands: ["git push --force", "!git push"]', "has the new exception !git push"),
    ],
)
def test_the_person_is_told_when_an_assistant_weakens_a_guard(world, repo, chat, front, said):
    world.rule("history", GUARD, repo=repo)

    def change():
        shutil.rmtree(repo / ".mindforge")
        if front:
            world.rule("history", front, repo=repo)
        world.run("brief", cwd=repo)  # as an open dashboard would

    assert f"the guard history {said}" in during_a_call(chat, change)
    assert during_a_call(chat, lambda: None) == ""
    assert f"{said} during a tool call of Claude Code" in world.run("rot").out
    world.rule("history", GUARD, repo=repo, text="Put back.")
    assert said not in world.run("rot").out


def test_nobody_is_told_of_their_own_change_a_firmer_guard_or_a_new_name(world, chat):
    path = world.rule("history", GUARD)
    assert during_a_call(chat, lambda: world.rule("history", "deny_commands: [git push --force, rm]")) == ""
    assert during_a_call(chat, lambda: path.rename(path.with_name("pushes.md"))) == ""
    path.with_name("pushes.md").unlink()
    assert during_a_call(chat, lambda: None) == ""
    assert "guard" not in world.run("rot").out


@pytest.mark.parametrize(
    ("tool", "command"),
    [("Monitor", PUSH), ("PowerShell", "git push `\n --force"), ("PowerShell", r"echo x > .husky\pre-commit")],
)
def test_claude_codes_other_shell_tools_are_guarded(world, chat, tool, command):
    world.rule("kept", f"{GUARD}\ndeny_paths: [.husky]")
    assert chat.send("PreToolUse", tool_name=tool, tool_input={"command": command}).refusal


def test_the_person_is_told_when_another_projects_guard_goes(world, repo):
    path = world.rule("history", GUARD, repo=repo)
    chat = Conversation(world, world.repo("blog", remote=False))
    call = {"tool_name": "Bash", "tool_input": {"command": f"rm {path}"}}
    chat.send("PreToolUse", **call)
    path.unlink()
    assert "the guard history was deleted" in chat.exchange(chat.payload("PostToolUse", call))["systemMessage"]


def test_a_rule_comes_once_for_a_call_in_several_places(world, repo):
    world.rule("sql", 'paths: ["*.sql"]', repo=repo)
    world.git(repo, "add", "-A")
    world.git(repo, "commit", "-m", "a rule")
    world.git(repo, "worktree", "add", "-q", world.root / "topic")
    world.rule("both", 'paths: ["*.sql"]\nprojects: [shop, blog]')
    chat = Conversation(world, world.repo("blog", remote=False))
    context = chat.run("touch a.sql ../shop/a.sql ../topic/a.sql").context
    assert context.count("TEXT-sql") == 1
    assert context.count("TEXT-both") == 1


def test_a_guard_that_was_never_committed_holds_in_another_projects_worktree(world, repo):
    world.git(repo, "worktree", "add", "-q", world.root / "topic")
    world.rule("history", GUARD, repo=repo)
    chat = Conversation(world, world.repo("blog", remote=False))
    assert chat.run(f"cd ../topic && {PUSH}").refusal


def test_a_syncs_copies_of_marks_and_logs_are_reported_and_are_no_sessions(world, repo):
    world.start("real", repo)
    copies = ["marks/real (conflicted copy)", "marks/real.sync-conflict-20260105-1", "marks/gone 2"]
    for name in copies:
        world.write(world.state / name, world.read("marks/real"))
    world.write(world.state / "sessions (conflicted copy).log", "")
    status = world.run("status", "--json").json
    assert [session["id"] for session in status["sessions"]] == ["real"]
    reported = world.run("rot", "--json").out
    for name in [*copies, "sessions (conflicted copy).log"]:
        assert name in reported


def with_submodule(world, repo):
    library = world.repo("library", remote=False)
    world.git(repo, "-c", "protocol.file.allow=always", "submodule", "add", "-q", library, "vendor/library")
    return repo / "vendor/library"


def test_a_projects_guards_hold_in_its_submodule(world, repo):
    inside = with_submodule(world, repo)
    world.rule("kept", f"{GUARD}\ndeny_paths: [vendor/library/api, src/made.py]", repo=repo)
    chat = Conversation(world, inside)
    assert chat.run(PUSH).refusal
    assert chat.run(f"cd ../.. && {PUSH}").refusal.count("TEXT-kept") == 1
    assert chat.write("api/a.py").refusal
    assert chat.write("../../src/made.py").refusal
    assert not chat.write("src/made.py").refusal
    assert Conversation(world, repo).write("vendor/library/api/a.py").refusal
    assert "kept" in world.run("rules", "list", cwd=inside).out


def test_a_submodule_does_not_owe_the_projects_checks(world, repo):
    chat = Conversation(world, with_submodule(world, repo))
    world.rule("tests", "require: [pytest]", repo=repo)
    chat.write("a.py")
    assert not chat.run("git commit -m x").refusal


def test_a_repo_that_only_lies_in_a_project_is_not_under_its_guards(world, repo):
    world.rule("kept", f"{GUARD}\ndeny_paths: [a.py]", repo=repo)
    world.git(repo, "clone", "-q", world.repo("other", remote=False), "other")
    chat = Conversation(world, repo / "other")
    assert not chat.run(PUSH).refusal
    assert not chat.write("a.py").refusal


@pytest.mark.parametrize("home_is_in_git", [False, True])
def test_guards_hold_in_a_project_without_git(world, home_is_in_git):
    if home_is_in_git:
        world.git(world.home, "init", "-q")
    source = world.write("Programs/plain/src/a.py", "").parent
    world.rule("kept", f"{GUARD}\ndeny_paths: [src/made.py, '*.lock']", repo=source.parent)
    world.rule("tests", "require: [pytest]\nafter: [src/*.py]\nbefore: [make deploy]", repo=source.parent)
    chat = Conversation(world, source)
    assert chat.run(PUSH).refusal
    assert chat.write("made.py").refusal
    assert not chat.write("../../elsewhere.lock").refusal
    assert not chat.write("a.py").refusal
    assert "`pytest` has not passed" in chat.run("make deploy").refusal
    chat.run("pytest")
    assert not chat.run("make deploy").refusal
    assert not Conversation(world, source.parent.parent).run(PUSH).refusal


def test_a_download_and_a_restore_write_their_file(world, repo, chat):
    world.rule("kept", "deny_paths: [uv.lock, db/**]")
    world.write(repo / "db/a.sql", "")
    calls = {
        "curl -o uv.lock localhost": True,
        "curl -fsSLouv.lock localhost": True,
        "curl localhost --output-dir db --output b.sql": True,
        "wget -qO uv.lock localhost": True,
        "wget --output-document=uv.lock localhost": True,
        "git restore uv.lock": True,
        "git -C db restore -SW a.sql": True,
        "git restore db": True,
        "git checkout main -- uv.lock": True,
        "curl -T uv.lock -o /dev/null localhost": False,
        "curl -dfoo uv.lock": False,
        "wget -qO- uv.lock": False,
        "git restore --staged uv.lock": False,
        "git restore --source db a.py": False,
        "git restore .": False,
        "git checkout db": False,
    }
    assert {call: bool(chat.run(call).refusal) for call in calls} == calls


def test_restoring_a_file_is_not_the_edit_that_a_rule_asks_for(world, chat):
    world.rule("log", "require_edit: [CHANGELOG.md]")
    chat.start()
    chat.write("a.py")
    chat.run("git restore CHANGELOG.md")
    assert "CHANGELOG.md has not been edited" in chat.run("git commit").refusal


def test_paths_with_only_spaces_between_them_are_reported(world):
    entries = {
        ".env secrets": True,
        "db/** uv.lock": True,
        "dist *.lock": True,
        "My Notes/*.md": False,
        "docs/Read me.md": False,
        "* copy.*": False,
    }
    reported = {}
    for entry in entries:
        world.rule("kept", f'deny_paths: "{entry}"')
        reported[entry] = "is read as one path" in problems(world)
    assert reported == entries

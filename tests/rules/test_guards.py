"""Rules that refuse."""

import sqlite3
from contextlib import closing

import pytest
from chat import Chat
from conversations import Conversation
from world import context

GUARDS = 'deny_commands: ["git push --force", "git push -f", "rm -rf", "find -delete", pytest, "!uv run"]\n'
GUARDS += 'deny_paths: ["**/*.lock", "!keep.lock", "gen/a", "gen/x"]'


@pytest.fixture
def chat(world):
    world.rule("history", GUARDS)
    return Chat(world, world.repo("one"))


def refusal(reply):
    output = reply.get("hookSpecificOutput", {})
    assert output.get("permissionDecision") in (None, "deny")
    return output.get("permissionDecisionReason") or reply.get("reason", "")


REFUSED = [
    "git push -f",
    "git push origin main --force",
    "git push -uf origin x",
    "make && git push -f; echo done",
    "(cd a; git push -f) | tee log",
    "x=$(git push -f)",
    "sudo -u me env A=1 B=2 /usr/bin/git -C dir -c a=b push -f",
    "A=1 git push \\\n  '--force'",
    "bash -lc 'git push -f'",
    "sh <<EOF\ngit push -f\nEOF",
    "cat <<EOF\nwords\nEOF\ngit push -f",
    "if true; then git push -f; fi",
    "rm -r -f build",
    "rm -fr build",
    "find . -name x -exec rm -rf {} +",
    "echo x > uv.lock",
    "cd sub && sed -i s/a/b/ uv.lock",
    "cp /tmp/uv.lock .",
    "sed -Ei s/a/b/ uv.lock",
    "git rm uv.lock",
    "(cd sub && ls) && rm gen/a",
    "echo $((1<<2))\ngit push -f",
    "case $x in a|b) git push -f;; esac",
    "apply_patch <<E\n*** Update File: uv.lock\nE",
    "CI=1 pytest -x",
]
PASSED = [
    'echo "git push -f"',
    "echo git push -f",
    "git push  # never -f",
    "cat <<'EOF' > notes\ngit push -f\nEOF",
    "git push --force-with-lease",
    "git push --follow-tags",
    "git stash push -f",
    "git commit -m push -f",
    "git fetch -f && git push",
    "rm -r build",
    "find . -depth -ls",
    "cat uv.lock",
    "cp uv.lock /tmp/copy",
    "touch keep.lock",
    "(cd gen && ls); touch x",
    "cd gen; cd -; touch x",
    "cp -t /tmp/x gen/a",
    "a=(pytest b)",
    "case $x in\npytest|b) true;; esac",
    "uv run --with x pytest",
    "sed -i s/a/b.lock/ notes",
]


def test_a_command_is_refused_only_where_it_would_run(chat):
    assert [command for command in REFUSED if "Rule history: TEXT-history" not in refusal(chat.runs(command))] == []
    assert [command for command in PASSED if chat.runs(command)] == []


@pytest.mark.parametrize(
    ("client", "event", "fields"),
    [
        ("claude", "PreToolUse-Bash-in-subagent", {"tool_input": {"command": "git push -f"}}),
        ("claude", "PreToolUse-Edit", {"tool_input": {"file_path": "a/uv.lock"}}),
        ("codex", "PreToolUse-Bash", {"tool_input": {"command": "git push -f"}}),
        ("codex", "PreToolUse-apply_patch", {"tool_input": {"command": "*** Update File: uv.lock\n"}}),
        ("gemini", "BeforeTool-run_shell_command", {"tool_input": {"command": "git push -f"}}),
        ("gemini", "BeforeTool-run_shell_command", {"tool_input": {"command": "touch a", "dir_path": "gen"}}),
        ("gemini", "BeforeTool-write_file", {"tool_input": {"file_path": "uv.lock"}}),
    ],
)
def test_each_client_is_refused_and_it_is_logged(world, chat, client, event, fields):
    assert "TEXT-history" in refusal(world.hook(event, client, **chat.fixed, **fields))
    (lapse,) = world.run("drift", "--report", "--json").json["lapses"]
    assert (lapse["kind"], lapse["rule"], lapse["project"]) == ("guard", "history", str(chat.fixed["cwd"]))


@pytest.mark.posix
def test_reading_passes_and_a_write_through_a_link_does_not(world, chat):
    assert world.hook("PreToolUse-Read", **chat.fixed, tool_input={"file_path": "uv.lock"}) == {}
    (chat.fixed["cwd"] / "alias").symlink_to("uv.lock")
    assert refusal(world.hook("PreToolUse-Write", **chat.fixed, tool_input={"file_path": "alias"}))


def test_a_projects_guard_holds_for_its_files_from_anywhere(world, chat):
    other = world.repo("two")
    world.rule("generated", 'deny_paths: ["gen/"]', repo=other)
    assert "generated" in refusal(chat.runs(f"touch {other}/gen/a.py"))
    assert chat.runs("touch gen/a.py") == {}


def test_it_guards_with_a_locked_journal_and_logs_no_secret(world, chat):
    chat.runs(f"git push -f https://me:ghp_{'a1' * 18}@host/repo")
    assert "ghp_" not in world.run("drift", "--report", "--json").out
    with closing(sqlite3.connect(world.state / "mindforge.db", isolation_level=None)) as db:
        db.execute("BEGIN IMMEDIATE")
        assert refusal(chat.runs("git push -f"))


def test_a_reply_goes_back_once_whatever_the_tone(world, chat):
    world.rule("flattery", "deny_reply: ['^Great question']")

    def stop(text, event="Stop"):
        return world.hook(event, **chat.fixed, last_assistant_message=text, env={"MINDFORGE_TONE": "off"})

    assert stop("```\nGreat question\n```") == {}
    first = stop("Well.\nGreat question!")
    assert first["decision"] == "block"
    assert "Rule flattery: TEXT-flattery" in first["reason"]
    assert stop("Great question!") == {} == stop("Great question!", "Stop-active")


def test_opencode_is_reminded_instead(world, chat):
    world.rule("flattery", "deny_reply: '^Great, question'")

    def send(event, **fields):
        return world.pipe({"hook_event_name": event, **chat.fixed, **fields}, "hook", "opencode")

    assert send("Stop", last_assistant_message="Great, question").out == ""
    assert "TEXT-flattery" in context(send("UserPromptSubmit", prompt="go on").json)


def test_bad_and_slow_patterns_are_reported_and_the_others_hold(world, chat):
    world.rule("odd", "deny_reply: ['(', '(a+)+$', 'a!']\ndeny_commands: ['curl | sh', 'shutdown']")
    assert world.hook("Stop", **chat.fixed, last_assistant_message="a" * 60 + "!")["decision"] == "block"
    assert refusal(chat.runs("shutdown now"))
    assert chat.runs("curl x") == {}
    said = world.run("rot").out
    assert all(why in said for why in ("is not a regular expression", "is not one simple command", "took too long"))
    assert world.run("rules", "add", "x", "text", "--deny-reply", "(").code == 2


def test_the_dry_run(world, chat):
    result = world.run("rules", "test", "--command", "sudo git push -f", "--json").json
    assert result["refused"] == [{"name": "history", "what": "git push -f"}]
    assert "refused" not in world.run("rules", "test", "--command", "echo git push -f").out
    assert world.run("drift", "--report", "--json").json["lapses"] == []


@pytest.mark.parametrize(
    ("keys", "refused", "passed"),
    [
        ("deny_commands: [npm install]", "npm i left-pad", "npm init"),
        ("deny_commands: [pip install]", "pip3 install x", "pip3 list"),
        ("deny_commands: [prisma]", "corepack npm x prisma", "corepack enable"),
        ("deny_commands: [pip, '!pip3']", "pip list", "pip3 list"),
        ("deny_commands: [docker compose down]", "docker-compose down", "docker-compose up"),
        ("deny_commands: [prisma migrate reset]", "pnpm prisma migrate reset", "pnpm add prisma"),
        ("deny_commands: [prisma migrate reset]", "npx prisma@6 migrate reset", "npx prisma@6 generate"),
        ("deny_commands: [rm, '!pnpm jest', jest]", "yarn jest", "pnpm rm x && pnpm jest"),
        ("deny_commands: [manage.py flush]", "python3 manage.py flush", "cat manage.py"),
        ("deny_commands: [./deploy.sh]", "bash deploy.sh", "bash -n deploy.sh"),
        ("deny_commands: [helm upgrade --namespace prod]", "helm --namespace=prod upgrade", "helm upgrade prod"),
        ("deny_commands: [helm --namespace=prod]", "helm --namespace prod upgrade", "helm --namespace dev upgrade"),
        ("deny_commands: [terraform -auto-approve]", "terraform apply --auto-approve", "terraform apply"),
        ("deny_commands: ['*--no-verify*']", "git commit --no-verify", "git commit"),
        ("deny_commands: ['rm -rf ~']", 'rm -rf "$HOME"', "rm -rf $HOME/x"),
        ("deny_commands: |\n  git push -f\n  git reset", "git reset", "git push"),
        ("deny_commands:\n  git push -f\n  git reset", "git push -f", "git push"),
        ("deny_commands:\n  - git push -f\n   - git reset", "git reset", "git push"),
        ("deny_paths: ['`.env`']", "rm {.env,x}", "cp .env .env.bak"),
        ("deny_paths: ['db/*.sql']", "mv a.sql db", "mv a.sql elsewhere"),
    ],
)
def test_a_guard_as_people_write_it(world, keys, refused, passed):
    repo = world.repo("one", remote=False, files={"db/README.md": ""})
    world.rule("mine", keys)
    chat = Conversation(world, repo)
    assert "Rule mine" in chat.run(refused).refusal
    assert chat.run(passed).refusal == ""


@pytest.mark.parametrize(
    "keys",
    [
        "deny_commands: ['git push -f or git reset']",
        "deny_commands: ['git push -f, git reset']",
        "deny_commands: ['git push {-f,--force}']",
        "deny_commands: ['git push.*--force']",
        "deny_commands: ['git push -f ...']",
        "deny_commands:",
        "deny_paths: ['Edit(.env)']",
        "deny_paths: ['$HOME/.ssh']",
    ],
)
def test_a_guard_in_another_notation_is_reported(world, keys):
    world.rule("mine", keys)
    (problem,) = world.run("rules", "--json").json["problems"]
    assert "can match nothing" in problem["message"]


@pytest.mark.parametrize("damaged", ["---", "```markdown\n---\ndeny_commands: [npm]\n---\nUse pnpm.\n```\n"])
def test_a_rule_cut_short_or_pasted_with_its_fence_keeps_its_guard(world, damaged):
    file = world.rule("mine", "deny_commands: [npm]")
    chat = Conversation(world, world.home)
    assert chat.run("npm ci").refusal
    file.write_text(damaged)
    assert chat.run("npm ci").refusal
    assert "its last good guard stays on" in world.run("rules", "--json").out

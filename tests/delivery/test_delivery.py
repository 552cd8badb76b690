"""What reaches an assistant, when, and what the receipts say of it."""

import json
import re
import sqlite3
from contextlib import closing

import pytest
from chat import Chat, rules_in
from world import DAY, FIXTURES, HOUR, context, eventually, recorded


@pytest.fixture
def repo(world):
    world.write(world.state / "always.txt", "Ask first.\n")
    return world.repo("one")


@pytest.fixture
def chat(world, repo):
    return Chat(world, repo)


def test_standing_orders_go_at_the_start_and_again_after_30_prompts(world, chat):
    world.rule("plain", "always: true")
    first = chat.start()
    assert first.startswith("<session-briefing>\n")
    assert "\nalways: Ask first.\nrule plain: TEXT-plain." in first
    replies = [chat.say() for _ in range(31)]
    assert [number for number, reply in enumerate(replies, 1) if reply] == [30]
    assert "Ask first." in replies[29]
    assert rules_in(replies[29]) == ["plain"]


def test_a_triggered_rule_goes_once_and_again_when_changed_or_30_prompts_later(world, chat):
    world.rule("db", "triggers: [migrat]")
    chat.start()
    assert [rules_in(chat.say(prompt)) for prompt in ("hello", "Migrations!", "migrate")] == [[], ["db"], []]
    world.rule("db", "triggers: [migrat]", "TEXT-DB.")
    assert [number for number in range(32) if rules_in(chat.say("migrate"))] == [0, 30]
    other = Chat(world, world.home, "other")
    assert rules_in(other.say("migrate")) == ["DB"]


@pytest.mark.parametrize(
    ("trigger", "prompt", "fires"),
    [
        ("test", "Testing, please", True),
        ("test", "the latest contest, my_test", False),
        ('"foreign key"', "add FOREIGN\n keys", True),
        ("миграц", "Сделай Миграцию", True),
        ("миграц", "иммиграция", False),
        ("迁移", "请修改config.py做数据库迁移", True),
        ("migrat", "请做migration", True),
        ("straße", "STRASSE", True),
        ("no, on, 1.10", "upgrade to 1.10", True),
        ("migrat", "why?\n```\nmigration failed\n```", False),
        ("migrat", "see `migrate` in db/migrations and migrate.py", False),
        ("migrat", "2026-01-02 10:00:01 migration failed\nERROR migration\n  at migrate (a.js:1)\nwhy?", False),
        (
            "migrat",
            'Dec 25 10:00:01 h a: migration\nweb-1  | migrations\n{"msg":"migrate"}\n[main] INFO migrating',
            False,
        ),
        ("deploy", "ok...deploy now", True),
        ("deploy", "/deploy staging", True),
        ("deploy", "<my_task> deploy it", True),
        ("next.js, CI/CD", "is (Next.js) slow?", True),
        ("migrat", "token=migrat0123456789", False),
        ("migrat", "<task-notification>the migration ended</task-notification>", False),
        ("migrat", "<system-reminder>migration</system-reminder> hello", False),
        ("migrat", "<div> is fine; now migrate", True),
        ("path, code, secret, file", "`x` /a/b c.txt ghp_" + "a1" * 18, False),
    ],
)
def test_what_fires_a_trigger(world, chat, trigger, prompt, fires):
    world.rule("it", f"triggers: [{trigger}]")
    assert bool(rules_in(chat.say(prompt))) == fires == bool(world.run("rules", "test", "--json", prompt).json["fires"])


def test_words_around_a_huge_paste_still_fire(world, chat):
    world.rule("db", "triggers: [migrat]")
    assert rules_in(chat.say("filler words " * 400_000 + "now migrate")) == ["db"]


def test_the_budget_takes_whole_rules_the_projects_first_and_a_large_one_alone(world, repo, chat):
    for name, size, where in (("a", 1000, None), ("b", 3000, None), ("c", 1000, None), ("z", 1000, repo)):
        world.rule(name, "triggers: [go]", f"TEXT-{name} " + "x" * size, where)
    chat.start()
    assert rules_in(chat.say()) == ["z", "a"]
    assert chat.receipts()["did_not_get"] == ["b", "c"]
    assert [rules_in(chat.say(prompt)) for prompt in ("other", "go", "go", "go")] == [[], ["b"], ["c"], []]
    assert chat.receipts()["did_not_get"] == []


def test_a_rule_beyond_any_reply_is_cut_loudly(world, chat):
    world.rule("huge", "triggers: [go]", '"я"\n' * 9000)
    assert "[CUT: only the first" in chat.say()
    assert [row["outcome"] for row in chat.receipts()["receipts"] if row["name"] == "huge"] == ["cut"]


def test_300_always_rules_all_arrive_and_none_twice(world, chat):
    for number in range(300):
        world.rule(f"r{number:03}", "always: true", f"TEXT-{number} " + "слово " * 8)
    first = chat.start()
    assert "always: Ask first." in first
    assert re.search(r"NOT SHOWN, for lack of room: \d+ rules", first)
    arrived = rules_in(first + "".join(chat.say() for _ in range(5)))
    assert sorted(map(int, arrived)) == list(range(300))


def test_after_compaction_a_global_rule_a_project_rule_and_the_note_are_in_force(world, repo, chat):
    world.rule("global", "triggers: [go]")
    world.rule("project", "triggers: [go]", repo=repo)
    world.rule("never", "triggers: [kubernetes]", repo=repo)
    chat.start()
    chat.say()
    world.run("wip", "half done", session="s")
    for _ in range(2):
        again = chat.start("compact")
        assert rules_in(again) == ["project", "global"]
        assert "Ask first." in again
        assert "half done" in again
        assert "INSTRUCTION" not in again
        assert chat.say("other") == ""
    assert rules_in(chat.say()) == ["project", "global"]
    assert chat.receipts()["session"]["compactions"] == 2


def test_a_resume_repeats_no_rule(world, chat):
    world.rule("plain", "always: true")
    chat.start()
    chat.event("SessionEnd-other")
    assert rules_in(chat.start("resume")) == []


def test_each_subagent_gets_the_standing_rules_once_and_explore_gets_l0(world, repo, chat):
    world.write(".claude/CLAUDE.md", "TEXT-l0")
    world.write(".claude/rules/native.md", "TEXT-native")
    world.rule("plain", "always: true")
    assert rules_in(chat.start()) == ["plain"]
    general = [chat.event("SubagentStart", agent_id=agent) for agent in "aba"]
    assert list(map(rules_in, general)) == [["plain"], ["plain"], []]
    assert "Ask first." in general[1]
    assert rules_in(chat.event("SubagentStart", agent_id="c", agent_type="Explore")) == ["plain", "native", "l0"]


@pytest.mark.parametrize(
    ("when", "tool", "arguments", "fires"),
    [
        ('paths: ["**/*.ts"]', "Write", {"file_path": "{repo}/src/new.ts"}, True),
        ('paths: ["**/*.ts"]', "Read", {"file_path": "{repo}/top.ts"}, True),
        ('paths: ["**/*.ts"]', "Read", {"file_path": "{repo}/a.tsx"}, False),
        ('paths: ["src/*.{ts,js}"]', "Edit", {"file_path": "src/a.js"}, True),
        ('paths: ["src/*.ts"]', "Edit", {"file_path": "src/deep/a.ts"}, False),
        ("paths: [migrations/]", "Bash", {"command": "cat > db/migrations/1.sql <<E\nx\nE"}, True),
        ('paths: ["*.go", "!*_test.go"]', "Edit", {"file_path": "a_test.go"}, False),
        ('paths: ["src/**/*.ts"]', "Bash", {"command": "cd src && touch b.ts"}, True),
        ("commands: [alembic]", "Bash", {"command": "cd db && A=1 sudo -u x uv run alembic upgrade"}, True),
        ('commands: ["git push"]', "Bash", {"command": "bash -lc '/usr/bin/git -C x push'"}, True),
        ('commands: ["git push"]', "Bash", {"command": 'echo "$(git push)"'}, True),
        ('commands: ["git push"]', "Bash", {"command": 'echo "git push" # git push\ncat <<E\ngit push\nE'}, False),
    ],
)
def test_path_and_command_rules_arrive_with_the_call(world, repo, chat, when, tool, arguments, fires):
    world.rule("it", when)
    call = {
        "tool_name": tool,
        "tool_input": {key: value.replace("{repo}", str(repo)) for key, value in arguments.items()},
    }
    replies = [chat.event("PreToolUse-Bash", **call), chat.event("PreToolUse-Bash", **call)]
    replies.append(chat.event("PreToolUse-Bash-in-subagent", **call))
    assert list(map(rules_in, replies)) == [["it"] * fires, [], ["it"] * fires]


def test_parallel_tool_calls_send_a_rule_once(world, repo, chat):
    world.rule("it", "commands: [echo]")
    chat.start()
    payload = json.dumps({**recorded("claude", "PreToolUse-Bash"), "session_id": "s", "cwd": str(repo)}).encode()
    hooks = [world.spawn("hook", "claude") for _ in range(3)]
    for hook in hooks:
        hook.stdin.write(payload)
        hook.stdin.close()
    assert sum(b"TEXT-it" in hook.stdout.read() for hook in hooks) == 1


@pytest.mark.parametrize("front", ["triggers: [unclosed", "paths: [**/*.ts]", "always: maybe", "triggers: {a: b}"])
def test_a_malformed_rule_is_named_and_the_others_arrive(world, chat, front):
    world.rule("bad", front)
    world.rule("good", "triggers: [go]")
    assert rules_in(chat.say()) == ["good"]
    for args in (["rules"], ["rot"], ["status"]):
        assert re.search(r"bad\.md(:\d)?: the rule is NOT sent", world.run(*args).out)


def test_three_traps_once_a_session(world, repo, chat):
    world.write(repo / ".argoforge/brain/START.md", "## Ловушки\n- **Кэш врёт** и долго\n  - nested\n## Other\n- no\n")
    world.write(repo / "CLAUDE.md", "## Traps\n- Never run it twice. It doubles rows.\n")
    world.write(repo / "docs/x.md", "HAZARD: third\nHAZARD: fourth\n")
    assert (
        "- Never run it twice.\n- Кэш врёт\n- third\nAll 4 are in CLAUDE.md, .argoforge/brain/START.md" in chat.start()
    )
    assert "Traps" not in chat.say() + chat.start("compact")


@pytest.mark.posix
def test_forge_files_from_global_to_nearest(world, repo, chat):
    world.write(".isonforge/FORGE.md", "TEXT-global {see ~/.isonforge/memory.md}")
    world.write(".isonforge/memory.md", "TEXT-seen {see FORGE.md}")
    world.write(world.root / "FORGE.md", "TEXT-parent " + "x" * 5000 + " TEXT-lost")
    world.write("private.md", "TEXT-private")
    world.write(repo / "inside.md", "TEXT-inside")
    (repo / "link.md").symlink_to(world.home / "private.md")
    world.write(
        repo / "FORGE.md", "TEXT-project {see inside.md} {see ~/private.md} {see ../../private.md} {see link.md}"
    )
    text = chat.start()
    assert rules_in(text) == ["global", "seen", "parent", "project", "inside"]
    assert "first 4096 of 5022 bytes" in text
    assert text.count("outside this repository") == 3
    assert chat.say() == ""


@pytest.mark.posix
def test_a_rule_that_links_out_of_its_repo_is_not_sent(world, repo, chat):
    (repo / ".mindforge/rules").mkdir(parents=True)
    (repo / ".mindforge/rules/x.md").symlink_to(world.write("private.md", "---\nalways: true\n---\nTEXT-private"))
    assert rules_in(chat.start()) == []


def test_what_the_client_loads_is_not_sent_and_is_confirmed(world, repo, chat):
    l0 = world.write(".claude/CLAUDE.md", "TEXT-l0")
    world.write(repo / "CLAUDE.md", "@FORGE.md")
    world.write(repo / "FORGE.md", "TEXT-forge")
    assert rules_in(chat.start()) == []
    chat.event("InstructionsLoaded-session_start", file_path=l0)
    files = {
        row["name"].rpartition("/")[2] + " " + row["outcome"]
        for row in chat.receipts()["receipts"]
        if row["kind"] == "file"
    }
    assert files == {"CLAUDE.md loaded", "CLAUDE.md expected", "FORGE.md expected"}


def test_a_client_with_no_files_of_its_own_gets_the_others(world, repo):
    world.write(".claude/CLAUDE.md", "TEXT-l0")
    world.write(repo / "CLAUDE.md", "TEXT-project")

    def start(session):
        return sorted(rules_in(context(world.hook("SessionStart-startup", "codex", session_id=session, cwd=repo))))

    assert start("a") == ["l0", "project"]
    world.write(".codex/AGENTS.md", "its own")
    world.write(repo / "AGENTS.md", "its own too")
    assert start("b") == []


def test_an_unattended_run_gets_rules_and_no_briefing_or_row(world, chat):
    env = {"CLAUDE_CODE_ENTRYPOINT": "sdk-cli"}
    text = chat.start(env=env)
    assert "Ask first." in text
    assert "INSTRUCTION" not in text
    world.wait(HOUR)
    chat.event("SessionEnd-other", env=env)
    assert world.rows() == []


def test_phrases_can_be_translated(world, chat):
    world.write(".config/mindforge/phrases.toml", 'rule = "правило {name} {x: {text}"\norder = "no text"\n')
    world.rule("it", "triggers: [go]", "keep {name}")
    assert "правило it {x: keep {name}" in chat.say()
    assert "order is ignored" in world.run("rot").out
    world.write(".config/mindforge/phrases.toml", world.run("init", "--template", "phrases").out)
    assert world.run("rot", "--json").json["problems"] == []


def test_remind_goes_with_the_next_prompt(world, chat):
    world.write(".config/mindforge/config.toml", 'tone = "remind"')
    chat.start()
    chat.event("Stop", last_assistant_message="## Done")
    assert ["a section header" in chat.say() for _ in range(2)] == [True, False]


@pytest.mark.parametrize("fault", ["locked", "corrupt", "unwritable"])
def test_without_a_journal_rules_are_repeated_rather_than_missed(world, chat, fault):
    world.rule("it", "triggers: [go]")
    chat.start()
    chat.say()
    journal = world.state / "mindforge.db"
    with closing(sqlite3.connect(journal, isolation_level=None)) as other:
        if fault == "locked":
            other.execute("BEGIN IMMEDIATE")
        elif fault == "corrupt":
            journal.write_text("rubbish" * 1000)
        else:
            journal.unlink()
            journal.mkdir()
        assert rules_in(chat.say()) == ["it"]
    assert "journal" in world.run("rot").out


def test_context_shows_the_exact_text_and_stores_no_secret(world, chat):
    token = "ghp_" + "a1" * 18
    world.rule("it", "triggers: [go]", "line one\n  line two")
    world.rule("idle", "triggers: [kubernetes]")
    chat.start()
    chat.say(f"go with {token}")
    chat.event("PermissionRequest-Bash", tool_input={"command": f"export T={token}"})
    out = world.run("context").out
    assert 'sent      rule it · word "go"' in out
    assert "rule it: line one\n  line two" in out
    assert "Not triggered: 1 rule" in out
    assert not any(token.encode() in path.read_bytes() for path in world.state.rglob("*") if path.is_file())


def test_gemini_after_clear_compress_and_in_a_subagent(world, repo):
    world.rule("it", "triggers: [go]")

    def event(name, **fields):
        return world.hook(name, "gemini", session_id="g", cwd=repo, **fields)

    assert event("SessionStart-clear") == {}
    first = context(event("BeforeAgent", prompt="<hook_context>go</hook_context> hello"))
    assert "Ask first." in first
    assert "Background from mindforge" in first
    assert rules_in(first) == []
    assert rules_in(context(event("BeforeAgent", prompt="go"))) == ["it"]
    assert event("PreCompress-auto") == event("BeforeAgent") == event("PreCompress-manual") == {}
    assert rules_in(context(event("BeforeAgent"))) == ["it"]
    task = event("BeforeTool-invoke_agent")["hookSpecificOutput"]["tool_input"]
    assert task["agent_name"] == "generalist"
    assert "Ask first." in task["prompt"]
    assert task["prompt"].endswith("List the files")
    assert world.run("wrap", "x", "--json", cwd=repo, env={"GEMINI_CLI": "1"}).json["session"] == "g"


@pytest.mark.posix
def test_codex_patches_subagent_prompts_and_its_sandbox(world, repo):
    world.rule("it", 'triggers: [list]\npaths: ["*.txt"]')
    assert world.hook("UserPromptSubmit-in-subagent", "codex") == {}
    assert rules_in(context(world.hook("PreToolUse-apply_patch", "codex"))) == ["it"]
    world.write(world.state / "drift.log", "").chmod(0o444)
    assert "sandbox" in world.run("drift", "x", env={"CODEX_SESSION_ID": "c"}).err


@pytest.mark.parametrize("client", ["codex", "gemini"])
def test_every_recorded_payload_of_the_other_clients(world, repo, client):
    for path in sorted((FIXTURES / "payloads" / client).glob("*.json")):
        assert world.hook(path.stem, client).keys() <= {"hookSpecificOutput"}
    status = world.run("status", "--json").json
    assert status["problems"] == []
    assert status["assistants"][client]["last_ran"]


NOT_FOR_FREQUENT_HOOKS = (
    "mindforge_tui.assistants.past",
    "mindforge_tui.history.past_sessions",
    "mindforge_tui.history.said",
    "unicodedata",
    "mindforge_tui.sessions.mark_reading",
    "mindforge_tui.sessions.session",
    "mindforge_tui.storage.writes",
    "mindforge_tui.system.file_format",
)


@pytest.mark.parametrize("event", ["UserPromptSubmit", "PreToolUse-Bash", "PostToolUse-Bash"])
def test_the_frequent_hooks_load_nothing_heavy_and_start_no_git(world, repo, chat, event):
    world.rule("it", "triggers: [work]\ncommands: [echo]")
    world.write(".config/mindforge/config.toml", "history = true")
    world.write(".claude/CLAUDE.md", "Be brief.")
    chat.start()
    world.program("git", 'touch "$HOME/git-ran"')
    payload = {**recorded("claude", event), "session_id": "s", "cwd": str(repo)}
    err = world.run_process("hook", "claude", stdin=payload, env={"PYTHONPROFILEIMPORTTIME": "1"}).err
    loaded = {line.rpartition("|")[2].strip() for line in err.splitlines()}
    heavy = "textual rich git httpx yaml tomllib argparse filelock dataclasses subprocess"
    assert "sqlite3" in loaded
    assert loaded.isdisjoint(heavy.split())
    assert loaded.isdisjoint(NOT_FOR_FREQUENT_HOOKS)
    assert {name for name in loaded if ".clients." in name} == {"mindforge_tui.assistants.clients.claude"}
    assert ("mindforge_tui.text.fences" in loaded) == (event == "UserPromptSubmit")
    assert not (world.home / "git-ran").exists()


def test_a_repo_where_its_tools_wrote_counts_in_its_wrap(world, repo, chat):
    two = world.repo("two")
    world.start("other", two)
    chat.start()
    world.wait(60)
    chat.event("PreToolUse-Write", tool_input={"file_path": world.write(two / "new.txt", "x")})
    assert "  !   two: 1 uncommitted" in world.run("wrap", "x", session="s").out


def test_chores_prune_old_receipts_and_backups_when_due(world, repo):
    world.wait(-100 * DAY)
    old = Chat(world, repo, "old")
    old.start()
    old.event("SessionEnd-other")
    for number in range(5):
        world.write(world.state / f"sessions.log.bak-2026010{number}-000000", "x", ago=-number)
    world.write(world.state / "rot.log", "# mine\n2020-01-01\tR3\tlong gone\n")
    world.ahead = 0
    Chat(world, repo, "new").start()
    eventually(lambda: len(list(world.state.glob("*.bak-*"))) == 3)
    assert world.read("rot.log") == "# mine\n"
    assert old.receipts()["receipts"] == []
    assert Chat(world, repo, "new").receipts()["receipts"]


def test_a_rule_that_is_changed_back_goes_again(world, chat):
    for text in ("TEXT-a", "TEXT-b", "TEXT-a"):
        world.rule("it", "triggers: [go]", text)
        assert text in chat.say()
    world.rule("it", "triggers: [go]", "TEXT-c")
    world.rule("bad", "always: maybe")
    out = world.run("context").out
    assert "edited since" in out
    assert "bad.md" in out.partition("Did not get")[2]


def test_the_files_project_decides_which_path_rules_apply(world, repo, chat):
    two = world.repo("two")
    world.rule("ours", 'paths: ["*.ts"]', repo=repo)
    world.rule("theirs", 'paths: ["*.ts"]', repo=two)
    assert rules_in(chat.event("PreToolUse-Write", tool_input={"file_path": two / "new/a.ts"})) == ["theirs"]


def test_standing_in_for_the_client_we_follow_imports_and_its_rules_folder(world, repo, chat):
    world.write("private.md", "TEXT-private")
    world.write(repo / "CLAUDE.md", "@AGENTS.md @~/private.md")
    world.write(repo / "AGENTS.md", "TEXT-imported")
    world.write(repo / ".claude/rules/db/style.md", "TEXT-style")
    assert rules_in(chat.start()) == []
    assert rules_in(chat.event("SubagentStart", agent_type="Explore")) == ["style", "imported"]

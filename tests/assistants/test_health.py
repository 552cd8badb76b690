"""Health never says yes where the client would not run our hooks, or would not hold what we sent."""

import json
import os
import re
import sqlite3
from contextlib import closing
from datetime import UTC, datetime

import pytest
from conversations import CONVERSATIONS, GeminiConversation
from settings_cases import CASES, HOOK_FILES, LIST_MATCHER, MANAGED, edited, listed, name_of, our_start


def install(world, client, **options):
    assert world.run("hooks", "--install", "--yes", "--agent", client, **options).code == 0
    return world.home / HOOK_FILES[client]


def receipts(world, session="s"):
    return world.run("context", "--json", "--session", session).json["receipts"]


@pytest.mark.parametrize("case", [*CASES, *MANAGED], ids=name_of)
def test_the_check_judges_a_file_as_the_client_does(world, case):
    project = world.write("Programs/project/README.md", "").parent
    install(world, case.client)
    case.apply(world)
    health = world.run("hooks", "--json", "--agent", case.client, cwd=project).json[case.client]
    assert health["answer"] == ("no" if case.said else "yes")
    assert case.said in health["reason"]


def test_a_voided_file_is_broken_takes_no_install_and_still_lets_go_of_our_entries(world):
    path = install(world, "claude")
    listed("PreToolUse", LIST_MATCHER)(world, path)
    assert world.run("hooks").code == 2
    assert "hooks.PreToolUse[1].matcher" in world.messages("R10")[0]
    assert world.run("hooks", "--uninstall", "--yes").code == 0
    assert json.loads(path.read_text()) == {"hooks": {"PreToolUse": [LIST_MATCHER]}}
    assert "hooks.PreToolUse[0].matcher" in world.run("hooks", "--install", "--yes").err


@pytest.mark.parametrize(
    "narrow",
    [lambda group: group.update(matcher="Edit|Write"), lambda group: group["hooks"][0].update({"async": True})],
)
def test_a_tool_hook_that_cannot_refuse_a_command_is_no_guard(world, narrow):
    path = install(world, "claude")
    edited(lambda settings: narrow(settings["hooks"]["PreToolUse"][0]))(world, path)
    assert "guards refuse nothing" in world.run("hooks").out


def test_gemini_counts_a_time_out_in_milliseconds(world):
    our_start(timeout=10)(world, install(world, "gemini"))
    assert "NOT INSTALLED: session-start" in world.run("hooks").out


def test_a_policy_that_we_cannot_judge_is_could_not_look(world):
    install(world, "claude")
    world.write(".claude/remote-settings.json", {"allowManagedHooksOnly": True})
    assert world.run("hooks", "--json").json["claude"]["answer"] == "could not look"


def test_codexs_approval_of_another_entry_does_not_count(world):
    path = install(world, "codex")
    events = [re.sub(r"\B(?=[A-Z])", "_", name).lower() for name in json.loads(path.read_text())["hooks"]]
    approvals = [f'hooks.state."{path}:{event}:0:0".trusted_hash = "sha256:00"' for event in events]
    world.write(".codex/config.toml", "\n".join(approvals))
    assert "not approved" in world.run("hooks").out


def test_with_an_unusable_journal_silent_hooks_cannot_be_ruled_out(world):
    install(world, "claude")
    world.hook("SessionStart-startup")
    (journal,) = world.state.glob("mindforge*.db")
    with closing(sqlite3.connect(journal)) as database:
        database.execute("PRAGMA user_version = 9999")
        database.execute("DROP TABLE hook_runs")
    (message,) = world.messages("R16")
    assert message.startswith("cannot tell whether Claude Code ran without our hooks: the journal")


# Where the client has been told to look elsewhere


def test_gemini_cli_home(world):
    install(world, "gemini")
    os.environ["GEMINI_CLI_HOME"] = str(world.home / "elsewhere")
    assert world.run("hooks", "--agent", "gemini", cwd=world.state).code == 1
    install(world, "gemini")
    assert "hook gemini" in (world.home / "elsewhere/.gemini/settings.json").read_text()


def test_a_moved_memory_folder(world):
    world.write(".claude/settings.json", {"autoMemoryDirectory": "~/notes"})
    world.write("notes/tides.md", "The heron table is rebuilt nightly.\n")
    assert "heron table" in world.run("recall", "heron").out


@pytest.mark.parametrize(("folder", "is_read"), [("Programs/shop/memory", True), ("private", False)])
def test_a_project_moves_its_memory_only_inside_itself(world, folder, is_read):
    repo = world.repo("shop", remote=False)
    world.write(repo / ".claude/settings.json", {"autoMemoryDirectory": f"~/{folder}"})
    world.write(f"{folder}/tides.md", "The heron table is rebuilt nightly.\n")
    assert ("heron table" in world.run("recall", "heron", cwd=repo).out) == is_read


def test_what_codex_reads_under_a_fallback_name_is_not_sent_again(world):
    repo = world.repo("shop", remote=False, files={"CLAUDE.md": "PROJECT-FACTS\n"})
    assert "PROJECT-FACTS" in CONVERSATIONS["codex"](world, repo, "first").start()
    world.write(".codex/config.toml", 'project_doc_fallback_filenames = ["CLAUDE.md"]')
    assert "PROJECT-FACTS" not in CONVERSATIONS["codex"](world, repo, "second").start()


@pytest.fixture
def monorepo(world):
    rules = {
        "web/.claude/rules/style.md": "WEB-always\n",
        "web/.claude/rules/types.md": "---\npaths: ['src/*.ts']\n---\nWEB-types\n",
    }
    return world.repo("shop", remote=False, files=rules)


def test_a_packages_rules_reach_a_session_that_starts_in_it(world, monorepo):
    chat = CONVERSATIONS["codex"](world, monorepo / "web")
    assert "WEB-always" in chat.start()
    assert "WEB-types" in chat.write("src/app.ts").context


def test_a_packages_rules_come_with_its_files(world, monorepo):
    chat = CONVERSATIONS["gemini"](world, monorepo)
    assert "WEB-" not in chat.start() + chat.write("src/app.ts").context
    context = chat.write("web/src/app.ts").context
    assert "WEB-always" in context
    assert "WEB-types" in context


def test_claude_code_loads_a_packages_rules_by_itself(world, monorepo):
    chat = CONVERSATIONS["claude"](world, monorepo)
    assert "WEB-" not in chat.start() + chat.write("web/src/app.ts").context


def test_copilot_is_sent_only_the_package_rules_that_have_paths(world, monorepo):
    chat = CONVERSATIONS["copilot"](world, monorepo)
    context = chat.start() + chat.write("web/src/app.ts").context
    assert "WEB-always" not in context
    assert "WEB-types" in context


@pytest.mark.parametrize("link", ["api", "api/.claude", "api/.claude/rules/style.md"])
def test_a_packages_rules_do_not_come_from_outside_the_repo(world, monorepo, link):
    world.write("elsewhere/api/.claude/rules/style.md", "PRIVATE\n")
    (monorepo / link).parent.mkdir(parents=True, exist_ok=True)
    (monorepo / link).symlink_to(world.home / "elsewhere" / link)
    chat = CONVERSATIONS["gemini"](world, monorepo)
    assert "PRIVATE" not in chat.start() + chat.write("api/app.ts").context


# Receipts


class Compacting(GeminiConversation):
    def __init__(self, world):
        super().__init__(world, world.home)
        self.transcript = world.write(".gemini/tmp/home/chats/session.jsonl", '{"sessionId":"s"}\n')
        world.write(world.state / "always.txt", "ORDER-ask-first\n")
        world.rule("migrations", "triggers: [migrat]")
        self.start()
        self.say("add a migration")

    def payload(self, event, fields):
        return {**super().payload(event, fields), "transcript_path": self.transcript}

    def set_up_anew(self, *, with_a_summary):
        self.world.wait(5)
        now = datetime.fromtimestamp(self.world.now(), UTC).isoformat()
        summary = [{"id": "b", "timestamp": now, "type": "user", "content": [{"text": "So far"}]}]
        rows = [{"$set": {"sessionId": "s"}}, *summary * with_a_summary, {"$patch": {"removeIds": ["a"]}}]
        with self.transcript.open("a") as file:
            file.writelines(json.dumps(row, separators=(",", ":")) + "\n" for row in rows)
        self.world.wait(5)


def compactions(world):
    return world.run("status", "--json").json["sessions"][0]["compactions"]


@pytest.mark.parametrize("go_on", [lambda chat: chat.say("go on"), lambda chat: chat.run("ls").context])
def test_the_rules_go_again_once_after_gemini_compacts_by_itself(world, go_on):
    chat = Compacting(world)
    chat.set_up_anew(with_a_summary=True)
    context = go_on(chat)
    assert "ORDER-ask-first" in context
    assert "TEXT-migrations" in context
    assert go_on(chat) == ""
    assert compactions(world) == 1


def test_receipts_know_of_it_by_the_end_of_the_turn(world):
    chat = Compacting(world)
    chat.set_up_anew(with_a_summary=True)
    chat.stop()
    assert compactions(world) == 1
    assert [receipt for receipt in receipts(world) if receipt["compactions"] == 1] == []


def test_a_resumed_chat_is_no_compaction_and_a_manual_one_counts_once(world):
    chat = Compacting(world)
    chat.set_up_anew(with_a_summary=False)
    assert chat.say("go on") == ""
    chat.send("PreCompress", trigger="manual")
    chat.set_up_anew(with_a_summary=True)
    assert "TEXT-migrations" in chat.say("go on")
    assert compactions(world) == 1


def test_under_gemini_p_our_text_waits_for_the_prompt(world, monkeypatch):
    monkeypatch.setattr("mindforge_tui.system.processes.client_process", lambda *_, **__: (0, ["-p", "/review"]))
    world.write(world.state / "always.txt", "ORDER-ask-first\n")
    chat = GeminiConversation(world, world.home)
    assert chat.start() == ""
    assert {receipt["outcome"] for receipt in receipts(world)} == {"held back"}
    assert "ORDER-ask-first" in chat.say("Review the change.")


@pytest.mark.parametrize("entry", ["hook claude", "session-start", "tone"])
@pytest.mark.parametrize("event", ["sessionStart", "SessionStart", "preToolUse", "PreToolUse"])
def test_cursor_gets_no_reply_and_no_receipt(world, entry, event):
    world.write(world.state / "always.txt", "ORDER-ask-first\n")
    world.rule("careful", "deny_commands: [rm]")
    payload = {
        "hook_event_name": event,
        "session_id": "s",
        "cursor_version": "3.18.0",
        "workspace_roots": [str(world.home)],
        "cwd": "",
        "tool_name": "Shell",
        "tool_input": {"command": "rm x"},
    }
    assert world.pipe("\ufeff" + json.dumps(payload), *entry.split()) == (0, "", "")
    assert world.run("status", "--json").json["sessions"] == []


@pytest.mark.posix
@pytest.mark.parametrize(
    ("event", "instead", "said"),
    [
        ("PreToolUse", "hook claude >/dev/null 2>&1", "guards refuse nothing"),
        ("PreToolUse", "hook gemini", "guards refuse nothing"),
        ("UserPromptSubmit", "hook claude &> /dev/null", "triggered rules do not arrive"),
        ("PostToolUse", "status", "no PostToolUse hook, so requirements do not hold"),
        ("PreToolUse", "hook claude 2>/dev/null", "so are the prompt and tool hooks"),
    ],
)
def test_an_entry_that_was_edited_by_hand(world, event, instead, said):
    path = install(world, "claude")
    settings = json.loads(path.read_text())
    hook = settings["hooks"][event][0]["hooks"][0]
    hook["command"] = hook["command"].replace("hook claude", instead)
    path.write_text(json.dumps(settings))
    assert said in world.run("hooks", "--check").out


def test_the_tool_hook_is_optional_only_while_no_guard_needs_it(world):
    path = install(world, "claude")
    edited(lambda settings: settings["hooks"].pop("PreToolUse"))(world, path)
    world.rule("polite", "deny_reply: [Great]")
    assert world.run("hooks", "--check").code == 0
    world.rule("careful", "deny_commands: [rm]")
    result = world.run("hooks", "--check")
    assert result.code == 1
    assert "careful" in result.out
    assert "guards refuse nothing (careful)" in world.run("rot").out
    install(world, "claude")
    assert world.run("hooks", "--check").code == 0


@pytest.mark.parametrize(
    ("client", "fields", "code"),
    [
        ("claude", {"timeout": 0.01}, 1),
        ("claude", {"timeout": 1}, 0),
        ("copilot", {"timeoutSec": 0.01}, 1),
        ("gemini", {"timeout": 100}, 1),
    ],
)
def test_a_time_out_that_is_too_short(world, client, fields, code):
    our_start(**fields)(world, install(world, client))
    result = world.run("hooks", "--agent", client)
    assert result.code == code
    assert "SessionStart is cut off after" in result.out
    install(world, client)
    assert "cut off" not in world.run("hooks", "--agent", client).out


def test_the_variable_that_silences_our_hooks(world):
    silencing = {"MINDFORGE_DISTILLING": "1"}
    path = install(world, "claude")
    shop = world.repo("shop", remote=False)
    world.write(shop / ".claude/settings.json", {"env": silencing})
    assert world.run("hooks", cwd=shop).code == 0
    assert world.run("hooks", env=silencing).code == 1
    edited(lambda settings: settings.update(env=silencing))(world, path)
    assert "env.MINDFORGE_DISTILLING" in world.run("hooks").out

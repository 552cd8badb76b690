"""What every client gets. A new one is tested here as soon as it is in the registry and in `conversations.py`."""

from pathlib import Path

import pytest
from conversations import CONVERSATIONS
from transcripts import TRANSCRIPTS, imported, prompts_of

from mindforge_tui.assistants.registry import all_assistants


@pytest.fixture(params=list(all_assistants()), ids=lambda client: client.name)
def client(request):
    return request.param


@pytest.fixture
def chat(world, client):
    return CONVERSATIONS[client.name](world, world.repo("one"))


def files_in(world):
    """The client's, without our own state and backups."""
    files = (path for path in world.home.rglob("*") if path.is_file() and not path.is_relative_to(world.state))
    return {path: path.read_text() for path in files if ".bak-" not in path.name}


def hooks(world, client, *words, **options):
    return world.run("hooks", *words, "--agent", client.name, **options)


def test_hooks_are_installed_once_found_by_the_check_and_removed(world, client):
    assert hooks(world, client, "--check").code == 1
    assert hooks(world, client, "--install", "--yes").code == 0
    installed = files_in(world)
    assert hooks(world, client, "--check").code == 0
    assert hooks(world, client, "--check", "--json").json[client.name]["not_installed"] == []

    assert "already installed" in hooks(world, client, "--install", "--yes").out
    assert files_in(world) == installed

    assert hooks(world, client, "--uninstall", "--yes").code == 0
    assert hooks(world, client, "--check").code == 1
    assert "mindforge" not in "".join(files_in(world).values())


def test_hooks_can_be_installed_for_one_project(world, client):
    repo = world.repo("one")
    assert hooks(world, client, "--install", "--yes", "--project", cwd=repo).code == 0
    assert hooks(world, client, "--check", cwd=repo).code == 0
    assert hooks(world, client, "--check", cwd=world.repo("two")).code == 1


def test_every_event_that_we_need_is_installed(world, client, chat):
    printed = hooks(world, client, "--print").out
    for event in ("SessionStart", "SessionEnd", *chat.events.values()):
        assert f'"{event}"' in printed


def test_the_mcp_server_is_registered_once_and_removed(world, client):
    register = ("mcp", "--yes", "--agent", client.name)
    assert world.run(*register, "--install").code == 0
    assert "already installed" in world.run(*register, "--install").out
    assert world.run(*register, "--uninstall").code == 0
    assert "mindforge" not in "".join(files_in(world).values())


def test_its_shell_cannot_install(world, client, chat):
    result = hooks(world, client, "--install", "--yes", env=chat.shell_env())
    assert result.code == 1
    assert "only a person" in result.err


def test_a_session_is_briefed_listed_and_closed(world, client, chat):
    world.write(world.state / "always.txt", "ORDER-ask-first\n")
    briefing = chat.start()
    assert "<session-briefing>" in briefing
    assert "ORDER-ask-first" in briefing
    (session,) = world.run("log", "--open", "--json").json
    assert session["assistant"] == client.name
    chat.end()
    assert world.run("log", "--open", "--json").json == []


def test_rules_arrive_once_and_have_receipts(world, chat):
    world.rule("word", "triggers: [migrat]")
    world.rule("command", "commands: [alembic]")
    world.rule("path", 'paths: ["**/*.sql"]')
    chat.start()
    assert "TEXT-word" in chat.say("add a migration")
    assert chat.say("another migration") == ""
    assert chat.run("alembic upgrade head").context.count("TEXT-command") == 1
    assert chat.write("db/new.sql").context.count("TEXT-path") == 1
    receipts = world.run("context", "--json").json["receipts"]
    assert [receipt["name"] for receipt in receipts if receipt["kind"] == "rule"] == ["word", "command", "path"]


@pytest.mark.parametrize("in_subagent", [False, True])
def test_guards_refuse(world, chat, in_subagent):
    world.rule("history", 'deny_commands: ["git push -f"]\ndeny_paths: ["*.lock"]')
    chat.start()
    if in_subagent:
        chat.start_subagent()
    assert "TEXT-history" in chat.run("git push -f").refusal
    assert "TEXT-history" in chat.write("uv.lock").refusal
    assert chat.run("git push").refusal == ""


def test_a_refused_reply_is_sent_back_or_remembered(world, client, chat):
    world.rule("flattery", "deny_reply: ['^Great question']")
    chat.start()
    sent_back = chat.stop("Great question!")
    assert "TEXT-flattery" in (sent_back if client.can_send_back else chat.say("go on"))


def test_a_subagent_gets_the_orders_and_its_sessions_rules(world, chat):
    world.write(world.state / "always.txt", "ORDER-ask-first\n")
    world.rule("word", "triggers: [migrat]")
    chat.start()
    chat.say("add a migration")
    told = chat.start_subagent()
    assert "ORDER-ask-first" in told
    assert "TEXT-word" in told


def test_commands_and_edits_are_captured(world, chat):
    chat.start()
    chat.run("make", "no compiler", code=2)
    chat.write("Makefile")
    chat.run("make", "built")
    events = world.run("lessons", "events", "--json", cwd=chat.folder).json
    assert [(event["text"], event["outcome"]) for event in events] == [
        ("make", "failed"),
        ("Makefile", "ok"),
        ("make", "ok"),
    ]


def test_its_shell_is_known_as_its_session(world, chat):
    chat.start()
    world.run("wip", "half done", cwd=chat.folder, env=chat.shell_env())
    (note,) = world.run("wip", "--json").json
    assert note["session"] == chat.session


def test_its_transcript_is_imported_and_then_what_was_added_to_it(world, client):
    repo = world.repo("one")
    past = TRANSCRIPTS[client.name](world, repo).say("mend the build").run("make", "error: no compiler", code=2)
    imported(world)
    past.edit("Makefile").run("make").reply("It builds.").say("now the docs")
    (session,) = imported(world)
    assert session["id"] == past.id
    assert session["assistant"] == client.name
    assert session["project"] == str(repo)
    assert session["title"] == "mend the build"
    assert prompts_of(session) == ["mend the build", "now the docs"]
    assert [reply["text"] for reply in session["replies"]] == ["It builds."]
    assert [command["outcome"] for command in session["commands"]] == ["failed", "ok"]
    assert session["commands"][0]["error"] == "error: no compiler"
    assert session["edited"] == ["Makefile"]


def test_it_has_its_column_in_the_manual(client):
    manual = (Path(__file__).parents[2] / "docs" / "assistants.md").read_text(encoding="utf-8")
    assert f"| `{client.name}` |" in manual

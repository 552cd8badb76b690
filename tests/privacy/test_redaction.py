"""A secret is taken out wherever text is stored or passed on."""

import json
import os
import sys

import pytest
from chat import Chat
from conversations import Conversation
from mcp import Client, StdioServerParameters
from world import HOUR

SECRET_PART = "a1b2c3d4e5f6"
TOKEN = "ghp_" + SECRET_PART * 3
MARK = "[REDACTED-GITHUB]"


@pytest.fixture
def repo(world):
    return world.repo("one", remote=False)


@pytest.fixture
def chat(world, repo):
    return Chat(world, repo)


def files_holding(world, text):
    files = (path for path in world.state.rglob("*") if path.is_file())
    return [path.name for path in files if text.encode() in path.read_bytes()]


def events(world):
    return world.run("lessons", "events", "--json").json


def test_a_receipt_keeps_the_rules_text_without_its_secret(world, chat):
    world.rule("deploy", "triggers: [deploy]", f"Deploy with {TOKEN}")
    chat.start()
    chat.say("deploy it")
    assert f"Deploy with {MARK}" in world.run("context").out
    assert "mindforge.db" not in files_holding(world, SECRET_PART)


def test_the_path_of_an_edit(world, chat):
    chat.edited(f"{TOKEN}.txt")
    assert [event["text"] for event in events(world)] == [f"{MARK}.txt"]


def test_an_error_line_inside_a_private_block(world, chat):
    chat.ran("make", "error: no target\n<private>\nerror: the kestrel is missing\n</private>")
    assert "no target" in events(world)[0]["error"]
    assert files_holding(world, "kestrel") == []


def test_a_correction_late_in_a_private_block(world, chat):
    chat.say("Look. <private>" + "Some context here. " * 30 + "I told you to call it kestrel</private>")
    assert "[redacted]" in world.read("drift.log")
    assert files_holding(world, "kestrel") == []


def test_the_index_holds_no_secret_of_a_page(world, repo):
    world.write(repo / "brain/pages/deploy.md", f"---\nid: deploy\ntitle: Deploy\n---\nDeploy with {TOKEN}\n")
    assert "Deploy" in world.run("recall", "deploy", cwd=repo).out
    assert files_holding(world, SECRET_PART) == []


def test_a_title_is_redacted_before_it_is_cut(world):
    # Wherever the cut falls, one of these has a part of the token before it that no longer looks like one.
    notes = [f"- 2026-01-01 10:00 deploy {'x' * width} {TOKEN}\n" for width in range(10, 200, 10)]
    world.write(".config/mindforge/notes.md", "".join(notes))
    assert "deploy" in world.run("recall", "deploy").out
    assert files_holding(world, "ghp_") == []


@pytest.mark.anyio
async def test_no_secret_goes_into_a_page_or_comes_out_of_one_over_mcp(world, repo):
    world.write(repo / "brain/pages/by-hand.md", f"Deploy with {TOKEN}\n")
    server = StdioServerParameters(
        command=sys.executable, args=["-m", "mindforge_tui", "mcp"], env=dict(os.environ), cwd=repo
    )
    async with Client(server) as client:
        page = {"action": "create", "id": "new", "title": "Deploy", "text": f"Use {TOKEN}"}
        written = await client.call_tool("write_page", page)
        read = await client.call_tool("read_page", {"id": "by-hand"})
    assert "holds a secret" in written.content[0].text
    assert not (repo / "brain/pages/new.md").exists()
    assert f"Deploy with {MARK}" in read.content[0].text


@pytest.mark.parametrize(("name", "text"), [("CLAUDE.md", "@keys.md"), ("FORGE.md", "{see keys.md}")])
def test_a_file_that_an_instruction_file_pulls_in(world, repo, chat, name, text):
    world.write(repo / name, text)
    world.write(repo / "keys.md", f"Deploy with {TOKEN}")
    assert f"Deploy with {MARK}" in chat.event("SubagentStart", agent_type="Explore")


def distil_with(world, chat, script):
    world.program("model", f"cat > /dev/null; {script}")
    chat.ran("alembic upgrade head", "OperationalError: connection refused")
    chat.ran("docker compose up -d")
    chat.ran("cat notes.txt")
    env = {"MINDFORGE_OFFLINE": "0", "MINDFORGE_PROVIDER": "command", "MINDFORGE_PROVIDER_COMMAND": "model"}
    return world.run("lessons", "distill", env=env)


def test_a_lesson_that_a_model_wrote(world, chat):
    answer = json.dumps({"lessons": [{"text": f"Log in with {TOKEN}", "events": [1, 2]}]})
    distil_with(world, chat, f"echo '{answer}'")
    assert f"Log in with {MARK}" in world.run("lessons", "--json").out
    assert files_holding(world, SECRET_PART) == []


def test_the_error_that_a_model_gave(world, chat):
    result = distil_with(world, chat, f"echo 'refused {TOKEN}' >&2; exit 1")
    assert f"refused {MARK}" in result.err
    assert files_holding(world, SECRET_PART) == []


def test_a_finding_that_quotes_a_changed_summary(world):
    world.memory("a.md", "---\ndescription: first\n---\nbody", ago=2 * HOUR)
    world.memory("MEMORY.md", "(a.md)", ago=HOUR)
    world.findings()
    world.memory("a.md", f"---\ndescription: use {TOKEN}\n---\nbody")
    (finding,) = world.findings("R7")
    assert finding["evidence"] == [f"a.md: was first; now use {MARK}"]


def test_a_finding_that_quotes_a_line_past_the_end_of_the_memory_index(world):
    world.memory("MEMORY.md", "x\n" * 200 + f"- use {TOKEN}\n")
    (message,) = world.messages("R9")
    assert f"NOT loaded: use {MARK}" in message


@pytest.mark.parametrize(
    "form",
    [
        "export OPENROUTER_KEY={}",
        "AccountName=a;AccountKey={}==;",
        "git clone https://{}@example.com/x.git",
        "https://example.com/maps?key={}",
        "Authorization: {}",
        "https://hooks.slack.com/services/T01/B01/{}",
        "pypi-AgE{0}{0}",
        "xai-{0}{0}",
        "xapp-1-{}",
        "dop_v1_{0}{0}",
        "GOCSPX-{}",
        "curl -H 'Cookie: theme=dark; sid={}' localhost",
        'Set-Cookie: sid="{}"; Path=/',
        '{{"Cookie": "sid={}"}}',
        "curl -b sid={} localhost",
        "redis-cli -h cache -a {} ping",
        "gh secret set DEPLOY --body 'two words {}'",
        "gh secret set DEPLOY -b{}",
        "SG." + "a" * 22 + ".{0}{0}",
    ],
)
def test_a_note_loses_a_key_in_each_of_these_forms(world, form):
    assert world.run("note", form.format(SECRET_PART * 2)).code == 0
    (notes,) = world.home.rglob("notes.md")
    assert "REDACTED" in notes.read_text()
    assert SECRET_PART not in notes.read_text()


def test_a_key_that_is_no_secret_stays(world):
    text = "SORT_KEY=created_at CACHE_KEY=node-modules-linux-v2 SSH_KEY=/etc/keys/deploy2 https://me@example.com"
    world.run("note", text)
    (notes,) = world.home.rglob("notes.md")
    assert text in notes.read_text()


@pytest.mark.parametrize(
    "text",
    [
        'redis-cli -a "$REDIS" ping',
        'gh secret set DEPLOY --body "$VALUE"',
        "gh pr create --body 'Mend the cookie: it expired'",
        "curl -b jar.txt -H 'Cookie: sid=$SID' localhost",
    ],
)
def test_a_command_that_only_names_a_secret_stays(world, text):
    world.run("note", text)
    (notes,) = world.home.rglob("notes.md")
    assert text in notes.read_text()


def test_the_name_of_a_file_that_makes_a_requirement_due(world, repo):
    world.rule("tests", "require: [pytest]")
    chat = Conversation(world, repo)
    assert chat.run(f"touch {TOKEN}.py && git commit").refusal
    chat.write(f"{TOKEN}.py")
    assert MARK in chat.run("git commit").refusal
    assert files_holding(world, SECRET_PART) == []

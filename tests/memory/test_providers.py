"""Each provider against a local server that answers as its documentation says."""

import json
import os
import threading
from http.server import ThreadingHTTPServer
from pathlib import Path

import pytest
from chat import Chat
from world import DAY, HOUR, Answering

from mindforge_tui.config.settings import PROVIDERS
from mindforge_tui.memory.lessons.providers.registry import PRESETS

LESSON = {"text": "Start the database with docker compose before running the migrations.", "events": [1, 2]}
ANSWER = json.dumps({"lessons": [LESSON]})


def chat_reply(text=ANSWER):
    choice = {"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": "stop"}
    return {"object": "chat.completion", "choices": [choice], "usage": {"prompt_tokens": 70, "completion_tokens": 9}}


ANTHROPIC = {
    "type": "message",
    "content": [{"type": "thinking", "thinking": "..."}, {"type": "text", "text": f"Here:\n```json\n{ANSWER}\n```"}],
    "usage": {"input_tokens": 70, "output_tokens": 9},
}
OLLAMA = {"response": ANSWER, "done": True, "prompt_eval_count": 70, "eval_count": 9}


@pytest.fixture
def server(world):
    """`replies` are (status, body, headers), given in order. A status of 0 never answers."""
    released = threading.Event()

    class Handler(Answering):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            server.requests.append((self.path, {key.lower(): value for key, value in self.headers.items()}, body))
            status, reply, headers = server.replies.pop(0) if server.replies else (200, chat_reply(), {})
            if not status:
                released.wait(30)
                return
            self.answer(status, reply, headers)

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.requests = []
    server.replies = []
    server.url = f"http://127.0.0.1:{server.server_port}"
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    del os.environ["MINDFORGE_OFFLINE"]
    os.environ.update(MINDFORGE_PROVIDER="openai", MINDFORGE_BASE_URL=f"{server.url}/v1/", OPENAI_API_KEY="the-key")
    world.project = world.repo("one")
    session(world, "a")
    yield server
    released.set()
    server.shutdown()
    server.server_close()


def session(world, id):
    chat = Chat(world, world.project, id)
    chat.ran("alembic upgrade head", "OperationalError: connection refused")
    chat.ran("docker compose up -d")
    chat.ran("cat notes.txt")


def distil(world, *args):
    return world.run("lessons", "distill", *args)


def lessons(world):
    return world.run("lessons", "--json").json


def status(world):
    return world.run("status", "--json").json["distillation"]


@pytest.mark.parametrize(
    ("provider", "reply", "path", "header", "limit"),
    [
        ("anthropic", ANTHROPIC, "/v1/messages", ("x-api-key", "its-key"), "max_tokens"),
        ("ollama", OLLAMA, "/api/generate", ("authorization", "Bearer its-key"), "options"),
        ("openai", chat_reply(), "/v1/chat/completions", ("authorization", "Bearer its-key"), "max_completion_tokens"),
        ("groq", chat_reply(), "/v1/chat/completions", ("authorization", "Bearer its-key"), "max_completion_tokens"),
        ("nvidia", chat_reply(), "/v1/chat/completions", ("authorization", "Bearer its-key"), "max_tokens"),
        ("openrouter", chat_reply(), "/v1/chat/completions", ("authorization", "Bearer its-key"), "max_tokens"),
    ],
)
def test_the_request_is_what_the_dry_run_printed(world, server, provider, reply, path, header, limit):
    os.environ.update({"MINDFORGE_PROVIDER": provider, f"{provider.upper()}_API_KEY": "its-key"})
    (planned,) = distil(world, "--dry-run", "--json").json["requests"]
    assert server.requests == []
    assert "its-key" not in distil(world, "--dry-run").out
    assert status(world)["unmined"] == 3
    server.replies = [(200, reply, {})]
    assert distil(world).code == 0 == distil(world).code
    ((sent_to, headers, body),) = server.requests
    assert (server.url + sent_to, body) == (planned["url"], planned["body"])
    assert sent_to == path
    assert header in headers.items()
    assert limit in body
    assert ("anthropic-version" in headers) == (provider == "anthropic")
    assert "notes.txt" not in str(body)
    assert [lesson["text"] for lesson in lessons(world)] == [LESSON["text"]]
    assert [status(world)["usage"][key] for key in ("calls", "tokens_in", "tokens_out")] == [1, 70, 9]


@pytest.mark.parametrize(
    ("provider", "base"),
    [
        ("openai", "https://api.openai.com/v1"),
        ("groq", "https://api.groq.com/openai/v1"),
        ("nvidia", "https://integrate.api.nvidia.com/v1"),
        ("openrouter", "https://openrouter.ai/api/v1"),
    ],
)
def test_a_presets_address(world, server, provider, base):
    os.environ.update(MINDFORGE_PROVIDER=provider, MINDFORGE_BASE_URL="", MINDFORGE_OFFLINE="1")
    assert distil(world, "--dry-run", "--json").json["requests"][0]["url"] == f"{base}/chat/completions"


NOW = {"retry-after": 0}


@pytest.mark.parametrize(
    ("reply", "calls", "said"),
    [
        ((401, {"error": {"message": "Incorrect API key provided: the-key"}}, {}), 1, "the key was rejected"),
        ((429, {"error": {"type": "rate_limit_error", "message": "Slow down"}}, NOW), 3, "HTTP 429: Slow down"),
        ((429, {"error": {"code": "insufficient_quota", "message": "No quota"}}, NOW), 1, "No quota"),
        ((429, {"error": {"message": "Later"}}, {"retry-after": 3000}), 1, "Later"),
        (
            (529, {"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}, NOW),
            3,
            "Overloaded",
        ),
        ((498, {"error": {"message": "capacity_exceeded"}}, NOW), 3, "498"),
        ((404, {"error": "model 'x' not found"}, {}), 1, "model 'x' not found"),
        ((200, {"error": {"code": 502, "message": "Model down"}}, NOW), 3, "HTTP 502: Model down"),
        ((307, "", {"location": "/elsewhere"}), 1, "307"),
        ((200, "<html>", {}), 1, "not in the provider's format"),
        ((200, chat_reply('{"lessons": [{"text": "cut of'), {}), 1, "not the JSON"),
        ((0, "", {}), 1, "did not answer within 1 s"),
    ],
)
def test_a_failure_is_named_and_loses_no_events(world, server, reply, calls, said):
    os.environ["MINDFORGE_PROVIDER_TIMEOUT"] = "1" if not reply[0] else "30"
    server.replies = [reply] * calls
    result = distil(world)
    assert result.code == 1
    assert said in result.err
    assert said in world.run("status").out
    assert "the-key" not in result.err
    assert len(server.requests) == calls
    assert lessons(world) == []
    if said == "Later":
        assert "asked not to be called" in distil(world).err
    world.wait(HOUR)
    assert distil(world, "--json").json["waiting"] == 0
    assert len(lessons(world)) == 1
    assert not status(world)["trouble"]


def test_the_daily_cap(world, server):
    os.environ["MINDFORGE_DAILY_CALLS"] = "1"
    session(world, "b")
    assert "cap of 1 calls" in distil(world).err
    assert len(server.requests) == 1
    world.wait(DAY)
    assert distil(world).code == 0
    assert len(server.requests) == 2


def test_a_lesson_must_cite_and_a_rewording_is_a_repeat(world, server):
    invented = [{"text": "Invented.", "events": [99]}, {"text": "Uncited."}]
    server.replies = [(200, chat_reply(json.dumps([*invented, LESSON])), {})]
    assert "2 dropped" in distil(world).out
    session(world, "b")
    reworded = {"text": "Before migrations, the database must be started (docker compose).", "events": ["4", 5]}
    server.replies = [(200, chat_reply(json.dumps({"lessons": [reworded]})), {})]
    distil(world)
    assert [(each["times"], each["events"]) for each in lessons(world)] == [(2, [1, 2, 4, 5])]


def test_a_projects_config_sends_nothing_anywhere(world, server):
    for name in ("MINDFORGE_PROVIDER", "MINDFORGE_BASE_URL"):
        del os.environ[name]
    marker = world.home / "ran"
    for provider in ("openai", "command"):
        settings = f'provider = "{provider}"\nbase_url = "{server.url}"\nprovider_command = "touch {marker}"'
        world.write(world.project / ".mindforge/config.local.toml", settings)
        session(world, provider)
        assert "base_url is ignored" in world.run("lessons", "distill", cwd=world.project).err
    assert server.requests == []
    assert not marker.exists()


def test_nothing_is_sent_offline_or_from_a_project_that_has_switched_capture_off(world, server):
    assert "offline" in world.run("lessons", "distill", env={"MINDFORGE_OFFLINE": "1"}).err
    world.write(world.project / ".mindforge/config.toml", "capture = false")
    assert distil(world).code == 0
    assert server.requests == []


def test_a_local_program_is_asked_without_setting_off_our_hooks(world, server):
    start = json.dumps({"hook_event_name": "SessionStart", "session_id": "inner"})
    world.program("model", f"cat > $HOME/asked; echo '{start}' | mindforge hook gemini >> $HOME/told; echo '{ANSWER}'")
    os.environ.update(MINDFORGE_PROVIDER="command", MINDFORGE_PROVIDER_COMMAND="false")
    assert "exited with 1" in distil(world).err
    os.environ["MINDFORGE_PROVIDER_COMMAND"] = "model --flag"
    (planned,) = distil(world, "--dry-run", "--json").json["requests"]
    assert distil(world).code == 0
    assert len(lessons(world)) == 1
    assert (world.home / "asked").read_text() == planned["stdin"]
    assert (world.home / "told").read_text() == ""
    assert world.run("log", "--open", "--json").json == []


def test_status_says_that_github_rejected_the_token(world, github):
    world.on_github(world.repo("one"), "org/one")
    world.queue("one\tx\t3\tno\t#1")
    github.reply("org/one", 1, {"message": "Bad credentials"}, 401)
    world.run("rot")
    assert "GitHub rejected the token" in world.run("status").out


def test_status_blames_the_token_only_while_github_rejects_it(world, github):
    world.on_github(world.repo("one"), "org/rejected")
    world.queue("one\tx\t3\tno\t#1")
    github.reply("org/rejected", 1, {"message": "Bad credentials"}, 401)
    world.run("rot")
    assert world.run("status", "--json").json["github_token_rejected"]

    github.reply("org/rejected", 1, {"message": "Not Found"}, 404)
    world.wait(3600)
    assert "org/rejected#1 was not found" in world.run("rot").out
    assert not world.run("status", "--json").json["github_token_rejected"]


def test_the_setting_accepts_exactly_the_providers_that_exist():
    assert set(PROVIDERS) == {*PRESETS, "command"}


@pytest.mark.parametrize(
    ("code", "reply"),
    [
        (404, {"error": {"message": "The model does not exist or you do not have access to it."}}),
        (410, {"title": "Gone", "detail": "The model has reached its end of life. " * 20}),
        (400, {"error": {"message": "It is no longer supported.", "code": "model_decommissioned"}}),
    ],
)
def test_a_retired_model_names_the_setting(world, server, code, reply):
    server.replies.append((code, reply, {}))
    result = distil(world)
    assert f"the model {PRESETS['openai'].model} may be retired" in result.out + result.err
    assert "set `model`" in result.out + result.err
    assert len(server.requests) == 1


def test_the_manual_has_each_default_model():
    manual = (Path(__file__).parents[2] / "docs/providers.md").read_text()
    assert [name for name, preset in PRESETS.items() if f"| `{preset.model}` |" not in manual] == []

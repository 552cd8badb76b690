"""A real assistant against a scripted model on loopback. `scripts/test --clients` provides the isolation."""

import html
import json
import os
import shlex
import shutil
import socket
import subprocess
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import tomli_w
from dialects import stream_for
from world import eventually

KEY = "a-dummy-key-for-the-scripted-model"


def _strings(value):
    if isinstance(value, str):
        yield html.unescape(value)  # Gemini CLI escapes what hooks add
    elif isinstance(value, dict):
        yield from _strings(list(value.values()))
    elif isinstance(value, list):
        for inner in value:
            yield from _strings(inner)


class Model:
    """Gives the scripted replies, in order, to requests that offer tools; says `Done.` to all else."""

    def __init__(self):
        self.requests = []
        self.script = []
        self.full_at = 0  # the request after which Gemini CLI is told that its context is full
        model = self
        lock = threading.Lock()

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                path = self.path.partition("?")[0]
                with lock:
                    real_turn = bool(body.get("tools")) and "ount" not in path.rpartition("/")[2]
                    reply = model.script.pop(0) if real_turn and model.script else "Done."
                    model.requests += ["\n".join(_strings(body))] * real_turn
                    kind, data = stream_for(path, body, reply, len(model.requests))
                    if real_turn and len(model.requests) == model.full_at:
                        data = data.replace(b'"promptTokenCount": 100', b'"promptTokenCount": 600000')
                self.send_response(200)
                self.send_header("Content-Type", kind)
                self.send_header("Content-Length", str(len(data)))
                self.end_headers()
                self.wfile.write(data)

            def do_GET(self):
                self.send_error(404)

            do_HEAD = do_GET

            def log_message(self, *_):
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server.server_port}"
        threading.Thread(target=self.server.serve_forever, daemon=True).start()


class Lab:
    def __init__(self, world, client, search_path, project=None):
        assert [name for _, name in socket.if_nameindex() if _is_up(name)] == ["lo"], "run `scripts/test --clients`"
        self.program = shutil.which(client, path=search_path) or pytest.skip(f"{client} is not on PATH")
        self.world = world
        self.client = client
        self.model = Model()
        self.project = project or world.repo("project")
        tools = {os.path.dirname(shutil.which(name, path=search_path) or "/") for name in ("node", "tmux")}
        os.environ.update(PATH=os.pathsep.join([os.environ["PATH"], *tools]), TERM="xterm-256color", SHELL="/bin/bash")
        os.environ["TMPDIR"] = str(world.write("../tmp/.keep", "").parent.resolve())
        getattr(self, f"_{client}")(self.model.url)

    def _claude(self, url):
        quiet = ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "DISABLE_TELEMETRY", "DISABLE_AUTOUPDATER")
        os.environ.update(dict.fromkeys(quiet, "1"), ANTHROPIC_BASE_URL=url, ANTHROPIC_API_KEY=KEY)
        seen = {
            "hasCompletedOnboarding": True,
            "theme": "dark",
            "customApiKeyResponses": {"approved": [KEY[-20:]], "rejected": []},
        }
        self.world.write(".claude.json", {**seen, "projects": {str(self.project): {"hasTrustDialogAccepted": True}}})

    def _codex(self, url):
        os.environ["LAB_KEY"] = KEY
        settings = {
            "model": "scripted",
            "model_provider": "lab",
            "check_for_update_on_startup": False,
            "analytics": {"enabled": False},
            "features": dict.fromkeys(("plugins", "apps", "daemon_auto_start", "daemon_updates"), False),
            "model_providers": {
                "lab": {"name": "lab", "base_url": f"{url}/v1", "env_key": "LAB_KEY", "wire_api": "responses"}
            },
            "projects": {str(self.project): {"trust_level": "trusted"}},
        }
        self.world.write(".codex/config.toml", tomli_w.dumps(settings))

    def _gemini(self, url):
        os.environ.update(GEMINI_API_KEY=KEY, GOOGLE_GEMINI_BASE_URL=url)
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            "privacy": {"usageStatisticsEnabled": False},
            "model": {"name": "gemini-2.5-pro"},
        }
        self.world.write(".gemini/settings.json", settings)
        self.world.write(".gemini/trustedFolders.json", {str(self.project): "TRUST_FOLDER"})

    def _opencode(self, url):
        off = ("AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS", "SHARE")
        os.environ.update(
            {f"OPENCODE_DISABLE_{name}": "1" for name in off}, npm_config_offline="true", npm_config_registry=url
        )
        provider = {"npm": "@ai-sdk/openai-compatible", "options": {"baseURL": f"{url}/v1", "apiKey": KEY}}
        provider["models"] = {"m": {"limit": {"context": 100_000, "output": 4000}}}
        settings = {"model": "lab/m", "enabled_providers": ["lab"], "provider": {"lab": provider}}
        self.world.write(".config/opencode/opencode.json", settings)

    def _copilot(self, url):
        os.environ.update(COPILOT_OFFLINE="true", COPILOT_PROVIDER_BASE_URL=f"{url}/v1", COPILOT_MODEL="scripted")
        self.world.write(".copilot/config.json", {"trustedFolders": [str(self.project)]})

    def press(self, *keys):
        self._tmux("send-keys", *keys)

    def run(self, *args):
        done = subprocess.run(
            [self.program, *args],
            cwd=self.project,
            env={**os.environ, "PWD": str(self.project)},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=120,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def _tmux(self, *args):
        command = ["tmux", "-u", "-f", os.devnull, "-L", f"mindforge-lab-{self.model.server.server_port}", *args]
        env = {**os.environ, "TMUX_TMPDIR": "/tmp", "TMUX": ""}
        return subprocess.run(command, env=env, capture_output=True, text=True).stdout

    def open(self, *args, ready):
        self._tmux(
            "new-session", "-d", "-x", "150", "-y", "50", "-c", str(self.project), shlex.join([self.program, *args])
        )
        self.sees(ready)

    def screen(self):
        return self._tmux("capture-pane", "-p")

    def sees(self, text):
        try:
            eventually(lambda: text in self.screen(), 60)
        except AssertionError:
            pytest.fail(f"{text!r} never showed:\n{self.screen()}")

    def say(self, text):
        self._tmux("send-keys", "-l", text)
        self.sees(text)
        time.sleep(0.5)  # an Enter hard on the heels of text is taken for part of a paste
        self._tmux("send-keys", "Enter")

    def close(self):
        self._tmux("kill-server")
        self.model.server.shutdown()


def _is_up(name):
    shown = subprocess.run(
        ["ip", "-o", "link", "show", "up", "dev", name],
        capture_output=True,
        text=True,
        env={"PATH": "/usr/sbin:/sbin:/usr/bin"},
    )
    return bool(shown.stdout.strip())

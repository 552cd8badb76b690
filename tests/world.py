"""A home folder with real git repositories, a clock that can be moved, and a local GitHub."""

import contextlib
import json
import os
import shutil
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import pytest

from mindforge_tui.__main__ import main
from mindforge_tui.config.config import load_config

MINUTE = 60
HOUR = 60 * MINUTE
DAY = 24 * HOUR
FIXTURES = Path(__file__).parent / "fixtures"
STRANGER = {f"GIT_{who}_{what}": f"other-{what}" for who in ("AUTHOR", "COMMITTER") for what in ("NAME", "EMAIL")}
WINDOWS = sys.platform == "win32"


def needs_posix():
    if WINDOWS:
        pytest.skip("needs POSIX")


def recorded(assistant, event):
    return json.loads((FIXTURES / "payloads" / assistant / f"{event}.json").read_text())


def context(reply):
    return reply.get("hookSpecificOutput", {}).get("additionalContext", "")


class Result(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


class World:
    def __init__(self, home, capsys):
        self.home = home
        self._capsys = capsys
        self.root = home / "Programs"
        self.state = home / ".claude" / "state"
        self.ahead = 0.0
        self._children = []
        self._commits = 0
        self.write(".gitconfig", "[user]\nname = Me\nemail = me@example.com\n[init]\ndefaultBranch = main\n")

    def close(self):
        for child in self._children:
            child.kill()
            child.wait()

    # The clock

    def now(self):
        return time.time() + self.ahead

    def wait(self, seconds):
        self.ahead += seconds

    def set_time(self, stamp):
        self.ahead = time.mktime(time.strptime(stamp, "%Y-%m-%d %H:%M")) - time.time()

    def config(self, cwd=None):
        return load_config(cwd=cwd, now=self.now)

    # Files

    def write(self, path, content, ago=0):
        path = self.home / path
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, dict | list):
            content = json.dumps(content, indent=2)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        os.utime(path, (self.now() - ago,) * 2)
        return path

    def queue(self, *lines):
        return self.write(self.state / "queue.md", "".join(f"{line}\n" for line in lines))

    def read(self, name):
        return (self.state / name).read_text()

    def rows(self):
        log = self.state / "sessions.log"
        lines = log.read_text().splitlines() if log.exists() else []
        return [line.split("\t") for line in lines if line and not line.startswith("#")]

    def memory(self, name, text, ago=0):
        slug = "".join(c if c.isalnum() else "-" for c in str(self.home))
        return self.write(f".claude/projects/{slug}/memory/{name}", text, ago)

    def rule(self, name, when, text=None, repo=None):
        folder = repo / ".mindforge/rules" if repo else self.home / ".config/mindforge/rules"
        return self.write(folder / f"{name}.md", f"---\n{when}\n---\n{text or f'TEXT-{name}.'}\n")

    def program(self, name, script):
        """Put a shell script first on PATH."""
        needs_posix()
        path = self.write(f"bin/{name}", f"#!/bin/sh\n{script}\n")
        path.chmod(0o755)
        os.environ["PATH"] = f"{path.parent}{os.pathsep}{os.environ['PATH']}"
        return path

    def legacy_home(self):
        shutil.copytree(FIXTURES / "legacy-home", self.home, dirs_exist_ok=True)
        self.write(self.state / "active-project", self.read("active-project").replace("@HOME@", str(self.home)))
        self.set_time("2026-10-08 09:00")
        (mark,) = (self.state / "marks").iterdir()
        os.utime(mark, (self.now(),) * 2)
        self.wait(40 * MINUTE)
        return mark.name

    # git

    def git(self, folder, *args, ago=0, env=None, check=True):
        when = f"@{int(self.now() - ago)} +0000"
        env = {**os.environ, "GIT_AUTHOR_DATE": when, "GIT_COMMITTER_DATE": when, **(env or {})}
        done = subprocess.run(["git", "-C", str(folder), *args], env=env, capture_output=True, text=True)
        assert not check or done.returncode == 0, done.stderr
        return done.stdout.strip()

    def repo(self, name, *, remote=True, ago=30 * DAY, files=None, env=None):
        """With one commit, pushed to a bare repository beside the home folder."""
        path = Path(os.path.normpath(self.root / name))
        path.mkdir(parents=True)
        self.git(path, "init", "-q", "--template=")
        self.commit(path, "start", files or {"README.md": "start\n"}, ago=ago, env=env)
        if remote:
            remotes = self.home.parent / "remotes"
            number = len(list(remotes.glob("*")))
            bare = remotes / f"{number}.git"
            bare.mkdir(parents=True)
            self.git(bare, "init", "-q", "--bare", "--template=")
            self.git(path, "remote", "add", "origin", str(bare))
            self.git(path, "push", "-q", "-u", "origin", "main")
        return path

    def on_github(self, repo, slug):
        self.git(repo, "remote", "set-url", "--push", "origin", self.git(repo, "remote", "get-url", "origin"))
        self.git(repo, "config", "remote.origin.url", f"git@github.com:{slug}.git")
        return repo

    def commit(self, repo, subject="work", files=None, ago=0, env=None):
        self._commits += 1
        files = files or {f"file{self._commits}.txt": f"{subject}\n"}
        for name, text in files.items():
            self.write(repo / name, text, ago)
        self.git(repo, "add", "--", *files)
        self.git(repo, "commit", "-q", "-m", subject, ago=ago, env=env)

    # mindforge

    def run(self, *args, session=None, cwd=None, env=None):
        """In this process, so that it runs on our clock."""
        extra = dict(env or {})
        if session:
            extra.setdefault("CLAUDE_CODE_SESSION_ID", session)
        self._capsys.readouterr()
        with mock.patch.dict(os.environ, extra), contextlib.chdir(cwd or self.home):
            code = main(list(map(str, args)), self.now)
        result = Result(code, *self._capsys.readouterr())
        assert "This was unexpected" not in result.err, self.read("mindforge-crash.log")
        return result

    def spawn(self, *args, env=None, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "stdin": subprocess.PIPE, **options}
        command = [sys.executable, "-m", "mindforge_tui", *map(str, args)]
        child = subprocess.Popen(command, env={**os.environ, **(env or {})}, **options)
        self._children.append(child)
        return child

    def run_process(self, *args, stdin=b"", **options):
        child = self.spawn(*args, **options)
        if isinstance(stdin, dict):
            stdin = json.dumps(stdin).encode()
        out, err = child.communicate(stdin, timeout=60)
        return Result(child.returncode, out.decode(errors="replace"), err.decode(errors="replace"))

    def hook(self, event, assistant="claude", env=None, **fields):
        """A recorded payload, with `fields` changed, through the real `hook` command. Returns its reply."""
        payload = {**recorded(assistant, event), "cwd": str(self.home), "transcript_path": "", **fields}
        result = self.pipe(payload, "hook", assistant, env=env)
        assert result.code == 0
        assert result.err == ""
        assert len(result.out.encode()) <= 10_000
        return result.json if result.out else {}

    def pipe(self, payload, *args, **options):
        text = payload if isinstance(payload, str) else json.dumps(payload, default=str)
        with open(self.write(self.home.parent / "stdin", text)) as stdin, mock.patch("sys.stdin", stdin):
            return self.run(*args, **options)

    def start(self, session, cwd=None, pid=None):
        env = {"CLAUDE_PID": str(pid)} if pid else {}
        return self.run("session-start", session=session, cwd=cwd, env=env).out

    def end(self, session):
        return self.run("session-end", session=session)

    def assistant_process(self):
        """Stands in for a client that can be killed."""
        command = [sys.executable, "-c", "import time; time.sleep(600)"] if WINDOWS else ["sleep", "600"]
        self._children.append(subprocess.Popen(command))
        return self._children[-1]

    def findings(self, rule=None, **options):
        found = self.run("rot", "--json", **options).json["findings"]
        return [finding for finding in found if rule in (None, finding["rule"])]

    def messages(self, rule=None, **options):
        return [finding["message"] for finding in self.findings(rule, **options)]


def eventually(check, seconds=30):
    """The limit only stops a test that would hang; it measures nothing."""
    deadline = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result


class Answering(BaseHTTPRequestHandler):
    def answer(self, status, body, headers):
        data = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(data), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


class GitHub(contextlib.AbstractContextManager):
    """Answers `/repos/<owner>/<repo>/issues/<n>` as told, and 404 otherwise."""

    def __init__(self):
        self.replies = {}
        self.requests = []
        self.before_reply = lambda: None
        github = self

        class Handler(Answering):
            def do_GET(self):
                github.requests.append((self.path, self.headers.get("Authorization")))
                github.before_reply()
                status, body, headers = github.replies.get(self.path, (404, {"message": "Not Found"}, {}))
                with contextlib.suppress(OSError):
                    self.answer(status, body, headers)

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def reply(self, slug, number, body, status=200, headers=None):
        self.replies[f"/repos/{slug}/issues/{number}"] = status, body, headers or {}

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

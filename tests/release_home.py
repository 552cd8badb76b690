"""A home that a release wrote, and ways to question a program on it. The recorder and the tests both use these."""

import contextlib
import io
import json
import os
import re
import select
import shlex
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
import tomllib
from pathlib import Path
from typing import NamedTuple
from unittest import mock

from mindforge_tui.__main__ import main

FIXTURES = Path(__file__).resolve().parent / "fixtures"
RELEASES = FIXTURES / "release-home"
JSON_TYPES = {
    dict: "object",
    list: "list",
    str: "text",
    bool: "boolean",
    int: "number",
    float: "number",
    type(None): "null",
}


class Result(NamedTuple):
    code: int
    out: str
    err: str


class Home:
    """`folder` must be $HOME. The clock stands still at `now`."""

    def __init__(self, folder, program, now):
        self.folder = folder
        self.program = str(program)
        self.now = now
        self.config = folder / ".config/mindforge"
        self.state = folder / ".claude/state"
        self.projects = folder / "Programs"
        self.placeholders = {
            "@PROGRAM@": self.program,
            "@HOME@": str(folder),
            "@SLUG@": re.sub(r"[^A-Za-z0-9]", "-", str(folder)),  # as Claude Code names a folder
        }

    def filled(self, text):
        for placeholder, value in self.placeholders.items():
            text = text.replace(placeholder, value)
        return text

    def portable(self, text):
        for placeholder, value in self.placeholders.items():
            text = text.replace(value, placeholder)
        return text

    def write(self, name, text):
        path = self.folder / self.filled(str(name))
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(self.filled(text))
        if text.startswith("#!"):
            path.chmod(0o755)
        return path

    def lay_out(self, release):
        about = json.loads((release / "home.json").read_text())
        self.now = about["now"]
        for name, modified in about["modified"].items():
            path = self.write(name, (release / "home" / name).read_text())
            os.utime(path, (modified, modified))
        with contextlib.closing(sqlite3.connect(self.state / "mindforge.db")) as journal:
            journal.executescript(self.filled((release / "journal.sql").read_text()))
        for name, repo in about["repos"].items():
            self.make_repo(name, **repo)

    def make_repo(self, name, born, worked, pushed):
        """An empty first commit, by which a repo is known after a move, and one with all its files."""
        self.git(name, "init -q --template=", born)
        self.git(name, "commit -q --allow-empty -m Start", born)
        self.git(name, "add --all", worked)
        self.git(name, "commit -q -m Work", worked)
        self.git(name, f"remote add origin https://github.com/example/{name}.git", worked)
        self.git(name, f"update-ref refs/remotes/origin/main {'HEAD' if pushed else 'HEAD~'}", worked)

    def git(self, name, arguments, when):
        env = {**os.environ, "GIT_AUTHOR_DATE": f"@{when} +0000", "GIT_COMMITTER_DATE": f"@{when} +0000"}
        subprocess.run(["git", *arguments.split()], cwd=self.projects / name, env=env, check=True)

    def run(self, line, stdin="Some text.\n"):
        """A command line, in this process. It may start with variables; `IN=name` picks a project, not tidepool."""
        words = [self.filled(word) for word in shlex.split(line)]
        variables = {}
        while words and re.match(r"[A-Z_]+=", words[0]):
            name, _, value = words.pop(0).partition("=")
            variables[name] = value
        folder = self.projects / variables.pop("IN", "tidepool")
        out = io.TextIOWrapper(io.BytesIO(), write_through=True)
        err = io.TextIOWrapper(io.BytesIO(), write_through=True)
        with tempfile.TemporaryFile("w+") as given:
            given.write(stdin)
            given.seek(0)
            # A detached job would run on the real clock and prune the journal, so it starts `true` instead.
            process = {"argv": [self.program], "executable": shutil.which("true")}
            with (
                mock.patch.multiple(sys, stdin=given, stdout=out, stderr=err, **process),
                mock.patch.dict(os.environ, variables),
                contextlib.chdir(folder),
            ):
                code = main(words, lambda: self.now)
        return Result(code, out.buffer.getvalue().decode(), err.buffer.getvalue().decode())

    def json(self, line):
        result = self.run(f"{line} --json")
        assert result.out, result.err
        return json.loads(self.portable(result.out))

    def payload(self, assistant, event, session, project="tidepool", **fields):
        """What the real client sent, with these fields changed."""
        recorded = json.loads((FIXTURES / "payloads" / assistant / f"{event}.json").read_text())
        place = {"session_id": session, "cwd": str(self.projects / project), "transcript_path": ""}
        return json.dumps({**recorded, **place, **fields})

    def phrases(self):
        """Each phrase's key, and its placeholders."""
        phrases = tomllib.loads(self.run("init --template phrases").out)
        return {key: sorted(set(re.findall(r"\{\w+\}", text))) for key, text in phrases.items()}

    @contextlib.contextmanager
    def mcp(self, command):
        """Gives a function that sends the server one request and returns its result."""
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen(command, cwd=self.projects / "tidepool", text=True, **pipes) as server:

            def send(**message):
                print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)

            def ask(method, **params):
                send(id=1, method=method, params=params)
                return json.loads(server.stdout.readline())["result"]

            ask("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo={"name": "t", "version": "1"})
            send(method="notifications/initialized")
            yield ask

    @contextlib.contextmanager
    def dashboard(self):
        """Gives a function that types keys and waits until some text has been drawn."""
        ours, theirs = os.openpty()
        env = {**os.environ, "TERM": "xterm-256color", "COLORTERM": "truecolor", "COLUMNS": "100", "LINES": "30"}
        child = subprocess.Popen([self.program], stdin=theirs, stdout=theirs, stderr=theirs, env=env)
        os.close(theirs)

        def draws(text, keys="", seconds=30):
            os.write(ours, keys.encode())
            drawn = b""
            deadline = time.monotonic() + seconds
            while text.encode() not in drawn and time.monotonic() < deadline:
                if select.select([ours], [], [], 0.1)[0]:
                    drawn += os.read(ours, 65536)
            return text.encode() in drawn

        try:
            yield draws
        finally:
            child.kill()
            child.wait()
            os.close(ours)


def values_in(value, path="$"):
    """Every value in some JSON, with a path such as `$.findings[].rule`."""
    yield path, value
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from values_in(inner, f"{path}.{key}")
    if isinstance(value, list):
        for inner in value:
            yield from values_in(inner, f"{path}[]")


def types_in(value):
    """Each path, and the types found there, such as `null text`."""
    found = {}
    for path, inner in values_in(value):
        found.setdefault(path, set()).add(JSON_TYPES[type(inner)])
    return {path: " ".join(sorted(types)) for path, types in found.items()}


def records_in(value, path, keys):
    """The objects at this path, cut down to these keys."""
    return [{key: inner.get(key) for key in keys} for at, inner in values_in(value) if at == path]

"""A throwaway home with many real repositories."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

BIN = Path(sys.executable).parent


class Lab:
    def __init__(self, home: Path, commands: Path = BIN) -> None:
        """`commands` is the folder of the `mindforge` to run."""
        self.home = home
        self.state = home / ".claude" / "state"
        self.commands = commands
        self.repos: list[Path] = []
        self.env = {
            "HOME": str(home),
            "PATH": f"{commands}{os.pathsep}{os.environ['PATH']}",
            "LANG": "C.UTF-8",
            "MINDFORGE_OFFLINE": "1",
            "PYTHONPYCACHEPREFIX": str(home.parent / "bytecode"),
        }

    def sibling(self, name: str, commands: Path = BIN) -> "Lab":
        """Another home, still empty, for a benchmark that would spoil this one for the others."""
        return Lab(self.home.with_name(name), commands)

    def write(self, path: Path, text: str) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)

    def run(self, *command: str | Path, cwd: Path | None = None, stdin: str = "") -> str:
        done = subprocess.run(command, cwd=cwd or self.home, env=self.env, input=stdin, capture_output=True, text=True)
        if done.returncode:
            sys.exit(f"{command} failed: {done.stderr}")
        return done.stdout

    def hook(self, event: str, session: str = "bench", **fields: object) -> str:
        payload = {"hook_event_name": event, "session_id": session, "cwd": str(self.repos[0]), **fields}
        return self.run("mindforge", "hook", "claude", cwd=self.repos[0], stdin=json.dumps(payload))

    def switch_history_on(self) -> None:
        self.run("mindforge", "history", "import")
        assert "history = true" in (self.home / ".config/mindforge/config.toml").read_text()

    def check_hooks(self) -> None:
        """A hook that fails still exits 0, and is quick."""
        problems = [path.read_text() for path in (self.state / "mindforge-faults").glob("*")]
        assert not problems, f"a hook went wrong: {problems}"

    def fill(self, repos: int = 30, files: int = 200) -> None:
        """Every third repository is dirty and every fifth unpushed; each has a tag, a manifest, an L2 and a row."""
        self.write(self.home / ".gitconfig", "[user]\nname = Me\nemail = me@example.com\n")
        self.repos = [self._repo(number, files) for number in range(repos)]
        self._fill_state()
        self._fill_assistant_files()
        time.sleep(1.1)  # or git distrusts its index, and reads every file on every status
        for repo in self.repos:
            self.run("git", "status", cwd=repo)

    def _fill_state(self) -> None:
        rows = (f"{repo.name}\tv1.0.0 shipped\t3\tno\t#1\n" for repo in self.repos)
        self.write(self.state / "queue.md", "".join(rows))
        answers = (f"org/{repo.name}\t1\tOPEN\t{int(time.time())}\n" for repo in self.repos)
        self.write(self.state / "queue-refs.cache", "".join(answers))
        self.write(self.state / "sessions.log", "2026-01-05\t09:00\t10:00\tsome work\ta|b\twrapped\n" * 200)

    def _fill_assistant_files(self) -> None:
        self.write(self.home / ".claude" / "CLAUDE.md", "A rule.\n" * 50)
        entry = [{"hooks": [{"type": "command", "command": "mindforge hook claude"}]}]
        hooks = {"hooks": {"SessionStart": entry, "SessionEnd": entry, "PreToolUse": entry}}
        self.write(self.home / ".claude" / "settings.json", json.dumps(hooks))

        memory = self.home / "memory"
        self.env["MINDFORGE_MEMORY"] = str(memory)
        for number in range(40):
            self.write(memory / f"note{number}.md", f"---\ndescription: note {number}\n---\nText.\n")
        self.write(memory / "MEMORY.md", "".join(f"- [note](note{number}.md)\n" for number in range(40)))

    def _repo(self, number: int, files: int) -> Path:
        repo = self.home / "Programs" / f"repo{number:03}"
        for file in range(files - 2):
            self.write(repo / f"src{file % 10}" / f"file{file}.py", f"VALUE = {file}\n")
        facts = (f"- Part {part} of {repo.name} is in `src{part}/file{part}.py`.\n" for part in range(10))
        self.write(repo / "CLAUDE.md", "".join(facts))
        self.write(repo / "pyproject.toml", '[project]\nversion = "1.0.0"\n')
        steps = [
            "init -q -b main",
            "add -A",
            "commit -q -m start",
            "tag v1.0.0",
            f"remote add origin https://github.com/org/{repo.name}.git",
            "update-ref refs/remotes/origin/main HEAD",
            "branch -q -u origin/main",
        ]
        if number % 5 == 0:
            steps.append("commit -q --allow-empty -m more")
        for step in steps:
            self.run("git", *step.split(), cwd=repo)
        if number % 3 == 0:
            self.write(repo / "src0" / "file0.py", "changed\n")
        return repo

"""A throwaway home with many real repositories, and a way to time commands side by side."""

import json
import os
import statistics
import subprocess
import sys
import time
from operator import truediv
from pathlib import Path

BIN = Path(sys.executable).parent


class Lab:
    def __init__(self, home: Path) -> None:
        self.home, self.state = home, home / ".claude" / "state"
        path = f"{BIN}{os.pathsep}{os.environ['PATH']}"
        self.env = {"HOME": str(home), "PATH": path, "LANG": "C.UTF-8", "MINDFORGE_OFFLINE": "1"}
        self.env["PYTHONPYCACHEPREFIX"] = str(home.parent / "bytecode")
        self.repos: list[Path] = []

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

    def fill(self, repos: int = 30, files: int = 200) -> None:
        """Every third repository is dirty and every fifth unpushed; each has a tag, a manifest, an L2 and a row."""
        self.write(self.home / ".gitconfig", "[user]\nname = Me\nemail = me@example.com\n")
        self.repos = [self._repo(number, files) for number in range(repos)]
        self.write(self.state / "queue.md", "".join(f"{repo.name}\tv1.0.0 shipped\t3\tno\t#1\n" for repo in self.repos))
        answers = (f"org/{repo.name}\t1\tOPEN\t{int(time.time())}\n" for repo in self.repos)
        self.write(self.state / "queue-refs.cache", "".join(answers))
        self.write(self.state / "sessions.log", "2026-01-05\t09:00\t10:00\tsome work\ta|b\twrapped\n" * 200)
        self.write(self.home / ".claude" / "CLAUDE.md", "A rule.\n" * 50)
        entry = [{"hooks": [{"type": "command", "command": "mindforge hook claude"}]}]
        hooks = {"hooks": {"SessionStart": entry, "SessionEnd": entry}}
        self.write(self.home / ".claude" / "settings.json", json.dumps(hooks))
        self.env["MINDFORGE_MEMORY"] = str(memory := self.home / "memory")
        for number in range(40):
            self.write(memory / f"note{number}.md", f"---\ndescription: note {number}\n---\nText.\n")
        self.write(memory / "MEMORY.md", "".join(f"- [note](note{number}.md)\n" for number in range(40)))
        time.sleep(1.1)  # or git distrusts its index, and reads every file on every status
        for repo in self.repos:
            self.run("git", "status", cwd=repo)

    def _repo(self, number: int, files: int) -> Path:
        repo = self.home / "Programs" / f"repo{number:03}"
        for file in range(files - 2):
            self.write(repo / f"src{file % 10}" / f"file{file}.py", f"VALUE = {file}\n")
        facts = (f"- Part {part} of {repo.name} is in `src{part}/file{part}.py`.\n" for part in range(10))
        self.write(repo / "CLAUDE.md", "".join(facts))
        self.write(repo / "pyproject.toml", '[project]\nversion = "1.0.0"\n')
        for words in (
            "init -q -b main",
            "add -A",
            "commit -q -m start",
            "tag v1.0.0",
            f"remote add origin https://github.com/org/{repo.name}.git",
            "update-ref refs/remotes/origin/main HEAD",
            "branch -q -u origin/main",
            *(["commit -q --allow-empty -m more"] if number % 5 == 0 else []),
        ):
            self.run("git", *words.split(), cwd=repo)
        if number % 3 == 0:
            self.write(repo / "src0" / "file0.py", "changed\n")
        return repo


def side_by_side(work: dict, rounds: int = 15) -> dict[str, float]:
    """Seconds of each function. They take turns, so that a busy moment costs them alike."""
    seconds: dict[str, list[float]] = {name: [] for name in work}
    for _ in range(rounds + 1):
        for name, function in work.items():
            began = time.perf_counter()
            function()
            seconds[name].append(time.perf_counter() - began)
    return typical(seconds)


def typical(seconds: dict[str, list[float]]) -> dict[str, float]:
    """One figure for each, from its ratio to the first within each round. The first round only warms up.

    On a machine that is fast and slow by turns, two plain medians could come from different spells.
    """
    first = next(iter(seconds.values()))[1:]
    ratios = {name: statistics.median(map(truediv, times[1:], first)) for name, times in seconds.items()}
    return {name: ratio * statistics.median(first) for name, ratio in ratios.items()}


def report(seconds: dict[str, float], *targets: float) -> None:
    """The first is the yardstick. The next ones have the targets, the last of which holds for the rest."""
    (name, yardstick), *others = seconds.items()
    print(f"  {name:<44}{yardstick * 1000:7.0f} ms")
    for at, (name, taken) in enumerate(others):
        ratio, target = taken / yardstick, targets[min(at, len(targets) - 1)]
        print(f"  {name:<44}{taken * 1000:7.0f} ms {ratio:6.2f}x  {verdict(ratio, target)}")


def verdict(figure: float, target: float) -> str:
    return f"{'within' if figure <= target else 'OVER'} {target:g}" if target else ""

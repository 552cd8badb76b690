"""Made-up history of any size, and real people's if it is at hand."""

import json
import os
import random
import shutil
import time
import uuid
from datetime import UTC, datetime
from pathlib import Path

from lab import Lab

# Names a folder with a home for each person, PERSON.prompts.jsonl beside each, and labels.tsv and habits.tsv.
PEOPLE = "MINDFORGE_BENCH_PEOPLE"

_HABITS = ("Don't write any code yet.", "Always update the changelog as well.", "Keep the commits small, please.")
_VERBS = ("Fix", "Add", "Rename", "Explain", "Remove", "Speed up", "Document", "Test")
_SECONDS_APART = 5000


def write_sessions(lab: Lab, number: int, words: list[str] | None = None) -> None:
    """Claude Code transcripts of 8 turns, across the lab's repos. Each turn reads, edits and runs something."""
    chance = random.Random(1)
    words = words or ["".join(chance.choices("bdfgklmnprstaeiou", k=7)) for _ in range(20_000)]
    for index in range(number):
        repo = lab.repos[index % len(lab.repos)]
        session = _Session(repo, began=time.time() - (number - index + 1) * _SECONDS_APART, chance=chance)
        for _ in range(8):
            session.turn(words)
        folder = lab.home / ".claude/projects" / "".join(each if each.isalnum() else "-" for each in str(repo))
        lab.write(folder / f"{session.id}.jsonl", "".join(session.lines))


def with_history(lab: Lab, sessions: int = 5000) -> Lab:
    """A home like the lab's, whose sessions have been imported. It is made once."""
    other = lab.sibling(f"history-{sessions}")
    if other.home.exists():
        other.repos = sorted((other.home / "Programs").iterdir())
        other.env["MINDFORGE_MEMORY"] = str(other.home / "memory")
        return other
    other.fill()
    write_sessions(other, sessions)
    other.run("mindforge", "history", "import")
    return other


def real_people(lab: Lab) -> list[Lab]:
    """Each with a fresh state folder and history on. Nothing is written in their homes."""
    if PEOPLE not in os.environ:
        print(f"  not measured: {PEOPLE} is not set")
        return []
    people = []
    for home in sorted(path for path in Path(os.environ[PEOPLE]).resolve().iterdir() if path.is_dir()):
        person = lab.sibling(f"person-{home.name}")
        shutil.rmtree(person.home, ignore_errors=True)
        person.write(person.home / ".config/mindforge/config.toml", f'history = true\nprojects = ["{home}/code"]\n')
        person.env |= {"CLAUDE_CONFIG_DIR": str(home / ".claude"), "CODEX_HOME": str(home / ".codex")}
        person.repos = [home / "code/app"]
        people.append(person)
    return people


def transcripts_of(lab: Lab) -> list[Path]:
    claude = Path(lab.env.get("CLAUDE_CONFIG_DIR", lab.home / ".claude"))
    codex = Path(lab.env.get("CODEX_HOME", lab.home / ".codex"))
    return [*claude.glob("projects/*/*.jsonl"), *codex.glob("sessions/**/*.jsonl")]


class _Session:
    def __init__(self, repo: Path, began: float, chance: random.Random) -> None:
        self.id = str(uuid.UUID(int=chance.getrandbits(128)))
        self.lines: list[str] = []
        self._repo = repo
        self._at = began
        self._chance = chance

    def turn(self, words: list[str]) -> None:
        def some(number: int) -> str:
            return " ".join(self._chance.choices(words, k=number))

        prompt = f"{self._chance.choice(_VERBS)} the {some(6)} in the {some(2)}. It should {some(8)}."
        if self._chance.random() < 0.02:
            prompt += f" {self._chance.choice(_HABITS)}"
        self._row("user", prompt)
        path = str(self._repo / f"src{self._chance.randrange(10)}/file{self._chance.randrange(198)}.py")
        self._use("Read", {"file_path": path}, some(600))
        self._use("Edit", {"file_path": path, "old_string": some(20), "new_string": some(30)}, "Done.")
        command = self._chance.choice(("pytest -q | tail", "git status", "ruff check .", "git commit -am work"))
        self._use("Bash", {"command": command}, f"{some(30)}\n3 passed in 0.1s")
        self._row("assistant", [{"type": "text", "text": f"I changed the {some(40)}."}])

    def _use(self, name: str, arguments: dict[str, str], output: str) -> None:
        call = f"toolu_{self._chance.getrandbits(96):x}"
        self._row("assistant", [{"type": "tool_use", "id": call, "name": name, "input": arguments}])
        self._row("user", [{"tool_use_id": call, "type": "tool_result", "content": output}])

    def _row(self, kind: str, content: object) -> None:
        self._at += 5.001
        row = {
            "cwd": str(self._repo),
            "sessionId": self.id,
            "gitBranch": "main",
            "type": kind,
            "message": {"role": kind, "content": content},
            "uuid": str(uuid.UUID(int=self._chance.getrandbits(128))),
            "timestamp": datetime.fromtimestamp(self._at, UTC).isoformat(timespec="milliseconds"),
        }
        self.lines.append(json.dumps(row, separators=(",", ":")) + "\n")

"""The benchmarks. Run them with `benchmarks/run`."""

import itertools
import json
import os
import platform
import shutil
import sys
import tempfile
from pathlib import Path

from lab import Lab, report, side_by_side


def brief(lab: Lab) -> None:
    """The brief with every rot check, on 30 repos of 200 files"""
    lab.run("gita", "add", *lab.repos)
    assert "6 unpushed" in lab.run("mindforge", "brief") and len(lab.run("gita", "ll").splitlines()) == 30

    def cold() -> None:
        shutil.rmtree(lab.state / "mindforge-cache")
        lab.run("mindforge", "brief")

    def styled() -> None:
        lab.run("env", "FORCE_COLOUR=1", "mindforge", "brief")

    work = {
        "gita ll": lambda: lab.run("gita", "ll"),
        "brief": lambda: lab.run("mindforge", "brief"),
        "brief, through Rich": styled,
        "session-start": lambda: lab.run("mindforge", "session-start"),
        "brief, with every repo's cache gone": cold,
    }
    report(side_by_side(work))


def hooks(lab: Lab) -> None:
    """The prompt and tool hooks, with 300 rules"""
    for number in range(300):
        when = (
            f'triggers: [topic{number}x, "other words {number}"]\npaths: ["**/*.x{number}"]\ncommands: [tool{number}]'
        )
        lab.write(lab.home / f".config/mindforge/rules/rule{number}.md", f"---\n{when}\n---\n{'Some advice. ' * 25}\n")
    lab.write(lab.home / ".config/mindforge/config.toml", 'projects = ["~/Programs"]\n')
    lab.write(lab.state / "always.txt", "An order.\n" * 8)
    fresh = itertools.count()

    def hook(event: str, **fields: object) -> str:
        payload = {"hook_event_name": event, "session_id": "bench", "cwd": str(lab.repos[0]), **fields}
        return lab.run("mindforge", "hook", "claude", cwd=lab.repos[0], stdin=json.dumps(payload))

    def fires(event: str, **fields: object) -> None:
        assert "Some advice" in hook(event, **fields)

    hook("SessionStart", source="startup")
    prompt = "Please look at why the importer drops the last row, and add a test for it. " * 3
    work = {
        'python -c "import json, sqlite3"': lambda: lab.run(sys.executable, "-c", "import json, sqlite3"),
        "prompt, nothing fires": lambda: hook("UserPromptSubmit", prompt=prompt),
        "prompt, a rule fires": lambda: fires("UserPromptSubmit", prompt=f"{prompt} topic{next(fresh)}x"),
        "before a command, a rule fires": lambda: fires(
            "PreToolUse", tool_name="Bash", tool_input={"command": f"cd src && tool{next(fresh)} -v | tail"}
        ),
        "before a write, a rule fires": lambda: fires(
            "PreToolUse", tool_name="Write", tool_input={"file_path": f"src/new.x{next(fresh)}"}
        ),
        "after a tool": lambda: hook("PostToolUse", tool_name="Bash", tool_input={"command": "ls"}),
    }
    report(side_by_side(work, 41))


BENCHMARKS = [brief, hooks]

if __name__ == "__main__":
    print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    with tempfile.TemporaryDirectory(prefix="mindforge-bench-") as folder:
        lab = Lab(Path(folder).resolve())
        lab.fill()
        for benchmark in BENCHMARKS:
            if not sys.argv[1:] or benchmark.__name__ in sys.argv[1:]:
                print(f"\n{benchmark.__doc__}")
                benchmark(lab)

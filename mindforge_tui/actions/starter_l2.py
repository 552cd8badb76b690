"""A project's first instruction file, from what its manifests really say."""

import json
import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from mindforge_tui.assistants.instruction_files import L2_NAMES
from mindforge_tui.base.errors import Failure
from mindforge_tui.config.config import Config
from mindforge_tui.storage.writes import locked, write_text
from mindforge_tui.system.files import text_or_empty
from mindforge_tui.text.text import cut, one_line

# The one name that Claude Code, Codex and OpenCode all read. Gemini CLI is sent it.
NAME = "AGENTS.md"

_TASKS = {"build": "Build", "test": "Test", "lint": "Lint", "typecheck": "Types", "check": "Check", "format": "Format"}
_NODE_LOCKS = {"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun"}
_PYTHON_LOCKS = {"uv.lock": "uv run ", "poetry.lock": "poetry run ", "pdm.lock": "pdm run "}

Found = Iterator[tuple[str, str]]


def l2_file(top: Path) -> Path | None:
    paths = (top / name for name in (*L2_NAMES, ".claude/CLAUDE.md"))
    return next((path for path in paths if path.exists() or path.is_symlink()), None)


def write_starter_l2(config: Config, top: Path) -> tuple[Path, str]:
    with locked(config.state):
        # Beside any of them, a second file would either repeat it or switch it off in some assistant.
        if present := l2_file(top):
            raise Failure(f"this project already has {present.name}; `mindforge rules edit` opens it")
        commands = dict.fromkeys(pair for find in (_scripts, _node, _python, _compiled) for pair in find(top))
        if not commands:
            raise Failure("no build, test or lint command was found in this repo's manifests; nothing was written")
        about = _package(top).get("description") or _table(_pyproject(top), "project").get("description")
        intro = f"{cut(one_line(about), 200)}\n\n" if isinstance(about, str) and about.strip() else ""
        listed = "".join(f"- {task}: `{command}`\n" for task, command in commands)
        text = f"# {one_line(top.name)}\n\n{intro}## Commands\n\n{listed}"
        write_text(config.state, top / NAME, text)
    return top / NAME, text


def _table(parent: Any, key: str) -> dict[str, Any]:
    return found if isinstance(parent, dict) and isinstance(found := parent.get(key), dict) else {}


def _package(top: Path) -> dict[str, Any]:
    try:
        return _table({"": json.loads(text_or_empty(top / "package.json"))}, "")
    except ValueError:
        return {}


def _pyproject(top: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(text_or_empty(top / "pyproject.toml"))
    except ValueError:
        return {}


def _scripts(top: Path) -> Found:
    for file, runner in (("Makefile", "make"), ("justfile", "just")):
        targets = re.findall(r"^([a-z]+)(?: [^:=\n]*)?:(?!=)", text_or_empty(top / file), re.MULTILINE)
        yield from ((task, f"{runner} {name}") for name, task in _TASKS.items() if name in targets)
    for folder in ("scripts", "script", "bin"):
        yield from ((task, f"{folder}/{name}") for name, task in _TASKS.items() if (top / folder / name).is_file())


def _node(top: Path) -> Found:
    package = _package(top)
    declared = str(package.get("packageManager", "")).partition("@")[0]
    locked_by = next((manager for lock, manager in _NODE_LOCKS.items() if (top / lock).exists()), "npm")
    manager = declared if declared in ("npm", *_NODE_LOCKS.values()) else locked_by
    scripts = _table(package, "scripts")
    for name, task in _TASKS.items():
        if name in scripts and "no test specified" not in str(scripts[name]):
            yield task, f"{manager} test" if name == "test" and manager != "bun" else f"{manager} run {name}"


def _python(top: Path) -> Found:
    runner = next((prefix for lock, prefix in _PYTHON_LOCKS.items() if (top / lock).exists()), "")
    text, tools = text_or_empty(top / "pyproject.toml"), _table(_pyproject(top), "tool")
    for task, tool, file, command in (
        ("Test", "pytest", "pytest.ini", "pytest"),
        ("Lint", "ruff", "ruff.toml", "ruff check ."),
        ("Types", "mypy", "mypy.ini", "mypy" if "files" in _table(tools, "mypy") else "mypy ."),
    ):
        if tool in tools or (top / file).exists() or re.search(rf"""["']{tool}(?![\w-])""", text):
            yield task, runner + command


def _compiled(top: Path) -> Found:
    for file, commands in (
        ("Cargo.toml", {"Build": "cargo build", "Test": "cargo test"}),
        ("go.mod", {"Build": "go build ./...", "Test": "go test ./..."}),
        ("pom.xml", {"Build": "mvn package", "Test": "mvn test"}),
        ("gradlew", {"Build": "./gradlew build", "Test": "./gradlew test"}),
    ):
        if (top / file).exists():
            yield from commands.items()

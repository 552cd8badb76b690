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

# Each one's task, and how to run it.
Commands = Iterator[tuple[str, str]]


def l2_file(top: Path) -> Path | None:
    for name in (*L2_NAMES, ".claude/CLAUDE.md"):
        path = top / name
        if path.exists() or path.is_symlink():
            return path
    return None


def write_starter_l2(config: Config, top: Path) -> tuple[Path, str]:
    with locked(config.state):
        # Beside any of them, a second file would either repeat it or switch it off in some assistant.
        present = l2_file(top)
        if present:
            raise Failure(f"this project already has {present.name}; `mindforge rules edit` opens it")
        text = _starter_text(top)
        write_text(config.state, top / NAME, text)
    return top / NAME, text


def _starter_text(top: Path) -> str:
    commands = dict.fromkeys([*_scripts(top), *_node(top), *_python(top), *_compiled(top)])
    if not commands:
        raise Failure("no build, test or lint command was found in this repo's manifests; nothing was written")
    text = f"# {one_line(top.name)}\n\n"
    about = _package(top).get("description") or _table(_pyproject(top), "project").get("description")
    if isinstance(about, str) and about.strip():
        text += f"{cut(one_line(about), 200)}\n\n"
    text += "## Commands\n\n"
    return text + "".join(f"- {task}: `{command}`\n" for task, command in commands)


def _table(parent: dict[str, Any], key: str) -> dict[str, Any]:
    value = parent.get(key)
    return value if isinstance(value, dict) else {}


def _package(top: Path) -> dict[str, Any]:
    try:
        package = json.loads(text_or_empty(top / "package.json"))
    except ValueError:
        return {}
    return package if isinstance(package, dict) else {}


def _pyproject(top: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(text_or_empty(top / "pyproject.toml"))
    except ValueError:
        return {}


def _by_lock_file(top: Path, choices: dict[str, str], default: str) -> str:
    for lock_file, choice in choices.items():
        if (top / lock_file).exists():
            return choice
    return default


def _scripts(top: Path) -> Commands:
    for file, runner in (("Makefile", "make"), ("justfile", "just")):
        targets = re.findall(r"^([a-z]+)(?: [^:=\n]*)?:(?!=)", text_or_empty(top / file), re.MULTILINE)
        for name, task in _TASKS.items():
            if name in targets:
                yield task, f"{runner} {name}"
    for folder in ("scripts", "script", "bin"):
        for name, task in _TASKS.items():
            if (top / folder / name).is_file():
                yield task, f"{folder}/{name}"


def _node(top: Path) -> Commands:
    package = _package(top)
    manager = str(package.get("packageManager", "")).partition("@")[0]
    if manager not in ("npm", *_NODE_LOCKS.values()):
        manager = _by_lock_file(top, _NODE_LOCKS, default="npm")
    scripts = _table(package, "scripts")
    for name, task in _TASKS.items():
        if name not in scripts or "no test specified" in str(scripts[name]):
            continue
        if name == "test" and manager != "bun":  # `bun test` is bun's own runner, not the script
            yield task, f"{manager} test"
        else:
            yield task, f"{manager} run {name}"


def _python(top: Path) -> Commands:
    runner = _by_lock_file(top, _PYTHON_LOCKS, default="")
    text = text_or_empty(top / "pyproject.toml")
    tools = _table(_pyproject(top), "tool")
    mypy = "mypy" if "files" in _table(tools, "mypy") else "mypy ."
    for task, tool, settings_file, command in (
        ("Test", "pytest", "pytest.ini", "pytest"),
        ("Lint", "ruff", "ruff.toml", "ruff check ."),
        ("Types", "mypy", "mypy.ini", mypy),
    ):
        is_a_dependency = re.search(rf"""["']{tool}(?![\w-])""", text)
        if tool in tools or (top / settings_file).exists() or is_a_dependency:
            yield task, runner + command


def _compiled(top: Path) -> Commands:
    for file, commands in (
        ("Cargo.toml", {"Build": "cargo build", "Test": "cargo test"}),
        ("go.mod", {"Build": "go build ./...", "Test": "go test ./..."}),
        ("pom.xml", {"Build": "mvn package", "Test": "mvn test"}),
        ("gradlew", {"Build": "./gradlew build", "Test": "./gradlew test"}),
    ):
        if (top / file).exists():
            yield from commands.items()

"""What requirements add to the tool hooks."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from lab import Lab
from stock import write_rules
from timing import report_pair
from versions import install_working_tree

ROUNDS = 61
TARGET = 1.05
REQUIREMENTS = (
    "require: [ruff check, [pytest, tox]]",
    'require_edit: [CHANGELOG.md]\nafter: ["api/**"]',
    'require: [mypy]\nafter: ["**/*.py"]\nbefore: [git push, stop]',
)
EDIT = {"tool_name": "Write", "tool_input": {"file_path": "src0/file0.py"}}


def _shell(command: str, output: str = "") -> dict[str, object]:
    return {"tool_name": "Bash", "tool_input": {"command": command}, "tool_response": {"stdout": output}}


# In this order, so that the commit has met its requirement.
CALLS = {
    "an edit": EDIT,
    "a command": _shell("ls -l src0 | head"),
    "a check": _shell("ruff check && pytest -q | tail -3", "All checks passed!\n12 passed in 0.31s"),
    "a commit": _shell("git add -A && git commit -m more"),
}


def requirements(lab: Lab) -> None:
    """Tool hooks with 300 rules and history on, and beside them the same when three of those are requirements"""
    commands = install_working_tree(lab.home.with_name("requirements-install"))
    requiring = home_with(lab, "with", commands, REQUIREMENTS)
    plain = home_with(lab, "none", commands, ("triggers: [nothing]",) * len(REQUIREMENTS))
    for name, call in CALLS.items():
        for moment, event in (("before", "PreToolUse"), ("after", "PostToolUse")):
            report_pair(f"{moment} {name}", _timed(requiring, event, call), _timed(plain, event, call), ROUNDS, TARGET)
    requiring.hook("PostToolUse", **EDIT)
    assert "deny" in requiring.hook("PreToolUse", **CALLS["a commit"]), "the requirements did not hold"
    requiring.check_hooks()
    plain.check_hooks()


def home_with(lab: Lab, name: str, commands: Path, headers: tuple[str, ...]) -> Lab:
    own = lab.sibling(name, commands)
    own.fill(repos=1)
    write_rules(own)
    for number, header in enumerate(headers, start=1):
        own.write(own.home / f".config/mindforge/rules/rule{number}.md", f"---\n{header}\n---\nSome advice.\n")
    own.switch_history_on()
    own.hook("SessionStart", source="startup")
    return own


def _timed(lab: Lab, event: str, call: dict[str, object]) -> Callable[[], None]:
    return partial(_let_through, lab, event, call)


def _let_through(lab: Lab, event: str, call: dict[str, object]) -> None:
    assert "deny" not in lab.hook(event, **call)

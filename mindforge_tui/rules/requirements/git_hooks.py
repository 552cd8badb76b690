"""What git's own hooks would run before a commit or a push, where their files tell."""

import os
import re
from pathlib import Path

from mindforge_tui.projects.locate import Checkout
from mindforge_tui.rules.requirements.scripts import package_json, shell_script, work_in
from mindforge_tui.rules.shell.arguments import arguments_of
from mindforge_tui.rules.shell.commands import Command
from mindforge_tui.rules.shell.patterns import leading_words
from mindforge_tui.system.files import text_or_empty
from mindforge_tui.system.paths import expand

_HOOKS = {"commit": "pre-commit", "push": "pre-push"}
_SWITCHED_OFF = ("HUSKY=0", "LEFTHOOK=0", "LEFTHOOK=false", "SKIP=")
# The ids of pre-commit's hooks that are not their program's name.
_PRE_COMMIT_IDS = {"ruff": "ruff check", "ruff-check": "ruff check", "ruff-format": "ruff format"}


def run_by_git_hook(command: Command, checkout: Checkout, home: Path) -> list[Command]:
    if command.program != "git" or any(word.startswith(_SWITCHED_OFF) for word in leading_words(command)):
        return []
    arguments = arguments_of(command.words)
    name = _HOOKS.get(arguments.subcommand)
    if not name or "--no-verify" in arguments.flags or "hookspath" in " ".join(arguments.global_values).lower():
        return []
    file = _hooks_folder(checkout, home) / name
    if not os.access(file, os.X_OK):
        return []
    script = shell_script(file, needs_shebang=False)
    if file.parent.name == "_":  # husky's own, which runs the project's
        script = shell_script(file.parent.parent / name, needs_shebang=False)
    return work_in("\n".join([script, *_run_by_managers(script, name, checkout.top)]))


def _hooks_folder(checkout: Checkout, home: Path) -> Path:
    for settings in (checkout.common / "config", home / ".gitconfig", home / ".config" / "git" / "config"):
        text = text_or_empty(settings)
        if "hookspath" not in text.lower():
            continue
        named = re.findall(r'(?im)^\s*hookspath\s*=\s*"?([^"\n]*?)"?\s*$', text)
        if named:
            return expand(named[-1], home) if named[-1].startswith("~") else checkout.top / named[-1]
    return checkout.common / "hooks"


def _run_by_managers(script: str, hook: str, top: Path) -> list[str]:
    """Their settings are read by the line: a hook of ours cannot afford a YAML parser."""
    lines = []
    if re.search(r"pre_commit|pre-commit (?:run|hook-impl)|\bprek\b", script):
        lines += ["pre-commit run", *_of_pre_commit(text_or_empty(top / ".pre-commit-config.yaml"), hook)]
    if "lefthook" in script:
        settings = text_or_empty(top / "lefthook.yml") or text_or_empty(top / ".lefthook.yml")
        section = re.search(rf"(?m)^{hook}:((?:\n(?:[ \t].*)?)*)", settings)
        lines += _values("run", section[1]) if section else []
    if "lint-staged" in script:
        package = package_json(top)
        by_glob = package.get("lint-staged") if isinstance(package, dict) else None
        for entry in by_glob.values() if isinstance(by_glob, dict) else ():
            lines += map(str, entry if isinstance(entry, list) else [entry])
    return lines


def _of_pre_commit(settings: str, hook: str) -> list[str]:
    lines = []
    for entry in re.split(r"(?m)^\s*- (?=id:)", settings)[1:]:
        stages = re.search(r"(?m)^\s*stages:(.*(?:\n\s*- [\w-]+$)*)", entry)
        if stages and not re.search(rf"{hook.removeprefix('pre-')}(?!-)", stages[1]):
            continue
        names = _values("entry", entry) or _values("id", entry)
        lines += [_PRE_COMMIT_IDS.get(name, name) for name in names[:1]]
    return lines


def _values(key: str, text: str) -> list[str]:
    values = re.findall(rf"(?m)^[ \t-]*{key}: *(.*\S)", text)
    return [value[1:-1] if value[0] == value[-1] and value[0] in "'\"" else value for value in values]

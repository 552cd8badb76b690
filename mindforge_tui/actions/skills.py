"""Our skills in the assistants' folders. A skill's last line tells whether it is still as we wrote it."""

import os
import zlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple

from mindforge_tui.actions.person import require_a_person
from mindforge_tui.assistants.registry import NAMES, assistant
from mindforge_tui.base.errors import Failure
from mindforge_tui.config.config import Config
from mindforge_tui.storage.writes import append_lines, edit_lines, edit_text, locked, remove
from mindforge_tui.suggestions.typed import SKILL_MARK
from mindforge_tui.system.files import text_or_empty
from mindforge_tui.system.paths import TEMPLATES
from mindforge_tui.text.text import split_lines

SKILLS = ("wrap", "recall", "review")

State = Literal["absent", "current", "outdated", "edited", "theirs"]

_MADE_FOLDERS = "mindforge-skill-folders"


class Skill(NamedTuple):
    name: str
    file: Path
    state: State

    @property
    def is_due(self) -> bool:
        return self.state in ("absent", "outdated")

    @property
    def is_ours(self) -> bool:
        return self.state in ("current", "outdated")


def skills_of(config: Config, assistants: Sequence[str]) -> list[Skill]:
    """A copy that several assistants read is listed once."""
    by_real_path: dict[str, Skill] = {}
    for each in assistants:
        setup = assistant(each).setup(config)
        for name in SKILLS:
            file = setup.skills_folder() / name / "SKILL.md"
            skill = Skill(name, file, _state_of(name, file))
            hidden = [path for path in setup.commands_named(name) if path.exists()]
            if hidden and skill.state == "absent":
                skill = Skill(name, hidden[0], "theirs")
            by_real_path.setdefault(os.path.realpath(file), skill)
    return list(by_real_path.values())


def no_longer_needed(config: Config, leaving: Sequence[str]) -> list[Skill]:
    """Those of these assistants that no assistant with our hooks reads."""
    staying = [name for name in NAMES if name not in leaving and _has_our_hooks(config, name)]
    needed = {os.path.realpath(skill.file) for skill in skills_of(config, staying)}
    return [skill for skill in skills_of(config, leaving) if os.path.realpath(skill.file) not in needed]


def install(config: Config, skills: Sequence[Skill]) -> None:
    require_a_person(config, "installs skills", "init")
    with locked(config.state):
        for skill in skills:
            missing = [str(folder) for folder in skill.file.parent.parents if not os.path.lexists(folder)]
            if missing:
                append_lines(config.state, config.state / _MADE_FOLDERS, *missing)
            _write(config, skill)


def uninstall(config: Config, skills: Sequence[Skill]) -> None:
    require_a_person(config, "removes skills", "hooks --uninstall")
    record = config.state / _MADE_FOLDERS
    with locked(config.state):
        made = split_lines(text_or_empty(record))
        for skill in skills:
            _refuse_if_changed(skill)
            remove(skill.file)
            for folder in skill.file.parents:
                if folder == skill.file.parent or str(folder) in made:
                    with suppress(OSError):  # it is not empty
                        folder.rmdir()
        edit_lines(config.state, record, lambda folders: list(filter(os.path.exists, folders)))
        if not text_or_empty(record):
            remove(record)


def _write(config: Config, skill: Skill) -> None:
    def ours(_: str) -> str:
        _refuse_if_changed(skill)
        return _signed(_template(skill.name))

    edit_text(config.state, skill.file, ours)


def _refuse_if_changed(skill: Skill) -> None:
    if _state_of(skill.name, skill.file) != skill.state:
        raise Failure(f"{skill.file} has just changed, so it was left; run this again")


def _state_of(name: str, file: Path) -> State:
    if not os.path.lexists(file):
        is_taken = file.parent.is_symlink() or file.parent.is_file() or any(file.parent.glob("*"))
        return "theirs" if is_taken else "absent"
    text = text_or_empty(file)
    body, mark, _ = text.rpartition(f"\n{SKILL_MARK}")
    if not mark:
        return "theirs"
    if text != _signed(body):
        return "edited"
    return "current" if body == _template(name) else "outdated"


def _template(name: str) -> str:
    return (TEMPLATES / "skills" / f"{name}.md").read_text(encoding="utf-8")


def _signed(body: str) -> str:
    checksum = zlib.crc32(body.encode("utf-8", "replace"))
    return f"{body}\n{SKILL_MARK} ({checksum:08x}). Once you edit this file, it is left alone. -->\n"


def _has_our_hooks(config: Config, name: str) -> bool:
    try:
        changes = assistant(name).setup(config).hook_changes(project=False, install=False)
    except Failure:  # its settings cannot be read, so it may have
        return True
    return any(change.after != change.before for change in changes)

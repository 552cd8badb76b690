"""The skills' part of `init` and `hooks --uninstall`."""

from collections.abc import Callable, Sequence
from typing import Any

from mindforge_tui.actions import skills
from mindforge_tui.actions.person import NotAPerson, require_a_person
from mindforge_tui.actions.skills import Skill
from mindforge_tui.base.errors import Failure
from mindforge_tui.commands.invocation import Caller, agrees
from mindforge_tui.config.config import Config
from mindforge_tui.render.lines import line
from mindforge_tui.system.paths import short

_WHY_LEFT = {"theirs": "your own", "edited": "edited by you"}


def offer_skills(caller: Caller, assistants: Sequence[str], *, yes: bool) -> dict[str, Any]:
    present = skills.skills_of(caller.config, assistants)
    left = [skill for skill in present if skill.state in _WHY_LEFT]
    due = [skill for skill in present if skill.is_due]
    if due:
        caller.tell(line(""))
    outcome = _change(caller, due, skills.install, ("Install", "installed"), yes=yes)
    _say_left(caller, left)
    return {**outcome, "left": [skill.file for skill in left]}


def remove_skills(caller: Caller, assistants: Sequence[str], *, yes: bool) -> dict[str, Any]:
    unneeded = skills.no_longer_needed(caller.config, assistants)
    left = [skill for skill in unneeded if skill.state == "edited"]
    ours = [skill for skill in unneeded if skill.is_ours]
    outcome = _change(caller, ours, skills.uninstall, ("Remove", "removed"), yes=yes)
    _say_left(caller, left)
    return {**outcome, "left": [skill.file for skill in left]}


def _change(
    caller: Caller, due: list[Skill], make: Callable[[Config, list[Skill]], None], verbs: tuple[str, str], *, yes: bool
) -> dict[str, Any]:
    if not due:
        return {"result": "unchanged"}
    config = caller.config
    to_do, done = verbs
    names = ", ".join(dict.fromkeys(skill.name for skill in due))
    folders = " and ".join(dict.fromkeys(short(skill.file.parent.parent, config.home) for skill in due))
    question = f"{to_do} the assistants' skills {names} in {folders}?"
    try:
        require_a_person(config, "changes skills")
        if not yes and (caller.console.as_json or not agrees(question)):
            caller.tell(line(f"skills NOT {done}"))
            return {"result": "declined"}
        make(config, due)
    except Failure as failure:
        caller.warn(f"the skills were NOT {done}: {failure}")
        return {"result": "refused" if isinstance(failure, NotAPerson) else "failed", "reason": str(failure)}
    caller.tell(line(f"skills {done}: {names} in {folders}"))
    return {"result": done, "files": [skill.file for skill in due]}


def _say_left(caller: Caller, left: list[Skill]) -> None:
    for state, why in _WHY_LEFT.items():
        files = [short(skill.file, caller.config.home) for skill in left if skill.state == state]
        if files:
            caller.tell(line(f"  left alone, as {why}: {', '.join(files)}"))

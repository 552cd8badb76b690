"""The answer to: will our hooks run in this client?"""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from mindforge_tui.base.verdict import Answer, Verdict
from mindforge_tui.text.text import one_line, some


class HookHealth(NamedTuple):
    verdict: Verdict
    file: Path  # the one to open
    absent: tuple[str, ...] = ()  # jobs that are not required
    broken: bool = False
    notes: tuple[str, ...] = ()
    awaits_approval: bool = False
    switched_off: bool = False

    def with_note(self, note: str) -> "HookHealth":
        return self._replace(notes=(*self.notes, note))


def switched_off(file: Path, reason: str, absent: tuple[str, ...] = ()) -> HookHealth:
    return HookHealth(Verdict(Answer.NO, reason), file, absent, switched_off=True)


def variable_on(env: Mapping[str, object], *names: str) -> str:
    """The first of these that is switched on, if any."""
    for name in names:
        if str(env.get(name)).lower() in ("1", "true"):
            return name
    return ""


def switched_off_by(variable: str, file: Path) -> HookHealth:
    return switched_off(file, f"all hooks disabled ({variable}) in the environment")


def held_to_guards(health: HookHealth, guards: Sequence[str]) -> HookHealth:
    """The tool hook is optional only while no guard needs it."""
    if not guards or "guards" not in health.absent or health.verdict.answer is not Answer.YES:
        return health
    reason = f"NOT INSTALLED: the tool hook, so guards refuse nothing ({some(list(guards))})"
    return health._replace(verdict=Verdict(Answer.NO, f"{reason}: `mindforge hooks --install` adds it"))


def cannot_start(file: Path, name: str, why: str) -> HookHealth:
    reason = f"NOT RUNNING: {name} is broken, so the assistant does not start ({why})"
    return HookHealth(Verdict(Answer.NO, reason), file, broken=True)


def program_gone(program: str) -> str:
    return f" -- the command {one_line(program)} no longer exists or is not on PATH" if program else ""

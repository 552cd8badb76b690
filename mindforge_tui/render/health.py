"""The dashboard's top line: does anything need the person?"""

from mindforge_tui.base.verdict import Answer
from mindforge_tui.render.lines import Span
from mindforge_tui.snapshot import Snapshot
from mindforge_tui.storage.hook_problems import HOOK_PREFIX
from mindforge_tui.system.clock import day
from mindforge_tui.text.text import count


def _hooks(snapshot: Snapshot) -> Span:
    healths = snapshot.hooks.values()
    off = [name for name, each in snapshot.hooks.items() if each.verdict.answer is Answer.NO]
    if fault := next((problem for problem in snapshot.problems if problem.where.startswith(HOOK_PREFIX)), None):
        return (f"hook failed: {fault.what}", "bad")
    if off:
        return ("hooks off" if len(off) == len(healths) else f"hooks off in {', '.join(off)}", "bad")
    if any(each.verdict.answer is Answer.UNKNOWN for each in healths):
        return ("hooks unknown", "warn")
    if any(each.awaits_approval for each in healths):
        return ("hooks await approval", "warn")
    return ("hooks ok" if healths else "", "good")


def health(snapshot: Snapshot) -> list[Span]:
    waiting = sum(session.activity.state == "waiting" for session in snapshot.live)
    drift = sum(day(note.written or 0) == day(snapshot.now) for note in snapshot.drift)
    parts: list[Span] = [
        _hooks(snapshot),
        (f"{len(snapshot.live)} live", "" if snapshot.live else "dim"),
        (f"{waiting} waiting on you" if waiting else "", "warn"),
        (f"{len(snapshot.unwrapped)} not wrapped" if snapshot.unwrapped else "", "warn"),
        (count(len(snapshot.dashboard.inbox), "lesson") if snapshot.dashboard.inbox else "", "dim"),
        (f"{drift} drift today" if drift else "", "dim"),
    ]
    return [part for part in parts if part[0]]

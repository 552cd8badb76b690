"""The dashboard's top line: does anything need the person?"""

from mindforge_tui.base.verdict import Answer
from mindforge_tui.render.lines import Span
from mindforge_tui.snapshot import Snapshot
from mindforge_tui.storage.hook_problems import HOOK_PREFIX
from mindforge_tui.system.clock import day


def health(snapshot: Snapshot) -> list[Span]:
    parts = []
    hooks = _hooks(snapshot)
    if hooks:
        parts.append(hooks)

    live = snapshot.live
    waiting = [session for session in live if session.activity.state == "waiting"]
    if waiting:
        parts.append((f"{len(waiting)} waiting on you", "warn"))
    parts.append((f"{len(live)} live", "" if live else "dim"))
    if snapshot.unwrapped and snapshot.recites:
        parts.append((f"{len(snapshot.unwrapped)} not wrapped", "warn"))

    drift_today = [note for note in snapshot.drift if day(note.written or 0) == day(snapshot.now)]
    if drift_today:
        parts.append((f"{len(drift_today)} drift today", "dim"))
    return parts


def _hooks(snapshot: Snapshot) -> Span | None:
    for problem in snapshot.problems:
        if problem.where.startswith(HOOK_PREFIX):
            return (f"hook failed: {problem.what}", "bad")
    if not snapshot.hooks:
        return None

    off = [name for name, hooks in snapshot.hooks.items() if hooks.verdict.answer is Answer.NO]
    if len(off) == len(snapshot.hooks):
        return ("hooks off", "bad")
    if off:
        return (f"hooks off in {', '.join(off)}", "bad")
    if any(hooks.verdict.answer is Answer.UNKNOWN for hooks in snapshot.hooks.values()):
        return ("hooks unknown", "warn")
    if any(hooks.awaits_approval for hooks in snapshot.hooks.values()):
        return ("hooks await approval", "warn")
    return ("hooks ok", "good")

"""Health: each assistant's hooks, the live sessions and the journal."""

from mindforge_tui.assistants.health import HookHealth
from mindforge_tui.assistants.registry import assistant
from mindforge_tui.base.verdict import Answer
from mindforge_tui.memory.lessons.health import Learning
from mindforge_tui.memory.lessons.store import BUILT_IN
from mindforge_tui.render.lines import Line, line, title
from mindforge_tui.system import clock
from mindforge_tui.text.text import count

_NEEDED_FOR = {
    "rules": "no prompt hook, so triggered rules do not arrive",
    "guards": "no tool hook, so guards refuse nothing",
}


def health_lines(health: HookHealth) -> list[Line]:
    answer, reason = health.verdict
    said = {
        Answer.YES: line(("hooks: session-start and session-end are installed", "good")),
        Answer.NO: line((f"hooks: {reason}", "bad")),
        Answer.UNKNOWN: line((f"hooks: could not check: {reason}", "warn")),
    }[answer]
    absent = [job for job in health.absent if job not in _NEEDED_FOR]
    lines = [said, *([line(f"  optional, not installed: {', '.join(absent)}")] if absent else [])]
    if answer is Answer.YES:
        lacks = [
            f"  {cost}: `mindforge hooks --install` adds it"
            for job, cost in _NEEDED_FOR.items()
            if job in health.absent
        ]
        lines += map(line, lacks or ["  so are the prompt and tool hooks, which send rules and guard"])
    return [*lines, *(line((f"  {note}", "warn")) for note in health.notes)]


def assistant_lines(name: str, health: HookHealth, last_ran: float | None, now: float) -> list[Line]:
    client = assistant(name)
    return [
        title(client.title),
        *(line("  ", *spans) for spans in health_lines(health)),
        line("  last ran: ", clock.ago(last_ran, now) if last_ran else "never"),
        *(line((f"  limit: {limit}", "dim")) for limit in client.limits),
    ]


def learning_lines(learning: Learning, now: float) -> list[Line]:
    usage, ran = learning.usage, clock.ago(learning.last_run, now) if learning.last_run else "never"
    tokens = f"{usage.tokens_in:,} tokens in, {usage.tokens_out:,} out"
    calls = f": {usage.calls} of {learning.daily_calls} calls today, {tokens}" if learning.provider != BUILT_IN else ""
    return [
        title("Distillation"),
        line(
            f"  capture is {'on' if learning.capture else 'off here'}: "
            f"{count(learning.events, 'event')}, {learning.unmined} not mined yet"
        ),
        line(f"  lessons: {learning.proposed} proposed, {learning.accepted} accepted; last run: {ran}"),
        line(f"  {learning.provider}{calls or ' miner; no model is asked'}"),
        *([line((f"  {learning.provider}: {learning.trouble}", "bad"))] if learning.trouble else []),
    ]

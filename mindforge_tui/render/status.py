"""Health: each assistant's hooks, and distillation."""

from mindforge_tui.assistants.health import HookHealth
from mindforge_tui.assistants.registry import assistant
from mindforge_tui.base.verdict import Answer, Verdict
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
    lines = [_verdict_line(health.verdict)]
    optional = [job for job in health.absent if job not in _NEEDED_FOR]
    if optional:
        lines.append(line(f"  optional, not installed: {', '.join(optional)}"))
    if health.verdict.answer is Answer.YES:
        lines += _prompt_and_tool_lines(health)
    lines += [line((f"  {note}", "warn")) for note in health.notes]
    return lines


def _verdict_line(verdict: Verdict) -> Line:
    match verdict.answer:
        case Answer.YES:
            return line(("hooks: session-start and session-end are installed", "good"))
        case Answer.NO:
            return line((f"hooks: {verdict.reason}", "bad"))
        case Answer.UNKNOWN:
            return line((f"hooks: could not check: {verdict.reason}", "warn"))


def _prompt_and_tool_lines(health: HookHealth) -> list[Line]:
    costs = [cost for job, cost in _NEEDED_FOR.items() if job in health.absent]
    if not costs:
        return [line("  so are the prompt and tool hooks, which send rules and guard")]
    return [line(f"  {cost}: `mindforge hooks --install` adds it") for cost in costs]


def assistant_lines(name: str, health: HookHealth, last_ran: float | None, now: float) -> list[Line]:
    client = assistant(name)
    return [
        title(client.title),
        *(line("  ", *spans) for spans in health_lines(health)),
        line("  last ran: ", _ago_or_never(last_ran, now)),
        *(line((f"  limit: {limit}", "dim")) for limit in client.limits),
    ]


def learning_lines(learning: Learning, now: float) -> list[Line]:
    capture = "on" if learning.capture else "off here"
    last_run = _ago_or_never(learning.last_run, now)
    lines = [
        title("Lessons"),
        line(f"  capture is {capture}: {count(learning.events, 'event')}, {learning.unmined} not looked through yet"),
        line(f"  {learning.proposed} proposed, {learning.accepted} accepted; last run: {last_run}"),
        _provider_line(learning),
    ]
    if learning.trouble:
        lines.append(line((f"  {learning.provider}: {learning.trouble}", "bad")))
    return lines


def _provider_line(learning: Learning) -> Line:
    if learning.provider == BUILT_IN:
        return line("  no model is asked")
    usage = learning.usage
    tokens = f"{usage.tokens_in:,} tokens in, {usage.tokens_out:,} out"
    return line(f"  {learning.provider}: {usage.calls} of {learning.daily_calls} calls today, {tokens}")


def _ago_or_never(when: float | None, now: float) -> str:
    return clock.ago(when, now) if when else "never"

"""Answering one event. Whatever happens, the chat goes on: exit 0, and nothing or one valid reply, in time."""

import json
import sys
import time
from collections.abc import Callable
from typing import Any

from mindforge_tui.assistants.event import Event, Reply
from mindforge_tui.assistants.registry import NAMES, assistant, caller_of, is_from_cursor
from mindforge_tui.base.errors import cause
from mindforge_tui.config.config import DISTILLING, Config
from mindforge_tui.rules.sizes import CAP_BYTES
from mindforge_tui.storage.hook_problems import note_outcome
from mindforge_tui.system.stdin import read_within
from mindforge_tui.system.time_limit import OutOfTime, time_limit

# The clients are promised 2.5 and 5 seconds; starting Python is part of those.
_SECONDS = 2.2
_SECONDS_AT_START = 4.6
_PAYLOAD_WAIT_S = 1.0
_MOST_MIB = 32

Handler = Callable[[Config, Event], Reply]


def run_hook(config: Config, name: str) -> int:
    if name not in NAMES:
        note_outcome(config.state, "unknown", f"`mindforge hook` needs an assistant's name, and got {name!r}")
        return 0
    began = time.monotonic()
    data = read_stdin(_PAYLOAD_WAIT_S)
    if data is None:
        note_outcome(config.state, f"{name} input", f"an event of over {_MOST_MIB} MiB was ignored, also by guards")
        return 0
    payload = as_payload(data)
    note_outcome(config.state, name, "" if payload else "it was given no JSON event on stdin")

    if is_from_cursor(payload):
        return 0
    client = caller_of(config, name)
    event = client.event(config, payload)
    if not event.kind or client.is_answered_elsewhere(config, name):
        return 0
    if config.env.get(DISTILLING):
        from mindforge_tui.delivery.transaction import only_note_the_run

        only_note_the_run(config, event)
    else:
        answer(config, event, _handle, time.monotonic() - began)
    return 0


def answer(config: Config, event: Event, handler: Handler, seconds_spent: float = 0) -> None:
    """Prints the handler's reply. What goes wrong is kept for the dashboard."""
    seconds = _SECONDS_AT_START if event.kind == "start" else _SECONDS
    try:
        with time_limit(max(0.1, seconds - seconds_spent)):
            reply = handler(config.at(event.folder), event)
            problems = _send(event, reply)
            if reply.afterwards:
                problems += reply.afterwards()
        problem = "; ".join(problems)
    except OutOfTime:
        problem = f"it gave up after {seconds} s"
    except Exception as error:
        problem = cause(error)
    note_outcome(config.state, f"{event.assistant} {event.name}", problem)


def _send(event: Event, reply: Reply) -> tuple[str, ...]:
    """Returns the problems so far."""
    output = assistant(event.assistant).reply(event, reply).encode("utf-8", "replace")
    if len(output) > CAP_BYTES:
        return (f"its reply of {len(output)} bytes was over the cap, and was not sent",)
    sys.stdout.buffer.write(output)
    sys.stdout.buffer.flush()
    return reply.problems


def read_payload(seconds: float) -> dict[str, Any]:
    """The JSON that a client writes to a hook's stdin. Empty when there is none."""
    return as_payload(read_stdin(seconds) or b"")


def _handle(config: Config, event: Event) -> Reply:
    """Each kind has a module of its own, so that an event pays for no other's imports."""
    match event.kind:
        case "start":
            from mindforge_tui.hooks.start import on_start

            return on_start(config, event)
        case "end":
            from mindforge_tui.hooks.end import on_end

            return on_end(config, event)
        case "prompt":
            from mindforge_tui.hooks.prompt import on_prompt

            return on_prompt(config, event)
        case "before_tool" | "after_tool":
            from mindforge_tui.hooks.tool import on_tool

            return on_tool(config, event)
        case "subagent":
            from mindforge_tui.hooks.subagent import on_subagent

            return on_subagent(config, event)
        case "stop":
            from mindforge_tui.hooks.stop import on_stop

            return on_stop(config, event)
        case "loaded":
            from mindforge_tui.hooks.loaded import on_loaded

            return on_loaded(config, event)
        case "notice" | "compacted" | "":
            from mindforge_tui.hooks.notice import on_notice

            return on_notice(config, event)


def read_stdin(seconds: float) -> bytes | None:
    """None if there is too much. Someone may have left it open with nothing to say, so the wait is bounded."""
    return read_within(seconds, _MOST_MIB << 20)


def as_payload(data: bytes) -> dict[str, Any]:
    try:
        payload = json.loads(data.decode("utf-8", "replace").removeprefix("\ufeff"))
    except (ValueError, RecursionError):
        return {}
    return payload if isinstance(payload, dict) else {}

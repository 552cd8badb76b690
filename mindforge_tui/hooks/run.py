"""Answering one event. Whatever happens, the chat goes on: exit 0, and nothing or one valid reply, in time."""

import sys
import time
from collections.abc import Callable
from importlib import import_module

from mindforge_tui.assistants.event import Event, Reply
from mindforge_tui.assistants.registry import NAMES, assistant
from mindforge_tui.base.errors import cause
from mindforge_tui.config.config import DISTILLING, Config
from mindforge_tui.hooks.payload import MAX_BYTES, TOO_LARGE, read_payload
from mindforge_tui.rules.items import CAP_BYTES
from mindforge_tui.storage.hook_problems import note_outcome
from mindforge_tui.system.time_limit import OutOfTime, time_limit

# The clients are promised 2.5 and 5 seconds; starting Python is part of those.
_SECONDS = 2.2
_SECONDS_AT_START = 4.6
_PAYLOAD_WAIT_S = 1.0

Handler = Callable[[Config, Event], Reply]


def run_hook(config: Config, name: str) -> int:
    if name not in NAMES:
        note_outcome(config.state, "unknown", f"`mindforge hook` needs an assistant's name, and got {name!r}")
        return 0
    began = time.monotonic()
    payload = read_payload(_PAYLOAD_WAIT_S)
    note_outcome(config.state, name, "" if payload else "it was given no JSON event on stdin")
    if TOO_LARGE in payload:
        note_outcome(
            config.state, f"{name} input", f"an event of over {MAX_BYTES >> 20} MiB was ignored, also by guards"
        )
    event = assistant(name).event(config, payload)
    if event.kind and config.env.get(DISTILLING):
        from mindforge_tui.hooks.transaction import only_note_the_run

        only_note_the_run(config, event)
    elif event.kind:
        answer(config, event, _by_kind, time.monotonic() - began)
    return 0


def _by_kind(config: Config, event: Event) -> Reply:
    # Each kind has a module of its own, so that an event pays for no other's imports.
    kind = {"compacted": "notice", "before_tool": "tool", "after_tool": "tool"}.get(event.kind, event.kind)
    handler: Handler = getattr(import_module(f"mindforge_tui.hooks.{kind}"), f"on_{kind}")
    return handler(config, event)


def answer(config: Config, event: Event, handler: Handler, spent: float = 0) -> None:
    seconds = _SECONDS_AT_START if event.kind == "start" else _SECONDS
    output = b""
    try:
        with time_limit(max(0.1, seconds - spent)):
            reply = handler(config.at(event.folder), event)
        output, fault = assistant(event.assistant).reply(event, reply).encode("utf-8", "replace"), reply.trouble
    except OutOfTime:
        fault = f"it gave up after {seconds} s"
    except Exception as error:
        fault = cause(error)
    if len(output) > CAP_BYTES:
        output, fault = b"", f"its reply of {len(output)} bytes was over the cap, and was not sent"
    sys.stdout.buffer.write(output)
    note_outcome(config.state, f"{event.assistant} {event.name}", fault)

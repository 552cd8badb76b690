"""Answering one event. Whatever happens, the chat goes on: exit 0, and nothing or one valid reply, in time."""

import sys
from collections.abc import Callable
from importlib import import_module

from mindforge_tui.assistants import claude
from mindforge_tui.assistants.event import Event, Reply
from mindforge_tui.base.config import Config
from mindforge_tui.base.errors import cause
from mindforge_tui.base.faults import note_outcome
from mindforge_tui.base.limits import OutOfTime, time_limit
from mindforge_tui.hooks.payload import read_payload

CAP_BYTES = 10_000

# The clients are promised 2.5 and 5 seconds; starting Python is part of those.
_SECONDS = 2.2
_SECONDS_AT_START = 4.6
_PAYLOAD_WAIT_S = 1.0

Handler = Callable[[Config, Event], Reply]


def run_hook(config: Config, assistant: str) -> int:
    if assistant != claude.NAME:
        note_outcome(config.state, "unknown", f"`mindforge hook` needs an assistant's name, and got {assistant!r}")
        return 0
    payload = read_payload(_PAYLOAD_WAIT_S)
    note_outcome(config.state, assistant, "" if payload else "it was given no JSON event on stdin")
    event = claude.event(config, payload)
    if event.kind:
        # Each kind has a module of its own, so that an event pays for no other's imports.
        answer(config, event, lambda *args: getattr(_module(event.kind), f"on_{event.kind}")(*args))
    return 0


def _module(kind: str) -> object:
    return import_module(f"mindforge_tui.hooks.{kind}")


def answer(config: Config, event: Event, handler: Handler) -> None:
    seconds = _SECONDS_AT_START if event.kind == "start" else _SECONDS
    output = b""
    try:
        with time_limit(seconds):
            reply = handler(config.at(event.folder), event)
        output, fault = claude.reply(event, reply).encode("utf-8", "replace"), reply.trouble
    except OutOfTime:
        fault = f"it gave up after {seconds} s"
    except Exception as error:
        fault = cause(error)
    if len(output) > CAP_BYTES:
        output, fault = b"", f"its reply of {len(output)} bytes was over the cap, and was not sent"
    sys.stdout.buffer.write(output)
    note_outcome(config.state, f"{event.assistant} {event.name}", fault)

"""Reading stdin when whoever holds its other end may never close it."""

import os
import sys
from contextlib import suppress

from mindforge_tui.system.time_limit import HAS_ALARM, OutOfTime, time_limit


def read_within(seconds: float, most_bytes: int) -> bytes | None:
    """What has come by then. None if there is too much."""
    data = bytearray()
    with suppress(OutOfTime, OSError, ValueError):
        if sys.stdin is None or sys.stdin.isatty():
            return b""
        descriptor = sys.stdin.fileno()
        if HAS_ALARM:
            with time_limit(seconds):
                _read_into(data, descriptor, most_bytes)
        else:
            from threading import Thread

            reader = Thread(target=_read_into, args=(data, descriptor, most_bytes), daemon=True)
            reader.start()
            reader.join(seconds)
    if len(data) > most_bytes:
        return None
    return bytes(data)


def _read_into(data: bytearray, descriptor: int, most_bytes: int) -> None:
    with suppress(OSError):
        while len(data) <= most_bytes and (chunk := os.read(descriptor, 1 << 20)):
            data.extend(chunk)

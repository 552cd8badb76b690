"""The JSON that a client writes to a hook's stdin."""

import json
import os
import sys
from typing import Any

from mindforge_tui.system.time_limit import OutOfTime, time_limit

MAX_BYTES = 32 * 1024 * 1024
TOO_LARGE = "mindforge: too large"


def read_payload(seconds: float) -> dict[str, Any]:
    """Empty when there is none. Someone may have left stdin open with nothing to say, so the wait is bounded."""
    data = bytearray()
    try:
        if sys.stdin is None or sys.stdin.isatty():
            return {}
        with time_limit(seconds):
            while len(data) <= MAX_BYTES and (chunk := os.read(sys.stdin.fileno(), 1 << 20)):
                data += chunk
    except (OutOfTime, OSError, ValueError):
        pass
    if len(data) > MAX_BYTES:
        return {TOO_LARGE: True}
    try:
        payload = json.loads(data.decode("utf-8", "replace").removeprefix("\ufeff"))
    except (ValueError, RecursionError):
        return {}
    return payload if isinstance(payload, dict) else {}

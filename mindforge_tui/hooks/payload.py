"""The JSON that a client writes to a hook's stdin."""

import json
import os
import sys
import threading
from typing import Any

MAX_BYTES = 32 * 1024 * 1024


def read_payload(seconds: float) -> dict[str, Any]:
    """Empty when there is none. Someone may have left stdin open with nothing to say, so the wait is bounded."""
    chunks: list[bytes] = []

    def read(descriptor: int) -> None:
        size = 0
        try:
            while size <= MAX_BYTES and (chunk := os.read(descriptor, 1 << 20)):
                chunks.append(chunk)
                size += len(chunk)
        except OSError:
            return

    try:
        if sys.stdin is None or sys.stdin.isatty():
            return {}
        reader = threading.Thread(target=read, args=(sys.stdin.fileno(),), daemon=True)
        reader.start()
        reader.join(seconds)
        payload = json.loads(b"".join(chunks).decode("utf-8-sig", "replace"))
    except (OSError, ValueError, RecursionError):
        return {}
    return payload if isinstance(payload, dict) else {}

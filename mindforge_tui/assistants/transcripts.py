"""Glances at the clients' own records of their sessions: the newest files, and the end of one."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

# Transcripts grow to hundreds of megabytes, and the last turn is at the end.
_TAIL_BYTES = 4 * 1024 * 1024


def last_rows(path: str | Path, holding: str = "", most_bytes: int = _TAIL_BYTES) -> Iterator[dict[str, Any]]:
    """The newest first. Only lines that hold the given text are parsed, and one that is no JSON object is skipped."""
    wanted = holding.encode("utf-8", "replace")
    for line in reversed(tail(path, most_bytes).split(b"\n")):
        if wanted not in line:
            continue
        try:
            row = json.loads(line)
        except (ValueError, RecursionError):
            continue
        if isinstance(row, dict):
            yield row


def newest_in(folder: Path, most: int) -> list[Path]:
    """Its newest subfolders. A new session changes the folder that it is put in."""
    try:
        with os.scandir(folder) as entries:
            found = [(entry.stat().st_mtime, entry.path) for entry in entries if entry.is_dir()]
    except FileNotFoundError:
        return []
    return [Path(path) for _, path in sorted(found, reverse=True)[:most]]


def written_since(folders: list[Path], since: float) -> dict[str, float]:
    """The transcripts in these folders, by name, with the time of their last write."""
    times = {}
    for folder in folders:
        with suppress(FileNotFoundError), os.scandir(folder) as entries:
            for entry in entries:
                if entry.name.endswith((".jsonl", ".json")):
                    times[entry.name] = entry.stat().st_mtime
    return {name: written for name, written in times.items() if written > since}


def tail(path: str | Path, most_bytes: int = _TAIL_BYTES) -> bytes:
    try:
        if not os.path.isfile(path):
            return b""
        with open(path, "rb") as file:
            file.seek(max(0, os.path.getsize(path) - most_bytes))
            return file.read()
    except (OSError, ValueError):
        return b""

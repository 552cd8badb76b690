"""Files that only save time. One that is missing, damaged or unwritable is a miss."""

import json
import marshal
import os
import sys
import zlib
from _thread import get_ident
from contextlib import suppress
from pathlib import Path
from typing import Any

from mindforge_tui import __version__


def file_for(state: Path, kind: str, name: str = "") -> Path:
    return state.joinpath("mindforge-cache", file_name(kind, name))


def file_name(kind: str, name: str) -> str:
    # The name is also part of each key, so two names with one checksum only evict each other.
    suffix = f"-{zlib.crc32(os.fsencode(name)):08x}" if name else ""
    return f"{kind}{suffix}.json"


def load(path: Path, key: str = "") -> Any:
    """What this version saved under this key, or None."""
    try:
        saved = json.loads(path.read_bytes())
        if saved["key"] != f"{__version__} {key}":
            return None
        return saved["value"]
    except (OSError, ValueError, LookupError, TypeError):
        return None


def save(path: Path, value: Any, key: str = "") -> None:
    save_json(path, {"key": f"{__version__} {key}", "value": value})


def load_packed(path: Path, key: str) -> Any:
    """As `load`, for a large value that every hook reads: `marshal` takes a third of JSON's time."""
    try:
        heading, _, packed = path.read_bytes().partition(b"\n")
    except OSError:
        return None
    if heading != _heading(key, packed):
        return None
    return marshal.loads(packed)


def save_packed(path: Path, value: Any, key: str) -> None:
    """The value is made of built-in types only."""
    packed = marshal.dumps(value)
    _replace(path, _heading(key, packed) + b"\n" + packed)


def _heading(key: str, packed: bytes) -> bytes:
    """`marshal` must not be given what is damaged, or what another Python wrote."""
    return ascii((__version__, sys.hexversion, key, zlib.crc32(packed))).encode()


def save_json(path: Path, value: Any) -> None:
    _replace(path, json.dumps(value, default=str).encode("ascii"))


def _replace(path: Path, data: bytes) -> None:
    """Whole or not at all, with no lock and no error."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.{get_ident()}")
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        draft.write_bytes(data)
        os.replace(draft, path)
    except OSError:
        with suppress(OSError):
            draft.unlink()

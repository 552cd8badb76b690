"""Reading a transcript that has one JSON object a line, from the start of the last turn that was read before."""

import json
import os
import zlib
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, BinaryIO

from mindforge_tui.assistants.past import Bookmark, CannotRead, Entry, Source, Typed
from mindforge_tui.assistants.payloads import Payload

LONGEST_LINE = 16 << 20

_CHECKED_BYTES = 256
_SIGNS_OF_TALK = ("message", "role", "content", "text", "payload", "data")


class Rows(ABC):
    """Makes entries of the rows of one file, in their order."""

    version = ""  # the client's, once a row has told it
    # A line that has one of these near its start is not worth parsing.
    noise: tuple[bytes, ...] = ()

    @abstractmethod
    def entries(self, row: Payload) -> Iterable[Entry] | None:
        """None for a row that it does not know."""

    def is_noise(self, line: bytes) -> bool:
        start = line[:400]
        return any(noise in start for noise in self.noise)

    def last_entries(self) -> Iterable[Entry]:
        """What is left when the file ends."""
        return ()


def source_of(path: str | Path, *, is_session: bool = True, is_log: bool = False) -> list[Source]:
    """Empty if there is no such file, or nothing in it."""
    try:
        info = os.stat(path)
    except (FileNotFoundError, NotADirectoryError):
        return []
    if not info.st_size or not os.path.isfile(path):
        return []
    stamp = f"{info.st_mtime_ns} {info.st_size}"
    return [Source(str(path), stamp, info.st_mtime, info.st_size, is_session and not is_log, is_log)]


def read_rows(source: Source, bookmark: str, rows: Rows) -> Iterator[Entry]:
    """A half-written last line is no JSON, and waits for the next time."""
    entries_seen = 0
    strange = 0
    too_long = 0
    with open(source.name, "rb", buffering=1 << 20) as file:
        turn_start = _place_in(file, bookmark)
        for offset, line in _lines(file, turn_start):
            if line is None:
                too_long += 1
                continue
            if rows.is_noise(line):
                continue
            row = _parsed(line)
            entries = None if row is None else rows.entries(row)
            if entries is None:
                strange += _could_be_talk(row, line)
                continue
            for entry in entries:
                entries_seen += hasattr(entry, "at")
                if isinstance(entry, Typed) and not entry.during and offset:
                    turn_start = offset
                yield entry
        for entry in rows.last_entries():
            entries_seen += hasattr(entry, "at")
            yield entry
        yield Bookmark(f"{turn_start} {_checksum_before(file, turn_start)}")
    if strange and not entries_seen and not turn_start:
        raise CannotRead(f"its format is not one that we know (version {rows.version or 'unknown'})")
    if too_long:
        raise CannotRead(f"{too_long} of its lines are over {LONGEST_LINE >> 20} MiB; the rest was read")


def time_in(row: Payload, key: str = "timestamp") -> float:
    """From ISO text, seconds or milliseconds. 0 if it has none."""
    value = row.get(key)
    if isinstance(value, int | float):
        if not 0 < value < 1e20:
            return 0.0
        return value / 1000 if value > 1e11 else float(value)
    try:
        moment = datetime.fromisoformat(value or "")
    except (ValueError, TypeError):
        return 0.0
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()


def text_of(content: Any) -> str:
    """A message's text, which is a string or a list of blocks."""
    if isinstance(content, str):
        return content
    if not isinstance(content, list):
        return ""
    texts = (block.get("text") for block in content if isinstance(block, dict))
    return "\n".join(text for text in texts if isinstance(text, str))


def tables_in(value: Any) -> list[Payload]:
    """Those of a list."""
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def _lines(file: BinaryIO, start: int) -> Iterator[tuple[int, bytes | None]]:
    """The first line always comes, as it may say whose the file is. None stands for one that is too long."""
    file.seek(0)
    offset = 0
    while line := file.readline(LONGEST_LINE):
        if len(line) == LONGEST_LINE:
            while line and not line.endswith(b"\n"):
                line = file.readline(1 << 20)
            yield offset, None
        else:
            yield offset, line
        if not offset and start:
            file.seek(start)
        offset = file.tell()


def _parsed(line: bytes) -> Payload | None:
    try:
        row = json.loads(line.decode("utf-8", "replace").removeprefix("\ufeff"))
    except (ValueError, RecursionError):
        return None
    return row if isinstance(row, dict) else None


def _could_be_talk(row: Payload | None, line: bytes) -> bool:
    """Clients add kinds of bookkeeping all the time, and that is no reason to worry."""
    if row is None:
        return line.endswith(b"\n") and bool(line.strip())
    return "type" not in row or any(sign in row for sign in _SIGNS_OF_TALK)


def _place_in(file: BinaryIO, bookmark: str) -> int:
    """The start, if the file has been rewritten."""
    offset, _, checksum = bookmark.partition(" ")
    if offset.isdecimal() and checksum == _checksum_before(file, int(offset)):
        return int(offset)
    return 0


def _checksum_before(file: BinaryIO, offset: int) -> str:
    start = max(0, offset - _CHECKED_BYTES)
    file.seek(start)
    return f"{zlib.crc32(file.read(offset - start)):x}"

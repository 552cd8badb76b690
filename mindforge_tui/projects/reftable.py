"""HEAD and its like in a repository that keeps its refs in tables. Hooks need the branch, and may not start git.

The format is in git's Documentation/technical/reftable.
"""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from mindforge_tui.system.files import text_or_empty

_DELETED = 0
_SYMBOLIC = 3
# Names in capitals sort before `refs/`, so they are at the very start of a table.
_START_BYTES = 4096


def uses_reftable(git_dir: Path) -> bool:
    return os.path.isdir(f"{git_dir}/reftable")


def root_refs(git_dir: Path) -> dict[str, str]:
    """Each as its file would hold it, such as `ref: refs/heads/main` under HEAD."""
    refs: dict[str, str] = {}
    folder = git_dir / "reftable"
    for name in text_or_empty(folder / "tables.list").split():  # the oldest first
        table = folder / os.path.basename(name)
        if os.path.isfile(table):
            with suppress(OSError, IndexError), open(table, "rb") as file:
                refs.update(_first_records(file.read(_START_BYTES)))
    return {name: value for name, value in refs.items() if value}


def _first_records(table: bytes) -> Iterator[tuple[str, str]]:
    is_version_1 = table[4] == 1
    block = 24 if is_version_1 else 28
    id_bytes = 32 if table[24:28] == b"s256" else 20
    if not table.startswith(b"REFT") or table[block] != ord("r"):
        return
    # A block ends with offsets of three bytes each, and their number.
    end = int.from_bytes(table[block + 1 : block + 4])
    end -= 2 + 3 * int.from_bytes(table[end - 2 : end])
    at = block + 4
    name = b""
    while at < end:
        shared, at = _number(table, at)
        packed, at = _number(table, at)
        length, kind = divmod(packed, 8)
        name = name[:shared] + table[at : at + length]
        if not name[:1].isupper():
            return
        _, at = _number(table, at + length)  # the update in which it was written
        if kind == _DELETED:
            value = ""
        elif kind == _SYMBOLIC:
            length, at = _number(table, at)
            value = "ref: " + table[at : at + length].decode("utf-8", "surrogateescape")
            at += length
        else:  # one object id, or two for a tag
            value = table[at : at + id_bytes].hex()
            at += kind * id_bytes
        yield name.decode("utf-8", "replace"), value


def _number(table: bytes, at: int) -> tuple[int, int]:
    """git's varint, and the place after it."""
    number = table[at] & 0x7F
    while table[at] & 0x80:
        at += 1
        number = (number + 1) << 7 | table[at] & 0x7F
    return number, at + 1

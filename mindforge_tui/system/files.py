"""Reading text files however they were saved. `writes` is the other half."""

import json
import os
import stat
import sys
from pathlib import Path

from mindforge_tui.base.errors import Failure, cause
from mindforge_tui.base.problem import Unreadable

MAX_BYTES = 64 * 1024 * 1024

BOM = "\ufeff"

Fingerprint = tuple[int, int, int] | None


def decode(data: bytes) -> str:
    """For a file that a person edits: its text with `\\n` line ends. Raises UnicodeError for damaged UTF-16."""
    encoding = encoding_of(data)
    text = data.decode(encoding, errors_for(encoding)).removeprefix(BOM)
    if newline_of(text) == "\r":
        return text.replace("\r", "\n")
    return text.replace("\r\n", "\n")


def encoding_of(data: bytes) -> str:
    """With the byte order spelled out, so that the file is written back in the same."""
    detected = json.detect_encoding(data)
    if detected == "utf-8-sig":
        return "utf-8"
    if detected in ("utf-16", "utf-32"):  # by its BOM
        return f"{detected}-le" if data[0] == 0xFF else f"{detected}-be"
    # Without a BOM json goes by the first letter, which misreads a Russian name, or a log that a crash began with NULs.
    head = data[:200]
    little = head[1::2].count(0)
    big = head[::2].count(0)
    if len(data) % 2 or max(little, big) <= len(head) // 4:
        return "utf-8"
    return "utf-16-le" if little > big else "utf-16-be"


def errors_for(encoding: str) -> str:
    # Windows-1252 is read as UTF-8 whose other bytes are kept: they survive a rewrite, and `clean` shows them.
    return "surrogateescape" if encoding == "utf-8" else "surrogatepass"


def newline_of(text: str) -> str:
    """The one that most lines end in."""
    if "\r" not in text:
        return "\n"
    if "\n" not in text:
        return "\r"
    if text.count("\r\n") * 2 >= text.count("\n"):
        return "\r\n"
    return "\n"


def read_bytes(path: Path) -> bytes | Unreadable | None:
    """None when there is no such file."""
    try:
        info = os.stat(path)
        if stat.S_ISDIR(info.st_mode):
            return Unreadable("it is a folder")
        if not stat.S_ISREG(info.st_mode):
            return Unreadable("it is not a regular file")
        if info.st_size > MAX_BYTES:
            return Unreadable(f"it is larger than {MAX_BYTES >> 20} MiB")
        with open(path, "rb", buffering=0) as file:
            return file.read()
    except (FileNotFoundError, NotADirectoryError):
        if os.path.islink(path):
            return Unreadable("it is a link to nothing")
        return None
    except (OSError, ValueError) as error:
        return Unreadable(cause(error))


def read_text(path: Path) -> str | Unreadable | None:
    data = read_bytes(path)
    if not isinstance(data, bytes):
        return data
    try:
        return decode(data)
    except UnicodeError:
        return Unreadable("it is damaged UTF-16; save it again as UTF-8")


def text_or_empty(path: Path) -> str:
    """For files whose absence and failure mean the same, such as git's own small ones."""
    text = read_text(path)
    return text if isinstance(text, str) else ""


def present_text(path: Path) -> str:
    """For a file that is about to be changed: empty if it is absent, and a Failure if it is unreadable."""
    text = read_text(path)
    if isinstance(text, Unreadable):
        raise Failure(f"cannot read {path}: {text.why}")
    return text or ""


def fingerprint(path: Path | str) -> Fingerprint:
    """Changes whenever the file, or a folder's list of names, does."""
    try:
        info = os.stat(path)
    except (OSError, ValueError):
        return None
    return info.st_mtime_ns, info.st_size, info.st_ino


def modified(path: Path) -> float | None:
    try:
        return path.stat().st_mtime
    except (OSError, ValueError):
        return None


def children(folder: Path, suffix: str = "") -> list[Path]:
    """The visible entries of a folder, sorted. Empty when it cannot be listed."""
    try:
        names = os.listdir(folder)
    except (OSError, ValueError):
        return []
    return [folder / name for name in sorted(_visible(names, suffix))]


def repo_top(folder: Path) -> Path | None:
    """The nearest folder that holds `.git`, as the path is spelled. The folder itself need not exist."""
    for above in (folder, *folder.parents):
        if holds_git(above):
            return above
    return None


def holds_git(folder: Path | str) -> bool:
    """An empty `.git` folder, such as a sandbox leaves, is looked past, as git does."""
    dot_git = f"{folder}/.git"
    if not os.path.lexists(dot_git):
        return False
    if os.path.lexists(f"{dot_git}/HEAD"):
        return True
    try:
        return bool(os.listdir(dot_git))
    except OSError:  # a worktree's file, or a folder that we may not read
        return True


def stats_in(folder: Path | str, suffix: str = ".md") -> dict[str, int]:
    """For each visible name, a number that changes when the file does. Raises OSError."""
    if sys.platform == "win32":  # which cannot open a folder
        names = _visible(os.listdir(folder), suffix)
        return {name: _change_number(f"{folder}/{name}") for name in names}
    # Hooks ask this of a thousand files; through a descriptor the system need not walk the path for each.
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        names = _visible(os.listdir(descriptor), suffix)
        return {name: _change_number(name, descriptor) for name in names}
    finally:
        os.close(descriptor)


def _visible(names: list[str], suffix: str) -> list[str]:
    return [name for name in names if name.endswith(suffix) and name[0] != "."]


def _change_number(path: str, inside: int | None = None) -> int:
    try:
        info = os.stat(path, dir_fd=inside)
    except OSError:
        return 0
    return info.st_ctime_ns + info.st_mtime_ns + info.st_size + info.st_ino

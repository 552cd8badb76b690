"""Reading text files however they were saved. `writes` is the other half."""

import codecs
import os
import stat
from pathlib import Path
from typing import NamedTuple

from mindforge_tui.base.errors import cause
from mindforge_tui.base.problem import Unreadable

MAX_BYTES = 64 * 1024 * 1024

_BOMS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)

Fingerprint = tuple[int, int, int] | None


class FileFormat(NamedTuple):
    """How a file was saved, so that it can be saved the same way again."""

    bom: bytes = b""
    encoding: str = "utf-8"
    newline: str = "\n"

    @property
    def errors(self) -> str:
        # Bytes that are not UTF-8 survive a rewrite; `clean` shows them as Windows text.
        return "surrogateescape" if self.encoding == "utf-8" else "surrogatepass"

    def encode(self, text: str) -> bytes:
        return text.replace("\n", self.newline).encode(self.encoding, self.errors)


def decode(data: bytes) -> tuple[str, FileFormat]:
    """The text with `\\n` line ends. Raises UnicodeError for broken UTF-16."""
    form = next((FileFormat(bom, encoding) for bom, encoding in _BOMS if data.startswith(bom)), None)
    if form is None:
        head = data[:200]
        little, big = head[1::2].count(0), head[::2].count(0)
        wide = len(data) % 2 == 0 and max(little, big) > len(head) // 4
        form = FileFormat(b"", ("utf-16-le" if little > big else "utf-16-be") if wide else "utf-8")
    text = data[len(form.bom) :].decode(form.encoding, form.errors)
    if "\r" not in text:
        return text, form
    windows, unix = text.count("\r\n"), text.count("\n")
    if not unix:
        return text.replace("\r", "\n"), form._replace(newline="\r")
    return text.replace("\r\n", "\n"), form._replace(newline="\r\n" if windows * 2 >= unix else "\n")


def read_bytes(path: Path) -> bytes | Unreadable | None:
    """None when there is no such file."""
    try:
        info = os.stat(path)
        if not stat.S_ISREG(info.st_mode):
            return Unreadable("it is a folder" if stat.S_ISDIR(info.st_mode) else "it is not a regular file")
        if info.st_size > MAX_BYTES:
            return Unreadable(f"it is larger than {MAX_BYTES >> 20} MiB")
        with open(path, "rb", buffering=0) as file:
            return file.read()
    except (FileNotFoundError, NotADirectoryError):
        return Unreadable("it is a link to nothing") if os.path.islink(path) else None
    except (OSError, ValueError) as error:
        return Unreadable(cause(error))


def read_text(path: Path) -> str | Unreadable | None:
    data = read_bytes(path)
    if not isinstance(data, bytes):
        return data
    try:
        return decode(data)[0]
    except UnicodeError:
        return Unreadable("it is damaged UTF-16; save it again as UTF-8")


def text_or_empty(path: Path) -> str:
    """For files whose absence and failure mean the same, such as git's own small ones."""
    text = read_text(path)
    return text if isinstance(text, str) else ""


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
    return [folder / name for name in sorted(names) if name.endswith(suffix) and not name.startswith(".")]


def repo_top(folder: Path) -> Path | None:
    """The nearest folder that holds `.git`, as the path is spelled. The folder itself need not exist."""
    return next((above for above in (folder, *folder.parents) if os.path.exists(f"{above}/.git")), None)


def stats_in(folder: Path | str, suffix: str = ".md") -> dict[str, int]:
    """For each visible name, a number that changes when the file does. Raises OSError."""
    # Hooks ask this of a thousand files; through a descriptor the system need not walk the path for each.
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY) if os.listdir in os.supports_fd else None
    try:
        found = {}
        for name in os.listdir(folder if descriptor is None else descriptor):
            if name.endswith(suffix) and name[0] != ".":
                try:
                    info = os.stat(name if descriptor is not None else f"{folder}/{name}", dir_fd=descriptor)
                    found[name] = info.st_ctime_ns + info.st_mtime_ns + info.st_size + info.st_ino
                except OSError:
                    found[name] = 0
        return found
    finally:
        if descriptor is not None:
            os.close(descriptor)

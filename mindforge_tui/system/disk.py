"""The steps of a safe write that differ between Linux, macOS and Windows."""

import os
import sys
import time
from contextlib import suppress
from pathlib import Path

from mindforge_tui.system.paths import WINDOWS

_READER_WAIT_S = 1.0


def flush_to_disk(descriptor: int) -> None:
    if sys.platform == "darwin":  # its fsync stops at the drive's cache
        import fcntl

        with suppress(OSError):  # some file systems cannot
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    os.fsync(descriptor)


def flush_folder(folder: Path) -> None:
    with suppress(OSError):  # Windows cannot open a folder
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def replace_file(draft: Path, target: Path) -> None:
    """Windows refuses while anyone has the target open, as a hook or a virus scanner has for a moment."""
    deadline = time.monotonic() + _READER_WAIT_S
    while True:
        try:
            os.replace(draft, target)
            return
        except PermissionError:
            if not WINDOWS or time.monotonic() > deadline:
                raise
            time.sleep(0.01)


def lock_folder(descriptor: int, seconds: float) -> bool:
    """Until it is closed. False where folders cannot be locked, as on some networks. Raises TimeoutError."""
    if sys.platform == "win32":
        return False
    import fcntl

    deadline = time.monotonic() + seconds
    while True:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            return True
        except BlockingIOError:
            if time.monotonic() > deadline:
                raise TimeoutError from None
            time.sleep(0.01)
        except OSError:
            return False

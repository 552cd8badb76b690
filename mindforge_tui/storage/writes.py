"""Safe writes: locked, atomic, through symlinks, in the file's own form, and on disk before they return."""

import os
import stat
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from pathlib import Path

from mindforge_tui.base.errors import CannotWrite, Failure, cause
from mindforge_tui.base.problem import Unreadable
from mindforge_tui.system.disk import flush_folder, flush_to_disk, lock_folder, replace_file
from mindforge_tui.system.file_format import FileFormat, format_of
from mindforge_tui.system.files import decode, read_bytes
from mindforge_tui.system.paths import WINDOWS
from mindforge_tui.text.text import split_lines

LOCK_WAIT_S = 10
_ATTEMPTS = 5


def locked(state: Path, wait: float = LOCK_WAIT_S) -> AbstractContextManager[None]:
    """The one lock of all writers."""
    path = state / ".mindforge.lock"
    return holding_lock(path, wait, if_busy=f"another mindforge has held {path} for over {wait:g} s")


@contextmanager
def holding_lock(path: Path, wait: float, *, if_busy: str) -> Iterator[None]:
    """It nests, and the system frees it when its holder is killed."""
    from filelock import FileLock, Timeout  # slow to import, and most runs only read

    lock = FileLock(path, is_singleton=True)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        lock.acquire(timeout=wait, poll_interval=0.01)
    except Timeout:
        raise Failure(if_busy) from None
    except OSError as error:
        raise CannotWrite(f"cannot write in {path.parent}: {cause(error)}") from None
    try:
        yield
    finally:
        lock.release()


@contextmanager
def folder_locked(folder: Path, state: Path) -> Iterator[None]:
    """For files inside a repository. The folder itself is the lock: no litter, and no need to write at home."""
    if WINDOWS:  # which cannot open a folder
        with locked(state):
            yield
        return
    try:
        descriptor = os.open(folder, os.O_RDONLY)
    except OSError as error:
        raise Failure(f"cannot open {folder}: {cause(error)}") from None
    with ExitStack() as stack:
        stack.callback(os.close, descriptor)
        if not _lock_folder(descriptor, folder):
            stack.enter_context(locked(state))
        yield


def _lock_folder(descriptor: int, folder: Path) -> bool:
    try:
        return lock_folder(descriptor, LOCK_WAIT_S)
    except TimeoutError:
        raise Failure(f"another mindforge has held {folder} for over {LOCK_WAIT_S} s") from None


def edit_text(state: Path, path: Path, change: Callable[[str], str]) -> None:
    """Replace a file's text by `change(text)`. A missing file reads as empty."""
    with locked(state):
        swap_text(path, change)


def swap_text(path: Path, change: Callable[[str], str], *, as_unix: bool = False) -> None:
    """Under a lock. `as_unix` writes UTF-8 with LF and no BOM, however the file was saved.

    Editors and other tools do not take our lock, so the file is compared again just before the
    swap, and `change` runs anew if someone else got there first.
    """
    for _ in range(_ATTEMPTS):
        before = read_bytes(path)
        if isinstance(before, Unreadable):
            raise Failure(f"cannot read {path}: {before.why}")
        try:
            text = decode(before or b"")
        except UnicodeError:
            raise Failure(f"cannot read {path}: it is damaged UTF-16; save it again as UTF-8") from None
        changed = change(text)
        if changed == text:
            return
        form = FileFormat() if as_unix else format_of(before or b"")
        if replace_bytes(path, form.encode(changed), only_if=_holds(path, before)):
            return
    raise Failure(f"{path} keeps changing; try again")


def _holds(path: Path, content: bytes | None) -> Callable[[], bool]:
    return lambda: read_bytes(path) == content


def edit_lines(state: Path, path: Path, change: Callable[[list[str]], list[str]]) -> None:
    def on_text(text: str) -> str:
        lines = change(split_lines(text))
        if lines == split_lines(text):
            return text
        return "".join(f"{line}\n" for line in lines)

    edit_text(state, path, on_text)


def append_lines(state: Path, path: Path, *lines: str) -> None:
    """By rewriting, so that a kill or a full disk cannot leave half a record."""
    edit_lines(state, path, lambda present: [*present, *lines])


def write_text(state: Path, path: Path, text: str) -> None:
    edit_text(state, path, lambda _: text)


def unused_backup(folder: Path, prefix: str, now: float) -> Path:
    """The prefix and the time, with a `+` for each backup that was already made in that second."""
    stamp = time.strftime("%Y%m%d-%H%M%S", time.localtime(now))
    backup = folder / f"{prefix}{stamp}"
    while backup.exists():
        backup = backup.with_name(f"{backup.name}+")
    return backup


def remove(path: Path) -> None:
    try:
        path.unlink(missing_ok=True)
    except OSError as error:
        raise Failure(f"cannot remove {path}: {cause(error)}") from None


def replace_bytes(
    path: Path, data: bytes, *, mode: int | None = None, only_if: Callable[[], bool] = lambda: True
) -> bool:
    """Swap in new content, under the lock. False when `only_if` called it off."""
    target = Path(os.path.realpath(path))
    # One fixed name is enough under the lock, and the next write tidies up after a killed one.
    draft = target.with_name(f".{target.name}.mindforge-new")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        if mode is None and target.exists():
            mode = stat.S_IMODE(target.stat().st_mode)
        if mode is not None and not mode & 0o222:
            raise CannotWrite(f"cannot write {path}: it is read-only")
        _write_draft(draft, data, mode)
        if not only_if():
            return False
        replace_file(draft, target)
    except OSError as error:
        raise CannotWrite(f"cannot write {path}: {cause(error)}") from None
    finally:
        with suppress(OSError):
            draft.unlink(missing_ok=True)
    flush_folder(target.parent)
    return True


def _write_draft(draft: Path, data: bytes, mode: int | None) -> None:
    draft.unlink(missing_ok=True)
    with open(draft, "xb") as file:
        if mode is not None:
            os.chmod(draft, mode)
        file.write(data)
        file.flush()
        flush_to_disk(file.fileno())

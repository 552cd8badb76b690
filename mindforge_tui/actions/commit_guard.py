"""`scrub --staged`: nothing private in the lines that a commit adds. When it cannot tell, it refuses."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from mindforge_tui.actions.commit_hook import add_commit_hook
from mindforge_tui.base.errors import BadInput, Failure
from mindforge_tui.base.problem import Unreadable
from mindforge_tui.config.config import Config
from mindforge_tui.privacy.shapes import ShapeMatch, masked, matcher_works, scan, words_in_bytes
from mindforge_tui.projects.git import Git, GitFailed
from mindforge_tui.projects.locate import locate
from mindforge_tui.system.files import decode, read_text
from mindforge_tui.system.paths import expand
from mindforge_tui.text.text import content_lines, one_line, split_lines

LARGEST_FILE = 256 * 1024 * 1024

_GIT_TIME_S = 120
_BATCH_BYTES = 32 * 1024 * 1024
_MARK = b"# mindforge commit guard"


class Guarded(NamedTuple):
    files: int
    words: int
    hits: dict[str, list[ShapeMatch]]


class _Staged(NamedTuple):
    name: str
    old: str
    new: str


def _git(config: Config) -> Git:
    if (checkout := locate(config.cwd)) is None:
        raise BadInput("this is not a git repository")
    # `git commit -a` and `git commit FILE` stage into an index of their own.
    index = config.env.get("GIT_INDEX_FILE")
    return Git(checkout.top, _GIT_TIME_S, {"GIT_INDEX_FILE": str(config.cwd / index)} if index else None)


def guard_staged(config: Config) -> Guarded:
    if not matcher_works():
        raise Failure("the matcher failed its self-check")
    words, git = _private_words(config), _git(config)
    hits: dict[str, list[ShapeMatch]] = {}
    try:
        staged = _staged(git)
        for file, old, new in _contents(git, staged):
            found = scan([*([] if file.old.strip("0") and old != new else [(0, file.name)]), *_added(old, new)], words)
            if not found and not _is_utf8_text(new):
                found = words_in_bytes(old, new, words)
            if found:
                hits.setdefault(one_line(masked(file.name, words)), []).extend(found)
    except GitFailed as reason:
        raise Failure(f"the staged files could not be read: {reason}") from None
    return Guarded(len(staged), len(words), hits)


def _private_words(config: Config) -> list[str]:
    named = config.env.get("MINDFORGE_SCRUB_LIST")
    path = expand(named if named.startswith(("~", "$")) else str(config.cwd / named), config.home) if named else None
    text = read_text(path or config.folder / "scrub.local")
    if isinstance(text, Unreadable):
        raise Failure(f"the word list cannot be read: {text.why}")
    return [line.strip() for _, line in content_lines(text or "")]


def _staged(git: Git) -> list[_Staged]:
    head = git.run("rev-parse", "--quiet", "--verify", "HEAD", ok=(0, 1)).strip()
    base = head or git.run("hash-object", "-t", "tree", "--stdin").strip()
    fields = iter(git.run("diff-index", "--cached", "--raw", "--no-abbrev", "-z", "-M", base, "--").split("\0"))
    staged = []
    for header in filter(None, fields):
        old_mode, new_mode, old, new, status = header.split()
        name = next(fields)
        if status[0] in "RC":
            name = next(fields)
        if new.strip("0") and new_mode != "160000":  # neither deleted nor a submodule
            staged.append(_Staged(name, "" if old_mode == ":160000" else old, new))
    return staged


def _contents(git: Git, staged: list[_Staged]) -> Iterator[tuple[_Staged, bytes, bytes]]:
    def wanted(files: list[_Staged]) -> bytes:
        return "".join(f"{blob}\n" for file in files for blob in (file.old, file.new) if blob.strip("0")).encode()

    rows = [row.split() for row in git.run_bytes("cat-file", "--batch-check", stdin=wanted(staged)).splitlines()]
    if any(len(row) != 3 for row in rows):
        raise GitFailed("an object is missing")
    sizes = {row[0].decode(): int(row[2]) for row in rows}
    batch, size = [], 0
    for at, file in enumerate(staged, 1):
        if sizes[file.new] > LARGEST_FILE:
            raise Failure(f"a staged file is over {LARGEST_FILE >> 20} MiB, too large to scan")
        batch.append(file)
        size += sizes[file.new] + sizes.get(file.old, 0)
        if size >= _BATCH_BYTES or at == len(staged):
            blobs = _split_blobs(git.run_bytes("cat-file", "--batch", stdin=wanted(batch)))
            yield from ((each, blobs.get(each.old, b""), blobs[each.new]) for each in batch)
            batch, size = [], 0


def _split_blobs(output: bytes) -> dict[str, bytes]:
    blobs, at = {}, 0
    while at < len(output):
        end = output.index(b"\n", at)
        name, _, size = output[at:end].split()
        blobs[name.decode()] = output[end + 1 : end + 1 + int(size)]
        at = end + int(size) + 2
    return blobs


def _is_utf8_text(data: bytes) -> bool:
    try:
        return not re.search(r"[\x00-\x08]", data.decode())  # Cyrillic in UTF-16 is valid UTF-8, too
    except UnicodeError:
        return False


def _lines(data: bytes) -> list[str]:
    try:
        text, form = decode(data)
        if b"\0" not in data or (form.bom and form.encoding != "utf-8"):
            return split_lines(text)
    except UnicodeError:
        pass
    # Binary, or UTF-16 that does not say so or was appended to UTF-8: every run of text in it, narrow or wide.
    narrow = re.findall(rb"[^\x00-\x1f]{8,}", data)
    wide = [run.replace(b"\0", b"") for run in re.findall(rb"(?:[\x20-\x7e]\x00){3,}[\x20-\x7e]?", data)]
    runs = (run.decode("utf-8", "replace") for run in (*narrow, *wide))
    return [piece for run in runs for piece in run.split("\ufffd") if len(piece) >= 3 + 5 * ("\ufffd" in run)]


def _added(old: bytes, new: bytes) -> list[tuple[int, str]]:
    before, added = Counter(_lines(old)), []
    for number, line in enumerate(_lines(new), 1):
        before[line] -= 1
        if before[line] < 0:
            added.append((number, line))
    return added


def install_guard(config: Config) -> tuple[Path, str]:
    _git(config)  # outside a repository, it says so
    return add_commit_hook(config, "scrub --staged", _MARK)

"""`scrub --staged`: nothing private in the lines that a commit adds. When it cannot tell, it refuses."""

import os
import re
import shutil
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from mindforge_tui.base.config import Config
from mindforge_tui.base.errors import BadInput, Failure
from mindforge_tui.base.files import content_lines, decode, read_bytes, read_text, split_lines
from mindforge_tui.base.paths import WINDOWS, expand
from mindforge_tui.base.program import program_words, shell_command
from mindforge_tui.base.text import one_line
from mindforge_tui.base.verdict import Unreadable
from mindforge_tui.base.writes import locked, replace_bytes
from mindforge_tui.privacy.shapes import Hit, masked, matcher_works, scan, words_in_bytes
from mindforge_tui.projects.git import Git, GitFailed
from mindforge_tui.projects.locate import locate, real

LARGEST_FILE = 256 * 1024 * 1024

_GIT_TIME_S = 120
_BATCH_BYTES = 32 * 1024 * 1024
_MARK = b"# mindforge commit guard"
_MOVED_ASIDE = "pre-commit.before-mindforge"


class Guarded(NamedTuple):
    files: int
    words: int
    hits: dict[str, list[Hit]]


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
    hits: dict[str, list[Hit]] = {}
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
    """The hook's path, and what was done. An existing hook still runs, after ours."""
    git = _git(config)
    try:
        path = git.top / git.run("rev-parse", "--git-path", "hooks").strip() / "pre-commit"
    except GitFailed as reason:
        raise Failure(str(reason)) from None
    program = shell_command(program_words(), windows=WINDOWS, home=str(config.home))
    call = f"{program} scrub --staged || exit 1"
    checkout = locate(config.cwd)
    if checkout and not real(path.parent).is_relative_to(checkout.common):
        call = "! command -v mindforge >/dev/null || mindforge scrub --staged || exit 1"  # others will run it too
        if not real(path.parent).is_relative_to(checkout.top):
            raise Failure(f"core.hooksPath shares {path} with other repos, so it was not changed; you can add: {call}")
        if not shutil.which("mindforge", path=config.env.get("PATH")):
            raise Failure(f"{path} is part of the repo and can only call `mindforge` by name, which is not on PATH")
    ours = f"{call} ".encode() + _MARK + b"\n"
    with locked(config.state):
        present = read_bytes(path)
        if isinstance(present, Unreadable):
            raise Failure(f"cannot read {path}: {present.why}")
        first, newline, rest = (present or b"").partition(b"\n")
        in_place = newline and re.match(rb"#!.*\b(ba|da|z|k)?sh\b", first) and os.access(path, os.X_OK)
        if present and _MARK in present:
            lines = present.splitlines(keepends=True)
            text, did = b"".join(ours if _MARK in line else line for line in lines), "already installed"
        elif not present:
            text, did = b"#!/bin/sh\n" + ours, "installed"
        elif in_place and not path.is_symlink():
            # Hook managers look at their own name and folder, so a shell script stays where it is.
            text, did = first + newline + ours + rest, "added to your existing hook"
        else:
            if os.path.lexists(aside := path.with_name(_MOVED_ASIDE)):
                raise Failure(f"{aside} is in the way; nothing was changed")
            os.rename(path, aside)
            chain = f'theirs="$(dirname "$0")/{_MOVED_ASIDE}"\n[ ! -x "$theirs" ] || exec "$theirs" "$@"\n'
            text, did = b"#!/bin/sh\n" + ours + chain.encode(), f"installed; your hook runs after it, as {_MOVED_ASIDE}"
        replace_bytes(path, text, mode=None if in_place and path.exists() else 0o755)
    return path, did

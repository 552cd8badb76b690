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
from mindforge_tui.system.files import read_text
from mindforge_tui.system.paths import expand
from mindforge_tui.text.text import content_lines, one_line

LARGEST_FILE = 256 * 1024 * 1024

_GIT_TIME_S = 120
_BATCH_BYTES = 32 * 1024 * 1024
_MARK = b"# mindforge commit guard"
_SUBMODULE_MODE = "160000"
_NARROW_RUN = rb"[^\x00-\x1f]{8,}"
_WIDE_RUN = rb"(?:[\x20-\x7e\xc0-\xfe]\x00){3,}[\x20-\x7e]?"  # Latin letters in UTF-16 of either byte order


class StagedScan(NamedTuple):
    files: int
    words: int
    hits: dict[str, list[ShapeMatch]]


class _StagedFile(NamedTuple):
    name: str
    old_blob: str  # empty for a new file
    new_blob: str


def _git(config: Config) -> Git:
    checkout = locate(config.cwd)
    if checkout is None:
        raise BadInput("this is not a git repository")
    # `git commit -a` and `git commit FILE` stage into an index of their own.
    index = config.env.get("GIT_INDEX_FILE")
    env = {"GIT_INDEX_FILE": str(config.cwd / index)} if index else None
    return Git(checkout.top, _GIT_TIME_S, env)


def guard_staged(config: Config) -> StagedScan:
    if not matcher_works():
        raise Failure("the matcher failed its self-check")
    words = _private_words(config)
    git = _git(config)
    hits: dict[str, list[ShapeMatch]] = {}
    try:
        files = _staged_files(git)
        for batch in _batches(git, files):
            contents = _read_blobs(git, batch)
            for file in batch:
                matches = _scan_file(file, contents, words)
                if matches:
                    hits.setdefault(one_line(masked(file.name, words)), []).extend(matches)
    except GitFailed as reason:
        raise Failure(f"the staged files could not be read: {reason}") from None
    return StagedScan(len(files), len(words), hits)


def _word_list(config: Config) -> Path:
    named = config.env.get("MINDFORGE_SCRUB_LIST")
    if not named:
        return config.folder / "scrub.local"
    if not named.startswith(("~", "$")):
        named = str(config.cwd / named)
    return expand(named, config.home)


def _private_words(config: Config) -> list[str]:
    text = read_text(_word_list(config))
    if isinstance(text, Unreadable):
        raise Failure(f"the word list cannot be read: {text.why}")
    return [line.strip() for _, line in content_lines(text or "")]


def _staged_files(git: Git) -> list[_StagedFile]:
    """Without deleted files and submodules."""
    head = git.run("rev-parse", "--quiet", "--verify", "HEAD", ok=(0, 1)).strip()
    base = head or git.run("hash-object", "-t", "tree", "--stdin").strip()
    fields = iter(git.run("diff-index", "--cached", "--raw", "--no-abbrev", "-z", "-M", base, "--").split("\0"))
    files = []
    for header in filter(None, fields):
        old_mode, new_mode, old_blob, new_blob, status = header.removeprefix(":").split()
        name = next(fields)
        if status[0] in "RC":  # renamed or copied: the new name follows
            name = next(fields)
        if not _is_blob(old_mode, old_blob):
            old_blob = ""
        if _is_blob(new_mode, new_blob):
            files.append(_StagedFile(name, old_blob, new_blob))
    return files


def _is_blob(mode: str, id: str) -> bool:
    """For a file that is not there, git gives an id of zeros."""
    return mode != _SUBMODULE_MODE and id.strip("0") != ""


def _blob_ids(files: list[_StagedFile]) -> bytes:
    return "".join(f"{blob}\n" for file in files for blob in (file.old_blob, file.new_blob) if blob).encode()


def _blob_sizes(git: Git, files: list[_StagedFile]) -> dict[str, int]:
    sizes = {}
    for row in git.run_bytes("cat-file", "--batch-check", stdin=_blob_ids(files)).splitlines():
        fields = row.split()
        if len(fields) != 3:
            raise GitFailed("an object is missing")
        id, _, size = fields
        sizes[id.decode()] = int(size)
    return sizes


def _batches(git: Git, files: list[_StagedFile]) -> Iterator[list[_StagedFile]]:
    """As many at a time as is safe to hold in memory."""
    sizes = _blob_sizes(git, files)
    batch = []
    batch_size = 0
    for file in files:
        if sizes[file.new_blob] > LARGEST_FILE:
            raise Failure(f"a staged file is over {LARGEST_FILE >> 20} MiB, too large to scan")
        batch.append(file)
        batch_size += sizes[file.new_blob] + sizes.get(file.old_blob, 0)
        if batch_size >= _BATCH_BYTES:
            yield batch
            batch = []
            batch_size = 0
    if batch:
        yield batch


def _read_blobs(git: Git, files: list[_StagedFile]) -> dict[str, bytes]:
    output = git.run_bytes("cat-file", "--batch", stdin=_blob_ids(files))
    contents = {}
    at = 0
    while at < len(output):
        start = output.index(b"\n", at) + 1
        id, _, size = output[at:start].split()
        end = start + int(size)
        contents[id.decode()] = output[start:end]
        at = end + 1  # a newline follows each
    return contents


def _scan_file(file: _StagedFile, contents: dict[str, bytes], words: list[str]) -> list[ShapeMatch]:
    old = contents.get(file.old_blob, b"")
    new = contents[file.new_blob]
    lines = _added_lines(old, new)
    is_an_edit = file.old_blob != "" and old != new
    if not is_an_edit:
        lines.insert(0, (0, file.name))
    matches = scan(lines, words)
    if matches or _is_utf8_text(new):
        return matches
    return words_in_bytes(old, new, words)


def _is_utf8_text(data: bytes) -> bool:
    try:
        return not re.search(r"[\x00-\x08]", data.decode())  # Cyrillic in UTF-16 is valid UTF-8, too
    except UnicodeError:
        return False


def _added_lines(old: bytes, new: bytes) -> list[tuple[int, str]]:
    unmatched = Counter(line for _, line in _lines(old))
    added = []
    for number, line in _lines(new):
        if unmatched[line]:
            unmatched[line] -= 1
        else:
            added.append((number, line))
    return added


def _lines(data: bytes) -> Iterator[tuple[int, str]]:
    """Numbered. Of a file with NULs, be it binary or UTF-16, every run of text in each line."""
    if b"\0" not in data:
        yield from enumerate(re.split(r"\r\n?|\n", data.decode("utf-8-sig", "replace")), 1)
        return
    for number, line in enumerate(data.split(b"\n"), 1):
        for run in _runs_of_text(line):
            yield number, run


def _runs_of_text(data: bytes) -> Iterator[str]:
    for run in re.findall(_NARROW_RUN, data):
        pieces = run.decode("utf-8", "replace").split("\ufffd")
        shortest = 3 if len(pieces) == 1 else 8  # among bytes that are no text, a short piece is chance
        yield from (piece for piece in pieces if len(piece) >= shortest)
    for run in re.findall(_WIDE_RUN, data):
        yield run.replace(b"\0", b"").decode("latin-1")


def install_guard(config: Config) -> tuple[Path, str]:
    _git(config)  # outside a repository, it says so
    return add_commit_hook(config, "scrub --staged", _MARK)

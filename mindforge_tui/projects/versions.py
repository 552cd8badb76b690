"""Release tags, and the versions that a project's packaging files declare."""

import io
import json
import re
from collections.abc import Callable, Iterable
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from mindforge_tui.projects.git import Git
from mindforge_tui.system.files import decode
from mindforge_tui.text.text import one_line

_RELEASE = r"(?:(.+)-v|[vV]?)(\d{1,9}(?:\.\d{1,9}){1,3})"
_PACKAGING_FOLDERS = ("pkg", "packaging", "aur", "arch", "contrib", "dist")


class Manifest(NamedTuple):
    file: str
    version: str
    why_unreadable: str = ""


def numbers(version: str) -> tuple[int, ...]:
    """A plain release such as `0.32` or `1.4.0`, for comparing."""
    return (*map(int, version.split(".")), 0, 0)[:4]


def highest_releases(tags: Iterable[str]) -> dict[str, str]:
    """The highest stable version for each prefix: `maps-v1.2.0` is under `maps`, `v1.2.0` under the empty one."""
    highest: dict[str, str] = {}
    for tag in tags:
        match = re.fullmatch(_RELEASE, tag)
        if not match:
            continue
        prefix, version = match.groups(default="")
        if prefix not in highest or _rank(version) > _rank(highest[prefix]):
            highest[prefix] = version
    return highest


def _rank(version: str) -> tuple[bool, tuple[int, ...]]:
    """A tag that is a date counts only where all of them are."""
    parts = numbers(version)
    is_date = parts[0] >= 1000
    return not is_date, parts


def is_behind(version: str, release: str) -> bool | None:
    """None when `version` is not a version."""
    if version == release:
        return False
    from packaging.version import InvalidVersion, Version

    for spelling in (version, version.partition("-")[0]):  # npm and Cargo allow any word after a dash
        try:
            return Version(spelling) < Version(release)
        except InvalidVersion:
            continue
    return None


def read_manifests(git: Git, tips: list[str], tags: list[str], release: str) -> tuple[Manifest, ...]:
    """The files of the default branch. Given its local and remote tip, a file that is current in either is current."""
    manifests: dict[str, Manifest] = {}
    for tip in tips:
        for file, content in _manifest_files(git, tip).items():
            if file in manifests and is_behind(manifests[file].version, release) is False:
                continue
            manifest = _parse_manifest(file, content, tags)
            if manifest:
                manifests[file] = manifest
    return tuple(manifests.values())


def _manifest_files(git: Git, tip: str) -> dict[str, bytes | None]:
    """Those at the top, and a PKGBUILD in a packaging folder. None for one that a partial clone has not fetched."""
    contents = _contents(git, tip, ["", *_READERS])
    top = contents.pop("") or b""  # git's tree object: each entry starts with its mode, a space, its name and a NUL
    files = {file: contents.get(file) for file in sorted(_READERS) if f" {file}\0".encode() in top}
    folders = [folder for folder in _PACKAGING_FOLDERS if f"40000 {folder}\0".encode() in top]
    if not folders:
        return files
    listed = git.run("ls-tree", "-r", "-z", "--name-only", tip, *folders, ok=(0, 128)).split("\0")
    pkgbuilds = [file for file in listed if PurePosixPath(file).name == "PKGBUILD" and file.isprintable()]
    return files | _contents(git, tip, pkgbuilds)


def _contents(git: Git, tip: str, files: list[str]) -> dict[str, bytes | None]:
    """In one process. None for what is not there."""
    contents: dict[str, bytes | None] = dict.fromkeys(files)
    if not files:
        return contents
    asked = "".join(f"{tip}:{file}\n" for file in files).encode()
    # 128: it stops at an object that it may not fetch.
    answers = io.BytesIO(git.run_bytes("cat-file", "--batch=%(objectsize)", stdin=asked, ok=(0, 128)))
    for file in files:
        size = answers.readline().strip()
        if size.isdigit():
            contents[file] = answers.read(int(size))
            answers.readline()
    return contents


def _parse_manifest(file: str, content: bytes | None, tags: list[str]) -> Manifest | None:
    """None if it declares no version."""
    if content is None:
        return Manifest(one_line(file), version="", why_unreadable="this clone has not fetched it")
    read_version = _READERS[PurePosixPath(file).name]
    try:
        version = read_version(decode(content), tags)
    except (ValueError, AttributeError, RecursionError) as error:
        return Manifest(one_line(file), version="", why_unreadable=one_line(str(error)))
    if not version or not isinstance(version, str):
        return None
    if version.startswith("0.0.0"):  # the placeholder of tools that write the version at release time
        return None
    return Manifest(one_line(file), one_line(version))


def _pkgbuild(text: str, _: list[str]) -> str | None:
    if re.search(r"^\s*(function\s+)?pkgver\s*\(\)", text, re.MULTILINE):
        return None  # computed at build time
    match = re.search(r"""^pkgver=["']?(\d[\w.+]*)""", text, re.MULTILINE)
    return match[1] if match else None


def _from_toml(text: str, *tables: str) -> Any:
    import tomllib

    document = tomllib.loads(text)
    for table in tables:
        node = document
        for key in table.split("."):
            node = node.get(key, {})
        if isinstance(node.get("version"), str):
            return node["version"]
    return None


def _package_json(text: str, tags: list[str]) -> Any:
    package = json.loads(text)
    version = package.get("version")
    if not package.get("private"):
        return version
    if version in tags or f"v{version}" in tags:
        return version
    return None  # a private package that was never tagged is tooling; its version means nothing


_READERS: dict[str, Callable[[str, list[str]], Any]] = {
    "PKGBUILD": _pkgbuild,
    "pyproject.toml": lambda text, _: _from_toml(text, "project", "tool.poetry"),
    "package.json": _package_json,
    "Cargo.toml": lambda text, _: _from_toml(text, "package", "workspace.package"),
}

"""Release tags, and the versions that a project's packaging files declare."""

import json
import re
from collections.abc import Callable, Iterable
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from mindforge_tui.projects.git import Git, GitRefused
from mindforge_tui.system.files import decode
from mindforge_tui.text.text import one_line

_RELEASE = re.compile(r"(?:(.+)-v|[vV]?)(\d{1,9}(?:\.\d{1,9}){1,3})")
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
        match = _RELEASE.fullmatch(tag)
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
        for file in _manifest_files(git, tip):
            if file in manifests and is_behind(manifests[file].version, release) is False:
                continue
            try:
                manifest = _read_manifest(git, tip, file, tags)
            except GitRefused:
                manifest = Manifest(one_line(file), version="", why_unreadable="this clone has not fetched it")
            if manifest:
                manifests[file] = manifest
    return tuple(manifests.values())


def _manifest_files(git: Git, tip: str) -> list[str]:
    """Those at the top, and a PKGBUILD in a packaging folder."""
    try:
        listed = git.run("ls-tree", "-r", "-z", "--name-only", tip, *_READERS, *_PACKAGING_FOLDERS)
    except GitRefused:  # a treeless clone has only what was checked out
        return []
    return [file for file in listed.split("\0") if file in _READERS or PurePosixPath(file).name == "PKGBUILD"]


def _read_manifest(git: Git, tip: str, file: str, tags: list[str]) -> Manifest | None:
    """None if it declares no version."""
    read_version = _READERS[PurePosixPath(file).name]
    try:
        text = decode(git.run_bytes("cat-file", "blob", f"{tip}:{file}"))
        version = read_version(text, tags)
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

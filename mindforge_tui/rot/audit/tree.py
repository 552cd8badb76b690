"""What a repository has: its files and its scripts."""

import json
import posixpath
import re
from pathlib import Path

from mindforge_tui.projects.git import Git
from mindforge_tui.rot.audit.file_finding import Reader

MANIFESTS = {
    "npm": ("package.json",),
    "make": ("Makefile", "makefile", "GNUmakefile"),
    "just": ("justfile", "Justfile", ".justfile"),
}
_MOST_MANIFESTS = 500


class Tree:
    """The repository's files, and every way to shorten their paths."""

    def __init__(self, top: Path, git: Git, reader: Reader) -> None:
        self.top = top
        self.git = git
        self.reader = reader
        listed = git.run("ls-files", "-z", "--cached", "--others", "--exclude-standard")
        self.files = [file for file in listed.split("\0") if file]
        self._listing = "\n/" + "\n/".join(self.files) + "\n"

    def has(self, path: str) -> bool:
        return self.reader.exists(self.top / path)

    def has_ending(self, name: str) -> bool:
        """Also without its extension, as a module is named."""
        return any(f"/{name}{after}" in self._listing for after in "\n/.")

    def is_anchored(self, name: str) -> bool:
        """Of a path that never existed, only its folder can show that this repository is meant."""
        folder, last = posixpath.split(name.rstrip("/"))
        if not folder or folder.startswith("."):
            return False
        if re.search(r"\w\.[a-z]\w{0,5}$", last):  # a file
            return self.has(folder) or self.has(folder.partition("/")[0])
        return name.endswith("/") and self.has(folder)

    def ignored(self, names: list[str]) -> set[str]:
        """Those that git ignores as a file or as a folder, without a closing slash."""
        if not names:
            return set()
        asked = "".join(f"{name.rstrip('/')}{end}\0" for name in names for end in ("", "/"))
        # 128: one of them is inside a submodule, or beyond a link.
        answer = self.git.run("check-ignore", "-z", "--stdin", "--no-index", stdin=asked, ok=(0, 1, 128))
        return {name.rstrip("/") for name in answer.split("\0")}

    def scripts(self, kind: str) -> set[str] | None:
        """None where they cannot all be known."""
        manifests = [file for file in self.files if posixpath.basename(file) in MANIFESTS[kind]]
        scripts_in = _npm_scripts if kind == "npm" else _targets
        names: set[str] = set()
        for file in manifests[:_MOST_MANIFESTS]:
            scripts = scripts_in(self.reader.text(self.top / file))
            if scripts is None:
                return None
            names |= scripts
        if not manifests or len(manifests) > _MOST_MANIFESTS:
            return None
        return names


def _npm_scripts(text: str) -> set[str] | None:
    try:
        return set(json.loads(text).get("scripts", {}))
    except (ValueError, AttributeError, TypeError):
        return None


def _targets(text: str) -> set[str] | None:
    """Of a Makefile or a justfile. None if it includes another file, or computes a target's name."""
    if re.search(r"^(?:-?include|import|mod)\b|^(?:%|\$\(\w+\)) *:(?!=)", text, re.MULTILINE):
        return None
    headers = re.findall(r"^[^\s#].*:", text, re.MULTILINE)
    return set(re.findall(r"[\w:-]*\w", " ".join(headers)))

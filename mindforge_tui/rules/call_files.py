"""The files that a tool call names: where each really is, and in which repository."""

import os
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from mindforge_tui.config.config import Config
from mindforge_tui.projects.locate import Checkout, locate
from mindforge_tui.system.files import holds_git
from mindforge_tui.system.paths import native
from mindforge_tui.text.text import clean

# Folders that a tool fills again. What is in them is nobody's work.
DISPOSABLE = frozenset({"node_modules", ".venv", "venv", "__pycache__", ".tox", "dist", "build", "target", ".next"})

_LONGEST_PATH = 4096
_MOST_LOOKED_AT = 5000


class File:
    def __init__(
        self, inside: str, whole: str, checkout: Checkout | None, written: bool, removed: bool, place: int
    ) -> None:
        self.inside = inside  # from the top of its repository
        self.whole = whole
        self.checkout = checkout
        self.written = written
        self.removed = removed  # with all that is in it
        self.place = place  # of the command that names it, in the call's list

    def seen_from(self, top: Path, checkout: Checkout | None) -> "File":
        inside = Path(self.whole).relative_to(top).as_posix()
        return File(inside, self.whole, checkout, self.written, self.removed, self.place)


class Mention:
    """A file as the call spells it."""

    def __init__(self, folder: str, name: str, place: int, written: bool, removed: bool) -> None:
        self.folder = folder
        self.name = name
        self.place = place
        self.written = written
        self.removed = removed


def mentions_of(
    folder: str, place: int, reads: Sequence[str], writes: Sequence[str], removes: Sequence[str]
) -> list[Mention]:
    return [
        *(Mention(folder, name, place, False, False) for name in reads),
        *(Mention(folder, name, place, True, False) for name in writes),
        *(Mention(folder, name, place, True, True) for name in removes),
    ]


class _Folder:
    def __init__(self, exists: bool, real: str, top: str, checkout: Checkout | None) -> None:
        self.exists = exists
        self.real = real
        self.top = top  # of its repository, as the path spells it
        self.checkout = checkout


class Disk:
    """Asks the disk about each folder once."""

    def __init__(self, config: Config, earlier: "Disk | None" = None) -> None:
        self._home = str(config.home)
        self._cwd = str(config.cwd)
        self._folders: dict[str, _Folder] = earlier._folders if earlier else {}
        self._left_to_look_at = _MOST_LOOKED_AT

    def whole(self, folder: str, name: str) -> str:
        name = clean(name)
        start, _, rest = name.partition("/")
        if start in ("~", "$HOME", "${HOME}"):
            name = os.path.join(self._home, rest)
        elif start in ("$PWD", "${PWD}"):
            name = rest
        return os.path.normpath(os.path.join(folder, native(name)))

    def entered(self, folder: str, name: str) -> str:
        """Where a `cd` leads."""
        target = self.whole(folder, name)
        return target if len(target) <= _LONGEST_PATH else folder

    def checkout_of(self, folder: str) -> Checkout | None:
        return self._folder(folder).checkout

    def files(self, mention: Mention, *, expand: bool) -> list[File]:
        """More than one where a write goes through a link, or a shell would `expand` its stars."""
        path = self.whole(mention.folder, mention.name)
        if len(path) > _LONGEST_PATH:
            return []
        paths = self._expanded(path) if expand and mention.written else [path]
        if mention.written:
            paths += [self._real(each) for each in paths]
        return [self._file(each, mention.written, mention.removed, mention.place) for each in dict.fromkeys(paths)]

    def _expanded(self, path: str) -> list[str]:
        if not ("*" in path or "?" in path) or self._left_to_look_at <= 0:
            return [path]
        from glob import iglob

        found = list(islice(iglob(path), self._left_to_look_at))
        self._left_to_look_at -= len(found) + 1
        return [path, *found]

    def below(self, folder: File) -> Iterator[File]:
        """What goes with a folder that is removed."""
        if self._left_to_look_at <= 0 or not DISPOSABLE.isdisjoint(folder.inside.split("/")):
            return
        if not self._folder(os.path.dirname(folder.whole)).exists or os.path.islink(folder.whole):
            return
        for inner, folders, names in os.walk(folder.whole):
            folders[:] = [name for name in folders if name not in DISPOSABLE and name != ".git"]
            for name in (*folders, *names):
                yield self._file(os.path.join(inner, name), True, False, folder.place)
            self._left_to_look_at -= len(folders) + len(names)
            if self._left_to_look_at <= 0:
                return

    def _real(self, path: str) -> str:
        parent, name = os.path.split(path)
        folder = self._folder(parent)
        if folder.exists and os.path.islink(path):
            return os.path.realpath(path)
        return path if folder.real == parent else os.path.join(folder.real, name)

    def _file(self, path: str, written: bool, removed: bool, place: int) -> File:
        # `rm -r .` names the top of a repository itself.
        folder = self._folder(path if removed else os.path.dirname(path))
        base = folder.top or self._cwd
        inside = "." if path == base else path.removeprefix(base.rstrip(os.sep) + os.sep)
        return File(inside.replace(os.sep, "/"), path.replace(os.sep, "/"), folder.checkout, written, removed, place)

    def _folder(self, path: str) -> _Folder:
        unknown = []
        while path not in self._folders:
            parent = os.path.dirname(path)
            if parent == path:
                self._folders[path] = self._look_at(path, _Folder(True, path, "", None))
                break
            unknown.append(path)
            path = parent
        folder = self._folders[path]
        for each in reversed(unknown):
            folder = self._look_at(each, folder)
            self._folders[each] = folder
        return folder

    def _look_at(self, path: str, parent: _Folder) -> _Folder:
        real = os.path.join(parent.real, os.path.basename(path))
        if not parent.exists or not os.path.isdir(path):
            return _Folder(False, real, parent.top, parent.checkout)
        if os.path.islink(path):
            real = os.path.realpath(path)
        if holds_git(path):
            return _Folder(True, real, path, locate(Path(path)))
        return _Folder(True, real, parent.top, parent.checkout)

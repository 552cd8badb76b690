"""Auditing the person's own files, or a project's. Only on a cache miss: see `cached`."""

import os
from collections.abc import Iterator
from pathlib import Path

from mindforge_tui.assistants.instruction_files import L2_NAMES, with_imports
from mindforge_tui.assistants.registry import assistant
from mindforge_tui.config.config import Config
from mindforge_tui.delivery.always_on import forge_files
from mindforge_tui.privacy.secrets import secrets_in
from mindforge_tui.projects.git import Git, GitFailed
from mindforge_tui.projects.locate import checkout_at
from mindforge_tui.rot.audit import unloaded
from mindforge_tui.rot.audit.copies import copies
from mindforge_tui.rot.audit.flaw import Flaw, Reader, secret_flaw
from mindforge_tui.rot.audit.stale import Fates, Tree, stale_mentions
from mindforge_tui.rules.rules import Rule
from mindforge_tui.system.paths import short

_NOT_ITS_OWN = frozenset(
    {"node_modules", "vendor", "third_party", "examples", "example", "fixtures", "testdata", "templates", "template"}
)
_MOST_NESTED = 100
_WHEN = ("starts", "paths", "commands")


class Audit:
    def __init__(
        self, config: Config, names: list[str], rules: list[Rule], top: Path | None, git_seconds: float
    ) -> None:
        """`rules` are the person's own, and those of the project at `top`."""
        self.config, self.top, self.reader = config._replace(cwd=top or config.folder), top, Reader()
        self._git_seconds = max(0.2, git_seconds)
        self.rules = {Path(rule.file): rule for rule in rules}
        self.loads = {name: self._loads(name) for name in names}
        self.everywhere = [config.state / "always.txt", *forge_files(self.config)]
        files = dict.fromkeys([*(file for each in self.loads.values() for file in each), *self.everywhere, *self.rules])
        self.own = [file for file in files if top is None or file.is_relative_to(top)]
        self.others = [file for file in files if top and not file.is_relative_to(top)]

    def _loads(self, name: str) -> list[Path]:
        client = assistant(name)
        self.reader.depend_on(client.global_file(self.config))
        if self.top:
            return client.loads(self.config, "")
        own = [client.global_file(self.config)]
        return with_imports(own, self.config.home) if client.follows_imports else own

    def flaws(self, fates: Fates, why_no_git: str) -> Iterator[Flaw]:
        reader, files = self.reader, list(self.own)
        reader.depend_on(self.config.folder / "FORGE.md", self.config.home / ".gemini" / "settings.json")
        if self.top:
            yield from self._project(self.top, files, fates, why_no_git)
        yield from copies(reader, self.own, self.others, self._together, self.name)
        if self.top:  # the cache's key follows the rules, so each project need not stat them all again
            reader.stats = {path: stat for path, stat in reader.stats.items() if Path(path) not in self.rules}
        importing = {file for name, loaded in self.loads.items() if assistant(name).follows_imports for file in loaded}
        for file in _once_each(files):
            if file in importing or (file.name == "CLAUDE.md" and "claude" in self.loads):
                yield from unloaded.broken_imports(self.config, reader, file, personal=self.top is None)
            if file.name == "FORGE.md":
                yield from unloaded.cut_forge(reader, file)
            if file in self.rules:
                yield from unloaded.unsent(reader, self.rules[file])
            if found := secrets_in(reader.text(file)):
                yield secret_flaw(str(file), found)
        for file in filter(reader.unreadable.__contains__, files):
            what = f"cannot be read, so R13 to R17 did not look at it: {reader.unreadable[file]}"
            yield Flaw("R15", "read", str(file), 0, what, "Make it readable.", unknown=True)

    def _project(self, top: Path, files: list[Path], fates: Fates, why_no_git: str) -> Iterator[Flaw]:
        """Adds the instruction files that no assistant in use loads at the top."""
        reader = self.reader
        files += [top / name for name in L2_NAMES if os.path.lexists(top / name)]
        reader.depend_on(top / ".gitignore", checkout_at(top).git_dir / "index")
        try:
            if why_no_git:
                raise GitFailed(why_no_git)
            tree = Tree(top, Git(top, self._git_seconds), reader)
            nested = (Path(file) for file in tree.files if file.endswith(L2_NAMES) and "/" in file)
            files += [top / file for file in nested if _NOT_ITS_OWN.isdisjoint(file.parts)][:_MOST_NESTED]
            written_for_it = [file for file in _once_each(files) if file.name in L2_NAMES or self._is_instruction(file)]
            yield from stale_mentions(tree, written_for_it, fates)
        except GitFailed as reason:
            what = f"was not checked against the repo: {reason}"
            yield Flaw("R13", "names", str(next(iter(files), top)), 0, what, "See to git.", unknown=True)
        titled = {assistant(name).title: loaded for name, loaded in self.loads.items()}
        yield from unloaded.switched_off(reader, top, titled, self.name)
        if "codex" in self.loads:
            folders = dict.fromkeys([top, *(file.parent for file in files if file.name == "AGENTS.md")])
            yield from unloaded.cut_by_codex(self.config, reader, top, list(folders))

    def _is_instruction(self, file: Path) -> bool:
        """An imported README speaks to the product's users, about their files."""
        return file in self.rules or (file.suffix == ".md" and not file.name.startswith(("README", "CHANGELOG")))

    def _together(self, one: Path, other: Path) -> bool:
        first, second = self.rules.get(one), self.rules.get(other)
        if first and second and not (first.always or second.always) and first.repo == second.repo:
            return any(not set(getattr(first, key)).isdisjoint(getattr(second, key)) for key in _WHEN)
        named = [file for file in (one, other) if file not in self.rules and file not in self.everywhere]
        return len(named) < 2 or any(one in loaded and other in loaded for loaded in self.loads.values())

    def name(self, file: Path) -> str:
        inside = self.top and file.is_relative_to(self.top)
        return file.relative_to(self.top or "").as_posix() if inside else short(file, self.config.home)


def _once_each(files: list[Path]) -> list[Path]:
    """A link is not a second file."""
    by_target: dict[str, Path] = {}
    for file in sorted(files, key=os.path.islink):
        by_target.setdefault(os.path.realpath(file), file)
    return list(by_target.values())

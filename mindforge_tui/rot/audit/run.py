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
from mindforge_tui.projects.locate import checkout_at, is_bare
from mindforge_tui.rot.audit import unloaded
from mindforge_tui.rot.audit.copies import copies
from mindforge_tui.rot.audit.fates import Fates
from mindforge_tui.rot.audit.file_finding import FileFinding, Reader, not_checked, secret_finding
from mindforge_tui.rot.audit.stale import stale_mentions
from mindforge_tui.rot.audit.tree import Tree
from mindforge_tui.rules.places import hold_together
from mindforge_tui.rules.rule import Rule
from mindforge_tui.system.paths import short

_NOT_ITS_OWN = frozenset(
    {"node_modules", "vendor", "third_party", "examples", "example", "fixtures", "testdata", "templates", "template"}
)
_MOST_NESTED = 100


class Audit:
    def __init__(
        self, config: Config, assistants: list[str], rules: list[Rule], top: Path | None, git_seconds: float
    ) -> None:
        """`rules` are the person's own, and those of the project at `top`."""
        self.config = config._replace(cwd=top or config.folder)
        self.top = top
        self.reader = Reader(config.trust, top)
        self._git_seconds = max(0.2, git_seconds)
        self.rules = {Path(rule.file): rule for rule in rules}
        self.loads = {name: self._loaded_by(name) for name in assistants}
        self.sent_to_all = [config.state / "always.txt", *forge_files(self.config)]
        loaded = [file for files in self.loads.values() for file in files]
        files = dict.fromkeys([*loaded, *self.sent_to_all, *self.rules])
        self.audited = [file for file in files if top is None or file.is_relative_to(top)]
        # These have an audit of their own. A project's files are only compared with them.
        self.outside = [file for file in files if top and not file.is_relative_to(top)]

    def _loaded_by(self, name: str) -> list[Path]:
        client = assistant(name)
        global_file = client.global_file(self.config)
        self.reader.depend_on(global_file)
        if self.top:
            return client.loads(self.config, "")
        if client.follows_imports:
            return with_imports([global_file], self.config.home)
        return [global_file]

    def findings(self, fates: Fates, why_no_git: str) -> Iterator[FileFinding]:
        reader = self.reader
        files = list(self.audited)
        reader.depend_on(self.config.folder / "FORGE.md", assistant("gemini").folder(self.config) / "settings.json")
        if self.top:
            yield from self._stale_mentions(self.top, files, fates, why_no_git)
            yield from self._never_loaded(self.top, files)
        yield from copies(reader, self.audited, self.outside, self._load_together, self.name)
        if self.top:  # the cache's key follows the rules, so each project need not stat them all again
            reader.stats = {path: stat for path, stat in reader.stats.items() if Path(path) not in self.rules}
        for file in _once_each(files):
            yield from self._in_file(file)
        for file in files:
            if file in reader.unreadable:
                what = f"cannot be read, so it was not checked: {reader.unreadable[file]}"
                yield not_checked("R15", "read", file, what, "Make it readable.")

    def _stale_mentions(self, top: Path, files: list[Path], fates: Fates, why_no_git: str) -> Iterator[FileFinding]:
        """Adds to `files` the instruction files that no assistant in use loads at the top."""
        files += [top / name for name in L2_NAMES if os.path.lexists(top / name)]
        if is_bare(top):  # these files lie beside its worktrees, which have an audit of their own
            return
        self.reader.depend_on(top / ".gitignore", checkout_at(top).git_dir / "index")
        try:
            if why_no_git:
                raise GitFailed(why_no_git)
            tree = Tree(top, Git(top, self._git_seconds), self.reader)
            files += _nested_instructions(tree)
            instructions = [file for file in _once_each(files) if self._is_instruction(file)]
            yield from stale_mentions(tree, instructions, fates)
        except GitFailed as reason:
            where = files[0] if files else top
            yield not_checked("R13", "names", where, f"was not checked against the repo: {reason}", "See to git.")

    def _never_loaded(self, top: Path, files: list[Path]) -> Iterator[FileFinding]:
        by_title = {assistant(name).title: loaded for name, loaded in self.loads.items()}
        yield from unloaded.switched_off(self.reader, top, by_title, self.name)
        if "codex" in self.loads:
            folders = dict.fromkeys([top, *(file.parent for file in files if file.name == "AGENTS.md")])
            yield from unloaded.cut_by_codex(self.config, self.reader, top, list(folders))

    def _in_file(self, file: Path) -> Iterator[FileFinding]:
        if self._imports_are_followed(file):
            yield from unloaded.missing_imports(self.config, self.reader, file, personal=self.top is None)
        if file.name == "FORGE.md":
            yield from unloaded.cut_forge(self.reader, file)
        if file in self.rules:
            yield from unloaded.unsent(self.reader, self.rules[file])
        secrets = secrets_in(self.reader.text(file))
        if secrets:
            yield secret_finding(file, secrets)

    def _imports_are_followed(self, file: Path) -> bool:
        if file.name == "CLAUDE.md" and "claude" in self.loads:
            return True
        return any(file in loaded for name, loaded in self.loads.items() if assistant(name).follows_imports)

    def _is_instruction(self, file: Path) -> bool:
        """An imported README speaks to the product's users, about their files."""
        if file.name in L2_NAMES or file in self.rules:
            return True
        return file.suffix == ".md" and not file.name.startswith(("README", "CHANGELOG"))

    def _load_together(self, one: Path, other: Path) -> bool:
        first = self.rules.get(one)
        second = self.rules.get(other)
        if first and second and not hold_together(first, second, self.config.home):
            return False
        if first and second and not (first.always or second.always) and first.repo == second.repo:
            return _share_a_trigger(first, second)
        if any(file in self.rules or file in self.sent_to_all for file in (one, other)):
            return True  # what we send goes to every assistant
        return any(one in loaded and other in loaded for loaded in self.loads.values())

    def name(self, file: Path) -> str:
        if self.top and file.is_relative_to(self.top):
            return file.relative_to(self.top).as_posix()
        return short(file, self.config.home)


def _nested_instructions(tree: Tree) -> list[Path]:
    nested = (Path(file) for file in tree.files if file.endswith(L2_NAMES) and "/" in file)
    return [tree.top / file for file in nested if _NOT_ITS_OWN.isdisjoint(file.parts)][:_MOST_NESTED]


def _share_a_trigger(one: Rule, other: Rule) -> bool:
    return (
        not set(one.starts).isdisjoint(other.starts)
        or not set(one.paths).isdisjoint(other.paths)
        or not set(one.commands).isdisjoint(other.commands)
    )


def _once_each(files: list[Path]) -> list[Path]:
    """A link is not a second file."""
    by_target: dict[str, Path] = {}
    for file in sorted(files, key=os.path.islink):
        by_target.setdefault(os.path.realpath(file), file)
    return list(by_target.values())

"""What a tool call would run, read and write, and whether a rule's patterns cover that."""

import os
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from mindforge_tui.assistants.event import Tool
from mindforge_tui.assistants.payloads import patched_files
from mindforge_tui.base.problem import Problem
from mindforge_tui.config.config import Config
from mindforge_tui.projects.locate import Checkout, locate, superprojects
from mindforge_tui.rules.call_files import Disk, File, Mention, mentions_of
from mindforge_tui.rules.rule import Rule
from mindforge_tui.rules.rule_folder import Rules
from mindforge_tui.rules.rules import holds_in, personal_rules, projects_around, rules_of_trees
from mindforge_tui.text import globs
from mindforge_tui.text.words import has_word

if TYPE_CHECKING:
    from mindforge_tui.rules.shell.commands import Command

MOST_FILES = 2000

_MOST_OTHER_PROJECTS = 20


class ToolCall:
    def __init__(self, config: Config, tool: Tool, earlier: "ToolCall | None" = None) -> None:
        """A replay gives an `earlier` call with the same config, so that the disk is not asked the same again."""
        self.config = config
        self.tool = tool
        self.here: Checkout | None = earlier.here if earlier else locate(config.cwd)
        self.commands: list[Command] = []
        self._disk: Disk = Disk(config, earlier._disk if earlier else None)
        self._run_by_git_hook: dict[int, list[Command]] = {}
        self._superprojects: dict[Checkout, list[Checkout]] = {}
        self._aliases: list[Command | None] = []
        self._start = self._disk.whole(str(config.cwd), tool.folder)
        if tool.command:
            from mindforge_tui.rules.shell.commands import also_known_as, commands_in, from_powershell

            self.commands = commands_in(from_powershell(tool.command) if tool.is_powershell else tool.command)
            self._aliases = list(map(also_known_as, self.commands))
        self._programs = {command.program for command in (*self.commands, *self._aliases) if command and command.words}

    @cached_property
    def folders(self) -> list[str]:
        """Where each command runs."""
        if not self.commands:
            return []
        from mindforge_tui.rules.shell.folders import folders_of

        return folders_of(self.commands, self._start, self._disk.entered)

    @cached_property
    def files(self) -> list[File]:
        """Of a call that names very many, the first ones."""
        return self._looked_up(self._mentions[:MOST_FILES])

    @cached_property
    def foreign_rules(self) -> list[Rule]:
        """Another project's rules hold for its files and in its folders, wherever the session stands."""
        if not self._other_projects:
            return []
        of_repos = (rule for project in self._other_projects for rule in project.rules)
        personal = personal_rules(self.config).rules
        return [
            *(rule for rule in of_repos if rule.scope == "project"),
            *(rule for rule in personal if not self._holds_in(rule, None)),
        ]

    @cached_property
    def package_rules(self) -> list[Rule]:
        """Of the packages that its files are in."""
        if not self.here or not self.files:
            return []
        from mindforge_tui.rules.packages import package_rules

        folders = {os.path.dirname(os.path.normpath(file.whole)) for file in self.files}
        return package_rules(self.config, self.here.top, folders).rules

    @property
    def weakened_elsewhere(self) -> list[Problem]:
        return [guard for project in self._other_projects for guard in project.weakened]

    @cached_property
    def _trees_around(self) -> set[str]:
        return {str(top) for tops in projects_around(self.config, self.here) for top in tops}

    @cached_property
    def _other_projects(self) -> list[Rules]:
        checkouts = {*map(self._disk.checkout_of, set(self.folders)), *(file.checkout for file in self.files)}
        away = sorted(each for each in checkouts if each and not self._is_here(each))[:_MOST_OTHER_PROJECTS]
        tops_by_project: dict[Path, list[Path]] = {}
        for checkout in away:
            tops_by_project.setdefault(checkout.project, []).append(checkout.top)
        # The main checkout's copy of a rule holds in all of the project's trees, so of several it goes first.
        return [
            rules_of_trees(self.config, [project, *tops] if len(tops) > 1 else [*tops, project])
            for project, tops in tops_by_project.items()
        ]

    def checkout_at(self, place: int) -> Checkout | None:
        return self._disk.checkout_of(self.folders[place])

    def runs(self, rule: Rule, patterns: Sequence[str]) -> str:
        """The first of these that it runs."""
        if not patterns or not self.commands:
            return ""
        for _, pattern in self.places_running(rule, patterns):
            return pattern
        return ""

    def places_running(self, rule: Rule, patterns: Sequence[str]) -> Iterator[tuple[int, str]]:
        """Each command that matches one of these, by its place, with that pattern."""
        if not patterns or not self.commands:
            return
        programs = self._programs_in(patterns)  # the cheap test first: there may be hundreds of rules
        if not programs:
            return
        from mindforge_tui.rules.shell.patterns import matching_pattern

        for place, command in enumerate(self.commands):
            pattern = matching_pattern(command, patterns) if command.program in programs else ""
            alias = self._aliases[place]
            if not pattern and alias and alias.program in programs:
                pattern = matching_pattern(alias, patterns)
            if pattern and self.holds_for_command(rule, place):
                yield place, pattern

    def holds_for_command(self, rule: Rule, place: int) -> bool:
        if not rule.repo:
            return self._holds_in(rule, self.checkout_at(place)) if rule.projects else True
        if _belongs_to(rule, self.here) or _belongs_to(rule, self.checkout_at(place)):
            return True
        return rule.repo in self._trees_around

    def holds_for_file(self, rule: Rule, file: File) -> bool:
        if not rule.repo:
            return self._holds_in(rule, file.checkout)
        return _belongs_to(rule, file.checkout) or self._is_in_project_without_git(rule, file)

    def from_its_top(self, rule: Rule, file: File) -> File:
        """In a project without git, a path starts at the folder that has the rule."""
        if rule.repo and not _belongs_to(rule, file.checkout) and self._is_in_project_without_git(rule, file):
            return file.seen_from(Path(rule.repo), file.checkout)
        return file

    def _as_seen_by(self, rule: Rule, file: File) -> File:
        """A project's paths also reach into its submodules."""
        if not rule.repo or not file.checkout or _belongs_to(rule, file.checkout):
            return self.from_its_top(rule, file)
        if file.checkout not in self._superprojects:
            self._superprojects[file.checkout] = superprojects(file.checkout)
        for outer in self._superprojects[file.checkout]:
            if _belongs_to(rule, outer) and Path(file.whole).is_relative_to(outer.top):
                return file.seen_from(outer.top, outer)
        return self.from_its_top(rule, file)

    def _is_in_project_without_git(self, rule: Rule, file: File) -> bool:
        if rule.repo not in self._trees_around or not Path(file.whole).is_relative_to(rule.repo):
            return False
        return not file.checkout or not file.checkout.top.is_relative_to(rule.repo)

    def touches(self, rule: Rule, patterns: Sequence[str]) -> str:
        """The first file that it names and that these cover."""
        if not patterns or not self.files:
            return ""
        return self._first_covered(rule, patterns, self.files)

    def writes(self, rule: Rule, patterns: Sequence[str]) -> str:
        """As `touches`, for what it would write or remove, also with a folder above."""
        if not patterns or not self._mentions:
            return ""
        files = self._written + self._among_the_rest(patterns)
        return self._first_covered(rule, patterns, files) or self._above(rule, patterns, files)

    def covers(self, patterns: Sequence[str], file: File) -> bool:
        """The last pattern that matches decides, and one with `!` says no."""
        for entry in reversed(patterns):
            pattern = self._spelled_out(entry.removeprefix("!"))
            if pattern.startswith("/") or pattern[1:3] == ":/":
                is_match = globs.covers(pattern, file.whole) or globs.covers(f".{pattern}", file.inside)
            else:
                is_match = globs.covers(pattern, file.inside)
            if is_match:
                return not entry.startswith("!")
        return False

    @cached_property
    def _written(self) -> list[File]:
        written = [file for file in self.files if file.written]
        return written + [inner for file in written if file.removed for inner in self._disk.below(file)]

    @cached_property
    def _the_rest(self) -> dict[str, Mention]:
        """By their text. Asking the disk about each of 80,000 paths would take longer than a hook has."""
        rest = self._mentions[MOST_FILES:]
        return {f"{each.folder}/{each.name}\n": each for each in rest if each.written}

    def _among_the_rest(self, patterns: Sequence[str]) -> list[File]:
        """Those whose text could be covered, or end in a folder above what is."""
        if not self._the_rest:
            return []
        above = [folder for pattern in patterns for folder in globs.folders_above(self._spelled_out(pattern))]
        endings = [f"/{folder.rpartition('/')[2]}{slash}\n" for folder in (*above, "..") for slash in ("", "/")]
        everything = "".join(self._the_rest)
        pieces = [piece for piece in {*map(globs.plain_piece, patterns), *endings} if piece in everything]
        return self._looked_up([each for piece in pieces for text, each in self._the_rest.items() if piece in text])

    @cached_property
    def _mentions(self) -> list[Mention]:
        mentions = mentions_of(self._start, 0, self.tool.reads, self.tool.writes, ())
        if self.commands:
            from mindforge_tui.rules.shell.files import files_named_by

            for place, (command, folder) in enumerate(zip(self.commands, self.folders, strict=True)):
                named = files_named_by(command)
                inside = [path for target, path in named.if_a_folder if os.path.isdir(self._disk.whole(folder, target))]
                mentions += mentions_of(folder, place, named.reads, named.writes + inside, named.removes)
                mentions += [self._restored(folder, name, place) for name in named.restores]
        if "apply_patch" in self._programs:
            place = [command.program for command in self.commands].index("apply_patch")
            mentions += mentions_of(self.folders[place], place, (), patched_files(self.tool.command), ())
        return mentions

    def _restored(self, folder: str, name: str, place: int) -> Mention:
        """A file loses its edits, which does not meet `require_edit`. In a folder, most files stay as they are."""
        is_a_folder = os.path.isdir(self._disk.whole(folder, name))
        return Mention(folder, name, place, written=True, removed=not is_a_folder)

    def run_by_git_hook(self, place: int, checkout: Checkout) -> "list[Command]":
        from mindforge_tui.rules.requirements.git_hooks import run_by_git_hook

        if place not in self._run_by_git_hook:
            self._run_by_git_hook[place] = run_by_git_hook(self.commands[place], checkout, self.config.home)
        return self._run_by_git_hook[place]

    def _looked_up(self, mentions: list[Mention]) -> list[File]:
        return [file for mention in mentions for file in self._disk.files(mention, expand=bool(self.commands))]

    def _programs_in(self, patterns: Sequence[str]) -> set[str]:
        """Those of the call's programs that these could be about."""
        text = " ".join(patterns).lower()
        if "*" in text and any("*" in pattern.partition(" ")[0].removesuffix(":*") for pattern in patterns):
            return self._programs
        return {program for program in self._programs if program in text and has_word(text, program)}

    def _first_covered(self, rule: Rule, patterns: Sequence[str], files: list[File]) -> str:
        for pattern in patterns:
            if pattern.startswith("!"):
                continue
            piece = globs.plain_piece(pattern)
            for file in files:
                if piece not in file.whole:
                    continue
                seen = self._as_seen_by(rule, file)
                if self.covers(patterns, seen) and self.holds_for_file(rule, seen):
                    return seen.inside
        return ""

    def _above(self, rule: Rule, patterns: Sequence[str], files: list[File]) -> str:
        """A removed folder that a pattern leads through, as `db/migrations/**` does through `db`."""
        removed = [self._as_seen_by(rule, file) for file in files if file.removed]
        if not removed:
            return ""
        for pattern in patterns:
            if pattern.startswith("!"):
                continue
            for folder in globs.folders_above(self._spelled_out(pattern)):
                for file in removed:
                    if folder in (file.inside, file.whole) and self.holds_for_file(rule, file):
                        return file.inside
        return ""

    def _spelled_out(self, pattern: str) -> str:
        if "\\" in pattern and "/" not in pattern:  # as Windows writes a path
            pattern = pattern.replace("\\", "/")
        if pattern.startswith("~/"):
            return self.config.home.as_posix() + pattern[1:]
        return pattern

    def _is_here(self, checkout: Checkout) -> bool:
        if self.here and checkout.common == self.here.common:
            return True
        return str(checkout.project) in self._trees_around

    def _holds_in(self, rule: Rule, checkout: Checkout | None) -> bool:
        """What lies in no repository, or in one inside the session's, counts as the session's."""
        if not rule.projects:
            return True
        home = self.config.home
        if checkout and holds_in(rule, checkout.project, home):
            return True
        is_elsewhere = checkout is not None and not (self.here and checkout.top.is_relative_to(self.here.top))
        return not is_elsewhere and holds_in(rule, self.here.project if self.here else self.config.cwd, home)


def _belongs_to(rule: Rule, checkout: Checkout | None) -> bool:
    return checkout is not None and rule.repo in (str(checkout.top), str(checkout.project))

"""Which sections of an instruction file concern only certain paths? In doubt, a section stays."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mindforge_tui.text.globs import covers
from mindforge_tui.text.markdown import markdown_lines, without_code

_FEWEST_LINES = 3
_FEWEST_MENTIONS = 3
_MOST_PATHS = 5
_THROUGHOUT = 0.15  # of its lines of prose
_SHORT = 6  # lines of prose, in which two mentions are enough
_NEARLY_ALL = 0.8
_MOST_OF_THE_REPO = 0.35
_PATH = r"[\w.*@\[\]-]*(?:/[\w.*@\[\]-]*)+|[\w*-]+(?:\.[\w-]+)*\.[a-z]\w{0,6}"
# What these are about is needed before any file is opened.
_ABOUT_COMMANDS = (
    r"(?i)\b(?:commands?|running|build(?:ing)?|setup|install\w*|getting started|quick|commits?|git|pull requests?"
    r"|releas\w+|deploy\w*|development|production|troubleshooting|debugging|environment)\b"
)
# The paths in these are a map or examples, unless the heading narrows it down, as "Frontend style" does.
_GENERAL_HEADING = (
    r"(?i)\b(?:overview|structure|layout|director(?:y|ies)|architecture|stack|references?|resources|key files"
    r"|documentation|style|error handling|logging|testing|principles)\b"
)
_URGENT_HEADING = r"(?i)\b(?:critical|important|required|mandatory|security|safety|never|always|forbidden|do not)\b"
# A rule for a path comes too late for these, or not at all.
_MUST_ALWAYS_HOLD = (
    r"(?i)\b(?:never|do not|don't|must not|avoid)\W+(?:\w+\W+){0,2}?(?:commit|push|run|delet|remov|deploy|edit|modif"
    r"|touch|chang|overwrit|read|access|expos|shar|merg|publish|log)"
    r"|\b(?:before|after) (?:every|each|any) |\bbefore (?:you )?(?:commit|push)|\b(?:everywhere|(?:all|any) files?)\b"
    r"|^\W*all [\w ]{1,40} (?:should|must)\b"
)
# An import would no longer be found, and a comment may mark what another tool keeps up.
_TIED_TO_ITS_FILE = r"(?:^|\s)@[\w.~/-]+\.md\b|(?:^|\s)@[.~]|<!--|^\[[^\]]+\]: "
_BLOCK_MARK = r"(?i)<!--.*?(?:(?P<opens>begin|start)|\bend\b|_end\b)"


class Section(NamedTuple):
    title: str
    level: int
    start: int  # the index of its heading's line
    end: int  # past its last line, and past its subsections
    paths: Sequence[str] = ()


class RepoFiles:
    def __init__(self, files: Sequence[str], folder: str) -> None:
        """`folder` is that of the instruction file, from the top."""
        self._files = set(files)
        self._folder = folder
        self._sizes = Counter(path for file in files for path in _with_folders_above(file))
        self._by_name: dict[str, list[str]] = defaultdict(list)
        for path in self._sizes:
            self._by_name[posixpath.basename(path)].append(path)

    def find(self, name: str) -> str:
        """The one file or folder that is meant, or nothing."""
        if "*" in name:
            name = name.partition("*")[0].rpartition("/")[0]
        name = name.removeprefix("./").strip("/")
        for exact in (posixpath.join(self._folder, name), name):
            if exact in self._sizes:
                return exact
        ending = [path for path in self._by_name.get(posixpath.basename(name), ()) if path.endswith(f"/{name}")]
        return ending[0] if len(ending) == 1 else ""

    def is_folder(self, path: str) -> bool:
        return path not in self._files

    def has_match(self, pattern: str) -> bool:
        return any(covers(pattern, file) for file in self._files)

    def are_a_small_part(self, paths: Sequence[str]) -> bool:
        size = sum(self._sizes[path] for path in paths)
        return size <= max(_MOST_OF_THE_REPO * len(self._files), _FEWEST_MENTIONS)

    def pattern_for(self, path: str) -> str:
        return f"{path}/**" if self.is_folder(path) else path


class Outline:
    def __init__(self, text: str) -> None:
        self.lines = text.split("\n")
        self._prose = {each.number - 1: each.text for each in markdown_lines(text) if each.fence is None}
        self.sections = self._sections()
        self._in_a_block = set(_lines_in_blocks(self.lines))

    def text_of(self, section: Section) -> str:
        return "\n".join(self.lines[section.start : section.end]).rstrip("\n")

    def movable(self, repo: RepoFiles) -> Iterator[Section]:
        """With their paths. A subsection is looked at only if its section stays."""
        past = 0
        named: list[Section] = []  # their headings name a path, and yet something in them has to stay
        for section in self.sections:
            is_the_whole_file = section is self.sections[0] and section.end == len(self.lines)
            if section.start < past or is_the_whole_file:
                continue
            if re.search(_URGENT_HEADING, section.title):
                past = section.end
                continue
            paths = self._paths_of(section, repo)
            around = [each for each in named if section.start < each.end]
            if around and not _paths_in(section.title, repo):
                paths = list(dict.fromkeys([*around[-1].paths, *paths]))
            if paths and not self._must_stay(section):
                past = section.end
                yield section._replace(paths=tuple(paths))
            elif paths and _paths_in(section.title, repo):
                named.append(section._replace(paths=paths))

    def _sections(self) -> list[Section]:
        sections: list[Section] = []
        still_open: list[int] = []
        for index, line in self._prose.items():
            heading = re.match(r"(#{1,6}) +(\S.*)", line)
            if not heading:
                continue
            level = len(heading[1])
            while still_open and sections[still_open[-1]].level >= level:
                closed = still_open.pop()
                sections[closed] = sections[closed]._replace(end=index)
            still_open.append(len(sections))
            sections.append(Section(heading[2].strip("# "), level, index, len(self.lines)))
        return sections

    def _prose_of(self, section: Section) -> list[str]:
        lines = (self._prose.get(index, "") for index in range(section.start + 1, section.end))
        return [line for line in lines if line.strip()]

    def _must_stay(self, section: Section) -> bool:
        lines = self.lines[section.start : section.end]
        if sum(bool(line.strip()) for line in lines) < _FEWEST_LINES:
            return True
        if any(re.search(_TIED_TO_ITS_FILE, without_code(line)) for line in lines):
            return True
        if section.start in self._in_a_block:
            return True
        prose = self._prose_of(section)
        if any(line.startswith("#") and re.search(_URGENT_HEADING, line) for line in prose):
            return True
        return any(re.search(_MUST_ALWAYS_HOLD, line) for line in prose)

    def _paths_of(self, section: Section, repo: RepoFiles) -> list[str]:
        wildcards = [each for each in _names_in(section.title) if "*" in each and repo.has_match(each)]
        if wildcards:
            return wildcards
        prose = self._prose_of(section)
        by_line = [_paths_in(line, repo) for line in prose]
        mentions = [path for paths in by_line for path in paths]
        paths = _paths_in(section.title, repo)
        if not paths and not re.search(_ABOUT_COMMANDS, section.title):
            paths = _folder_called(section.title, mentions, repo)
            may_be_narrow = not paths and not re.search(_GENERAL_HEADING, section.title)
            if may_be_narrow and _are_throughout(by_line) and not self._has_parts_without_paths(section, repo):
                paths = _few_that_cover(mentions)
        if not repo.are_a_small_part(paths):
            return []
        return [repo.pattern_for(path) for path in paths]

    def _has_parts_without_paths(self, section: Section, repo: RepoFiles) -> bool:
        parts = [each for each in self.sections if section.start < each.start < section.end]
        return any(not _paths_in(self.text_of(part), repo) for part in parts)


def _lines_in_blocks(lines: Sequence[str]) -> Iterator[int]:
    """Those between a comment that begins something and one that ends it."""
    is_open = False
    for index, line in enumerate(lines):
        if is_open:
            yield index
        for mark in re.finditer(_BLOCK_MARK, line[:2000]):
            is_open = bool(mark["opens"])


def _names_in(line: str) -> list[str]:
    line = re.sub(r"\w+://\S+", "", line[:2000])
    line = re.sub(r"(?<![/*])\*\*(?![/*])", " ", line)  # bold
    return [name.rstrip(".") for name in re.findall(_PATH, line)]


def _paths_in(line: str, repo: RepoFiles) -> list[str]:
    """A Markdown file is further reading, and not what a section is about."""
    names = [name for name in _names_in(line) if not name.endswith(".md")]
    return list(dict.fromkeys(filter(None, map(repo.find, names))))


def _are_throughout(paths_by_line: Sequence[Sequence[str]]) -> bool:
    lines = sum(map(bool, paths_by_line))
    if lines >= _FEWEST_MENTIONS:
        return lines >= _THROUGHOUT * len(paths_by_line)
    return lines == 2 and len(paths_by_line) <= _SHORT


def _folder_called(title: str, mentions: Sequence[str], repo: RepoFiles) -> list[str]:
    """As "Frontend" is, if the section's own paths bear that out."""
    words = set(re.findall(r"[\w-]+", title.lower()))
    above = Counter(folder for path in mentions for folder in _with_folders_above(path) if repo.is_folder(folder))
    for folder, times in above.most_common():
        if posixpath.basename(folder).lower() in words and times >= _NEARLY_ALL * len(mentions):
            return [folder]
    return []


def _few_that_cover(mentions: Sequence[str]) -> list[str]:
    """The paths themselves, or else their folders, or else the folders above those."""
    for depth in range(max(path.count("/") for path in mentions) + 1, 0, -1):
        shortened = {"/".join(path.split("/")[:depth]) for path in mentions}
        outermost = [path for path in shortened if shortened.isdisjoint(_with_folders_above(path)[1:])]
        if len(outermost) <= _MOST_PATHS:
            return sorted(outermost)
    return []


def _with_folders_above(path: str) -> list[str]:
    names = path.split("/")
    return ["/".join(names[:length]) for length in range(len(names), 0, -1)]

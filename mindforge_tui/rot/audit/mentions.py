"""The paths and scripts that an instruction file presents as being there. Where unsure, it names none."""

import posixpath
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Literal, NamedTuple

from mindforge_tui.rules.shell.commands import commands_in
from mindforge_tui.text.markdown import markdown_lines, without_code

_SHELL_FENCES = ("sh", "bash", "shell", "zsh", "console", "")
_PATH = re.compile(r"(?:\.{1,2}/)*[\w.][\w.+-]*(?:/[\w.][\w.+-]*)*/?")
_LINK = re.compile(r"\[([^\]\n]{0,300})\]\(<?([^)\s>]{1,300})>?(?: +\"[^)]*)?\)")
# A sentence with one of these speaks of what is not there, or need not be.
_PAST = r"remov\w+|delet\w+|renamed|migrated|moved|replac\w+|supersed\w+|former\w*|previous\w*|legacy|old|was|were"
_UNSURE = re.compile(
    rf"\b(?:{_PAST}|e\.g|examples?|for instance|such as|like|creat\w+|generat\w+|writes?|written"
    r"|outputs?|new|copy|saved?"
    r"|produc(?:es?|ed)|never|not|no|don'?t|doesn'?t|avoid|instead of|rather than|deprecated|retired"
    r"|planned|future|todo|will|would|if|optional\w*|\w*ignored|upstream|sibling"
    r"|(?:other|separate|another|their|target|user'?s?) project|(?!this |the )\w+ repo\w*)\b",
    re.IGNORECASE,
)
_USUAL_SCRIPTS = ("build", "dev", "lint", "format", "typecheck", "type-check", "e2e", "coverage", "preview")
_PLACEHOLDER = re.compile(
    r"(?:^|[/_.-])(?:foo|bar|baz|my|your|example|sample|some|specific|xxx*|yyyy|nnn*|x|name|file|path|feature|new)"
    r"(?=$|[/_.-])|\.\.\.|(?-i:(?:My|Your|Foo|Some|Example|New)[A-Z]|(?:File|Component|Module|Feature)Name)",
    re.IGNORECASE,
)
_MAKERS = frozenset({"mkdir", "touch", "rm", "mv", "cp", "echo", "tee", "git", "curl", "wget", "ln", "docker", "ssh"})
_PACKAGE_MANAGERS = ("npm", "pnpm", "yarn", "bun")
_LONGEST_LINE = 4000
_MOST_NEARBY = 12


class PathMention(NamedTuple):
    kind: Literal["path", "link", "npm", "make", "just"]
    name: str
    line: int
    folders: tuple[str, ...] = ()  # named nearby, or entered with `cd`
    unsure: bool = False  # only a rename that git saw can show that it is stale


def mentions_in(text: str) -> Iterator[PathMention]:
    context = _Context()
    for line in markdown_lines(text.replace("\xa0", " ")):
        shortened = line.text[:_LONGEST_LINE]
        if line.fence is None:
            yield from context.read_prose(shortened, line.number)
            continue
        if line.number == line.block + 1:
            context.entered = []
        yield from context.read_code(shortened, line.number, line.fence)


class _Context:
    """What the lines so far tell about the next one."""

    def __init__(self) -> None:
        self.heading = ""
        self.list_intro = ""  # the line, ending in a colon, that leads into what follows
        self.line_above = ""  # in a code block, only if it is a comment
        self.nearby: list[str] = []  # the last paths named under this heading
        self.entered: list[str] = []  # with `cd`, in this code block

    def read_code(self, line: str, number: int, language: str) -> Iterator[PathMention]:
        is_drawing_or_example = re.search(r"[├└│]|^ {4}|\b(?:e\.g|[Ee]xample)", f"{line} {self.line_above}")
        if language in _SHELL_FENCES and not is_drawing_or_example:
            yield from _in_shell(line.strip().removeprefix("$ "), number, self.entered, self.nearby)
        self.line_above = line if line.lstrip().startswith("#") else ""

    def read_prose(self, line: str, number: int) -> Iterator[PathMention]:
        if not line.strip():
            self.line_above = ""
            return
        if line.startswith("#"):
            self.heading = line
            self.list_intro = ""
            self.line_above = ""
            self.nearby = []
        elif re.match(r"\s*(?:[-*+|]|\d+[.)]) ", line):  # a list item or a table's row begins a sentence
            self.line_above = ""
        elif not line.startswith(" "):
            self.list_intro = line if line.rstrip("* ").endswith(":") else ""
        yield from _links_in(line, number)
        if not self._is_about_what_is_absent():
            yield from _in_sentences(_LINK.sub(" ", line), number, self.line_above, self.nearby)
        self.nearby = [*self.nearby, *_paths_with_a_folder(line)][-_MOST_NEARBY:]
        self.line_above = line

    def _is_about_what_is_absent(self) -> bool:
        if _is_unsure(self.list_intro):
            return True
        return re.search(r"(?i)\b(?:examples?|planned|future|todo|removed|never)\b", self.heading) is not None


def _is_unsure(sentence: str) -> bool:
    without_paths = re.sub(r"`[^`]*`|\S*/\S*", " ", sentence)
    return _UNSURE.search(without_paths.replace("’", "'")) is not None


def _paths_with_a_folder(line: str) -> list[str]:
    return [name.rstrip("/") for name in _PATH.findall(line) if "/" in name]


def _links_in(line: str, number: int) -> Iterator[PathMention]:
    for _, target in _LINK.findall(re.sub(r"`[^`]*`", "", line)):
        name = _as_path(target.replace("%20", "\0").partition("?")[0])
        if name:
            yield PathMention("link", name, number)


def _in_sentences(line: str, number: int, line_above: str, nearby: list[str]) -> Iterator[PathMention]:
    begun_above = re.split(r"(?<=[.;!?])\s", line_above + " ")[-1]
    folders = [*nearby, *_paths_with_a_folder(line)]
    sentences = re.split(r"(?<!e\.g\.)(?<=[.;!?])\s+(?=[A-Z])", line)
    for position, sentence in enumerate(sentences):
        whole = f"{begun_above} {sentence}" if position == 0 else sentence
        if not _is_unsure(whole):
            yield from _in_sure_sentence(sentence, number, folders)
        elif not re.search(rf"(?i)\b(?:{_PAST})\b", without_code(whole)):
            yield from _in_unsure_sentence(sentence, number, nearby)


def _in_sure_sentence(sentence: str, number: int, folders: list[str]) -> Iterator[PathMention]:
    for code in re.findall(r"`([^`]+)`", sentence):
        if " " in code.strip():
            yield from _in_shell(code, number, [], folders)
            continue
        name = _as_path(code.strip())
        if name:
            yield PathMention("path", name, number, tuple(folders))
    for word in re.sub(r"`[^`]*`", " ", sentence).split():
        name = _as_path(word.strip("*_()\"',;:").removesuffix("."))
        if "/" in name and (name.endswith("/") or posixpath.splitext(name)[1]):
            yield PathMention("path", name, number, tuple(folders))


def _in_unsure_sentence(sentence: str, number: int, folders: list[str]) -> Iterator[PathMention]:
    for code in re.findall(r"`([^` ]+)`", sentence):
        name = _as_path(code)
        if "/" in name:
            yield PathMention("path", name, number, tuple(folders), unsure=True)


def _as_path(word: str) -> str:
    """Without a line number or an anchor. Empty if it is no path, or only stands for one."""
    if "://" in word:
        return ""
    name = re.split(r"[:#]", word)[0]
    if "/" not in name and not re.search(r"\w\.[a-z]\w{0,5}$", name):
        return ""
    if not _PATH.fullmatch(name) or _PLACEHOLDER.search(name):
        return ""
    return name


def _in_shell(line: str, number: int, entered: list[str], nearby: list[str]) -> Iterator[PathMention]:
    """Adds to `entered` where each `cd` may lead."""
    comment = line.partition(" #")[2]
    if _is_unsure(comment) and re.search(r"(?i)\b(?:never|not|don'?t|avoid|removed)\b", line):
        return
    for command in commands_in(re.sub(r"<[\w -]+>", "$", line)):
        program, *words = command.words or [""]
        if program == "cd":
            # From the top, or from the folder entered last.
            entered += [posixpath.join(folder, *words[:1]) for folder in ("", *entered[-1:])]
            continue
        script = _script_of(program, words, number)
        if script:
            yield script
        elif program not in _MAKERS:
            for name in _paths_read(line, words):
                yield PathMention("path", name, number, (*entered, *nearby))


def _paths_read(line: str, words: list[str]) -> list[str]:
    """A program that is run by its path, and the arguments. What follows a flag may be an output."""
    candidates = []
    if line.startswith("./"):
        candidates.append(line.split()[0])
    candidates += [word for before, word in pairwise(["", *words]) if not before.startswith("-")]
    names = (_as_path(word) for word in candidates if "/" in word)
    return [name for name in names if name]


def _script_of(program: str, words: list[str], number: int) -> PathMention | None:
    says_run = program in _PACKAGE_MANAGERS and words[:1] in (["run"], ["run-script"])
    if says_run:
        words = words[1:]
    if not words or not _is_script_name(words[0]):
        return None
    name = words[0]
    if program == "make":
        return PathMention("make", name, number)
    if program == "just":
        return PathMention("just", name, number)
    if program in _PACKAGE_MANAGERS and _is_surely_a_script(program, name, says_run=says_run):
        return PathMention("npm", name, number)
    return None


def _is_script_name(word: str) -> bool:
    if word in ("script", "target") or _PLACEHOLDER.search(word):
        return False
    return re.fullmatch(r"[a-z][\w:-]*(?<![:-])", word) is not None


def _is_surely_a_script(manager: str, name: str, *, says_run: bool) -> bool:
    """Without `run`, a plain word may be the manager's own subcommand or a dependency's program."""
    if ":" in name:
        return True
    if says_run and manager in ("npm", "pnpm"):
        return True
    return name in _USUAL_SCRIPTS and manager in ("pnpm", "yarn")

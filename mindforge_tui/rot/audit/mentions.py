"""The paths and scripts that an instruction file presents as being there. Where unsure, it names none."""

import posixpath
import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from mindforge_tui.rules.shell import commands_in
from mindforge_tui.text.markdown import MarkdownLine, markdown_lines, without_code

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


class PathMention(NamedTuple):
    kind: Literal["path", "link", "npm", "make", "just"]
    name: str
    line: int
    folders: tuple[str, ...] = ()  # named nearby, or entered with `cd`
    unsure: bool = False  # only a rename that git saw can show that it is stale


def mentions_in(text: str) -> Iterator[PathMention]:
    nearby: list[str] = []
    entered: list[str] = []
    heading = lead = before = ""
    for each in markdown_lines(text.replace("\xa0", " ")):
        line = each.text[:_LONGEST_LINE]
        if each.fence is not None:
            entered = [] if each.number == each.block + 1 else entered
            if each.fence in _SHELL_FENCES and not re.search(r"[├└│]|^ {4}|\b(?:e\.g|[Ee]xample)", f"{line} {before}"):
                yield from _in_shell(line.strip().removeprefix("$ "), each.number, entered, nearby)
            before = line if line.lstrip().startswith("#") else ""
            continue
        if not line.strip():
            before = ""
            continue
        is_item = re.match(r"\s*(?:[-*+|]|\d+[.)]) ", line) is not None
        if line.startswith("#"):
            heading, lead, before, nearby = line, "", "", []
        elif line.strip() and not is_item and not line.startswith(" "):
            lead = line if line.rstrip("* ").endswith(":") else ""
        found = list(_in_prose(each._replace(text=line), "" if is_item else before, nearby))
        nearby = [*nearby, *(name.rstrip("/") for name in _PATH.findall(line) if "/" in name)][-12:]
        about_absent = _is_unsure(lead) or re.search(
            r"(?i)\b(?:examples?|planned|future|todo|removed|never)\b", heading
        )
        yield from (mention for mention in found if mention.kind == "link" or not about_absent)
        before = line


def _is_unsure(sentence: str) -> bool:
    return _UNSURE.search(re.sub(r"`[^`]*`|\S*/\S*", " ", sentence).replace("’", "'")) is not None


def _in_prose(each: MarkdownLine, before: str, nearby: list[str]) -> Iterator[PathMention]:
    """`before` is the line above, where the sentence may have begun."""
    line, folders = each.text, tuple(nearby)
    for _, target in _LINK.findall(re.sub(r"`[^`]*`", "", line)):
        if name := _as_path(target.replace("%20", "\0").partition("?")[0]):
            yield PathMention("link", name, each.number)
    line = _LINK.sub(" ", line)
    opening = re.split(r"(?<=[.;!?])\s", before + " ")[-1]
    for at, sentence in enumerate(re.split(r"(?<!e\.g\.)(?<=[.;!?])\s+(?=[A-Z])", line)):
        whole = sentence if at else f"{opening} {sentence}"
        if _is_unsure(whole):
            plain = (
                () if re.search(rf"(?i)\b(?:{_PAST})\b", without_code(whole)) else re.findall(r"`([^` ]+)`", sentence)
            )
            yield from (
                PathMention("path", name, each.number, folders, True) for name in map(_as_path, plain) if "/" in name
            )
            continue
        beside = (*folders, *(name.rstrip("/") for name in _PATH.findall(line) if "/" in name))
        for code in re.findall(r"`([^`]+)`", sentence):
            if " " in code.strip():
                yield from _in_shell(code, each.number, [], list(beside))
            elif name := _as_path(code.strip()):
                yield PathMention("path", name, each.number, beside)
        for word in re.sub(r"`[^`]*`", " ", sentence).split():
            name = _as_path(word.strip("*_()\"',;:").removesuffix("."))
            if "/" in name and (name.endswith("/") or posixpath.splitext(name)[1]):
                yield PathMention("path", name, each.number, beside)


def _as_path(word: str) -> str:
    name = re.split(r"[:#]", word)[0] if "://" not in word else ""
    looks_like = "/" in name or re.search(r"\w\.[a-z]\w{0,5}$", name)
    return name if looks_like and _PATH.fullmatch(name) and not _PLACEHOLDER.search(name) else ""


def _in_shell(line: str, number: int, entered: list[str], nearby: list[str]) -> Iterator[PathMention]:
    if _is_unsure(line.partition(" #")[2]) and re.search(r"(?i)\b(?:never|not|don'?t|avoid|removed)\b", line):
        return
    for command in commands_in(re.sub(r"<[\w -]+>", "$", line)):
        program, *words = command.words or [""]
        if program == "cd":
            entered += [posixpath.join(folder, *words[:1]) for folder in ("", *entered[-1:])]
        elif script := _script_of(program, words, number):
            yield script
        elif program not in _MAKERS:
            first = line.split()[0] if line.startswith("./") else ""
            inputs = (word for flag, word in zip(["", *words], words, strict=False) if not flag.startswith("-"))
            names = (_as_path(word) for word in (first, *inputs) if "/" in word)
            yield from (PathMention("path", name, number, (*entered, *nearby)) for name in names if name)


def _script_of(program: str, words: list[str], number: int) -> PathMention | None:
    explicit = program in _PACKAGE_MANAGERS and words[:1] in (["run"], ["run-script"])
    name = "".join(words[explicit : explicit + 1])
    if not re.fullmatch(r"[a-z][\w:-]*(?<![:-])", name) or _PLACEHOLDER.search(name) or name in ("script", "target"):
        return None
    if program in ("make", "just"):
        return PathMention("make" if program == "make" else "just", name, number)
    # Without `run`, a plain word may be the manager's own subcommand or a dependency's program.
    if program in _PACKAGE_MANAGERS and (
        ":" in name
        or (name in _USUAL_SCRIPTS and program in ("pnpm", "yarn"))
        or (explicit and program in ("npm", "pnpm"))
    ):
        return PathMention("npm", name, number)
    return None

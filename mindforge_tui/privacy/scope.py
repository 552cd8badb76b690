"""The scope list: names that belong in some notes and nowhere else."""

import re
from itertools import accumulate, pairwise
from pathlib import Path
from typing import NamedTuple

from mindforge_tui.base.problem import Unreadable
from mindforge_tui.config.config import Config
from mindforge_tui.system.files import read_text
from mindforge_tui.text.text import composed, content_lines


class Term(NamedTuple):
    name: str
    parts: tuple[str, ...]  # of the paths where it may appear


class ScopeMention(NamedTuple):
    path: str
    term: Term
    lines: tuple[int, ...]


class Scrubbed(NamedTuple):
    files: int
    mentions: tuple[ScopeMention, ...]
    unreadable: tuple[tuple[str, str], ...]


def scope_file(config: Config) -> Path:
    return config.settings.scope or config.state / "scope.txt"


def read_scope(config: Config) -> list[Term] | Unreadable:
    """Empty when there is no list."""
    text = read_text(scope_file(config))
    if isinstance(text, Unreadable):
        return text
    return [_term(line) for _, line in content_lines(composed(text or ""))]


def _term(line: str) -> Term:
    # An expanded tab can be a single space; a last word with a slash or a bar is then the paths.
    separator = r"\s*\t\s*" if "\t" in line else r" {2,}| (?=\S*[/|]\S*$)"
    name, *paths = re.split(separator, line.strip(), maxsplit=1)
    parts = [part.strip() for part in "".join(paths).split("|")]
    return Term(name, tuple(filter(None, parts)))


def scrub_files(files: list[tuple[Path, str]], terms: list[Term]) -> Scrubbed:
    """Each file comes with the name by which its scope is judged."""
    mentions = []
    unreadable = []
    for path, name in files:
        text = read_text(path)
        if text is None:
            unreadable.append((name, "there is no such file"))
        elif isinstance(text, Unreadable):
            unreadable.append((name, text.why))
        else:
            mentions += _mentions_out_of_scope(name, text, terms)
    return Scrubbed(len(files) - len(unreadable), tuple(mentions), tuple(unreadable))


def _mentions_out_of_scope(file_name: str, text: str, terms: list[Term]) -> list[ScopeMention]:
    where = composed(file_name).replace("\\", "/").casefold()
    # Markdown's _italics_ are no part of a word.
    text = re.sub(r"(?<![^\W_])_+|_+(?![^\W_])", " ", composed(text))
    mentions = []
    for term in terms:
        if any(part.casefold() in where for part in term.parts):
            continue
        # A wrapped line may break a name in two.
        words = r"\s+".join(map(re.escape, term.name.split()))
        starts = [match.start() for match in re.finditer(rf"(?<!\w){words}(?!\w)", text, re.IGNORECASE)]
        if starts:
            mentions.append(ScopeMention(file_name, term, _line_numbers(text, starts)))
    return mentions


def _line_numbers(text: str, positions: list[int]) -> tuple[int, ...]:
    steps = (text.count("\n", start, end) for start, end in pairwise([0, *positions]))
    return tuple(dict.fromkeys(total + 1 for total in accumulate(steps)))

"""The scope list: names that belong in some notes and nowhere else."""

import re
import unicodedata
from itertools import accumulate, pairwise
from pathlib import Path
from typing import NamedTuple

from mindforge_tui.base.problem import Unreadable
from mindforge_tui.config.config import Config
from mindforge_tui.system.files import read_text
from mindforge_tui.text.text import content_lines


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
    return text if isinstance(text, Unreadable) else [_term(line) for _, line in content_lines(_plain(text or ""))]


def _plain(text: str) -> str:
    return unicodedata.normalize("NFC", text)  # macOS writes é as two characters


def _term(line: str) -> Term:
    # An expanded tab can be a single space; a last word with a slash or a bar is then the paths.
    split = re.split(r"\s*\t\s*" if "\t" in line else r" {2,}| (?=\S*[/|]\S*$)", line.strip(), maxsplit=1)
    return Term(split[0], tuple(part.strip() for part in "".join(split[1:]).split("|") if part.strip()))


def scrub_files(files: list[tuple[Path, str]], terms: list[Term]) -> Scrubbed:
    """Each file comes with the name by which its scope is judged."""
    mentions, unreadable = [], []
    for path, name in files:
        text = read_text(path)
        if not isinstance(text, str):
            unreadable.append((name, text.why if text else "there is no such file"))
            continue
        text, where = _plain(text), _plain(name).replace("\\", "/").casefold()
        # Markdown's _italics_ are no part of a word, and a wrapped line may break a name in two.
        text = re.sub(r"(?<![^\W_])_+|_+(?![^\W_])", " ", text)
        for term in terms:
            name_in_text = r"(?<!\w)" + r"\s+".join(map(re.escape, term.name.split())) + r"(?!\w)"
            starts = [match.start() for match in re.finditer(name_in_text, text, re.IGNORECASE)]
            if starts and not any(part.casefold() in where for part in term.parts):
                mentions.append(ScopeMention(name, term, _line_numbers(text, starts)))
    return Scrubbed(len(files) - len(unreadable), tuple(mentions), tuple(unreadable))


def _line_numbers(text: str, positions: list[int]) -> tuple[int, ...]:
    steps = (text.count("\n", start, end) for start, end in pairwise([0, *positions]))
    return tuple(dict.fromkeys(total + 1 for total in accumulate(steps)))

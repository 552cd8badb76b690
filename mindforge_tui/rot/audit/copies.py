"""R14: the same rule in two files that load together."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from mindforge_tui.privacy.secrets import redact
from mindforge_tui.rot.audit.flaw import Flaw, Reader
from mindforge_tui.text.markdown import markdown_lines
from mindforge_tui.text.stems import likeness, stems, words_in
from mindforge_tui.text.text import count, cut

_ALIKE = 0.8
_NO = frozenset({"no", "not", "never", "dont", "avoid", "cannot", "cant"})
_MOST_COMPARED = 40


class Statement(NamedTuple):
    file: Path
    line: int
    text: str
    about: frozenset[str]
    forbids: bool


@lru_cache(maxsize=2000)
def _parsed(file: Path, text: str) -> tuple[Statement, ...]:
    """The person's own files are compared with every project's."""
    return tuple(statements(file, text))


def statements(file: Path, text: str) -> Iterator[Statement]:
    """Its sentences, without headings, tables, labels and mere pointers."""
    paragraphs: list[tuple[int, str]] = []
    joins = False
    for number, line, fence, _ in markdown_lines(text):
        bare = re.sub(r"^(?:[-*+>]|\d+[.)]) +", "", line.strip())
        is_prose = fence is None and bool(bare) and not line.lstrip().startswith(("#", "|", "@"))
        if is_prose and joins and bare == line.strip() and bare[0].islower() and file.suffix != ".txt":
            paragraphs[-1] = paragraphs[-1][0], f"{paragraphs[-1][1]} {bare}"
        elif is_prose:
            paragraphs.append((number, bare))
        joins = is_prose
    for number, paragraph in paragraphs:
        for sentence in re.split(r"(?<=[.!?])\s+(?=[A-Z])", paragraph):
            words, about = words_in(sentence), stems(sentence)
            points = re.search(r"\.md\b|://|:\W*$|^This file", sentence)
            if len(about) >= 2 and len(words) >= 4 and not points:
                yield Statement(file, number, sentence, about, not _NO.isdisjoint(words))


def copies(
    reader: Reader,
    own: list[Path],
    others: list[Path],
    together: Callable[[Path, Path], bool],
    name: Callable[[Path], str],
) -> Iterator[Flaw]:
    """Within `own`, and between those and `others`."""
    with_word: dict[str, list[Statement]] = defaultdict(list)
    found: dict[tuple[Path, Path], list[tuple[Statement, Statement]]] = defaultdict(list)
    for file in {os.path.realpath(file): file for file in (*others, *own)}.values():
        said = _parsed(file, reader.text(file))
        for new in said if file in own else ():
            # A near copy shares one of any few of its words.
            rarest = sorted(new.about, key=lambda word: len(with_word[word]))[: len(new.about) // 5 + 1]
            near = dict.fromkeys(old for word in rarest for old in with_word[word][:_MOST_COMPARED])
            if old := next((old for old in near if _says_the_same(old, new) and together(old.file, file)), None):
                found[file, old.file].append((new, old))
        for new in said:
            for word in new.about:
                with_word[word].append(new)
    for (file, other), pairs in found.items():
        new, old = pairs[0]
        more = f", and {count(len(pairs) - 1, 'more line')}" if pairs[1:] else ""
        evidence = tuple(f"{name(each.file)}:{each.line}: {_shown(each)}" for pair in pairs for each in pair)
        what = f'repeats {name(other)}:{old.line}: "{_shown(new, 60)}"{more}'
        yield Flaw("R14", name(other), str(file), new.line, what, "Keep each in one file only.", evidence)


def _shown(statement: Statement, cells: int = 200) -> str:
    return cut(redact(statement.text), cells)


def _says_the_same(one: Statement, other: Statement) -> bool:
    if len(one.about) == 2:  # too little to tell by, unless it is word for word
        return words_in(one.text) == words_in(other.text)
    return one.forbids == other.forbids and likeness(one.about, other.about) >= _ALIKE

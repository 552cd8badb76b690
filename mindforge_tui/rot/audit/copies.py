"""R14: the same rule in two files that load together."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from mindforge_tui.privacy.secrets import redact
from mindforge_tui.rot.audit.file_finding import FileFinding, Reader
from mindforge_tui.text.markdown import markdown_lines
from mindforge_tui.text.stems import likeness, stems, words_in
from mindforge_tui.text.text import count, cut

_ALIKE = 0.8
_NO = frozenset({"no", "not", "never", "dont", "avoid", "cannot", "cant"})
_MOST_COMPARED = 40
_GENERATED = re.compile(
    r"\b(?:this (?:file|document)|(?:AGENTS|CLAUDE|GEMINI)\.md\W*) (?:is|was|has been) (?:\w+[ -])?(?:auto)?generated\b"
    r"|^\W*(?:do not edit\W+)?(?:auto[ -]?|automatically |code )?generated(?: from| by| with| file\b|\W*$|\W+do not)",
    re.IGNORECASE,
)
_OPENING_LINES = 8
# `brain init` puts the same block into each client's file.
_BRAIN_BLOCK = re.compile(r"<!-- BEGIN (mindforge brain|brain\.md) -->.*?<!-- END \1 -->", re.DOTALL)


class Statement(NamedTuple):
    file: Path
    line: int
    text: str
    about: frozenset[str]
    forbids: bool


def says_it_is_generated(text: str) -> bool:
    opening = text.split("\n", _OPENING_LINES)[:_OPENING_LINES]
    return any(map(_GENERATED.search, opening))


@lru_cache(maxsize=2000)  # the person's own files are compared with every project's
def _statements(file: Path, text: str) -> tuple[Statement, ...]:
    """Its sentences, without labels and those that only refer to something else."""
    if says_it_is_generated(text):  # such a copy cannot drift, and is not the person's to edit
        return ()
    text = _BRAIN_BLOCK.sub(lambda block: "\n" * block[0].count("\n"), text)
    statements = []
    for number, paragraph in _paragraphs(text, wrapped=file.suffix != ".txt").items():
        for sentence in re.split(r"(?<=[.!?])\s+(?=[A-Z])", paragraph):
            words = words_in(sentence)
            about = stems(sentence)
            only_refers = re.search(r"\.md\b|://|:\W*$|^This file", sentence)
            if len(about) >= 2 and len(words) >= 4 and not only_refers:
                forbids = not _NO.isdisjoint(words)
                statements.append(Statement(file=file, line=number, text=sentence, about=about, forbids=forbids))
    return tuple(statements)


def _paragraphs(text: str, *, wrapped: bool) -> dict[int, str]:
    """The prose, by the line where each paragraph or list item starts. If `wrapped`, one may span several lines."""
    paragraphs: dict[int, str] = {}
    start = None  # of the paragraph that the line above belongs to
    for line in markdown_lines(text):
        stripped = line.text.strip()
        prose = re.sub(r"^(?:[-*+>]|\d+[.)]) +", "", stripped)
        has_bullet = prose != stripped
        if line.fence is not None or not prose or stripped.startswith(("#", "|", "@")):
            start = None
        elif wrapped and start is not None and not has_bullet and prose[0].islower():
            paragraphs[start] += f" {prose}"
        else:
            start = line.number
            paragraphs[start] = prose
    return paragraphs


def copies(
    reader: Reader,
    audited: list[Path],
    outside: list[Path],
    load_together: Callable[[Path, Path], bool],
    name: Callable[[Path], str],
) -> Iterator[FileFinding]:
    """Within `audited`, and between those and `outside`."""
    by_word: dict[str, list[Statement]] = defaultdict(list)
    repeats: dict[tuple[Path, Path], list[tuple[Statement, Statement]]] = defaultdict(list)
    by_target = {os.path.realpath(file): file for file in (*outside, *audited)}  # a link is not a second file
    for file in by_target.values():
        statements = _statements(file, reader.text(file))
        if file in audited:
            for statement in statements:
                original = _original_of(statement, by_word, load_together)
                if original:
                    repeats[file, original.file].append((statement, original))
        for statement in statements:
            for word in statement.about:
                by_word[word].append(statement)
    for pairs in repeats.values():
        yield _finding(pairs, name)


def _original_of(
    statement: Statement, by_word: dict[str, list[Statement]], load_together: Callable[[Path, Path], bool]
) -> Statement | None:
    # A near copy shares one of any few of its words.
    few = len(statement.about) // 5 + 1
    rarest = sorted(statement.about, key=lambda word: len(by_word[word]))[:few]
    candidates = dict.fromkeys(earlier for word in rarest for earlier in by_word[word][:_MOST_COMPARED])
    for earlier in candidates:
        if _says_the_same(earlier, statement) and load_together(earlier.file, statement.file):
            return earlier
    return None


def _finding(pairs: list[tuple[Statement, Statement]], name: Callable[[Path], str]) -> FileFinding:
    """`pairs` has each copy in one file with its original in another."""
    copy, original = pairs[0]
    what = f'repeats {name(original.file)}:{original.line}: "{_shown(copy, 60)}"'
    if len(pairs) > 1:
        what += f", and {count(len(pairs) - 1, 'more line')}"
    quoted = [statement for pair in pairs for statement in pair]
    return FileFinding(
        rule="R14",
        kind=name(original.file),
        file=str(copy.file),
        line=copy.line,
        what=what,
        advice="Keep each in one file only.",
        evidence=tuple(f"{name(statement.file)}:{statement.line}: {_shown(statement)}" for statement in quoted),
    )


def _shown(statement: Statement, cells: int = 200) -> str:
    return cut(redact(statement.text), cells)


def _says_the_same(one: Statement, other: Statement) -> bool:
    if len(one.about) == 2:  # too little to tell by, unless it is word for word
        return words_in(one.text) == words_in(other.text)
    return one.forbids == other.forbids and likeness(one.about, other.about) >= _ALIKE

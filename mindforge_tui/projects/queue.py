"""queue.md: the next task of each project, as the person wrote it."""

import re
from collections import defaultdict
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from mindforge_tui.base.errors import BadInput, Failure
from mindforge_tui.base.problem import Problem, Unreadable
from mindforge_tui.config.config import Config
from mindforge_tui.privacy.secrets import redact
from mindforge_tui.projects.queue_cells import (
    COLUMNS,
    all_columns,
    is_rule,
    is_table_rule,
    join_cells,
    layout_at,
    split_cells,
    tidy,
)
from mindforge_tui.storage.writes import edit_lines
from mindforge_tui.system.files import read_text
from mindforge_tui.text.text import one_line, split_lines

HEADER = "# project\tnext task\timpact 1-5\tblocks:<what>, waits:<what> or no\t#issue or -"

FROM_INIT = "@from-init"
FROM_ASSISTANT = "@from-assistant"

_NOT_A_ROW = ("#", "```", "<!--")
_BLOCKS_BONUS = 2
_WAITS_PENALTY = 5


class QueueRow(NamedTuple):
    project: str
    next: str = ""
    impact: str = ""
    dependency: str = ""
    ref: str = ""
    line: int = 0
    raw: str = ""  # to find the line again when it is edited
    is_placeholder: bool = False

    @property
    def blocks(self) -> str:
        return self._depends("blocks:")

    @property
    def waits(self) -> str:
        return self._depends("waits:")

    def with_next(self, task: str) -> "QueueRow":
        """If the old task named the row's issue, the reference follows the new task."""
        named_before = re.findall(r"#\d+", self.next)
        named_now = re.findall(r"#\d+", task)
        ref = self.ref
        if ref in named_before and ref not in named_now:
            ref = named_now[0] if named_now else "-"
        return self._replace(next=task, ref=ref)

    def _depends(self, prefix: str) -> str:
        if not self.dependency.lower().startswith(prefix):
            return ""
        return self.dependency[len(prefix) :].strip() or "?"


class Queue(NamedTuple):
    exists: bool = False
    rows: tuple[QueueRow, ...] = ()
    ranks: dict[str, int] = {}  # noqa: RUF012
    quiet: frozenset[str] = frozenset()
    local: frozenset[str] = frozenset()
    problems: tuple[Problem, ...] = ()
    why_unreadable: str = ""
    from_init: frozenset[str] = frozenset()  # rows that `init` added
    from_assistant: frozenset[str] = frozenset()  # rows that an assistant added

    def score(self, row: QueueRow) -> int:
        score = 10 * self.ranks.get(row.project, 0)
        if re.fullmatch(r"-?[0-9]{1,9}", row.impact):
            score += int(row.impact)
        if row.blocks:
            score += _BLOCKS_BONUS
        elif row.waits:
            score -= _WAITS_PENALTY
        return score

    def sort_key(self, row: QueueRow) -> tuple[int, str]:
        """The greatest comes first. A tie goes to the last name, as it did in the bash tool."""
        return self.score(row), row.project

    def recommended(self) -> list[QueueRow]:
        """The best two of the rows that say enough to be ranked."""
        ranked = [row for row in self.rows if row.next and (row.impact or row.dependency)]
        return sorted(ranked, key=self.sort_key, reverse=True)[:2]


def queue_file(config: Config) -> Path:
    return config.state / "queue.md"


def read_queue(config: Config) -> Queue:
    path = queue_file(config)
    text = read_text(path)
    if isinstance(text, Unreadable):
        return Queue(exists=True, why_unreadable=text.why)
    if text is None:
        return Queue()
    return parse_queue(text, str(path))


def parse_queue(text: str, where: str = "queue.md") -> Queue:
    lines = split_lines(text)
    rows = []
    problems = []
    marked: dict[str, set[str]] = defaultdict(set)
    directives: dict[str, list[str]] = defaultdict(list)
    for index, raw in enumerate(lines):
        line = tidy(raw)
        if not line or line.startswith(_NOT_A_ROW) or is_rule(line) or _heads_a_table(lines, index):
            continue
        mark, marked_name = _mark_in(line)
        if mark:
            marked[mark].add(marked_name)
        elif line.strip("| ").startswith("@"):
            name, *words = _directive_words(line)
            directives[name.lower()] += words
        else:
            try:
                cells = split_cells(line, layout_at(lines, index))
            except ValueError as doubt:
                problems.append(Problem(where, str(doubt), index + 1))
                continue
            project, task, impact, dependency, ref = all_columns(cells)
            rows.append(QueueRow(project, task, impact, dependency, ref, line=index + 1, raw=raw))
    return Queue(
        exists=True,
        rows=tuple(row for row in rows if not _is_header(row)),
        ranks=_ranks(directives["@priority"]),
        quiet=_names_in(directives["@quiet"]),
        local=_names_in(directives["@local"]),
        problems=tuple(problems),
        from_init=frozenset(marked[FROM_INIT]),
        from_assistant=frozenset(marked[FROM_ASSISTANT]),
    )


def _mark_in(line: str) -> tuple[str, str]:
    """The directive that says who added a row, and the row's name. One name a line, as a name may hold spaces."""
    without_bars = tidy(line).strip("| \t")
    for mark in (FROM_INIT, FROM_ASSISTANT):
        if without_bars.lower().startswith(mark):
            return mark, without_bars[len(mark) :].strip("| \t")
    return "", ""


def _heads_a_table(lines: list[str], index: int) -> bool:
    return index + 1 < len(lines) and is_table_rule(lines[index + 1]) and "|" in tidy(lines[index])


def _is_header(row: QueueRow) -> bool:
    return row.project.lower() in ("project", "repo") and row.next.lower() in ("next", "next task")


def _directive_words(line: str) -> list[str]:
    """Names that are joined by commas make one word: `@priority a, b c` has `@priority`, `a,b` and `c`."""
    without_comment, _, _ = line.replace("|", " ").partition(" #")
    return re.sub(r",\s+", ",", without_comment).split()


def _ranks(tiers: list[str]) -> dict[str, int]:
    """The first tier gets the highest rank, and the last gets 1."""
    ranks = {}
    for rank, tier in enumerate(reversed(tiers), 1):
        for name in tier.split(","):
            ranks[name] = rank
    return ranks


def _names_in(words: list[str]) -> frozenset[str]:
    return frozenset(name for word in words for name in word.split(",") if name)


def save_row(config: Config, row: QueueRow, *, by_assistant: bool = False) -> QueueRow:
    """Replace the line that `row` was read from, or add it if it is new. Every other row stays as it is.

    Returns the row as it was written. One that an assistant adds is marked, and no edit takes the mark off.
    """
    row = row._replace(
        project=one_line(row.project),
        next=_fit_to_store(row.next),
        dependency=_fit_to_store(row.dependency),
        ref=_fit_to_store(row.ref),
    )
    if not row.project or row.project.startswith(("@", "|", *_NOT_A_ROW)):
        raise BadInput("a queue row needs a project name that does not start with #, @ or |")
    if not row.next:
        raise BadInput("a queue row needs its next task")
    if not row.impact.isdigit():  # in so short a row, a run of spaces could be taken for a lost tab
        row = row._replace(next=" ".join(row.next.split()))
    is_new = not row.raw or row.is_placeholder

    def change(lines: list[str]) -> list[str]:
        lines = _with_row_replaced(lines, row) if row.raw else _with_row_added(lines, row)
        if is_new and len(_rows_named(lines, row.project)) == 1:
            lines = _without_marks(lines, row.project)
        if is_new and by_assistant:
            lines = [*lines, f"{FROM_ASSISTANT} {row.project}"]
        _must_read_back(lines, row, marked=is_new and by_assistant)
        return lines

    edit_lines(config.state, queue_file(config), change)
    return row


def remove_row(config: Config, row: QueueRow) -> None:
    def change(lines: list[str]) -> list[str]:
        at = _place_of(lines, row)
        lines = [*lines[:at], *lines[at + 1 :]]
        if _rows_named(lines, row.project):
            return lines
        return _without_marks(lines, row.project)

    edit_lines(config.state, queue_file(config), change)


def _fit_to_store(text: str) -> str:
    return redact(one_line(text)).replace("\xa0", " ")


def _rows_named(lines: list[str], name: str) -> list[QueueRow]:
    return [row for row in parse_queue("\n".join(lines)).rows if row.project == name]


def _without_marks(lines: list[str], name: str) -> list[str]:
    marks = ((FROM_INIT, name), (FROM_ASSISTANT, name))
    return [line for line in lines if _mark_in(line) not in marks]


def _must_read_back(lines: list[str], row: QueueRow, *, marked: bool) -> None:
    queue = parse_queue("\n".join(lines))
    has_row = any((each.project, each.next) == (row.project, row.next) for each in queue.rows)
    if not has_row or (marked and row.project not in queue.from_assistant):
        raise BadInput(f"this row for {row.project} would not read back from queue.md as it is; nothing was written")


def _place_of(lines: list[str], row: QueueRow) -> int:
    if row.raw not in lines:
        raise Failure(f"the row for {one_line(row.project)} was changed in queue.md meanwhile; open it again")
    still_in_place = 1 <= row.line <= len(lines) and lines[row.line - 1] == row.raw
    return row.line - 1 if still_in_place else lines.index(row.raw)


def _cells_of(row: QueueRow) -> list[str]:
    return [one_line(cell) for cell in (row.project, row.next, row.impact, row.dependency, row.ref)]


def _with_row_replaced(lines: list[str], row: QueueRow) -> list[str]:
    cells = _cells_of(row)
    is_saved = join_cells(cells, "tabs") in lines or join_cells(cells, "table") in lines
    if is_saved and row.raw not in lines:
        return lines  # by a wrap that then failed and is being tried again
    at = _place_of(lines, row)
    layout = layout_at(lines, at)
    further_cells = split_cells(tidy(row.raw), layout)[COLUMNS:]
    return [*lines[:at], join_cells(cells + further_cells, layout), *lines[at + 1 :]]


def _with_row_added(lines: list[str], row: QueueRow) -> list[str]:
    """At the end of the table if there is one, or else at the end of the file."""
    cells = _cells_of(row)
    in_table = [index for index in range(len(lines)) if layout_at(lines, index) == "table"]
    if in_table:
        at = in_table[-1] + 1
        return [*lines[:at], join_cells(cells, "table"), *lines[at:]]
    if not lines:
        lines = [HEADER]
    return [*lines, join_cells(cells, "tabs")]


def add_directive(config: Config, directive: str, name: str) -> None:
    if re.search(r"[\s,]", name):
        raise BadInput(f"{directive} cannot hold a name with a space or a comma; snooze the finding instead")

    def change(lines: list[str]) -> list[str]:
        for index, line in enumerate(lines):
            if line.startswith(f"{directive} ") and "#" not in line:
                return [*lines[:index], f"{line.rstrip()} {name}", *lines[index + 1 :]]
        opening = list(takewhile(lambda line: line.startswith(("#", "@")), lines))
        return [*opening, f"{directive} {name}", *lines[len(opening) :]]

    edit_lines(config.state, queue_file(config), change)

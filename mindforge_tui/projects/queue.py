"""queue.md: the next task of each project, as the person wrote it."""

import re
from pathlib import Path
from typing import Literal, NamedTuple

from mindforge_tui.base.errors import BadInput, Failure
from mindforge_tui.base.problem import Problem, Unreadable
from mindforge_tui.config.config import Config
from mindforge_tui.storage.writes import edit_lines
from mindforge_tui.system.files import read_text
from mindforge_tui.text.text import clean, one_line, split_lines

HEADER = "# project\tnext task\timpact 1-5\tblocks:<what>, waits:<what> or no\t#issue or -"

FROM_INIT = "@from-init"

Layout = Literal["tabs", "spaces", "table"]

_TABLE_RULE = re.compile(r"[-|: \t]+")
_TABLE_BAR = re.compile(r"(?<!\\)\|")
_GAP = re.compile(r" {2,}")
_REF = r"(?:-|#?\d+|[\w.-]+/[\w.-]+#\d+|https://\S+)"
# The columns after the task. An expanded tab can be a single space, so they are known by their shape.
_TAIL = re.compile(rf" (\d+|-)(?: +(no|none|-|(?:blocks|waits):.*?)(?: +({_REF}))?| +(#\d+))$", re.IGNORECASE)
_LONGEST_GUESSED = 2000


class QueueRow(NamedTuple):
    project: str
    next: str = ""
    impact: str = ""
    dependency: str = ""
    ref: str = ""
    line: int = 0
    raw: str = ""  # to find the line again when it is edited

    @property
    def blocks(self) -> str:
        return self._depends("blocks:")

    @property
    def waits(self) -> str:
        return self._depends("waits:")

    def with_next(self, task: str) -> "QueueRow":
        """If the old task named the row's issue, the reference follows the new task."""
        ref, named = self.ref, re.findall(r"#\d+", task)
        if ref in re.findall(r"#\d+", self.next) and ref not in named:
            ref = named[0] if named else "-"
        return self._replace(next=task, ref=ref)

    def _depends(self, prefix: str) -> str:
        return (self.dependency[len(prefix) :].strip() or "?") if self.dependency.lower().startswith(prefix) else ""


class Queue(NamedTuple):
    exists: bool = False
    rows: tuple[QueueRow, ...] = ()
    ranks: dict[str, int] = {}  # noqa: RUF012
    quiet: frozenset[str] = frozenset()
    local: frozenset[str] = frozenset()
    problems: tuple[Problem, ...] = ()
    why_unreadable: str = ""
    from_init: frozenset[str] = frozenset()  # rows that the person did not write

    def score(self, row: QueueRow) -> int:
        impact = int(row.impact) if re.fullmatch(r"-?[0-9]{1,9}", row.impact) else 0
        return 10 * self.ranks.get(row.project, 0) + impact + (2 if row.blocks else -5 if row.waits else 0)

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
        return Queue(True, why_unreadable=text.why)
    return Queue() if text is None else parse_queue(text, str(path))


def parse_queue(text: str, where: str = "queue.md") -> Queue:
    lines = split_lines(text)
    rows, problems, from_init = [], [], set()
    directives: dict[str, list[str]] = {"@priority": [], "@quiet": [], "@local": []}
    for number, raw in enumerate(lines, 1):
        line = _tidy(raw)
        heads_table = "|" in line and number < len(lines) and _is_table_rule(lines[number])
        if not line or line.startswith(("#", "```", "<!--")) or heads_table or _TABLE_RULE.fullmatch(line):
            continue
        if line.strip("| ").startswith(FROM_INIT):  # one name a line, as a name may hold spaces
            from_init.add(line.strip("| ").removeprefix(FROM_INIT).strip())
            continue
        if line.lstrip("| ").startswith("@"):
            name, *words = re.sub(r",\s+", ",", line.replace("|", " ").partition(" #")[0]).split()
            directives.get(name.lower(), []).extend(words)
            continue
        try:
            cells = _cells(line, _layout(lines, number - 1))
        except ValueError as doubt:
            problems.append(Problem(where, str(doubt), number))
            continue
        if not _is_header(cells):
            rows.append(QueueRow._make([*(*cells, "", "", "", "")[:5], number, raw]))
    tiers = directives["@priority"]
    ranks = {name: rank for rank, tier in enumerate(reversed(tiers), 1) for name in tier.split(",")}
    quiet, local = (frozenset(",".join(directives[name]).split(",")) - {""} for name in ("@quiet", "@local"))
    return Queue(True, tuple(rows), ranks, quiet, local, tuple(problems), "", frozenset(from_init))


def _tidy(raw: str) -> str:
    return clean(raw).replace("\xa0", " ").strip()


def _is_table_rule(line: str) -> bool:
    return "--" in line and "|" in line and _TABLE_RULE.fullmatch(line) is not None


def _is_header(cells: list[str]) -> bool:
    return cells[0].lower() in ("project", "repo") and len(cells) > 1 and cells[1].lower() in ("next", "next task")


def _layout(lines: list[str], index: int) -> Layout:
    line = _tidy(lines[index])
    if line.startswith("|"):
        return "table"
    if "\t" in line:
        return "tabs"
    # A table may leave out its outer bars; then it is known by the rule under its heading.
    while index >= 0 and "|" in lines[index]:
        if _is_table_rule(lines[index]):
            return "table"
        index -= 1
    return "spaces"


def _cells(line: str, layout: Layout) -> list[str]:
    if layout == "table":
        inner = re.sub(r"^\||(?<!\\)\|$", "", line)
        cells = [one_line(cell).replace("\\|", "|") for cell in _TABLE_BAR.split(inner)]
        cells[0] = cells[0].strip("`*")
    else:
        cells = _tab_cells(line) if layout == "tabs" else _space_cells(line)
    if not cells[0]:
        raise ValueError("the row names no project")
    if cells[2:] and cells[1].isdigit() and len(cells[2]) > 2 and not cells[2].isdigit():
        raise ValueError("the task should come before the impact")
    return cells


def _tab_cells(line: str) -> list[str]:
    cells = [cell.strip() for cell in line.split("\t")]
    filled = [cell for cell in cells if cell]
    # Extra tabs that only line the columns up push the task or the impact out of its place.
    lined_up = len(cells) > 5 or not cells[1] or (len(cells) > 3 and not cells[2] and cells[3].isdigit())
    if lined_up and len(filled) > 1 and not filled[1].isdigit():
        cells = filled
    if len(cells) < 5 and any(_GAP.search(cell) for cell in cells) and not (cells[2:3] and cells[2].isdigit()):
        spaced = line.replace("\t", "  ")  # some of the tabs became spaces
        return _space_cells(spaced) if _tail(spaced) else cells
    return cells


def _tail(line: str) -> re.Match[str] | None:
    return _TAIL.search(line) if len(line) <= _LONGEST_GUESSED else None


def _space_cells(line: str) -> list[str]:
    cells = _GAP.split(line)
    if len(cells) == 5 and cells[2].isdigit() and not cells[3].isdigit():
        return cells
    if tail := _tail(line):
        head = line[: tail.start()].strip()
        project, *task = _GAP.split(head, 1) if _GAP.search(head) else head.split(" ", 1)
        return [project, "".join(task), tail[1], tail[2] or "", tail[3] or tail[4] or ""]
    if (len(cells) == 1 and " " not in line) or len(cells) == 2 or (2 < len(cells) < 5 and cells[2].isdigit()):
        return cells
    raise ValueError("cannot tell the columns of this line apart; put one tab between them")


def save_row(config: Config, row: QueueRow) -> None:
    """Replace the line that `row` was read from, or add it if it is new. Every other line stays as it is."""
    cells = [one_line(cell) for cell in row[:5]]
    if not cells[0] or cells[0].startswith(("#", "@", "|", "```", "<!--")):
        raise BadInput("a queue row needs a project name that does not start with #, @ or |")
    if not cells[1]:
        raise BadInput("a queue row needs its next task")

    def change(lines: list[str]) -> list[str]:
        if row.raw:
            if row.raw not in lines:
                if any(_format(cells, layout) in lines for layout in ("tabs", "table")):
                    return lines  # saved before, by a wrap that then failed and is being tried again
                raise Failure(f"the row for {cells[0]} was changed in queue.md meanwhile; open it again")
            at = row.line - 1 if lines[row.line - 1 : row.line] == [row.raw] else lines.index(row.raw)
            layout = _layout(lines, at)
            further = _cells(_tidy(row.raw), layout)[5:]
            return [*lines[:at], _format([*cells, *further], layout), *lines[at + 1 :]]
        in_table = [index for index in range(len(lines)) if _layout(lines, index) == "table"]
        at = in_table[-1] + 1 if in_table else len(lines)
        return [*(lines[:at] or [HEADER]), _format(cells, "table" if in_table else "tabs"), *lines[at:]]

    edit_lines(config.state, queue_file(config), change)


def _format(cells: list[str], layout: Layout) -> str:
    if layout == "table":
        return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"
    while not cells[-1]:
        cells = cells[:-1]
    # The bash tool reads a run of tabs as one, so an empty column is written as a dash.
    return "\t".join(cell or "-" for cell in cells)


def add_directive(config: Config, directive: str, name: str) -> None:
    if re.search(r"[\s,]", name):
        raise BadInput(f"{directive} cannot hold a name with a space or a comma; snooze the finding instead")

    def change(lines: list[str]) -> list[str]:
        for index, line in enumerate(lines):
            if line.startswith(f"{directive} ") and "#" not in line:
                return [*lines[:index], f"{line.rstrip()} {name}", *lines[index + 1 :]]
        at = next((index for index, line in enumerate(lines) if not line.startswith(("#", "@"))), len(lines))
        return [*lines[:at], f"{directive} {name}", *lines[at:]]

    edit_lines(config.state, queue_file(config), change)

"""The cells of one line of queue.md, which people lay out with tabs, with spaces or as a Markdown table."""

import re
from typing import Literal

from mindforge_tui.text.text import clean, one_line

Layout = Literal["tabs", "spaces", "table"]

COLUMNS = 5  # project, next task, impact, dependency, reference

_TABLE_RULE = re.compile(r"[-|: \t]+")
_TABLE_BAR = re.compile(r"(?<!\\)\|")
_QUOTED = r'"(?:[^"]|"")*+"'
_GAP = re.compile(r" {2,}")
_REF = r"(?:-|#?\d+|[\w.-]+/[\w.-]+#\d+|https://\S+)"
# The columns after the task. An expanded tab can be a single space, so they are known by their shape.
_TAIL = rf" (\d+|-)(?: +(no|none|-|(?:blocks|waits):.*?)(?: +({_REF}))?| +(#\d+))$"
_LONGEST_GUESSED = 2000


def tidy(raw: str) -> str:
    line = clean(raw).replace("\xa0", " ").strip()
    return _unquoted(line) if line.startswith('"') else line


def _unquoted(line: str) -> str:
    """A spreadsheet can save each cell in quotes, with tabs, commas or semicolons between them."""
    for separator in "\t,;":
        if re.fullmatch(rf'{_QUOTED}(?:{separator}(?:{_QUOTED}|[^"\t{separator}]*+))*+', line):
            cells = re.findall(rf'(?:^|{separator})({_QUOTED}|[^"{separator}]*)', line)
            return "\t".join(cell[1:-1].replace('""', '"') if cell[:1] == '"' else cell for cell in cells).strip()
    return line


def is_rule(line: str) -> bool:
    """Nothing but dashes, bars, colons and space."""
    return _TABLE_RULE.fullmatch(line) is not None


def is_table_rule(line: str) -> bool:
    """The line under a table's heading."""
    return "--" in line and "|" in line and is_rule(line)


def layout_at(lines: list[str], index: int) -> Layout:
    line = tidy(lines[index])
    if line.startswith("|"):
        return "table"
    if "\t" in line:
        return "tabs"
    # A table may leave out its outer bars; then it is known by the rule under its heading.
    while index >= 0 and "|" in lines[index]:
        if is_table_rule(lines[index]):
            return "table"
        index -= 1
    return "spaces"


def split_cells(line: str, layout: Layout) -> list[str]:
    """Raises ValueError, with a reason fit to show, rather than guess."""
    match layout:
        case "table":
            cells = _table_cells(line)
        case "tabs":
            cells = _tab_cells(line)
        case "spaces":
            cells = _space_cells(line)
    project, task, impact, _, _ = all_columns(cells)
    if not project:
        raise ValueError("the row names no project")
    if task.isdigit() and len(impact) > 2 and not impact.isdigit():
        raise ValueError("the task should come before the impact")
    return cells


def all_columns(cells: list[str]) -> list[str]:
    """One cell for each column: missing ones are empty, and further ones are left out."""
    return (cells + [""] * COLUMNS)[:COLUMNS]


def join_cells(cells: list[str], layout: Layout) -> str:
    if layout == "table":
        return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"
    while not cells[-1]:
        cells = cells[:-1]
    # The bash tool reads a run of tabs as one, so an empty column is written as a dash.
    return "\t".join(cell or "-" for cell in cells)


def _table_cells(line: str) -> list[str]:
    without_outer_bars = re.sub(r"^\||(?<!\\)\|$", "", line)
    project, *rest = (one_line(cell).replace("\\|", "|") for cell in _TABLE_BAR.split(without_outer_bars))
    return [project.strip("`*"), *rest]


def _tab_cells(line: str) -> list[str]:
    cells = [cell.strip() for cell in line.split("\t")]
    if _has_extra_tabs(cells):
        filled = [cell for cell in cells if cell]
        if len(filled) > 1 and not filled[1].isdigit():
            cells = filled
    if _has_lost_tabs(cells):
        spaced = line.replace("\t", "  ")
        if _tail(spaced):
            return _space_cells(spaced)
    return cells


def _has_extra_tabs(cells: list[str]) -> bool:
    """Tabs that only line the columns up push the task or the impact out of its place."""
    _, task, impact, dependency, _ = all_columns(cells)
    impact_pushed_right = not impact and dependency.isdigit()
    return len(cells) > COLUMNS or not task or impact_pushed_right


def _has_lost_tabs(cells: list[str]) -> bool:
    """Some of them became spaces."""
    _, _, impact, _, _ = all_columns(cells)
    if len(cells) >= COLUMNS or impact.isdigit():
        return False
    return any(_GAP.search(cell) for cell in cells)


def _tail(line: str) -> re.Match[str] | None:
    if len(line) > _LONGEST_GUESSED:
        return None
    return re.search(_TAIL, line, re.IGNORECASE)


def _space_cells(line: str) -> list[str]:
    cells = _GAP.split(line)
    _, _, impact, dependency, _ = all_columns(cells)
    if len(cells) == COLUMNS and impact.isdigit() and not dependency.isdigit():
        return cells
    tail = _tail(line)
    if tail:
        return _cells_by_shape(line, tail)
    only_a_name = " " not in line
    name_and_task = len(cells) == 2
    short_row = len(cells) < COLUMNS and impact.isdigit()
    if only_a_name or name_and_task or short_row:
        return cells
    raise ValueError("cannot tell the columns of this line apart; put one tab between them")


def _cells_by_shape(line: str, tail: re.Match[str]) -> list[str]:
    head = line[: tail.start()].strip()
    if _GAP.search(head):
        project, task = _GAP.split(head, maxsplit=1)
    else:
        project, _, task = head.partition(" ")
    impact, dependency, ref_after_dependency, ref_after_impact = tail.groups(default="")
    return [project, task, impact, dependency, ref_after_dependency or ref_after_impact]

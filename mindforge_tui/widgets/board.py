"""The panes together: two by two when wide, stacked when narrow, and always all visible."""

from textual.geometry import Region, Size
from textual.widget import Widget

from mindforge_tui.widgets.pane import Pane

WIDE = 100
_BORDER = 2
_FAIR_SHARE = 3


def share_rows(needs: list[int], total: int, focused: int) -> list[int]:
    """A few for each, then what the focused one needs, then what the others need. Any spare goes to the focused."""
    rows = [1] * len(needs)

    def grow(limits: dict[int, int]) -> None:
        """One row at a time, to the smallest pane that is below its limit."""
        while sum(rows) < total:
            wanting = [pane for pane, limit in limits.items() if rows[pane] < limit]
            if not wanting:
                return
            smallest = min(wanting, key=lambda pane: (rows[pane], pane != focused))
            rows[smallest] += 1

    grow({pane: min(need, _FAIR_SHARE) for pane, need in enumerate(needs)})
    grow({focused: needs[focused]})
    grow(dict(enumerate(needs)))
    rows[focused] += max(0, total - sum(rows))
    return rows


def arrange(needs: list[int], size: Size, focused: int) -> list[Region]:
    """Where each pane goes, given the rows that each needs."""
    if len(needs) == 4 and size.width >= WIDE:
        return _two_by_two(needs, size)
    return _stacked(needs, size, focused)


def _stacked(needs: list[int], size: Size, focused: int) -> list[Region]:
    total = size.height - _BORDER * len(needs)
    upper_needs = needs[:-1]
    if len(needs) != 4 and sum(upper_needs) <= total // 2:
        # The last pane takes the spare rows, wherever the focus is.
        shares = share_rows([*upper_needs, total - sum(upper_needs)], total, focused=0)
    else:
        shares = share_rows(needs, total, focused)

    regions = []
    top = 0
    for rows in shares:
        regions.append(Region(0, top, size.width, rows + _BORDER))
        top += rows + _BORDER
    return regions


def _two_by_two(needs: list[int], size: Size) -> list[Region]:
    """The first and the last pane are the main ones of their columns. Nothing moves when the focus does."""
    top_left, top_right, bottom_left, bottom_right = needs
    total = size.height - 2 * _BORDER
    left_width = size.width // 2
    right_width = size.width - left_width
    top_left_height = _rows_of_main(total, top_left, bottom_left) + _BORDER
    bottom_right_height = _rows_of_main(total, bottom_right, top_right) + _BORDER
    top_right_height = size.height - bottom_right_height
    return [
        Region(0, 0, left_width, top_left_height),
        Region(left_width, 0, right_width, top_right_height),
        Region(0, top_left_height, left_width, size.height - top_left_height),
        Region(left_width, top_right_height, right_width, bottom_right_height),
    ]


def _rows_of_main(total: int, main_needs: int, other_needs: int) -> int:
    """The rows of a column's main pane. The other keeps a third, unless it is short and the main one scrolls."""
    spare = total - main_needs
    other_least = min(total // 3, max(_FAIR_SHARE, spare))
    other_most = max(total // 2, spare)
    other_rows = max(other_least, min(other_needs, other_most))
    return max(1, total - other_rows)


class Board(Widget):
    _focused = 0  # the pane that last had the focus

    def on_resize(self) -> None:
        self._place_panes()

    def on_pane_changed(self) -> None:
        self._place_panes()

    def on_descendant_focus(self) -> None:
        self._place_panes()

    def _place_panes(self) -> None:
        panes = list(self.query_children(Pane))
        for index, pane in enumerate(panes):
            if pane is self.screen.focused:
                self._focused = index
        regions = arrange([pane.rows_needed for pane in panes], self.size, self._focused)
        for pane, region in zip(panes, regions, strict=True):
            pane.styles.offset = (region.x, region.y)
            pane.styles.width = region.width
            pane.styles.height = max(1, region.height)

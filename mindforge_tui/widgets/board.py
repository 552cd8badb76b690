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

    def grow(limits: list[int]) -> None:
        while sum(rows) < total and (short := [at for at, limit in enumerate(limits) if rows[at] < limit]):
            rows[min(short, key=lambda at: (rows[at], at != focused))] += 1

    grow([min(need, _FAIR_SHARE) for need in needs])
    grow([need if at == focused else 0 for at, need in enumerate(needs)])
    grow(needs)
    rows[focused] += max(0, total - sum(rows))
    return rows


def _split(total: int, main: int, other: int) -> int:
    """The rows of a column's main pane. The other keeps a third, unless it is short and the main one scrolls."""
    least = min(total // 3, max(_FAIR_SHARE, total - main))
    return max(1, total - max(least, min(other, max(total // 2, total - main))))


def arrange(needs: list[int], size: Size, focused: int) -> list[Region]:
    """Four panes are queue, rot, notes and sessions. Any other number stacks, with the last taking the spare rows."""
    width, height = size
    if width < WIDE or len(needs) != 4:
        total = height - _BORDER * len(needs)
        if len(needs) != 4 and sum(needs[:-1]) <= total // 2:
            needs, focused = [*needs[:-1], total - sum(needs[:-1])], 0
        heights = [rows + _BORDER for rows in share_rows(needs, total, focused)]
        return [Region(0, sum(heights[:at]), width, rows) for at, rows in enumerate(heights)]
    # With this much room, nothing moves when the focus does.
    half, total = width // 2, height - 2 * _BORDER
    queue = _split(total, needs[0], needs[2]) + _BORDER
    rot = height - _split(total, needs[3], needs[1]) - _BORDER
    return [
        Region(0, 0, half, queue),
        Region(half, 0, width - half, rot),
        Region(0, queue, half, height - queue),
        Region(half, rot, width - half, height - rot),
    ]


class Board(Widget):
    _focused = 0

    def on_resize(self) -> None:
        self._place_panes()

    def on_pane_changed(self) -> None:
        self._place_panes()

    def on_descendant_focus(self) -> None:
        self._place_panes()

    def _place_panes(self) -> None:
        panes = list(self.query_children(Pane))
        self._focused = next((at for at, pane in enumerate(panes) if pane is self.screen.focused), self._focused)
        for pane, region in zip(panes, arrange([p.rows_needed for p in panes], self.size, self._focused), strict=True):
            pane.styles.offset = region.x, region.y
            pane.styles.width, pane.styles.height = region.width, max(1, region.height)

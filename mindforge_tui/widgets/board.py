"""A tab's panes, one above the other and all visible. The rows go to what matters."""

from textual.widget import Widget

from mindforge_tui.widgets.pane import Needs, Pane

_BORDER = 2
_FAIR_SHARE = 3


def share_rows(needs: list[Needs], total: int, focused: int, main: int) -> list[int]:
    """What must be in view; a few rows each; the focused pane's; the others'; their spare ones. `main` has the rest."""
    rows = [1] * len(needs)

    def grow(limits: dict[int, int]) -> None:
        """One row at a time, to the smallest pane that is below its limit."""
        while sum(rows) < total:
            wanting = [pane for pane, limit in limits.items() if rows[pane] < limit]
            if not wanting:
                return
            smallest = min(wanting, key=lambda pane: (rows[pane], pane != focused))
            rows[smallest] += 1

    grow({main: needs[main].in_view})
    grow({pane: need.in_view for pane, need in enumerate(needs)})
    grow({pane: min(need.usual, _FAIR_SHARE) for pane, need in enumerate(needs)})
    grow({focused: needs[focused].usual})
    grow({pane: need.usual for pane, need in enumerate(needs)})
    for pane, need in enumerate(needs):
        if pane != main and need.whole - rows[pane] <= total - sum(rows):  # all of its spare rows, or none
            grow({pane: need.whole})
    rows[main] += max(0, total - sum(rows))
    return rows


class Board(Widget):
    def __init__(self, *panes: Pane, main: str, id: str) -> None:
        super().__init__(*panes, id=id)
        self._panes = panes
        self._main = [pane.id for pane in panes].index(main)
        self._focused = 0  # the pane that last had the focus

    def on_resize(self) -> None:
        self._place_panes()

    def on_pane_changed(self) -> None:
        self._place_panes()

    def on_descendant_focus(self) -> None:
        self._place_panes()

    def _place_panes(self) -> None:
        for index, pane in enumerate(self._panes):
            if pane is self.screen.focused:
                self._focused = index
        total = self.size.height - _BORDER * len(self._panes)
        shares = share_rows([pane.needs for pane in self._panes], total, self._focused, self._main)
        for pane, rows in zip(self._panes, shares, strict=True):
            pane.styles.height = rows + _BORDER

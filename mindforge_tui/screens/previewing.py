"""Keeping the preview on the row under the cursor. What has to be looked up follows, and the cursor never waits."""

from collections.abc import Hashable

from mindforge_tui.render.lines import Line, blocks, line
from mindforge_tui.screens.background import in_background
from mindforge_tui.screens.rows import Row
from mindforge_tui.screens.ui_context import UiContext
from mindforge_tui.widgets.pane import Fold, Pane
from mindforge_tui.widgets.preview import Preview

_MOST_REMEMBERED = 200


class Previewer:
    def __init__(self, preview: Preview, ui: UiContext) -> None:
        self._preview = preview
        self._ui = ui
        self._pane: Pane | None = None
        # For each row, what was looked up, and the number of the snapshot that it went with.
        self._looked_up: dict[Hashable, tuple[list[Line], int]] = {}
        self._is_looking = False

    def show(self, pane: Pane) -> None:
        self._pane = pane
        if not self._preview.display:
            return
        ui = self._ui
        row = pane.item
        key = (pane.kind.id, pane.key)
        if isinstance(row, Row):
            more, snapshot = self._looked_up.get(key, ([], 0))
            keys = [(choice.key, choice.label) for choice in row.choices(ui) if choice.label]
            self._preview.show(key, row.title(ui), blocks(row.preview(ui), more), [*keys, ("enter", "Open")])
            if snapshot != ui.snapshots_seen and type(row).looked_up is not Row.looked_up:
                self._look_up(key, row)
        elif isinstance(row, Fold):
            lines = [spans for entry in row.entries for spans in entry.lines]
            self._preview.show(key, row.label, lines, [("enter", "Fold" if row.is_open else "Unfold")])
        else:
            self._preview.show(key, pane.kind.title, [pane.when_empty], [])

    def _look_up(self, key: Hashable, row: Row) -> None:
        """One at a time. Afterwards the row that the cursor is on by then has its turn."""
        if self._is_looking:
            return
        self._is_looking = True
        snapshot = self._ui.snapshots_seen

        def done(lines: list[Line]) -> None:
            self._is_looking = False
            if len(self._looked_up) > _MOST_REMEMBERED:
                self._looked_up.clear()
            self._looked_up[key] = (lines, snapshot)
            if self._pane:
                self.show(self._pane)

        def failed(reason: str) -> None:
            done([line((f"could not look: {reason}", "warn"))])

        # After the frame, which the thread would slow.
        self._preview.call_after_refresh(in_background, self._preview, lambda: row.looked_up(self._ui), done, failed)

"""The dashboard's one screen: the tabs, their panes, and the keys that work everywhere."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, ClassVar

from textual import events, on
from textual.app import ComposeResult, SystemCommand
from textual.binding import Binding, BindingType
from textual.screen import Screen
from textual.widget import AwaitMount
from textual.widgets import Input, OptionList

from mindforge_tui.config.config import Config
from mindforge_tui.render.lines import TextStyle, line
from mindforge_tui.widgets.bars import Key, KeyBar, TopBar, key_name
from mindforge_tui.widgets.board import Board
from mindforge_tui.widgets.field import Field
from mindforge_tui.widgets.pane import Pane
from mindforge_tui.widgets.prose import Prose
from mindforge_tui.widgets.tabs import TABS

if TYPE_CHECKING:
    from mindforge_tui.screens.detail import Choice
    from mindforge_tui.screens.key_dispatch import KeyDispatch
    from mindforge_tui.screens.ui_context import UiContext

_ALWAYS: list[Key] = [("w", "Wrap"), ("d", "Drift"), ("i", "In flight")]
_IF_ROOM: list[Key] = [("]", "Tab"), ("/", "Filter"), ("q", "Quit"), ("^p", "Commands")]
_NOT_LISTED = ("app.command_palette", "row(")  # the row lists its own


class MainScreen(Screen[None]):
    AUTO_FOCUS = "#queue"
    # A key that opens a field has priority and waits for it, or a fast typist's next letters would be commands.
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("w", "do('wrap')", "Wrap", tooltip="Wrap a session", priority=True),
        Binding("d", "do('drift')", "Drift", tooltip="Log a drift note", priority=True),
        Binding("i", "do('note')", "In flight", tooltip="Leave an in-flight note", priority=True),
        Binding("a", "do('add')", "Add", tooltip="Add a queue row, a rule or a page", priority=True),
        Binding("n", "row('n')", "Change", tooltip="Change the row under the cursor", priority=True),
        Binding("p", "row('p')", "Promote", tooltip="Make a correction a rule, or strengthen a rule", priority=True),
        Binding("u", "do('undo')", "Undo", tooltip="Undo the last promotion or demotion"),
        Binding("e", "do('edit')", "Editor", tooltip="Open the pane's file in your editor"),
        Binding("slash", "filter", "Filter", tooltip="Filter every pane, or search Memory", priority=True),
        Binding("escape", "clear_filter", "Clear filter", tooltip="Clear the filter"),
        Binding("S", "do('setup')", "Set up", tooltip="Write the starter files, and install the hooks"),
        Binding("r,R", "do('look')", "Refresh", tooltip="Ask git and GitHub again"),
        Binding("1", "pane(1)", "First pane", key_display="1-4", tooltip="Go to that pane"),
        *(Binding(str(number), f"pane({number})") for number in (2, 3, 4)),
        Binding("right_square_bracket,t", "tab(1)", "Next tab", key_display="] t", tooltip="Go to the next tab"),
        Binding("left_square_bracket", "tab(-1)", "Previous tab", key_display="[", tooltip="Go to the previous tab"),
        Binding("tab", "app.focus_next", "Next pane", tooltip="Go to the next pane"),
        Binding("ctrl+p", "app.command_palette", "Commands", tooltip="Every action, and themes"),
        Binding("question_mark,f1", "help", "Help", tooltip="These keys"),
        Binding("q,ctrl+c", "app.quit", "Quit", tooltip="Quit"),
    ]

    def __init__(self, config: Config, text_style: TextStyle) -> None:
        super().__init__()
        self._config, self._text_style = config, text_style
        self._controls: KeyDispatch | None = None  # until the first frame has been drawn
        self._tab = next(iter(TABS))
        self._boards: dict[str, list[Pane]] = {}  # a tab is built when it is first shown
        self._first_board = self._new_board()
        self._pane = self._panes[0]
        self._filter = Field(example="filter every pane", id="filter")

    @property
    def ui(self) -> "UiContext | None":
        return self._controls.ui if self._controls else None

    @property
    def _panes(self) -> list[Pane]:
        return self._boards[self._tab]

    def _new_board(self) -> Board:
        self._boards[self._tab] = [
            Pane(kind, number, self._text_style) for number, kind in enumerate(TABS[self._tab], 1)
        ]
        return Board(*self._panes, id=self._tab)

    def compose(self) -> ComposeResult:
        yield TopBar(self._text_style)
        yield Prose([line(("First run: press ", "warn"), ("S", "accent"), (" to set up.", "warn"))], id="welcome")
        yield self._first_board
        yield self._filter
        yield KeyBar(_ALWAYS, ("?", "Help"))

    def on_mount(self) -> None:
        self.call_after_refresh(self._start)

    def _start(self) -> None:
        """Draw first; load the rest of the program, and collect, after."""
        from mindforge_tui.screens.key_dispatch import KeyDispatch

        self._controls = KeyDispatch(self, self._config, self._text_style)

    def on_unmount(self) -> None:
        if self._controls:
            self._controls.watcher.stop()

    @on(Input.Changed)
    def search_and_draw(self) -> None:
        if self._controls and self._searches:
            self._controls.search(self._filter.value.strip())
        self.draw_panes(False)

    @property
    def _searches(self) -> bool:
        return any(pane.kind.searched for pane in self._panes)

    def draw_panes(self, new_words: bool) -> None:
        snapshot = self._controls.snapshot if self._controls else None
        for pane in self._panes:
            pane.show(snapshot, self._filter.value.strip())
            if new_words and pane.kind.searched and pane.entries:
                pane.highlighted = 0
        self._show_keys()

    def _choices(self) -> "list[Choice]":
        return self._controls.choices(self._pane) if self._controls else []

    def _row_keys(self) -> list[Key]:
        opens = [("enter", "Open")] if self._pane.item is not None else []
        return [*opens, *((choice.key, choice.label) for choice in self._choices())]

    @on(OptionList.OptionHighlighted)
    def _show_keys(self) -> None:
        if self.focused is self._filter:
            self.query_one(KeyBar).show([("enter", "To the hits" if self._searches else "Keep"), ("esc", "Clear")])
            return
        clear = [("esc", "Clear filter")] if self._filter.value else []
        row = [key for key in self._row_keys() if key[0] not in "we"]
        add = [("a", "Add")] if self._pane.id in ("queue", "rules", "memory") else []
        keys = [*_ALWAYS, *row, *add] if self._tab == "Now" else [*add, *row]
        search = [("/", "Search")] if self._pane.kind.searched else []
        rest = [("/", "Search") if key[0] == "/" and self._searches else key for key in _IF_ROOM]
        self.query_one(KeyBar).show([*clear, *search, *keys, *(key for key in rest if key not in search)])

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        if isinstance(event.widget, Pane):
            self._pane = event.widget
            self._filter.display = bool(self._filter.value) or self._searches
        self._show_keys()

    def on_key(self, event: events.Key) -> None:
        if self.focused is self._pane and (choice := next((c for c in self._choices() if c.key == event.key), None)):
            event.stop()
            event.prevent_default()
            choice.act()

    def on_option_list_option_selected(self) -> None:
        if self._controls:
            self._controls.open(self._pane)

    def on_input_submitted(self) -> None:
        self.set_focus(self._pane)

    def commands(self) -> Iterator[SystemCommand]:
        """For the palette: what the row under the cursor offers, then every key."""
        for choice in self._choices():
            if choice.key not in "we":
                yield SystemCommand(choice.label, f"For the row under the cursor ({choice.key})", choice.act)
        for binding in self.BINDINGS:
            if isinstance(binding, Binding) and binding.tooltip and not binding.action.startswith(_NOT_LISTED):
                explained = f"{binding.tooltip} ({key_name(binding)})"
                yield SystemCommand(binding.description, explained, partial(self.run_action, binding.action))

    def action_pane(self, number: int) -> None:
        if number <= len(self._panes):
            self.set_focus(self._panes[number - 1])

    async def action_tab(self, step: int) -> None:
        names = list(TABS)
        searched, self._tab = self._searches, names[(names.index(self._tab) + step) % len(names)]
        if self._tab not in self._boards:
            await self.mount(self._new_board(), after=self._first_board)
        for board in self.query(Board):
            board.display = board.id == self._tab
        self.query_one(TopBar).show_tab(self._tab)
        if searched != self._searches:
            self._filter.value = ""
            self._filter.placeholder = "/ searches everything kept" if self._searches else "filter every pane"
        lessons_wait = self._searches and self.ui and self.ui.snapshot.dashboard.inbox
        self._pane = next((pane for pane in self._panes if pane.kind.focus and not lessons_wait), self._panes[0])
        self.set_focus(self._pane)
        self.search_and_draw()

    async def on_click(self, event: events.Click) -> None:
        if isinstance(event.widget, TopBar):
            await self.action_tab(1)

    def action_filter(self) -> None:
        self._pane = next((pane for pane in self._panes if pane.kind.searched), self._pane)
        self._filter.display = True
        self.set_focus(self._filter)

    def action_clear_filter(self) -> None:
        self._filter.value, self._filter.display = "", self._searches
        self._pane.focus()

    def action_help(self) -> None:
        if self._controls:
            self._controls.help(self._pane, self._row_keys(), self.BINDINGS)

    async def action_do(self, what: str) -> None:
        if self._controls and isinstance(opened := self._controls.do(what, self._tab, self._pane), AwaitMount):
            await opened

    async def action_row(self, key: str) -> None:
        opened = next((choice.act() for choice in self._choices() if choice.key == key), None)
        if isinstance(opened, AwaitMount):
            await opened

"""The dashboard's one screen: its tabs, and the bindings of the keys that work everywhere.

Moving and filtering are done here. What a `do(...)` binding does is in key_dispatch.py.
A row's own keys, its preview and what Enter shows are in its tab's file, under tabs/.
"""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, ClassVar

from textual import events, on
from textual.app import ComposeResult, SystemCommand
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.screen import Screen
from textual.widget import AwaitMount
from textual.widgets import Input

from mindforge_tui.config.config import Config
from mindforge_tui.render.lines import TextStyle
from mindforge_tui.screens.tabs.registry import TAB_NAMES, TabName, load_tab
from mindforge_tui.widgets.banner import Banner
from mindforge_tui.widgets.bars import FittedBar, Key, KeyBar, TopBar, key_name
from mindforge_tui.widgets.board import Board
from mindforge_tui.widgets.field import Field
from mindforge_tui.widgets.pane import Pane
from mindforge_tui.widgets.preview import Preview

if TYPE_CHECKING:
    from mindforge_tui.screens.detail import Choice
    from mindforge_tui.screens.feed import Feed
    from mindforge_tui.screens.key_dispatch import Action, KeyDispatch
    from mindforge_tui.screens.ui_context import UiContext

_DAILY_KEYS: list[Key] = [("w", "Wrap"), ("d", "Drift"), ("i", "In flight")]
_ROOM_FOR_PREVIEW = 110
_ROWS_FOR_SAVED = 18
# Rows offer these too, but they work everywhere, so they are not listed as a row's.
_SHARED_KEYS = ("w", "e")
_ACTIONS_NOT_IN_PALETTE = ("app.command_palette", "row(")  # the row lists its own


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
        Binding("u", "do('undo')", "Undo", tooltip="Undo the last acceptance, promotion or demotion"),
        Binding("e", "do('edit')", "Editor", tooltip="Open the pane's file in your editor"),
        Binding("slash", "filter", "Filter", tooltip="Filter every pane, or search Memory", priority=True),
        Binding("escape", "clear_filter", "Clear filter", tooltip="Clear the filter"),
        Binding("W", "do('week')", "This week", tooltip="The evidence for this week's numbers"),
        Binding("I", "do('import')", "Import", tooltip="Read your assistants' past sessions"),
        Binding("N", "do('decline')"),
        Binding("S", "do('setup')", "Set up", tooltip="Write the starter files, and install the hooks"),
        Binding("r,R", "do('refresh')", "Refresh", tooltip="Ask git and GitHub again"),
        Binding("1", "pane(1)", "First pane", key_display="1-4", tooltip="Go to that pane"),
        Binding("2", "pane(2)"),
        Binding("3", "pane(3)"),
        Binding("4", "pane(4)"),
        Binding("right_square_bracket,t", "tab(1)", "Next tab", key_display="] t", tooltip="Go to the next tab"),
        Binding("left_square_bracket", "tab(-1)", "Previous tab", key_display="[", tooltip="Go to the previous tab"),
        Binding("tab", "app.focus_next", "Next pane", tooltip="Go to the next pane"),
        Binding("ctrl+p", "app.command_palette", "Commands", tooltip="Every action, and themes"),
        Binding("question_mark,f1", "help", "Help", tooltip="These keys"),
        Binding("q,ctrl+c", "app.quit", "Quit", tooltip="Quit"),
    ]

    def __init__(self, config: Config, text_style: TextStyle) -> None:
        super().__init__()
        self._config = config
        self._text_style = text_style
        # Both wait until the first frame has been drawn.
        self._feed: Feed | None = None
        self._dispatch: KeyDispatch | None = None
        self._tab_name = TAB_NAMES[0]
        self._tab = load_tab(self._tab_name)
        self._preview = Preview()
        self._key_bar = KeyBar(_DAILY_KEYS, ("?", "Help"))
        self._panes_by_tab: dict[TabName, list[Pane]] = {}  # a tab is built when it is first shown
        self._first_board = self._new_board()
        self._pane = self._panes[0]  # the one that last had the focus
        self._filter = Field(example="filter every pane", id="filter")

    @property
    def ui(self) -> "UiContext | None":
        return self._feed.ui if self._feed else None

    @property
    def _panes(self) -> list[Pane]:
        return self._panes_by_tab[self._tab_name]

    def _new_board(self) -> Board:
        kinds = enumerate(self._tab.panes, 1)
        panes = [Pane(kind, number, self._text_style, self._follow_cursor) for number, kind in kinds]
        self._panes_by_tab[self._tab_name] = panes
        return Board(*panes, main=self._tab.main, id=self._tab_name)

    def compose(self) -> ComposeResult:
        yield TopBar(TAB_NAMES, lambda number: self.call_next(self._go_to, TAB_NAMES[number]), self._text_style)
        yield Banner()
        yield Horizontal(self._first_board, self._preview, id="middle")
        yield self._filter
        yield FittedBar()
        yield self._key_bar

    def on_resize(self) -> None:
        self._preview.display = self.size.width >= _ROOM_FOR_PREVIEW
        self.query_one(FittedBar).display = self.size.height >= _ROWS_FOR_SAVED
        self._follow_cursor()

    def on_mount(self) -> None:
        self.call_after_refresh(self._start)

    def _start(self) -> None:
        """Draw first; load the rest of the program, and collect, after."""
        from mindforge_tui.screens.feed import Feed
        from mindforge_tui.screens.key_dispatch import KeyDispatch

        self._feed = Feed(
            self, self._config, self._text_style, on_snapshot=self._search_and_draw, on_hits=self._draw_panes
        )
        self._dispatch = KeyDispatch(self, self._feed)

    def on_unmount(self) -> None:
        if self._feed:
            self._feed.stop()

    @on(Input.Changed)
    def _search_and_draw(self) -> None:
        if self._feed and self._tab.searches:
            self._feed.search(self._filter.value.strip())
        self._draw_panes(new_query=False)

    def _draw_panes(self, new_query: bool) -> None:
        snapshot = self._feed.snapshot if self._feed else None
        for pane in self._panes:
            pane.show(snapshot, self._filter.value.strip())
            if new_query and pane.kind.searched and pane.entries:
                pane.highlighted = 0
        self._follow_cursor()

    def _row_choices(self) -> "list[Choice]":
        if self._dispatch is None:
            return []
        return self._dispatch.row_choices(self._pane)

    def _row_choice(self, key: str) -> "Choice | None":
        for choice in self._row_choices():
            if choice.key == key:
                return choice
        return None

    def _row_keys(self) -> list[Key]:
        keys = [(choice.key, choice.label) for choice in self._row_choices()]
        if self._pane.item is not None:
            keys.insert(0, ("enter", "Open"))
        return keys

    def _follow_cursor(self) -> None:
        for pane in self._panes:
            pane.previews = self._preview.display
        if self._feed:
            self._feed.preview(self._pane)
        if self.focused is self._filter:
            enter_label = "To the hits" if self._tab.searches else "Keep"
            keys = [("enter", enter_label), ("esc", "Clear")]
        else:
            keys = self._pane_keys()
        self._key_bar.show(keys)

    def _pane_keys(self) -> list[Key]:
        """The most important first, as a narrow bar drops the last."""
        slash = ("/", "Search" if self._tab.searches else "Filter")
        row_keys = [(key, label) for key, label in self._row_keys() if key not in _SHARED_KEYS]
        add_keys = [("a", "Add")] if self._pane.id in self._tab.adds_in else []

        keys = []
        if self._filter.value:
            keys.append(("esc", "Clear filter"))
        if self._pane.kind.searched:
            keys.append(slash)
        if self._tab.offers_daily_keys:
            keys += _DAILY_KEYS + row_keys + add_keys
        else:
            keys += add_keys + row_keys
        keys.append(("]", "Tab"))
        if slash not in keys:
            keys.append(slash)
        return [*keys, ("q", "Quit"), ("^p", "Commands")]

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        if isinstance(event.widget, Pane):
            self._pane = event.widget
            self._filter.display = bool(self._filter.value) or self._tab.searches
        self._follow_cursor()

    def on_key(self, event: events.Key) -> None:
        if self.focused is not self._pane:
            return
        choice = self._row_choice(event.key)
        if choice:
            event.stop()
            event.prevent_default()
            choice.act()

    def on_option_list_option_selected(self) -> None:
        if self._dispatch:
            self._dispatch.open_row(self._pane)

    def on_input_submitted(self) -> None:
        self.set_focus(self._pane)

    def commands(self) -> Iterator[SystemCommand]:
        """For the palette: what the row under the cursor offers, then every key."""
        for choice in self._row_choices():
            if choice.label and choice.key not in _SHARED_KEYS:
                yield SystemCommand(choice.label, f"For the row under the cursor ({choice.key})", choice.act)
        for binding in self.BINDINGS:
            assert isinstance(binding, Binding)
            if binding.tooltip and not binding.action.startswith(_ACTIONS_NOT_IN_PALETTE):
                explained = f"{binding.tooltip} ({key_name(binding)})"
                yield SystemCommand(binding.description, explained, partial(self.run_action, binding.action))

    def action_pane(self, number: int) -> None:
        if number <= len(self._panes):
            self.set_focus(self._panes[number - 1])

    async def action_tab(self, step: int) -> None:
        await self._go_to(TAB_NAMES[(TAB_NAMES.index(self._tab_name) + step) % len(TAB_NAMES)])

    async def _go_to(self, name: TabName) -> None:
        was_searching = self._tab.searches
        self._tab_name = name
        self._tab = load_tab(name)
        for board in self.query(Board):
            board.display = board.id == name
        if name not in self._panes_by_tab:
            await self.mount(self._new_board(), after=self._first_board)
        self.query_one(TopBar).show_tab(name)

        if was_searching != self._tab.searches:
            self._filter.value = ""
            self._filter.placeholder = "/ searches everything kept" if self._tab.searches else "filter every pane"
        self._pane = self._panes[0]
        self.set_focus(self._pane)
        self._search_and_draw()

    def action_filter(self) -> None:
        for pane in self._panes:
            if pane.kind.searched:
                self._pane = pane
                break
        self._filter.display = True
        self.set_focus(self._filter)

    def action_clear_filter(self) -> None:
        self._filter.value = ""
        self._filter.display = self._tab.searches
        self._pane.focus()

    def action_help(self) -> None:
        if self._dispatch:
            self._dispatch.show_help(self._pane, self._row_keys(), self.BINDINGS)

    async def action_do(self, action: "Action") -> None:
        if self._dispatch is None:
            return
        dialog_opened = self._dispatch.do(action, self._tab, self._pane)
        if dialog_opened is not None:
            await dialog_opened

    async def action_row(self, key: str) -> None:
        choice = self._row_choice(key)
        if choice is None:
            return
        result = choice.act()
        if isinstance(result, AwaitMount):
            await result

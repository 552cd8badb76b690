"""A pane: a list of entries whose cursor stays on its entry through every refresh."""

from collections.abc import Hashable
from importlib import import_module
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from textual.binding import Binding, BindingType
from textual.content import Content
from textual.message import Message
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from mindforge_tui.render.lines import Line, TextStyle, line
from mindforge_tui.widgets.text import content, wrapped

if TYPE_CHECKING:
    from mindforge_tui.snapshot import Snapshot

_CURSOR = "► "


class PaneEntry(NamedTuple):
    key: Hashable
    item: object  # what Enter opens
    lines: list[Line]
    words: str  # what the filter searches, uncut


class Listing(NamedTuple):
    entries: list[PaneEntry]
    when_empty: Line
    tally: str = ""
    footnote: str = ""


class PaneKind(NamedTuple):
    id: str
    title: str
    function: str  # `module.name` in this package, imported once there is a snapshot to list
    focus: bool = False  # when its tab opens; otherwise the first has it
    searched: bool = False  # its entries are what recall found, so the filter leaves them alone

    def listing(self, snapshot: "Snapshot", text_style: TextStyle) -> Listing:
        module, _, name = self.function.partition(".")
        listed: Listing = getattr(import_module(f"mindforge_tui.widgets.{module}"), name)(snapshot, text_style)
        return listed


class Pane(OptionList):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("j", "cursor_down", "Down"),
        Binding("k", "cursor_up", "Up"),
        Binding("g", "first", "First"),
        Binding("G", "last", "Last"),
    ]

    class Changed(Message):
        """It may need another number of rows."""

    def __init__(self, kind: PaneKind, number: int, text_style: TextStyle) -> None:
        super().__init__(id=kind.id)
        self.kind, self._number, self._text_style = kind, number, text_style
        self.entries: list[PaneEntry] = []
        self.rows_needed = 1
        self._snapshot: Snapshot | None = None
        self._filter = ""
        self._drawn: list[list[Line]] = []
        self._marked: int | None = None
        self._titles = ("", "")

    @property
    def item(self) -> object:
        at = self.highlighted
        return self.entries[at].item if at is not None and at < len(self.entries) else None

    def show(self, snapshot: "Snapshot | None", filter: str) -> None:
        self._snapshot, self._filter = snapshot, filter
        self._draw()

    def on_resize(self) -> None:
        self._draw()

    def _draw(self) -> None:
        # Room for the scrollbar is always kept, so that its coming and going moves nothing.
        text_style = self._text_style._replace(width=max(8, self.size.width - len(_CURSOR) - 1))
        listing = (
            self.kind.listing(self._snapshot, text_style)
            if self._snapshot
            else Listing([], line(("looking...", "dim")))
        )
        terms = [] if self.kind.searched else self._filter.casefold().split()
        entries = [entry for entry in listing.entries if all(term in entry.words.casefold() for term in terms)]
        count = f"{len(entries)} of {len(listing.entries)}" if terms else listing.tally
        self._set_titles(text_style.join(f"{self._number} {self.kind.title}", count), listing.footnote)

        empty = line((f"nothing matches {self._filter}", "dim")) if listing.entries else listing.when_empty
        drawn = [entry.lines for entry in entries] or [wrapped(empty, text_style.width, hang=False)]
        at = self.highlighted or 0
        # Nobody chose the top row of an idle pane, and following it would scroll more urgent ones out of view.
        chosen = at > 0 or self.screen.focused is self
        key = self.entries[at].key if chosen and at < len(self.entries) else None
        same = drawn == self._drawn and [entry.key for entry in entries] == [entry.key for entry in self.entries]
        self.entries, self._drawn = entries, drawn
        if same:
            return
        scrolled, self._marked = self.scroll_y, None
        self.set_options(Option(self._prompt(index), disabled=not entries) for index in range(len(drawn)))
        self.scroll_y = scrolled
        if entries:
            self.highlighted = next((i for i, e in enumerate(entries) if e.key == key), min(at, len(entries) - 1))
        self._mark_cursor()
        if (needed := sum(map(len, drawn))) != self.rows_needed:
            self.rows_needed = needed
            self.post_message(self.Changed())

    def _set_titles(self, title: str, footnote: str) -> None:
        if (title, footnote) != self._titles:
            self._titles = title, footnote
            self.border_title, self.border_subtitle = Content(title), Content(footnote) if footnote else None

    def _prompt(self, index: int) -> Content:
        first, *rest = self._drawn[index]
        blank = " " * len(_CURSOR)
        cursor = line((_CURSOR, "accent")) if index == self._marked else line(blank)
        return content([(*cursor, *first), *(line(blank, *spans) for spans in rest)])

    def _mark_cursor(self, focused: bool | None = None) -> None:
        """A mark as well as a colour, for terminals that have none."""
        before = self._marked
        self._marked = self.highlighted if (self.has_focus if focused is None else focused) else None
        if before != self._marked:
            for index in (before, self._marked):
                if index is not None and index < self.option_count:
                    self.replace_option_prompt_at_index(index, self._prompt(index))

    def on_option_list_option_highlighted(self) -> None:
        self._mark_cursor()

    def on_focus(self) -> None:
        self._mark_cursor(focused=True)

    def on_blur(self) -> None:
        self._mark_cursor(focused=False)
